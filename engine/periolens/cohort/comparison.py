"""Two groups side by side, classed on the indices that both have."""

from dataclasses import dataclass, replace

import numpy as np

from periolens.cohort.covariates import Condition
from periolens.cohort.group import Group, index_names, select
from periolens.cohort.layout import Columns, Table
from periolens.cohort.study import IS_PERIODONTAL, MEASURES
from periolens.errors import InputError
from periolens.profiles.items import INDICES

LEAST_RECORDED = 0.9
"""A group has an index if this share of its exams with a class have it."""


@dataclass(frozen=True, eq=False)
class TwoGroups:
    """`shared` marks the indices that both groups have, and `both` is the two as one."""

    groups: tuple[Group, Group]
    labels: tuple[str, str]
    shared: np.ndarray
    table: Table
    both: Group


def compare_groups(within: Group, first: Condition, second: Condition) -> TwoGroups:
    study = within.study
    if (first.met & second.met & within.met).any():
        raise InputError("Some exams are in both groups. Choose groups that do not overlap.")
    one, other = (_side(within, condition) for condition in (first, second))
    shared = np.minimum(one.index_shares, other.index_shares) >= LEAST_RECORDED
    if not (shared & IS_PERIODONTAL).any():
        raise InputError(
            "The two groups have no periodontal index in common, so they cannot be compared. "
            f"At least {LEAST_RECORDED:.0%} of each group must have it recorded."
        )
    rows = np.concatenate([one.rows, other.rows])
    # A patient may be on both sides, as at two visits, so the design must cover both at once.
    chosen = Condition("", np.isin(np.arange(len(study)), rows))
    both = select(study, [chosen], replace(within.sampling, visits="all"))
    both = replace(both, conditions=within.conditions)
    columns = Columns(second.met[both.rows].astype(int), 2, both.design, pooled=False)
    levels = dict.fromkeys(study.model.titles, ())
    lines = [
        columns.size_row(),
        *columns.share_rows("Class", study.classes_from(shared, both.rows), levels, "no class"),
    ]
    for index, label in MEASURES.items():
        if shared[INDICES.index(index)]:
            lines += columns.mean_rows(label, study.measures[index].to_numpy()[both.rows])
    notes = [f"Both groups are classed on {index_names(shared)}.", columns.test_note, *both.origin]
    if (unshared := ~shared & (both.index_shares > 0)).any():
        notes[0] += (
            f" Left out, as recorded in under {LEAST_RECORDED:.0%} of a group: "
            f"{index_names(unshared)}."
        )
    if n_twice := one.n_patients + other.n_patients - both.n_patients:
        notes.append(f"Patients in both groups, with a different exam in each: {n_twice:,}.")
    labels = (first.label, second.label)
    return TwoGroups((one, other), labels, shared, Table("Two groups", labels, lines, notes), both)


def _side(within: Group, condition: Condition) -> Group:
    if not (within.met & condition.met & (within.study.scores.ppc >= 0)).any():
        raise InputError(f"No exam with a class has {condition.label}.")
    return select(within.study, [*within.conditions, condition], within.sampling)
