"""The chart's findings as a tree's predictors, one value a tooth."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from periolens.exam import Exams
from periolens.exam.sites import count_sites, highest
from periolens.exam.teeth import IS_MULTIROOTED, IS_UPPER, POSITION
from periolens.trees.predictors import Predictor

_Reader = Callable[[Exams], np.ndarray]
TOOTH_TYPES = ("anterior", "premolar", "molar")


def _number(name: str, label: str, unit: str, lowest: float, highest: float) -> Predictor:
    return Predictor(name, label=label, unit=unit, limits=(lowest, highest))


def _yes_no(name: str, label: str) -> Predictor:
    return Predictor(name, "yes_no", label=label)


def _category(name: str, label: str, *levels: str) -> Predictor:
    return Predictor(name, "unordered", levels, label)


def _mean(sites: np.ndarray) -> np.ndarray:
    recorded = count_sites(~np.isnan(sites))
    return np.asarray(np.nansum(sites, axis=-1) / np.where(recorded > 0, recorded, np.nan))


def _furcation(exams: Exams) -> np.ndarray:
    grade = exams.highest_furcation
    return np.where(np.isnan(grade) & ~IS_MULTIROOTED, 0, grade)


def _either(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Yes if either is; no only if both are recorded."""
    return np.where(np.fmax(first, second) == 1, 1, first + second)


def _of_patient(column: str) -> _Reader:
    return lambda exams: exams.number(column)[:, None]


def _word_of_patient(column: str) -> _Reader:
    return lambda exams: np.where(exams.text(column) == "", np.nan, exams.text(column))[:, None]


_READERS: dict[Predictor, _Reader] = {
    _number("bone_loss", "Bone loss", "%", 0, 100): lambda exams: exams.bone_loss_pct,
    replace(_yes_no("furcation", "Furcation involved"), limits=(0, 3)): _furcation,
    _yes_no("abutment", "Abutment"): lambda exams: np.minimum(exams.abutment, 1),
    _number("mobility", "Mobility", "", 0, 3): lambda exams: exams.mobility,
    _number("vertical_defect", "Vertical defect", " mm", 0, 30): lambda exams: (
        exams.vertical_defect_mm
    ),
    _number("pocket_max", "Deepest pocket", " mm", 0, 20): lambda exams: highest(exams.pd_mm),
    _number("pocket_mean", "Mean pocket", " mm", 0, 20): lambda exams: _mean(exams.pd_mm),
    _number("cal_max", "Worst attachment loss", " mm", 0, 40): lambda exams: highest(exams.cal_mm),
    _number("cal_mean", "Mean attachment loss", " mm", 0, 40): lambda exams: _mean(exams.cal_mm),
    _number("bleeding_pct", "Bleeding sites", "%", 0, 100): lambda exams: 100 * _mean(exams.bop),
    _number("gi", "Gingival index", "", 0, 3): lambda exams: exams.gi,
    _yes_no("crown", "Crown"): lambda exams: exams.crown,
    _yes_no("decayed", "Decayed"): lambda exams: _either(exams.coronal_decay, exams.root_decay),
    _yes_no("filled", "Filled"): lambda exams: _either(exams.coronal_filling, exams.root_filling),
    _yes_no("molar", "Molar"): lambda _: (POSITION >= 6).astype(float),
    _category("tooth_type", "Tooth type", *TOOTH_TYPES): lambda _: np.take(
        TOOTH_TYPES, np.digitize(POSITION, [4, 6])
    ),
    _category("jaw", "Jaw", "upper", "lower"): lambda _: np.where(IS_UPPER, "upper", "lower"),
    _number("age", "Age", "", 0, 120): _of_patient("age"),
    _yes_no("diabetes", "Diabetes"): _of_patient("diabetes"),
    _number("hba1c", "HbA1c", "%", 0, 25): _of_patient("hba1c"),
    _number("cigarettes_per_day", "Cigarettes a day", "", 0, 200): _of_patient(
        "cigarettes_per_day"
    ),
    _category("sex", "Sex", "female", "male"): _word_of_patient("sex"),
    _category("smoking", "Smoking", "never", "former", "current"): _word_of_patient("smoking"),
}
FIELDS = {field.name: field for field in _READERS}


def chart_values(exams: Exams, name: str) -> np.ndarray:
    """One of `FIELDS`, of shape (n, 32); NaN where it is not recorded."""
    values = _READERS[FIELDS[name]](exams)
    if values.dtype.kind == "f":
        # The chart's single precision would put a recorded 40.2 over a cut at 40.2.
        values = values.astype(float).round(4)
    return np.broadcast_to(values, (len(exams), 32))
