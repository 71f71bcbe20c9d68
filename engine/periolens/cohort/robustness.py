"""The paper's robustness study: how the classes hold when less is recorded."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from periolens.clinical.dentition import ratio
from periolens.cohort import paper
from periolens.cohort.group import Group, index_names
from periolens.cohort.layout import Row, Table, numbers
from periolens.errors import InputError

MOST_DROPPED = 4


@dataclass(frozen=True, eq=False)
class Trial:
    """Against the class from all that was recorded; `kept` is the share of each class that stays.

    `posteriors` are the mean posterior of each class among the exams that the trial puts in it.
    """

    label: str
    agreement: float
    kept: np.ndarray
    mean_posterior: float
    posteriors: np.ndarray


def dropping(group: Group, n_dropped: int) -> list[Trial]:
    """A trial for each set of so many recorded indices that leaves one; the worst comes first."""
    is_recorded, rows = group.index_shares > 0, _classed(group)
    sets = combinations(np.flatnonzero(is_recorded), n_dropped)
    masks = [np.isin(np.arange(len(is_recorded)), chosen) for chosen in sets]
    trials = [
        _trial(f"Without {index_names(mask)}", group, group.study.posterior_from(~mask, rows))
        for mask in masks
        if (is_recorded & ~mask).any()
    ]
    return sorted(trials, key=lambda trial: trial.agreement)


def partial_mouths(group: Group) -> list[Trial]:
    rows = _classed(group)
    found = group.study.partial_posteriors
    return [_trial(name, group, posterior[rows]) for name, posterior in found.items()]


def possible_drops(group: Group) -> list[int]:
    return list(range(1, min(MOST_DROPPED + 1, int((group.index_shares > 0).sum()))))


def dropping_table(group: Group, n_dropped: int) -> Table:
    title = f"Dropping {n_dropped} {'index' if n_dropped == 1 else 'indices'}"
    notes = [paper.ROBUSTNESS_NOTE] * group.study.model.has_paper_classes
    if (absent := group.index_shares == 0).any():
        notes.append(f"Not recorded, and so not dropped: {index_names(absent)}.")
    return _table(title, group, dropping(group, n_dropped), notes)


def partial_mouth_table(group: Group) -> Table:
    note = (
        "Every tooth is still counted as present or not. The half mouth is the upper right and "
        "lower left quadrants, and a missing index tooth has no substitute."
    )
    return _table("Partial-mouth protocols", group, partial_mouths(group), [note])


def _classed(group: Group) -> np.ndarray:
    if (group.ppc < 0).all():
        raise InputError("None of these exams has a class.")
    return np.asarray(group.rows[group.ppc >= 0])


def _trial(label: str, group: Group, posterior: np.ndarray) -> Trial:
    full, weights = group.ppc[group.ppc >= 0], group.design.weights[group.ppc >= 0]
    called, top = posterior.argmax(axis=1), posterior.max(axis=1)

    def by_class(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
        return ratio(*(np.bincount(codes, w, group.n_classes) for w in (weights * values, weights)))

    return Trial(
        label,
        float(np.average(called == full, weights=weights)),
        by_class(called == full, full),
        float(np.average(top, weights=weights)),
        by_class(top, called),
    )


def _table(title: str, group: Group, trials: list[Trial], notes: list[str]) -> Table:
    titles = group.study.model.titles
    whole = _trial("All that was recorded", group, group.study.scores.posterior[_classed(group)])
    rows = []
    for trial in (whole, *trials):
        worst = int(np.nanargmin(trial.kept))
        lost = f"{titles[worst]}, {trial.kept[worst]:.0%}" if trial.kept[worst] < 1 else ""
        posteriors = numbers([trial.mean_posterior, np.nanmin(trial.posteriors)], ".3f")
        rows.append(Row(trial.label, [f"{trial.agreement:.1%}", lost, *posteriors]))
    columns = ["Same class", "Class least kept", "Mean posterior", "In the least sure class"]
    caution = "Judge by how many keep their class: the posterior stays high when it changes."
    return Table(title, columns, rows, notes, lead=caution)
