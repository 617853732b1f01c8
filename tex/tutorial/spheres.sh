skyweave mie --n 1.5 --size-parameter 10
skyweave sphere film.csv --thickness-um 2 --n-inf 1.48 --radius-um 4 \
    -o bead.csv --quiet
skyweave sphere-fit bead.csv --bands 1200,1700
