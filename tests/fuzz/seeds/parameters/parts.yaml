atmosphere: {seeing_arcsec: 0.7, profile: eso35}
sensors: [{lenslets: 8, mirrors: [0, 1]}, {model: piston, star: {x_arcsec: 3}}]
mirrors: [{kind: tip-tilt, stroke_m: 1e-6}, {pitch_m: 1, stuck: [3], stuck_m: 1e-7}]
controllers: [{sensors: 0, numerator: [0.4], denominator: [1, -1]}]
disturbances: [{kind: vibration, rms_m: 1e-8, frequency_hz: 48, seen_by: science}]
science: {targets: [{x_arcsec: 5}]}
