# The rms of a damped line, as a telescope with no mirror sees it.
skyweave ao --set telescope.pupil=circle --set science.image_every=0 --set sensor.lenslets=2 --set atmosphere.profile=none \
    --set 'mirrors=[]' --set loop.frames=1950 -o vibration.csv --force --quiet \
    --set 'disturbances=[{kind: vibration, rms_m: 1e-7, frequency_hz: 48, damping: 0.01}]'
gnuplot <<'END'
set terminal pdfcairo size 16cm,5cm font ",10"
set output "vibration.pdf"
set datafile separator ","
set xlabel "time (s)"
set ylabel "size of the tilt (nm rms)"
plot "vibration.csv" using 2:(1e9 * $6) with lines linecolor "#1b4f9c" notitle
END
