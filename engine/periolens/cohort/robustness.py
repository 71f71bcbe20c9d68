"""The paper's robustness study: how the classes of people and of teeth hold with less recorded."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from periolens.assessment.caveats import Caveat
from periolens.clinical.dentition import ratio
from periolens.cohort import paper
from periolens.cohort.group import Group, index_names
from periolens.cohort.layout import Row, Table, numbers
from periolens.cohort.study import IS_PERIODONTAL, Kind
from periolens.cohort.teeth import classed_teeth
from periolens.errors import InputError
from periolens.latent.posterior import MISSING
from periolens.profiles.items import INDICES, TOOTH_ITEMS, TOOTH_ITEMS_OF_INDEX

MOST_DROPPED = 4

_IS_TOOTH_ITEM_OF = np.array(
    [np.isin(TOOTH_ITEMS, TOOTH_ITEMS_OF_INDEX.get(index, index)) for index in INDICES]
)
_TOOTH_NOTE = (
    "Recession is dropped with attachment loss, and decay and fillings always stay. "
    "The paper's text gives no such figures for teeth."
)


@dataclass(frozen=True, eq=False)
class Trial:
    """`n` exams or teeth, against their class from all that was recorded.

    `kept` is the share of each class that stays. `posteriors` are the mean posterior of each class
    among those that the trial puts in it.
    """

    label: str
    n: int
    agreement: float
    kept: np.ndarray
    mean_posterior: float
    posteriors: np.ndarray


@dataclass(frozen=True, eq=False)
class _Units:
    """The exams that have a class, or the patterns of such teeth. Each row stands for `n` of them.

    `has` marks the indices of each, and a class needs one of those that `suffice`.
    """

    titles: list[str]
    posterior: np.ndarray
    n: np.ndarray
    weights: np.ndarray
    has: np.ndarray
    suffice: np.ndarray
    posterior_without: Callable[[np.ndarray], np.ndarray]


def dropping(group: Group, n_dropped: int, kind: Kind = "PPC") -> list[Trial]:
    """A trial for each set of so many indices; the worst comes first.

    Each is on those who have the whole set and something more. The rest could not change.
    """
    units, trials = _units(group, kind), []
    for chosen in combinations(range(len(INDICES)), n_dropped):
        mask = np.isin(np.arange(len(INDICES)), chosen)
        has_more = units.has[:, ~mask & units.suffice].any(axis=1)
        tried = np.asarray(units.has[:, mask].all(axis=1) & has_more)
        if tried.any():
            label = f"Without {index_names(mask)}"
            trials.append(_trial(label, units, units.posterior_without(mask), tried))
    return sorted(trials, key=lambda trial: trial.agreement)


def partial_mouths(group: Group) -> list[Trial]:
    units, rows = _units(group, "PPC"), group.rows[group.ppc >= 0]
    found = group.study.partial_posteriors
    return [_trial(name, units, posterior[rows]) for name, posterior in found.items()]


def possible_drops(group: Group, kind: Kind = "PPC") -> list[int]:
    most_recorded = int(_units(group, kind).has.sum(axis=1).max(initial=0))
    return list(range(1, min(MOST_DROPPED + 1, most_recorded)))


def dropping_table(group: Group, n_dropped: int, kind: Kind = "PPC") -> Table:
    title = f"Dropping {n_dropped} {'index' if n_dropped == 1 else 'indices'}"
    notes = [paper.ROBUSTNESS_NOTE] * group.study.model.has_paper_classes
    if kind == "TPC":
        title, notes = f"{title}: tooth classes", [_TOOTH_NOTE]
    if (absent := group.index_shares == 0).any():
        notes.append(f"Not recorded, and so not dropped: {index_names(absent)}.")
    return _table(title, group, kind, dropping(group, n_dropped, kind), notes)


def partial_mouth_table(group: Group) -> Table:
    notes = [
        "Every tooth is still counted as present or not. The half mouth is the upper right and "
        "lower left quadrants, and a missing index tooth has no substitute."
    ]
    if n_partial := group.count(Caveat.UNEXAMINED, Caveat.UNPROBED):
        notes.append(f"Exams with teeth left unprobed, which flatter the agreement: {n_partial:,}.")
    return _table("Partial-mouth protocols", group, "PPC", partial_mouths(group), notes)


def _units(group: Group, kind: Kind) -> _Units:
    if (group.ppc < 0).all():
        raise InputError("None of these exams has a class.")
    return _mouths(group) if kind == "PPC" else _teeth(group)


def _mouths(group: Group) -> _Units:
    study, rows = group.study, group.rows[group.ppc >= 0]
    return _Units(
        titles=study.model.titles,
        posterior=study.scores.posterior[rows],
        n=np.ones(len(rows), int),
        weights=group.design.weights[group.ppc >= 0],
        has=study.scores.observed[rows],
        suffice=np.ones(len(INDICES), bool),
        posterior_without=lambda mask: study.posterior_from(~mask, rows),
    )


def _teeth(group: Group) -> _Units:
    model, teeth = group.study.scores.tooth_model, classed_teeth(group)
    return _Units(
        titles=model.titles,
        posterior=teeth.posterior,
        n=teeth.n,
        weights=teeth.weights,
        has=(teeth.items != MISSING) @ _IS_TOOTH_ITEM_OF.T,
        suffice=IS_PERIODONTAL,
        posterior_without=lambda mask: model.posterior(
            np.where(mask @ _IS_TOOTH_ITEM_OF, MISSING, teeth.items)
        ),
    )


def _trial(
    label: str, units: _Units, posterior: np.ndarray, tried: np.ndarray | slice = np.s_[:]
) -> Trial:
    full, weights = units.posterior[tried].argmax(axis=1), units.weights[tried]
    called, top = posterior[tried].argmax(axis=1), posterior[tried].max(axis=1)

    def by_class(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
        sums = (np.bincount(codes, w, len(units.titles)) for w in (weights * values, weights))
        return ratio(*sums)

    return Trial(
        label,
        int(units.n[tried].sum()),
        float(np.average(called == full, weights=weights)),
        by_class(called == full, full),
        float(np.average(top, weights=weights)),
        by_class(top, called),
    )


def _table(title: str, group: Group, kind: Kind, trials: list[Trial], notes: list[str]) -> Table:
    units, rows = _units(group, kind), []
    for trial in (_trial("All that was recorded", units, units.posterior), *trials):
        worst = int(np.nanargmin(trial.kept))
        lost = f"{units.titles[worst]}, {trial.kept[worst]:.1%}" if trial.kept[worst] < 1 else ""
        posteriors = numbers([trial.mean_posterior, np.nanmin(trial.posteriors)], ".3f")
        rows.append(Row(trial.label, [f"{trial.n:,}", f"{trial.agreement:.1%}", lost, *posteriors]))
    counted = "Exams" if kind == "PPC" else "Teeth"
    columns = [
        counted,
        "Same class",
        "Class least kept",
        "Mean posterior",
        "In the least sure class",
    ]
    caution = "Judge by how many keep their class: the posterior stays high when it changes."
    return Table(title, columns, rows, notes + group.origin, lead=caution)
