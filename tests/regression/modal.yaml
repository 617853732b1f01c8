telescope: {pupil: circle, diameter_m: 3}
sensor: {model: diffractive, lenslets: 10, pixels_per_lenslet: 8}
loop: {frames: 100, settle_frames: 20, modes: 35, delay_frames: 3, gain: 0.3}
