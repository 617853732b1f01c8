atmosphere: {r0_m: 0.4, layers: [{wind_m_s: 15, direction_deg: 70, height_m: 3000}]}
sensor: {lenslets: 20, pixels_per_lenslet: 6}
loop: {frames: 100, settle_frames: 20}
science: {wavelength_m: 2.2e-6, off_axis_arcsec: [10]}
