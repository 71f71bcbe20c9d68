"""The six-axis Periodontal Risk Assessment (Lang and Tonetti 2003, Oral Health Prev Dent 1:7)."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from periolens.clinical.bone_loss import bone_loss_pct, loss_per_year
from periolens.clinical.dentition import count_teeth, counted_teeth, lost_teeth, unexamined_teeth
from periolens.clinical.grading import smokes
from periolens.clinical.measures import bleeding_share, sites_at_least
from periolens.exam import Exams
from periolens.exam.sites import highest
from periolens.exam.teeth import POSITION

LEVELS = ("low", "moderate", "high")
LOW, MODERATE, HIGH = range(3)
RECALL_MONTHS = (12, 6, 3)


class Axis(NamedTuple):
    """A value, and the least and the most level that it allows: a blank allows any."""

    value: np.ndarray
    least: np.ndarray
    most: np.ndarray


@dataclass(frozen=True, eq=False)
class Risk:
    """The axes, and the range of the overall risk as positions in `LEVELS`."""

    axes: dict[str, Axis]
    bone_loss_is_radiographic: np.ndarray

    @property
    def least(self) -> np.ndarray:
        return _overall(np.array([axis.least for axis in self.axes.values()]))

    @property
    def most(self) -> np.ndarray:
        return _overall(np.array([axis.most for axis in self.axes.values()]))


def risk_assessment(
    exams: Exams, *, quit_over_5_years: bool | None = None, systemic_factor: bool = False
) -> Risk:
    """Place each mouth on the six axes.

    Parameters
    ----------
    quit_over_5_years : bool, optional
        Of a former smoker, who is otherwise low to moderate on that axis.
    systemic_factor : bool
        A systemic or genetic factor other than diabetes.
    """
    bleeding, pockets = bleeding_share(exams), sites_at_least(exams, 5)
    unprobed = unexamined_teeth(exams) | (counted_teeth(exams) & np.isnan(highest(exams.pd_mm)))
    possible_pockets = np.nan_to_num(pockets) + 6 * count_teeth(unprobed)
    n_lost = count_teeth(lost_teeth(exams))
    n_possibly_lost = n_lost + count_teeth(unexamined_teeth(exams))
    ratio, is_radiographic = _bone_loss_over_age(exams)
    systemic = np.ones(len(exams)) if systemic_factor else exams.number("diabetes")
    axes = {
        "bleeding": _axis(bleeding, _level(bleeding >= 0.1, bleeding > 0.25)),
        "pockets": Axis(pockets, _level_of_count(pockets), _level_of_count(possible_pockets)),
        "teeth lost": Axis(n_lost, _level_of_count(n_lost), _level_of_count(n_possibly_lost)),
        "bone loss": _axis(ratio, _level(ratio > 0.5, ratio > 1)),
        "systemic": _axis(systemic, HIGH * (systemic == 1)),
        "smoking": _smoking(exams, quit_over_5_years),
    }
    return Risk(axes, is_radiographic)


def with_earlier_films(exams: Exams, films: np.ndarray) -> tuple[Exams, np.ndarray]:
    """Radiographs are not taken at every visit, and bone does not come back for want of one.

    `films` has each tooth's last radiographic bone loss, of shape (n, 32). Returns the exams, with
    those where they show more than the exam itself, and which exams these are.
    """
    is_earlier = np.asarray((np.isnan(exams.bone_loss_pct) & ~np.isnan(films)).any(axis=1))
    some = exams[is_earlier]
    own, _ = _bone_loss_over_age(some)
    filmed, is_radiographic = _bone_loss_over_age(replace(some, bone_loss_pct=films[is_earlier]))
    is_earlier[is_earlier.copy()] = is_radiographic & ~(own >= filmed)
    loss_pct = np.where(is_earlier[:, None], films, exams.bone_loss_pct)
    return replace(exams, bone_loss_pct=loss_pct), is_earlier


def _bone_loss_over_age(exams: Exams) -> tuple[np.ndarray, np.ndarray]:
    """At the worst back tooth, and whether that loss is radiographic."""
    loss_pct, is_radiographic = bone_loss_pct(exams, counted_teeth(exams) & (POSITION >= 4))
    return loss_per_year(exams, loss_pct), is_radiographic


def _level(moderate: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.select([high, moderate], [HIGH, MODERATE], LOW)


def _level_of_count(count: np.ndarray) -> np.ndarray:
    return _level(count >= 5, count >= 9)


def _axis(value: np.ndarray, level: np.ndarray) -> Axis:
    return Axis(value, level, np.where(np.isnan(value), HIGH, level))


def _smoking(exams: Exams, quit_over_5_years: bool | None) -> Axis:
    current, status = smokes(exams), exams.text("smoking")
    daily = np.where(current | (status == ""), exams.number("cigarettes_per_day"), 0)
    former = status == "former"
    least = _level(current | (former & (quit_over_5_years is False)), daily >= 20)
    most = _level(current | (former & (quit_over_5_years is not True)), ~(daily < 20))
    return Axis(daily, least, most)


def _overall(levels: np.ndarray) -> np.ndarray:
    n_high, n_moderate = (levels == HIGH).sum(axis=0), (levels == MODERATE).sum(axis=0)
    return _level((n_high == 1) | (n_moderate >= 2), n_high >= 2)
