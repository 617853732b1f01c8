telescope: {pupil: circle, diameter_m: 2}
sensor: {model: diffractive, lenslets: 8, pixels_per_lenslet: 6, detector_pixels: 6,
         read_noise_e: 1, background_e: 0.2}
star: {photons: 40}
loop: {frames: 100, settle_frames: 20}
