"""A user's table as a yes-or-no outcome, a matrix of predictors, and patients."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.formats import variables
from periolens.formats.codes import refuse_codes
from periolens.formats.columns import find_column, yes_no
from periolens.formats.patients import names_patients

MAX_ROWS = 200_000
MAX_FEATURES = 200
MIN_OF_EACH_OUTCOME = 10
_IDENTIFIER = re.compile(r".*([ _.](?i:id)|[a-z]I[Dd])")


@dataclass(frozen=True)
class Feature:
    """A column of the matrix: a number, one level of a category, or the mark of a blank."""

    column: str
    level: str | None = None
    levels: tuple[str, ...] = ()
    marks_blank: bool = False

    @property
    def name(self) -> str:
        if self.marks_blank:
            return f"{self.column} not recorded"
        return self.column if self.level is None else f"{self.column} = {self.level}"

    @property
    def is_number(self) -> bool:
        return self.level is None and not self.marks_blank

    def read(self, rows: pd.DataFrame) -> np.ndarray:
        values = rows[find_column(rows, self.column)]
        if self.marks_blank:
            return variables.blanks(values).astype(float)
        if self.level is None:
            found = variables.numbers(values)
            variables.refuse_rows(values, np.abs(found) > 1e30, "is too large to be a measurement.")
            return found
        codes = variables.level_codes(values, self.levels)
        return np.where(codes < 0, np.nan, codes == self.levels.index(self.level))


@dataclass(frozen=True, eq=False)
class Study:
    outcome: str
    features: tuple[Feature, ...]
    patient: str | None
    y: np.ndarray
    X: np.ndarray  # NaN for a blank
    patients: np.ndarray | None  # each row's identifier, as text
    n_left_out: int  # rows without an outcome or a patient

    @classmethod
    def read(
        cls, data: pd.DataFrame, outcome: str, features: tuple[Feature, ...], patient: str | None
    ) -> "Study":
        if len(data) > MAX_ROWS:
            raise InputError(f"The table has {len(data):,} rows; the limit is {MAX_ROWS:,}.")
        rows = data[variables.outcomes(data[outcome]).notna()]
        rows = rows.dropna(subset=[patient] if patient else [])
        y = np.asarray(yes_no(rows[outcome]), dtype=int)
        patients = np.array([*map(variables.level_name, rows[patient])]) if patient else None
        units = np.arange(len(y)) if patients is None else patients
        without, with_ = (len(np.unique(units[y == value])) for value in (0, 1))
        if min(without, with_) < MIN_OF_EACH_OUTCOME:
            raise InputError(
                f"{outcome} is yes for {with_:,} {'patients' if patient else 'rows'} and no for "
                f"{without:,}. Validation needs at least {MIN_OF_EACH_OUTCOME} of each."
            )
        X = np.column_stack([feature.read(rows) for feature in features])
        for feature, found in zip(features, X.T, strict=True):
            refuse_codes(rows[find_column(rows, feature.column)], found)
        return cls(outcome, features, patient, y, X, patients, len(data) - len(rows))

    @property
    def predictors(self) -> list[str]:
        return list(dict.fromkeys(feature.column for feature in self.features))

    @property
    def n_patients(self) -> int:
        return len(self.y if self.patients is None else np.unique(self.patients))

    def patients_of(self, rows: np.ndarray) -> np.ndarray | None:
        return None if self.patients is None else self.patients[rows]


def likely_patient_column(data: pd.DataFrame) -> str | None:
    """A column named as patients' identifiers are. Of several, the one that repeats most."""
    named = [name for name in data.columns if names_patients(data[name])]
    return min(named, key=lambda name: data[name].nunique(), default=None)


def likely_outcomes(data: pd.DataFrame) -> list[str]:
    """The columns that have just two values, those of yes and no first."""
    pairs = {name: variables.two_values(data[name]) for name in data.columns}
    return sorted(filter(pairs.get, pairs), key=lambda name: not variables.are_answers(pairs[name]))


def likely_predictors(data: pd.DataFrame, *, besides: Sequence[str | None]) -> list[str]:
    """The columns that vary and are not identifiers, row numbers or dates."""
    return [name for name in data.columns if name not in besides and _could_predict(data[name])]


def read_study(
    data: pd.DataFrame, outcome: str, predictors: Sequence[str] | None, patient: str | None
) -> Study:
    outcome = find_column(data, outcome)
    patient = find_column(data, patient) if patient else None
    if predictors is None:
        predictors = likely_predictors(data, besides=[outcome, patient])
    predictors = [predictors] if isinstance(predictors, str) else predictors
    columns = list(dict.fromkeys(find_column(data, name) for name in predictors))
    if not columns:
        raise InputError("There is no predictor. Name at least one column that varies.")
    for name in {outcome, patient} & set(columns):
        raise InputError(f"{name} is the outcome or the patient, so it cannot be a predictor.")
    known = data[data[outcome].notna()]
    features = tuple(feature for name in columns for feature in _features(known[name]))
    if len(features) > MAX_FEATURES:
        raise InputError(
            f"The predictors make {len(features):,} inputs, counting each category; "
            f"the limit is {MAX_FEATURES}. Choose fewer."
        )
    return Study.read(data, outcome, features, patient)


def _could_predict(values: pd.Series) -> bool:
    n_distinct = values.nunique()
    if n_distinct < 2 or values.dtype.kind in "Mm":
        return False
    if names_patients(values) or (_IDENTIFIER.fullmatch(str(values.name)) and n_distinct > 2):
        return False
    if variables.is_category(values):
        return (
            n_distinct <= min(variables.MAX_LEVELS, len(values) / 2)
            and len(variables.levels(values)) > 1
        )
    return not (pd.to_numeric(values, errors="coerce").diff().iloc[1:] == 1).all()


def _features(values: pd.Series) -> list[Feature]:
    name = str(values.name)
    levels = variables.levels(values) if variables.is_category(values) else None
    if (values.nunique() if levels is None else len(levels)) < 2:
        raise InputError(f"{name} never varies, so it cannot predict anything. Leave it out.")
    features = [Feature(name)]
    if levels:
        # A tree needs a column for every level to single one out; of two, either says it all.
        features = [Feature(name, level, levels) for level in levels[len(levels) == 2 :]]
    return features + [Feature(name, marks_blank=True)] * bool(variables.blanks(values).any())
