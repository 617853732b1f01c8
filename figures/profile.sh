# ESO's profile, from the table that the tests compare with.
gnuplot <<'END'
set terminal pdfcairo size 16cm,6.5cm font ",10"
set output "profile.pdf"
set datafile separator ","
set multiplot layout 1,2
set logscale y
set ylabel "height (km)"
unset key
table = "../../tests/reference/eso35.csv"
set xlabel "share of the turbulence (%)"
plot [0:25] [0.02:30] table using (0):($1 / 1000):2:(0) with vectors nohead linewidth 2 linecolor "#1b4f9c"
set xlabel "wind (m/s)"
plot [0:35] [0.02:30] table using 3:($1 / 1000) with linespoints pointtype 7 pointsize 0.3 linecolor "#9c3d1b"
END
