"""Latent class fitting against StepMix: the same data, classes and number of starts.

Each side keeps its own defaults otherwise, and runs on one thread. StepMix gets its fastest
measurement model that suits the data. The starts are few, to keep its time bearable.
"""

import warnings

import numpy as np
from stepmix.stepmix import StepMix
from threadpoolctl import threadpool_limits

from benchmarks.timing import SHARED, Comparison, seconds
from periolens.formats.exams import read_exams
from periolens.latent.estimator import LatentClassModel
from periolens.latent.posterior import MISSING
from periolens.profiles.items import ppc_items, tpc_items
from periolens.profiles.simulate import simulate

CLASSES = 7


def as_floats(codes):
    return np.where(codes == MISSING, np.nan, codes)


def people():
    return as_floats(ppc_items(simulate(6_793)).reshape(6_793, 224))


def teeth():
    exams = simulate(8_000)
    codes = tpc_items(exams)[exams.present][:150_000]
    # The simulator leaves some findings unrecorded; here every tooth has all 14.
    rare = np.random.default_rng(0).random(codes.shape) < 0.05
    return as_floats(np.where(codes == MISSING, rare, codes))


def nhanes_mouths():
    files = [SHARED / "data/nhanes" / f"OHX{t}_{c}.csv.xz" for t in ("PER", "DEN") for c in "FG"]
    codes = ppc_items(read_exams(*files)).reshape(-1, 224)
    return as_floats(codes[:, (codes != MISSING).any(axis=0)])


def compare(job, items, starts, target=50):
    measurement = "binary" if np.nanmax(items) == 1 else "categorical"
    measurement += "_nan" if np.isnan(items).any() else ""
    ours = LatentClassModel(CLASSES, n_init=starts)
    peer = StepMix(CLASSES, measurement=measurement, n_init=starts, random_state=0, progress_bar=0)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        ours_s = seconds(lambda: ours.fit(items))
        peer_s = seconds(lambda: peer.fit(items), repeats=1)
    lead = ours.log_likelihood_ - peer.score(items) * len(items)
    verdict = "at least" if lead > -1e-4 else "BELOW"
    return Comparison(
        f"{job}, {len(items):,} × {items.shape[1]}, {CLASSES} classes, starts: {starts}",
        ours_s,
        "StepMix",
        peer_s,
        target,
        f"log-likelihood {ours.log_likelihood_:,.2f}, {verdict} StepMix's ({lead:+.2f})",
    )


def comparisons():
    for starts in (10, 3):
        yield compare("Latent classes: simulated people", people(), starts=starts)
    yield compare("Latent classes: simulated teeth", teeth(), starts=1)
    if SHARED.is_dir():
        yield compare("Latent classes: NHANES mouths", nhanes_mouths(), starts=3, target=None)
