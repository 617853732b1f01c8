# A pulsating star with a sawtooth light curve, seen on 150 nights of three seasons.
awk 'BEGIN {
    srand(1); print "hjd mag magerr"
    for (k = 0; k < 150; k++) {
        t = 365 * (k % 3) + int(180 * rand()) + 0.25 * rand(); phase = 6.2831853 * t / 0.5672
        printf "%.5f %.3f 0.1\n", 2460000 + t,
            15 + 0.3 * sin(phase) + 0.1 * sin(2 * phase) + 0.35 * (rand() - 0.5)
    }
}' | skyweave periodogram - --max-frequency 4 --window --plot periodogram.pdf --force --quiet
