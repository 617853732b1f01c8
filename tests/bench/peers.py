"""peers.py BENCH [CASE]: our CPU times beside other programs', on one thread and on all.

A peer that is slow does a stated share of the work, and its time is scaled up.
"""

import os
import re
import statistics
import subprocess
import sys
import time

import numpy as np

THREADS = int(os.environ.get("OMP_NUM_THREADS", "0"))
GRID = 2e-4 * np.arange(1, 100001)


def seconds(work, rounds=3):
    times = []
    for _ in range(rounds + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def curve(n, seed=1):
    draw = np.random.default_rng(seed)
    t, dy = np.sort(draw.uniform(0, 1000, n)), draw.uniform(0.5, 1.5, n)
    return t, np.sin(2 * np.pi * 0.7 * t) + dy * draw.normal(size=n), dy


def nifty(points, count):
    import nifty_ls

    return nifty_ls.lombscargle(
        *points,
        fmin=2e-4,
        fmax=2e-4 * count,
        Nf=count,
        backend="finufft",
        nthreads=THREADS,
    ).power


def periodogram():
    points = curve(3554)
    return "nifty-ls", seconds(lambda: nifty(points, 1000000), 7)


def survey():
    curves = [curve(200, seed) for seed in range(100)]
    return "nifty-ls, a tenth", 10 * seconds(
        lambda: [nifty(c, 100000).argmax() for c in curves]
    )


def bootstrap():
    from astropy.timeseries import LombScargle

    t, y, dy = curve(3554)
    draws = np.random.default_rng(1).integers(0, 3554, (20, 3554))
    return "astropy, a fiftieth", 50 * seconds(
        lambda: [
            LombScargle(t, y[r], dy[r]).power(GRID, method="fast").max() for r in draws
        ]
    )


def hartmann():
    """Rays that all pass, as ours are counted when they are detected."""
    import batoid

    figure = batoid.Zernike([0, 0, 0, 0, 0, -1.6e-7, 4.1e-7, 1.1e-7, 1.8e-7], R_outer=3)
    mirror = batoid.Sum([batoid.Paraboloid(2 * 24.024), figure])
    detector = batoid.CoordSys(origin=[0, 0, 23.9])
    x, y = np.random.default_rng(1).uniform(-2, 2, (2, 1000000))
    batoid._batoid.set_nthreads(THREADS)

    def trace():
        rays = batoid.RayVector(x.copy(), y.copy(), 1.0, 0.0, 0.0, -1.0)
        batoid.Plane().intersect(mirror.reflect(rays), coordSys=detector)

    return "batoid, a hundredth", 100 * seconds(trace)


def mie():
    os.environ["MIEPYTHON_USE_JIT"] = "1"
    import miepython

    x = np.linspace(0.1, 100, 100000)
    return "miepython with numba", seconds(
        lambda: miepython.efficiencies_mx(np.full(x.size, 1.5 - 0.01j), x)
    )


def main(bench, *wanted):
    if not THREADS:
        for threads in sorted({1, len(os.sched_getaffinity(0))}):
            limits = {
                f"{name}_NUM_THREADS": str(threads)
                for name in ("OMP", "OPENBLAS", "NUMBA")
            }
            subprocess.run(
                [sys.executable, "-B", *sys.argv], env=os.environ | limits, check=True
            )
        return
    for case in periodogram, survey, bootstrap, hartmann, mie:
        if wanted and case.__name__ not in wanted:
            continue
        printed = subprocess.check_output([bench, case.__name__, "cpu"], text=True)
        what, ours = re.search(r"(?m)^(.+?) +([\d.e+]+) ms", printed).groups()
        peer, theirs = case()
        print(
            f"{THREADS} threads  {what:34} {float(ours):8.4g} ms  {peer:20} {1e3 * theirs:8.0f} ms  {1e3 * theirs / float(ours):5.1f} times",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
