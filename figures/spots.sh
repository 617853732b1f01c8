# The BTA's Hartmann pattern on a strongly astigmatic mirror.
skyweave hartmann --zernike-um 6=5 --photons 1e8 --pixels 400 --detector-size-m 0.033 \
    --plot spots.pdf --force --quiet
