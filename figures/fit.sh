# A fit of free form to a noisy spectrum.
skyweave sphere-fit ../../tests/reference/sphere_spectrum_1.csv --absorbance A_noisy \
    --plot fit.pdf --force --quiet 2>/dev/null
