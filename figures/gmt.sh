# The GMT's segments, and its centre with the secondary's shadow.
skyweave pupil gmt --pixels 300 -o gmt.csv --force --quiet
skyweave pupil gmt --pixels 300 --obscuration-m 2.3 --secondary adaptive \
    -o shadow.csv --force --quiet
gnuplot -d <<'SCRIPT'
set terminal pdfcairo size 7in,3.5in font ',12'
set output 'gmt.pdf'
set datafile separator comma
set multiplot layout 1,2
set size ratio -1; unset key; unset colorbox
set xlabel 'x (m)'; set ylabel 'y (m)'
set cbrange [0:7]
set palette defined (0 'white', 0.5 '#dce6f5', 7 '#7fa3d6')
do for [k = 1:6] { set label sprintf('%d', k) at 10*sin((k-1)*pi/3), 10*cos((k-1)*pi/3) center front }
set label '7' at 3, 0 center front
h = 25.43469470712748 / 300
do for [file in 'gmt.csv shadow.csv'] {
    plot [-13:13] [-13:13] file using 1:2:(h*0.6):(h*0.6):4 \
        with boxxyerror fillstyle solid noborder linecolor palette
}
unset multiplot
SCRIPT
