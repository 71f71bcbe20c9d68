"""How the class changes from each of a patient's exams to their next."""

from dataclasses import dataclass

import numpy as np

from periolens.assessment.wording import per_cent
from periolens.cohort.group import UNDATED_NOTE, Group
from periolens.cohort.layout import Table, crossed_rows


@dataclass(frozen=True, eq=False)
class Transitions:
    """`counts[i, j]` pairs went from class i to class j. The last of each is "no class"."""

    counts: np.ndarray
    n_patients: int
    n_narrowed: int
    is_dated: bool


def transitions(group: Group) -> Transitions | None:
    """Over all exams that meet the group's conditions; None if no patient has two.

    Each pair is classed on the indices that both exams have, so that a change in what was
    recorded is not taken for a change in the mouth. With no periodontal index in common, neither
    has a class.
    """
    study, k = group.study, group.n_classes
    rows = study.in_time[group.met[study.in_time]]
    is_pair = np.diff(study.patient[rows]) == 0
    if not is_pair.any():
        return None
    ends = np.array([rows[:-1][is_pair], rows[1:][is_pair]])
    has_class, observed = study.scores.ppc[ends] >= 0, study.scores.observed[ends]
    shared = np.where(has_class.all(axis=0)[:, None], observed.all(axis=0), observed)
    called = np.array([study.classes_from(*end) for end in zip(shared, ends, strict=True)])
    before, after = np.where(called < 0, k, called)
    return Transitions(
        counts=np.bincount(before * (k + 1) + after, minlength=(k + 1) ** 2).reshape(k + 1, -1),
        n_patients=len(np.unique(study.patient[ends[0]])),
        n_narrowed=int((shared != observed).any(axis=(0, 2)).sum()),
        is_dated=bool((study.exams.text("date")[ends] != "").all()),
    )


def transition_table(group: Group) -> Table | None:
    if (found := transitions(group)) is None:
        return None
    has_unclassed = found.counts[-1].any() or found.counts[:, -1].any()
    titles = group.study.model.titles + ["No class"] * bool(has_unclassed)
    counts = found.counts[: len(titles), : len(titles)]
    classed = found.counts[:-1, :-1]
    lead = (
        f"Pairs of consecutive exams: {counts.sum():,}, from {found.n_patients:,} of the patients."
    )
    if n_classed := int(classed.sum()):
        of_them = f" of the {n_classed:,} with a class both times" * bool(has_unclassed)
        lead += f" The class stayed the same in {per_cent(np.trace(classed) / n_classed)}{of_them}."
    notes = [
        "Counts are unweighted, and a patient can give several pairs. Probing error alone "
        "moves some mouths to a neighbouring class.",
        *group.simulation_note,
    ]
    if group.conditions:
        notes.append(
            f"Both exams of a pair have {group.filters}; any between them are passed over."
        )
    if group.n_unweighted:
        notes.append("Exams with a weight of zero count here.")
    if found.n_narrowed:
        notes.append(f"Pairs classed on only the indices that both have: {found.n_narrowed:,}.")
    if not found.is_dated:
        notes.append(UNDATED_NOTE)
    rows = crossed_rows(titles, counts)
    return Table("From one exam to the next", titles, rows, notes, corner="From ↓ to →", lead=lead)
