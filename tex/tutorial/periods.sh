skyweave periodogram star.csv --max-frequency 4 --peaks 3 --bootstrap 200
skyweave periodogram field.csv --group-by id --max-frequency 4 -o peaks.csv
