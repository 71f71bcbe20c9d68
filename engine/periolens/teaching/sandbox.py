"""Changes to a mouth, to see where its class changes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from periolens.assessment.scores import score
from periolens.clinical.dentition import named
from periolens.exam import FINDINGS, Exams, Status
from periolens.exam.teeth import INTERPROXIMAL, POSITION
from periolens.profiles.classes import LETTERS

REGIONS = {"back teeth": POSITION >= 4, "front teeth": POSITION <= 3, "all teeth": POSITION > 0}
# A fixed shuffle, so that a slide changes no region before the others.
_TURN_OF_TOOTH = np.random.default_rng(0).permutation(32)


@dataclass(frozen=True)
class Changes:
    """`plaque` and `inflamed` are True on every tooth, False on none, or None for as charted.

    `swapped` is how many of the 32 places are taken from the other mouth. It and `deeper_mm` may
    have a value for each exam.
    """

    swapped: int | np.ndarray = 0
    deeper_mm: int | np.ndarray = 0
    region: str = "back teeth"
    plaque: bool | None = None
    inflamed: bool | None = None
    pulled: Collection[int] = ()

    def apply(self, exam: Exams, other: Exams) -> Exams:
        exam = deepened(blended(exam, other, self.swapped), self.deeper_mm, REGIONS[self.region])
        return without_teeth(with_hygiene(exam, self.plaque, self.inflamed), self.pulled)


def classes_along(
    changes: Changes, name: str, values: Sequence[int], exam: Exams, other: Exams
) -> list[str]:
    """The class at each value of one of the changes; empty text where the mouth has none."""
    each: dict[str, Any] = {name: np.array(values)}
    mouths = replace(changes, **each).apply(exam[[0] * len(values)], other)
    return list(named(LETTERS, score(mouths).ppc))


def blended(exam: Exams, other: Exams, n_places: int | np.ndarray) -> Exams:
    """One mouth with some places, tooth or gap, from another. The person stays the first."""
    return _with_places(exam, other, np.greater.outer(n_places, _TURN_OF_TOOTH))


def without_teeth(exam: Exams, teeth: Collection[int]) -> Exams:
    toothless = Exams.build([Status.MISSING] * 32)
    return _with_places(exam, toothless, np.isin(np.arange(32), list(teeth)))


def deepened(exams: Exams, by_mm: int | np.ndarray, teeth: np.ndarray) -> Exams:
    """Deeper between the marked teeth. The margin stays, so attachment is lost by as much."""
    added = np.multiply.outer(by_mm, np.outer(teeth, np.isin(np.arange(6), INTERPROXIMAL)))
    return exams.with_findings(pd_mm=np.minimum(exams.pd_mm + added, FINDINGS["pd_mm"].highest))


def with_hygiene(exams: Exams, plaque: bool | None, inflamed: bool | None) -> Exams:
    """Plaque, and gingival index with bleeding, set on every tooth. None leaves one as it is."""
    on_teeth = np.where(exams.present, 1, np.nan)
    changes: dict[str, np.ndarray] = {}
    if plaque is not None:
        changes |= {"plaque": plaque * on_teeth[..., None], "tooth_plaque": np.nan * on_teeth}
    if inflamed is not None:
        # A gum that bleeds on probing has a gingival index of 2.
        changes |= {"gi": 2 * inflamed * on_teeth, "bop": inflamed * on_teeth[..., None]}
    return exams.with_findings(**changes)


def _with_places(exam: Exams, other: Exams, taken: np.ndarray) -> Exams:
    findings: dict[str, Any] = {
        name: np.where(
            taken[..., None] if finding.parts else taken, getattr(other, name), getattr(exam, name)
        )
        for name, finding in FINDINGS.items()
    }
    return Exams.build(np.where(taken, other.status, exam.status), exam.info, **findings)
