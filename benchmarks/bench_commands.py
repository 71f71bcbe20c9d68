"""Each command from start to exit on a small file, beside Python importing pandas."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory

from benchmarks.bench_reading import PERIOLENS, timed
from benchmarks.timing import Comparison

EXAMPLES = Path(__file__).parents[1] / "assets" / "examples"
COMMANDS = (
    "--help",
    "prognosis mouth.csv",
    "report mouth.csv -o visit.pdf",
    "simulate --n 100",
    "cohort clinic.csv -o report.html",
    "diagnose infarction q_wave=0",
    "fit lca signs.csv --classes 2 --items pocket,loss,recession,smoker",
    "fit floor-ceiling signs.csv --formula loss~age",
    "fit counts diet.csv --model mzinb --formula dmft~diet",
    "fit tree follow_up.csv --outcome lost --patient patient --predictors bone_loss,age"
    " --folds 0 --bootstraps 0",
)


def comparisons() -> Iterator[Comparison]:
    start = timed(sys.executable, "-c", "import pandas", repeats=5)
    with TemporaryDirectory() as folder, chdir(copytree(EXAMPLES, Path(folder, "examples"))):
        for command in COMMANDS:
            ours = timed(PERIOLENS, *shlex.split(command), repeats=3)
            job, target = command.split(" --")[0], 1 / 1.5 if command == "--help" else None
            yield Comparison(f"`periolens {job}`", ours, "`import pandas`", start, target)
