"""Mixed-model trees against glmertree: its algorithm run in R if possible, else its known time."""

import shutil
import subprocess
import tempfile
import warnings
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.timing import SHARED, Comparison, seconds
from periolens import fit_tree
from periolens.prognosis.simulation import simulate_follow_up
from periolens.trees.result import TreeWarning
from periolens.trees.tree import DEEPEST
from tests.engine.trees.creighton import PREDICTORS, cohort_200

BASELINE = "glmertree (stated baseline, not run)", 6.0
"""glmertree 0.2-6 on the 200 Creighton patients, measured on another machine."""


def peer(teeth):
    if shutil.which("Rscript"):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "teeth.csv")
            teeth[["patient", "lost_5y", *PREDICTORS]].to_csv(path, index=False)
            command = ["Rscript", Path(__file__).with_name("mixed_tree.R"), path]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode == 0:
            return "glmertree's loop on partykit and lme4", float(run.stdout.split()[0])
    return BASELINE


def comparisons():
    warnings.simplefilter("ignore", TreeWarning)
    name, peer_s = BASELINE
    if SHARED.is_dir():
        teeth = pd.read_csv(SHARED / "data/creighton/teeth.csv.xz")
        cohort = cohort_200(teeth)
        name, peer_s = peer(cohort)
        ours = seconds(partial(fit_tree, cohort, "lost_5y", "patient", PREDICTORS), repeats=7)
        yield Comparison("One tree, 3,176 teeth", ours, name, peer_s, target=30)
        yield growth(teeth, 3, "1× is linear")
        yield growth(teeth, DEEPEST, "more teeth also support a deeper tree")
    paper = simulate_follow_up(110)
    predictors = list(paper.columns.difference(["patient", "tooth", "lost", "years"]))
    whole = partial(fit_tree, paper, "lost", "patient", predictors, bootstraps=200, folds=10)
    yield Comparison(
        f"The paper's procedure, {len(paper):,} simulated teeth",
        seconds(whole, repeats=1),
        f"20 fits of {name}",
        20 * peer_s,
        target=1,
        remark="611 trees on one core",
    )


def growth(teeth, max_depth, remark):
    def fit(rows):
        options = {"follow_up": "follow_up_years", "horizon": 5, "max_depth": max_depth}
        fit_tree(rows, "lost", "patient", PREDICTORS, **options)

    eighths = [seconds(partial(fit, rows), 1) for _, rows in teeth.groupby(teeth.patient % 8)]
    return Comparison(
        f"One tree, {len(teeth):,} teeth, censored, up to {max_depth} forks deep",
        seconds(partial(fit, teeth)),
        "Our own eight trees on an eighth each",
        sum(eighths),
        remark=remark,
    )
