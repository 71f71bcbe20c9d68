"""From a user's follow-up table to a `Sample`, with an account of the rows left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats.codes import refuse_codes
from periolens.formats.columns import find_column
from periolens.formats.variables import level_name, outcomes
from periolens.trees.predictors import Predictor
from periolens.trees.sample import Sample

MOST_TEETH = 2_000_000


@dataclass(frozen=True)
class Columns:
    """`outcome` is 1 for a lost tooth; `follow_up` is years to its loss or last sighting."""

    outcome: str
    patient: str
    follow_up: str | None = None
    horizon: float | None = None

    def __post_init__(self) -> None:
        if self.follow_up is not None and self.horizon is None:
            raise InputError("With follow-up times, give a horizon: risk within how many years?")
        if self.horizon is not None and not 0 < self.horizon < np.inf:
            raise InputError(f"The horizon must be a number of years above 0, not {self.horizon}.")


@dataclass(frozen=True)
class Gaps:
    """How many of the table's `rows` were left out, and how many lacked each column."""

    rows: int
    left_out: int
    by_column: dict[str, int]

    @property
    def notices(self) -> list[str]:
        if not self.left_out:
            return []
        where = ", ".join(f"{name} in {count:,}" for name, count in self.by_column.items())
        return [f"{self.left_out:,} of {self.rows:,} rows are left out for a blank: {where}."]


def read_sample(
    data: pd.DataFrame,
    columns: Columns,
    predictors: Sequence[Predictor],
    lacking: Mapping[str, np.ndarray] | None = None,
) -> tuple[Sample, Gaps]:
    """The usable rows, in an order that does not depend on the table's.

    `lacking` marks the rows that each predictor rules out; by default, all in which it is blank.
    """
    if len(data) > MOST_TEETH:
        raise InputError(f"The table has {len(data):,} rows, and a tree takes {MOST_TEETH:,}.")
    horizon = columns.horizon or 1.0
    values = {predictor.name: predictor.read(data) for predictor in predictors}
    lost = outcomes(data[find_column(data, columns.outcome)]).to_numpy()
    patient = _patient_codes(data[find_column(data, columns.patient)])
    time = np.full(len(data), horizon)
    blank = {columns.outcome: np.isnan(lost), columns.patient: patient < 0}
    measured = {each.name: values[each.name] for each in predictors if not each.levels}
    if columns.follow_up is not None:
        time = Predictor(columns.follow_up, limits=(0, 100)).read(data)
        measured[columns.follow_up] = time
        blank[columns.follow_up] = np.isnan(time)
    for name, found in measured.items():
        refuse_codes(data[find_column(data, name)], found)
    blank |= {name: np.isnan(each) for name, each in values.items()} if lacking is None else lacking
    rows = np.flatnonzero(~np.logical_or.reduce(list(blank.values())))
    counts = {name: int(marked.sum()) for name, marked in blank.items() if marked.any()}
    gaps = Gaps(len(data), len(data) - len(rows), counts)
    if not len(rows):
        raise InputError(" ".join(["There is no complete row.", *gaps.notices]))
    rows = rows[np.lexsort([each[rows] for each in (*values.values(), time, lost, patient)])]
    sample = Sample(
        predictors=tuple(predictors),
        values={name: each[rows] for name, each in values.items()},
        patient=np.unique(patient[rows], return_inverse=True)[1],
        lost=lost[rows] * (time[rows] <= horizon),
        time=time[rows],
        horizon=horizon,
    )
    if problem := _problem(sample, columns):
        raise InputError(" ".join([problem, *gaps.notices]))
    return sample, gaps


def _patient_codes(column: pd.Series) -> np.ndarray:
    """Numbered in the order of their names as text, so that the file's format changes nothing."""
    codes, found = pd.factorize(column)
    names = pd.Series([*(level_name(name) or None for name in found), None], dtype="str")
    return np.asarray(pd.factorize(names, sort=True)[0][codes])


def _problem(sample: Sample, columns: Columns) -> str:
    if sample.n_patients == 1:
        return f"All rows are of one patient in column {columns.patient}. A tree needs many."
    if sample.time.max() < sample.horizon:
        return (
            f"The longest follow-up is {sample.time.max():.3g} years, so the data say nothing of "
            f"{sample.horizon:g}. Give a shorter horizon."
        )
    if sample.lost.min() == sample.lost.max():
        by_then = "" if columns.follow_up is None else " by the horizon"
        return (
            f"{'Every' if sample.lost[0] else 'No'} tooth is lost{by_then} in column "
            f"{columns.outcome}. A tree needs both lost and kept teeth."
        )
    return ""
