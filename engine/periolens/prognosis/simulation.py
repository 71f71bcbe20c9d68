"""Simulated follow-up of patients whose teeth are lost as the published tree says."""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from periolens.exam.teeth import IS_MULTIROOTED, IS_THIRD_MOLAR
from periolens.prognosis.fields import JAW, TOOTH_TYPE
from periolens.prognosis.published import PUBLISHED
from periolens.trees.mixed import averaged_over_patients


def simulate_follow_up(
    n_patients: int = 110, *, patient_sd: float = 1.0, dropout: float = 0.0, seed: int = 0
) -> pd.DataFrame:
    """A row a tooth, with the paper's eleven predictors, of which the tree uses five.

    `lost` happens at `years`, within ten. A share `dropout` of patients leave sooner. The
    predictors are drawn roughly as often as the paper saw them.
    """
    random = np.random.default_rng(seed)
    patient, tooth = np.nonzero((random.random((n_patients, 32)) < 0.82) & ~IS_THIRD_MOLAR)
    n = len(patient)

    def of_patients(values: np.ndarray) -> np.ndarray:
        return np.asarray(values[patient])

    severity = of_patients(random.normal(0, 8, n_patients))
    teeth = pd.DataFrame(
        {
            "patient": [f"simulated-{number + 1:03}" for number in patient],
            "tooth": tooth + 1,
            "bone_loss": (5 * np.round((random.gamma(4, 8.5, n) + severity) / 5)).clip(0, 100),
            "furcation": IS_MULTIROOTED[tooth] * random.choice(4, n, p=[0.5, 0.25, 0.15, 0.1]),
            "abutment": (random.random(n) < 0.13).astype(int),
            "vertical_defect": random.choice([0, 2, 3, 5], n, p=[0.7, 0.15, 0.1, 0.05]),
            "tooth_type": TOOTH_TYPE[tooth],
            "jaw": JAW[tooth],
            "age": of_patients(random.normal(47, 10, n_patients).clip(20, 85).astype(int)),
            "sex": of_patients(random.choice(["female", "male"], n_patients, p=[0.62, 0.38])),
            "smoking": of_patients(random.choice(["never", "former", "current"], n_patients)),
            "diabetes": of_patients((random.random(n_patients) < 0.082).astype(int)),
            "plaque_pct": of_patients(random.integers(5, 70, n_patients)),
        }
    ).astype({"bone_loss": int})
    log_odds = np.array([_log_odds_of(leaf.risk, patient_sd) for leaf in PUBLISHED.leaves])
    effect = of_patients(random.normal(0, patient_sd, n_patients))
    is_doomed = random.random(n) < expit(log_odds[PUBLISHED.place(teeth).leaf] + effect)
    lost_at = np.where(is_doomed, random.uniform(0.05, 10, n), np.inf)
    leaves_early = random.random(n_patients) < dropout
    seen_until = of_patients(np.where(leaves_early, random.uniform(0.05, 10, n_patients), 10))
    years = np.minimum(lost_at, seen_until).round(2)
    return teeth.assign(lost=(lost_at <= seen_until).astype(int), years=years)


def _log_odds_of(risk: float, patient_sd: float) -> float:
    return float(brentq(lambda x: averaged_over_patients(x, patient_sd) - risk, -50, 50))


def example_follow_up() -> pd.DataFrame:
    """The table in assets/examples/follow_up.csv."""
    return simulate_follow_up(110, dropout=0.25)
