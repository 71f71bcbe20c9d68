"""`periolens score`, from start to exit, beside a Python process that only reads the file."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import Comparison, seconds
from periolens.formats.tooth_table import to_tooth_table
from periolens.formats.write import write_table
from periolens.profiles.simulate import simulate

PERIOLENS = shutil.which("periolens", path=Path(sys.executable).parent)
NARROW = "^(patient|tooth|status|(pd|rec|bop)_..?)$"
PROBING = "^(patient|tooth|status|(pd|cal)_..?)$"


def write_cohort(path, n_exams, columns=""):
    """Simulated mouths, repeated under new patient numbers. `columns` is a pattern."""
    some = to_tooth_table(simulate(min(n_exams, 2000))).filter(regex=columns or ".")
    size = len(some) // 32
    parts = (
        some.assign(patient=np.repeat(np.arange(start, start + size), 32))
        for start in range(0, n_exams, size)
    )
    write_table(parts, path)
    return path


def write_practice(path, n_exams):
    """As a practice exports them: text for patients, dates, FDI order, and only depth and loss."""
    some = to_tooth_table(simulate(2000, seed=1), "fdi").filter(regex=PROBING)
    some = some.sort_values(["patient", "tooth"])
    random = np.random.default_rng(0)
    patients = np.char.mod("P-%06d", random.permutation(n_exams)).reshape(-1, 2000)
    days = np.datetime64("2015-01-01") + random.integers(3650, size=patients.shape)
    parts = (
        some.assign(patient=np.repeat(names, 32), date=np.repeat(dates, 32))
        for names, dates in zip(patients, days.astype(str), strict=True)
    )
    write_table(parts, path)
    return path


def timed(*command, repeats):
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True), repeats)


def beside_pandas(file, columns, *options):
    """The two take turns, so that a slow spell of the machine falls on both."""
    read = "import pandas, sys; pandas.read_csv(sys.argv[1])"
    commands = (PERIOLENS, "score", file, *options), (sys.executable, "-c", read, file)
    turns = [[timed(*command, repeats=1) for command in commands] for _ in range(3)]
    ours, peer = np.median(turns, axis=0)
    job = f"`periolens score`, 100,000 exams, {columns}"
    size = f"{file.stat().st_size / 1e6:.0f} MB of CSV"
    return Comparison(job, ours, "`pandas.read_csv` alone", peer, 1 / 1.25, size)


def comparisons():
    with TemporaryDirectory() as folder:
        files = {n: write_cohort(Path(folder, f"{n}.csv"), n) for n in (1, 10_000, 100_000)}
        one = timed(PERIOLENS, "score", files[1], repeats=5)
        start = timed(sys.executable, "-c", "import pandas", repeats=5)
        yield Comparison("`periolens score`, one mouth", one, "`import pandas`", start, 1 / 1.5)

        narrow = write_cohort(Path(folder, "narrow.csv"), 100_000, NARROW)
        yield beside_pandas(narrow, "21 columns")
        practice = write_practice(Path(folder, "practice.csv"), 100_000)
        scores = Path(folder, "scores.csv")
        yield beside_pandas(practice, "16 columns with dates, to a file", "-o", scores)
        full = beside_pandas(files[100_000], "every index")
        yield full

        tenth = timed(PERIOLENS, "score", files[10_000], repeats=3)
        yield Comparison(full.job, full.ours_s, "ten times its time on 10,000", 10 * tenth, 10 / 11)
