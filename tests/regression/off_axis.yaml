telescope: {pupil: circle, diameter_m: 4, zenith_deg: 30}
sensor: {lenslets: 12, pixels_per_lenslet: 6}
atmosphere:
  layers:
    - {fraction: 0.6, wind_m_s: 8}
    - {fraction: 0.3, wind_m_s: 25, direction_deg: 110, height_m: 5000}
    - {fraction: 0.1, wind_m_s: 40, direction_deg: -60, height_m: 12000}
loop: {frames: 100, settle_frames: 20}
science: {off_axis_arcsec: [5, 20, 400], direction_deg: [0, 135, 250], wavelengths_m: [2.2e-6]}
