# The gains that a loop chooses. od takes them from the block after their header.
for magnitude in 9 12; do
    skyweave ao --set telescope.pupil=circle --set science.image_every=0 --set star.magnitude=$magnitude \
        --set 'sensor={model: diffractive, lenslets: 16}' --set atmosphere.r0_m=0.25 \
        --set 'loop={modes: 180, optimize_frames: 1500, frames: 3000}' \
        --save-calibration gains.fits --force --quiet
    card=$(grep -abo "EXTNAME = 'GAINS" gains.fits | cut -d: -f1)
    od -An -v -w4 -tf4 --endian=big -j $((card / 2880 * 2880 + 2880)) -N 720 gains.fits >gains$magnitude.txt
done
gnuplot <<'END'
set terminal pdfcairo size 16cm,6cm font ",10"
set output "gains.pdf"
set xlabel "mode"
set ylabel "gain"
set key outside
plot [] [0:0.75] "gains9.txt" pointtype 7 pointsize 0.3 linecolor "#1b4f9c" title "magnitude 9", \
    "gains12.txt" pointtype 7 pointsize 0.3 linecolor "#9c3d1b" title "magnitude 12"
END
