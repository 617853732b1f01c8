# Keck's light, and the ELT's segments.
skyweave pupil keck --pixels 400 -o keck.csv --force --quiet
skyweave pupil elt --pixels 400 -o elt.csv --force --quiet
gnuplot <<'END'
set terminal pdfcairo size 16cm,7.5cm font ",10"
set output "telescopes.pdf"
set datafile separator ","
set multiplot layout 1,2
set size ratio -1
set xlabel "m"
unset key
unset colorbox
set palette defined (0 "white", 1 "#1b4f9c")
# A table has only the lit pixels, and an image needs them all.
filled = "< awk -F, -v w=%g -v c=%d '/^[-0-9]/ { v[int($1 / w * 400 + 200), int($2 / w * 400 + 200)] = c ? $3 * (0.5 + $4 * 7 %% 11 / 20) : $3 } \
    END { for (j = 0; j < 400; j++) for (i = 0; i < 400; i++) print (i - 199.5) * w / 400 \",\" (j - 199.5) * w / 400 \",\" v[i, j] + 0 }' %s"
plot [-5.6:5.6] [-5.6:5.6] sprintf(filled, 10.95, 0, "keck.csv") with image
plot [-20:20] [-20:20] sprintf(filled, 39.146, 1, "elt.csv") with image
END
