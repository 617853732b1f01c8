# A small system on fainter and fainter stars.
skyweave ao --set telescope.pupil=circle --set sensor.lenslets=16 --set sensor.model=diffractive \
    --set loop.frames=300 --sweep star.magnitude=8,9,10,11,12,13 \
    --plot sweep.pdf --force --quiet
