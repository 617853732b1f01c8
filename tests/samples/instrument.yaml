telescope: {pupil: keck}
atmosphere: {seeing_arcsec: 0.6, profile: eso35}
sensors:
  - {model: diffractive, lenslets: 20, excess_noise: 1.414, period_frames: 2,
     star: {magnitude: 9}}
  - {lenslets: 1, noise_arcsec: 0.002}
mirrors:
  - {coupling: 0.3, stroke_m: 4.0e-6, dead: [100]}
  - {kind: tip-tilt, response_s: 0.0002}
controllers:
  - {sensors: 0, mirrors: 0, modes: 250, optimize_frames: 500}
  - {sensors: 1, mirrors: 1, gain: 0.4}
disturbances:
  - {kind: vibration, zernikes: 2, rms_m: 1.0e-7, frequency_hz: 29, damping: 0.01}
  - {zernikes: [5, 6], amplitudes_m: 3.0e-8, seen_by: science}
loop: {rate_hz: 2000, settle_frames: 500, frames: 500}
science: {wavelength_m: 2.2e-6, targets: [{x_arcsec: 15}]}
