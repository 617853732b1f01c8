cat > system.yaml <<END
telescope: {pupil: circle, diameter_m: 4, obscuration: 0.3}
atmosphere: {r0_m: 0.12}
sensor: {lenslets: 16}
loop: {frames: 400}
END
skyweave ao system.yaml -o run.fits
skyweave ao system.yaml --sweep loop.gain=0.1,0.3,0.6
