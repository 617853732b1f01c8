cat system.yaml - > shaken.yaml <<END
mirrors: [{kind: tip-tilt}, {coupling: 0.3}]
disturbances: [{kind: vibration, frequency_hz: 48, rms_m: 3.0e-7}]
END
skyweave ao shaken.yaml | grep Strehl
skyweave ao shaken.yaml --set loop.settle_frames=500 --set 'filters=[{first_mode: 0,
    numerator: [0.424211, -0.804394, 0.416221],
    denominator: [1, -2.90591, 2.901914, -0.996004]}]' | grep Strehl
