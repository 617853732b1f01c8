telescope: {pupil: circle, diameter_m: 4, obscuration: 0.2}
sensor: {lenslets: 12, pixels_per_lenslet: 6}
atmosphere: {layers: [{wind_m_s: 60, direction_deg: 25}]}
loop: {frames: 100, settle_frames: 20, gain: 0.5, delay_frames: 1.5, leak: 0.01}
