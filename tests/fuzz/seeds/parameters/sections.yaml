telescope: {pupil: circle, diameter_m: 4, obscuration: 0.2}
atmosphere:
  outer_scale_m: .inf
  layers:
    - &low {fraction: 0.5, height_m: 0, wind_m_s: 10}
    - {<<: *low, height_m: 5e3, screen: "a.fits", periodic: yes}
mirror:
---
loop.frames: 100
