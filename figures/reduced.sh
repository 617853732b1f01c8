# A round trip of astigmatism and coma.
for height in 23.9 24.148; do
    skyweave hartmann --zernike-um 5=-0.16,6=0.41,7=0.11,8=0.18 --detector-height-m $height \
        -o $height.fits --force --quiet
done
skyweave hartmann-reduce 23.9.fits 24.148.fits --plot reduced.pdf --force --quiet
