"""Simulated exams of each periodontal profile class."""

import numpy as np
import pandas as pd

from periolens.exam import Exams, Status
from periolens.profiles.classes import LETTERS
from periolens.profiles.model import shipped_person_model


def simulate(n: int, ppc: str | None = None, seed: int = 0) -> Exams:
    """`n` exams of one class, or of all; `simulated_class` in `info` is the class drawn."""
    rng, model = np.random.default_rng(seed), shipped_person_model()
    drawn = rng.choice(7, n, p=model.shares / model.shares.sum())
    drawn = np.full(n, LETTERS.index(ppc)) if ppc else drawn
    items = rng.random((n, 7, 32)) < model.probabilities[drawn]
    present, crown, loss, deep, bleeds, gi, plaque = items.transpose(1, 0, 2)
    blank = np.where(present, 0, np.nan)
    sites = (n, 32, 6)
    patients = [f"simulated-{number + 1}" for number in range(n)]
    return Exams.build(
        np.where(present, Status.PRESENT, Status.MISSING),
        pd.DataFrame({"patient": patients, "simulated_class": np.array(LETTERS)[drawn], "age": 62}),
        pd_mm=rng.integers(1, 4 + 3 * deep[..., None], sites) + blank[..., None],
        cal_mm=rng.integers(0, 3 + 4 * loss[..., None], sites) + blank[..., None],
        bop=(rng.random(sites) < 0.05 + 0.7 * bleeds[..., None]) + blank[..., None],
        plaque=(plaque + blank)[..., None],
        gi=gi + blank,
        crown=crown + blank,
    )


def example_patients() -> Exams:
    """One simulated mouth for each class, A to G."""
    exams = Exams.concat([simulate(1, letter) for letter in LETTERS])
    names = [f"Simulated PPC-{letter}" for letter in LETTERS]
    return exams.with_findings(info=exams.info.assign(patient=names))
