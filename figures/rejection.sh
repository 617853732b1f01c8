# The rejection of an integrator, from its formula.
gnuplot <<'END'
set terminal pdfcairo size 16cm,6.5cm font ",10"
set output "rejection.pdf"
q(f) = exp(-2 * pi * {0, 1} * f / 1000)
left(f, g) = abs((1 - q(f)) / (1 - q(f) + g * q(f)**2))
set logscale xy
set samples 400
set grid
set key bottom right
set xlabel "frequency (Hz)"
set ylabel "residual over disturbance"
plot [2:500] [0.02:10] for [g in "0.1 0.4 0.8"] left(x, g + 0) linewidth 2 title "gain " . g
END
