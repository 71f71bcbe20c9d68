"""What is known of the people besides their mouths, and conditions on it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from periolens.latent.labels import as_label, distinct_levels, find_level

NOT_RECORDED = "Not recorded"
MOST_CODES = 8
"""A column with more distinct numbers than this is a quantity."""
MOST_TEXTS = 500
"""A column with more distinct texts than this holds notes or identifiers, and is no covariate."""

_QUANTITIES = ("age", "cigarettes_per_day", "hba1c")


@dataclass(frozen=True, eq=False)
class Covariate:
    """A quantity has float `values` and no `levels`; otherwise they are codes, -1 for a blank."""

    name: str
    values: np.ndarray
    levels: tuple[str, ...] = ()

    def among(self, levels: Sequence[str]) -> "Condition":
        """`NOT_RECORDED` may be one of the levels."""
        codes = [self.levels.index(level) if level in self.levels else -1 for level in levels]
        return Condition(f"{self.name}: {' or '.join(levels)}", np.isin(self.values, codes))

    def between(self, lowest: float, highest: float) -> "Condition":
        """Both ends are included, and a blank is not."""
        met = (self.values >= lowest) & (self.values <= highest)
        return Condition(f"{self.name}: {lowest:g} to {highest:g}", met)

    def split_at(self, cut: float) -> tuple["Condition", "Condition"]:
        return (
            Condition(f"{self.name}: under {cut:g}", self.values < cut),
            Condition(f"{self.name}: {cut:g} or more", self.values >= cut),
        )


@dataclass(frozen=True, eq=False)
class Condition:
    """Which of a study's exams meet a condition, and the condition in words."""

    label: str
    met: np.ndarray


def covariates_of(info: pd.DataFrame) -> dict[str, Covariate]:
    """Every column that holds anything, but for the patient and the date."""
    columns = info.drop(columns=["patient", "date"], errors="ignore").dropna(axis=1, how="all")
    return {
        str(name): _covariate(str(name), column)
        for name, column in columns.items()
        if is_numeric_dtype(column) or column.nunique() <= MOST_TEXTS
    }


def _covariate(name: str, column: pd.Series) -> Covariate:
    if name == "diabetes":
        column = column.map({0: "no", 1: "yes"})
    if is_numeric_dtype(column) and (name in _QUANTITIES or column.nunique() > MOST_CODES):
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
        return Covariate(name, np.where(np.isfinite(numbers), numbers, np.nan))
    codes, distinct = pd.factorize(column)
    labels = [as_label(value) for value in distinct]
    levels = distinct_levels(labels)
    positions = [find_level(name, levels, label) for label in labels]
    return Covariate(name, np.array([*positions, -1])[codes], levels)
