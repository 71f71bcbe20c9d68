"""Drawn findings put together as `Exams`, with a person for each mouth."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from periolens.exam import Exams, Status
from periolens.exam.teeth import IS_UPPER, POSITION
from periolens.profiles import published
from periolens.profiles.classes import LETTERS
from periolens.profiles.simulation.recipe import Recipe

_BLOCK = 512
_FINDINGS = {"pd_mm": (6,), "rec_mm": (6,), "bop": (6,), "plaque": (1,), "gi": (), "crown": ()}


def draw_mouths(recipes: Sequence[Recipe], drawn: np.ndarray, rng: np.random.Generator) -> Exams:
    """One exam for each position in `drawn`, from the recipe at that position."""
    present = np.empty((len(drawn), 32), bool)
    findings = {
        name: np.empty((len(drawn), 32, *rest), np.int8) for name, rest in _FINDINGS.items()
    }
    for k in np.unique(drawn):
        members = np.flatnonzero(drawn == k)
        for start in range(0, len(members), _BLOCK):
            rows = members[start : start + _BLOCK]
            present[rows], block = recipes[k].draw(rng, len(rows))
            for name, values in block.items():
                findings[name][rows] = values
    # A toothless mouth has no class; the lower canines are the last teeth to go.
    present[~present.any(axis=1)] = ~IS_UPPER & (POSITION == 3)
    return exams_of(present, findings, draw_people(drawn, rng))


def exams_of(present: np.ndarray, findings: dict[str, np.ndarray], info: pd.DataFrame) -> Exams:
    """Exams in which only the teeth that are present keep their findings."""
    blank = np.where(present, np.float32(0), np.float32("nan"))
    kept = {
        name: values + (blank[..., None] if values.ndim == 3 else blank)
        for name, values in findings.items()
    }
    return Exams.build(np.where(present, Status.PRESENT, Status.MISSING), info, **kept)


def draw_people(drawn: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """Age, sex, smoking and diabetes at each class's rates in Table 1; their doses are assumed."""
    n = len(drawn)
    age = published.DARIC_AGE[drawn] + published.DARIC_AGE_SD * rng.standard_normal(n)
    sex, diabetes, habit = 100 * rng.random((3, n))
    is_diabetic = diabetes < published.DARIC_DIABETIC_PCT[drawn]
    heavy_pct = published.DARIC_HEAVY_SMOKER_PCT[drawn]
    smokes = habit < heavy_pct + published.DARIC_LIGHT_SMOKER_PCT[drawn]
    never = 100 - habit <= published.DARIC_NEVER_SMOKER_PCT[drawn]
    cigarettes = np.where(habit < heavy_pct, 5 * rng.integers(3, 7, n), rng.integers(2, 11, n))
    return pd.DataFrame(
        {
            "patient": [f"simulated-{number}" for number in range(1, n + 1)],
            "simulated_class": np.array(LETTERS)[drawn],
            "age": age.round().clip(45, 85),
            "sex": np.where(sex < published.DARIC_FEMALE_PCT[drawn], "female", "male"),
            "smoking": np.where(smokes, "current", np.where(never, "never", "former")),
            "cigarettes_per_day": np.where(smokes, cigarettes, 0.0),
            "diabetes": is_diabetic.astype(float),
            "hba1c": np.where(is_diabetic, (5.8 + rng.gamma(2, 0.7, n)).round(1), np.nan),
        }
    )
