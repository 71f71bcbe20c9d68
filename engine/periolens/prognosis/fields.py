"""The chart's findings as a tree's predictors, one value a tooth."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from periolens.errors import InputError
from periolens.exam import FINDINGS, Exams
from periolens.exam.sites import count_sites, highest
from periolens.exam.teeth import CHART, ENTRANCES, IS_MULTIROOTED, IS_UPPER, POSITION
from periolens.formats.columns import squashed
from periolens.formats.values import word
from periolens.trees.predictors import Predictor
from periolens.trees.tree import Tree

_Reader = Callable[[Exams], np.ndarray]
_TOOTH_TYPES = ("anterior", "premolar", "molar")
TOOTH_TYPE = np.take(_TOOTH_TYPES, np.digitize(POSITION, [4, 6]))
JAW = np.where(IS_UPPER, "upper", "lower")
_HAS_ENTRANCE = np.array([[e in own for own in CHART["furcation_entrances"]] for e in ENTRANCES])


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
    """A 0 at one entrance does not clear the others."""
    grade = exams.highest_furcation
    entrances = np.moveaxis(np.isnan(exams.furcation), -1, 0)
    lacks = np.logical_or.reduce([a & b for a, b in zip(entrances, _HAS_ENTRANCE, strict=True)])
    is_partial = (grade == 0) & lacks & np.isnan(exams.tooth_furcation)
    return np.where(np.isnan(grade) & ~IS_MULTIROOTED, 0, np.where(is_partial, np.nan, grade))


def _either(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Yes if either is; no only if both are recorded."""
    return np.where(np.fmax(first, second) == 1, 1, first + second)


def _of_patient(column: str) -> _Reader:
    return lambda exams: exams.number(column)[:, None]


def _word_of_patient(column: str) -> _Reader:
    return lambda exams: np.where(exams.text(column) == "", np.nan, exams.text(column))[:, None]


_READERS: dict[Predictor, _Reader] = {
    _number("bone_loss", "Bone loss", "%", 0, 100): lambda exams: exams.bone_loss_pct,
    replace(_yes_no("furcation", "Furcation involvement"), limits=(0, 3)): _furcation,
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
    _category("tooth_type", "Tooth type", *_TOOTH_TYPES): lambda _: TOOTH_TYPE,
    _category("jaw", "Jaw", "upper", "lower"): lambda _: JAW,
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


_BY_SQUASHED_NAME = {squashed(name): field for name, field in FIELDS.items()}
_LEAST_LIKELY_CUT_PCT = {"bone_loss": 10, "bleeding_pct": 1}
_ABUTMENT_KINDS = _category("abutment", "Abutment", "no", "fixed", "removable")


def chart_values(exams: Exams, predictor: Predictor) -> np.ndarray:
    """A predictor of a tree from `for_chart`, of shape (n, 32); NaN where it is not recorded."""
    if predictor.name == "abutment" and predictor.levels:
        # A plain yes does not say which kind, so for such a tree it is not recorded.
        words = [each if each != "yes" else np.nan for each in FINDINGS["abutment"].levels]
        codes = np.nan_to_num(exams.abutment, nan=-1).astype(int)
        return np.asarray(np.array([*words, np.nan], dtype=object)[codes])
    values = _READERS[FIELDS[predictor.name]](exams)
    if values.dtype.kind == "f":
        # The chart's single precision would put a recorded 40.2 over a cut at 40.2.
        values = values.astype(float).round(4)
    return np.broadcast_to(values, (len(exams), 32))


def for_chart(tree: Tree) -> Tree:
    """The tree in the chart's names and units. One that asks what no chart holds is refused."""
    return tree.with_predictors({name: _as_field(each, tree) for name, each in tree.used.items()})


def _as_field(predictor: Predictor, tree: Tree) -> Predictor:
    field = _BY_SQUASHED_NAME.get(squashed(predictor.name))
    if field is None:
        raise InputError(
            f"This tree cannot be used on a chart, which does not record '{predictor.name}'. "
            f"A chart has: {', '.join(FIELDS)}."
        )
    if field.name == "abutment" and predictor.levels:
        field = _ABUTMENT_KINDS
    lowest, highest = field.limits or (0, 1)
    cuts = [fork.cut for fork in tree.forks if fork.predictor == predictor.name]
    if (
        bool(predictor.levels) != bool(field.levels)
        or not set(map(word, predictor.levels)) <= set(field.levels)
        or not all(lowest <= cut < highest for cut in cuts)
    ):
        coding = ", ".join(field.levels) or f"a number from {lowest:g} to {highest:g}"
        raise InputError(
            f"This tree cannot be used on a chart, where {field.name} is {coding}. "
            f"Code '{predictor.name}' in that way and fit again."
        )
    if 0 < max(cuts) < _LEAST_LIKELY_CUT_PCT.get(field.name, 0):
        raise InputError(
            f"This tree cannot be used on a chart, where {field.name} is a per cent. It is cut at "
            f"{max(cuts):g}, like a fraction, a grade or mm. Code it from 0 to 100 and fit again."
        )
    is_grade = field.name == "furcation" and predictor.kind == "numeric"
    label = "Furcation grade" if is_grade else field.label
    kind = predictor.kind if field.levels or is_grade else field.kind
    return replace(field, kind=kind, levels=predictor.levels, label=label)
