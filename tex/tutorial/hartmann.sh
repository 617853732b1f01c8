skyweave hartmann --zernike-um 8=0.2 --photons 1e8 -o pre.fits --quiet
skyweave hartmann --zernike-um 8=0.2 --photons 1e8 -o post.fits --quiet \
    --detector-height-m 24.148 --seed 2
skyweave hartmann-reduce pre.fits post.fits --modes 11
