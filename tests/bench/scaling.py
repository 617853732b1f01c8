"""How time and memory grow when a job is made ten times larger.

    scaling.py SKYWEAVE DEVICE [PART OF A NAME]

Each command is run whole, files and start-up included, at a usual size and at ten
times it. Each ratio is printed beside the one that the method needs.
"""

import math
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    name: str
    size: int
    line: Callable[[int], str]  # writes the inputs, and gives the command line
    time_ratio: float
    memory_ratio: float


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_mb: float


def run(line: str) -> Cost:
    start = time.perf_counter()
    words = [str(SKYWEAVE), *line.split(), "--device", DEVICE, "--quiet", "--force"]
    with tempfile.TemporaryFile("w+") as errors:
        child = subprocess.Popen(words, stderr=errors)
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            errors.seek(0)
            sys.exit(f"skyweave {line}: {errors.read()}")
    return Cost(
        time.perf_counter() - start,
        used.ru_utime + used.ru_stime,
        used.ru_maxrss / 1024,
    )


def write(name: str, header: str, rows: Iterable[str]) -> str:
    with open(name, "w", encoding="ascii") as file:
        print(header, file=file)
        file.writelines(rows)
    return name


def spectrum(points: int, power: float = 1) -> str:
    """One band, on a grid that is even if power is 1."""
    grid = (1000 + 2000 * (i / points) ** power for i in range(points))
    return write(
        "k.txt",
        "wavenumber k",
        (f"{w:.7f} {30 / (150 + (w - 1730) ** 2):.4g}\n" for w in grid),
    )


def stars(points: int, curves: int = 1) -> str:
    draw = random.Random(1)
    times = (1000 * draw.random() for _ in range(points * curves))
    rows = (
        f"s{i // points},{t:.6f},{math.sin(4.4 * t) + draw.random():.3f}\n"
        for i, t in enumerate(times)
    )
    return write("stars.csv", "name,time,mag", rows)


def reduction(pixels: int) -> str:
    expose = f"hartmann --zernike-um 8=0.2 --photons 1e8 --pixels {math.isqrt(pixels)}"
    run(f"{expose} -o pre.fits")
    run(f"{expose} -o post.fits --detector-height-m 24.148")
    return "hartmann-reduce pre.fits post.fits"


def fit(points: int) -> str:
    run(f"sphere {spectrum(points)} --n-inf 1.48 --radius-um 3 -o bead.csv")
    return "sphere-fit bead.csv --bands 1720"


# The last column is for the part of the memory that grows at all. Calibration
# inverts a dense matrix, and a sum over uneven points takes every pair of them.
# A survey holds its table. Resamples and curves are also worked in batches, whose
# memory grows until a batch is full.
CASES = [
    Case(
        "ao frames",
        1000,
        lambda n: f"ao --set sensor.lenslets=16 --set loop.frames={n}",
        10,
        1,
    ),
    Case(
        "ao lenslets, by area",
        256,
        lambda n: f"ao --set sensor.lenslets={round(n**0.5)} --set loop.frames=200",
        1000,
        100,
    ),
    Case("hartmann photons", 10**8, lambda n: f"hartmann --photons {n}", 10, 1),
    Case("hartmann-reduce pixels", 2**20, reduction, 10, 10),
    Case("kk points, even", 10**5, lambda n: f"kk {spectrum(n)} --n-inf 1.5", 12, 10),
    Case(
        "kk points, uneven",
        3000,
        lambda n: f"kk {spectrum(n, 1.1)} --n-inf 1.5",
        100,
        10,
    ),
    Case(
        "mie spheres",
        10**5,
        lambda n: f"mie {spectrum(n)} --n-inf 1.5 --radius-um 10",
        10,
        10,
    ),
    Case(
        "sphere wavenumbers",
        10**4,
        lambda n: f"sphere {spectrum(n)} --n-inf 1.5 --radius-um 10",
        10,
        10,
    ),
    Case("sphere-fit points", 400, fit, 10, 10),
    Case(
        "periodogram points",
        10**5,
        lambda n: f"periodogram {stars(n)} --max-frequency 20",
        10,
        10,
    ),
    Case(
        "periodogram frequencies",
        10**6,
        lambda n: f"periodogram {stars(1000)} --frequencies {n}",
        10,
        1,
    ),
    Case(
        "periodogram resamples",
        100,
        lambda n: f"periodogram {stars(1000)} --max-frequency 5 --bootstrap {n}",
        10,
        1,
    ),
    Case(
        "survey curves",
        300,
        lambda n: f"periodogram {stars(100, n)} --group-by name --max-frequency 5 -o peaks.csv",
        10,
        10,
    ),
]


def main(only: str) -> None:
    idle = run("air")
    print(
        f"On {DEVICE}, starting takes {idle.wall_s:.2f} s and {idle.peak_mb:.0f} MB of host memory."
    )
    print(
        f"{'':24}{'size':>8}{'wall, s':>20}{'CPU, s':>21}{'needed':>8}{'host peak, MB':>21}{'needed':>8}"
    )
    for case in CASES:
        if only not in case.name:
            continue
        usual, large = (run(case.line(n)) for n in (case.size, 10 * case.size))
        wall, cpu, peak = (
            f"{a:7.{digits}f}{b:7.{digits}f} x{b / a:<4.1f}"
            for a, b, digits in zip(usual, large, (2, 2, 0))
        )
        print(
            f"{case.name:24}{case.size:8.3g} {wall} {cpu}{case.time_ratio:7} {peak}{case.memory_ratio:7}",
            flush=True,
        )


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    SKYWEAVE, DEVICE = Path(sys.argv[1]).resolve(), sys.argv[2]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main("".join(sys.argv[3:]))
