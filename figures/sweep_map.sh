# The best gain for each star.
skyweave ao --set 'telescope={pupil: circle, diameter_m: 4}' --set loop.frames=400 \
    --set 'sensor={model: diffractive, lenslets: 12}' --sweep star.magnitude=8,10,11,12 \
    --sweep loop.gain=0.05,0.1,0.2,0.4,0.6 --plot sweep_map.pdf --force --quiet
