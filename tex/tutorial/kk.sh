skyweave kk film.csv --thickness-um 2 --n-inf 1.48 -o index.csv
grep -E '^(wavenumber|1708|1750),' index.csv
