sensor: {model: diffractive, centroid: weighted}
star: {magnitude: 9, band: R, photons: ~}
science:
  off_axis_arcsec: [0, 10]
  direction_deg: 0,90
  wavelengths_m: []
