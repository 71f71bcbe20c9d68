"""A group tooth by tooth: how often each finding and each tooth class occurs."""

from dataclasses import dataclass

import numpy as np

from periolens.clinical.dentition import ratio
from periolens.cohort.group import Group
from periolens.cohort.layout import Row, Table, numbers
from periolens.latent.posterior import MISSING
from periolens.profiles.published import DARIC, TPC_PCT_WITHIN_PPC


@dataclass(frozen=True, eq=False)
class Frequencies:
    """Weighted shares, NaN where nothing was recorded, and the number of teeth behind each."""

    shares: np.ndarray
    n: np.ndarray


@dataclass(frozen=True, eq=False)
class ClassedTeeth:
    """A row for each distinct pattern of `tpc_items`, with its number of teeth and their weight."""

    items: np.ndarray
    posterior: np.ndarray
    n: np.ndarray
    weights: np.ndarray


def classed_teeth(group: Group) -> ClassedTeeth:
    items, of_tooth = group.study.tooth_patterns
    patterns, of_teeth = of_tooth[group.rows].ravel(), np.repeat(group.design.weights, 32)
    n, weights = (np.bincount(patterns, each, len(items)) for each in (None, of_teeth))
    posterior = group.study.scores.tooth_model.posterior(items)
    kept = (n > 0) & ~np.isnan(posterior[:, 0])
    return ClassedTeeth(items[kept], posterior[kept], n[kept], weights[kept])


def item_frequencies(group: Group, ppc: int | None = None) -> Frequencies:
    """Each index on each tooth, of shape (7, 32), in one class or in the whole group."""
    chosen = np.ones(len(group), bool) if ppc is None else group.ppc == ppc
    items = group.study.items[group.rows[chosen]]
    return _frequencies(items == 1, items != MISSING, group.design.weights[chosen])


def tooth_class_frequencies(group: Group, ppc: int) -> Frequencies:
    """Each tooth class on each tooth within one class of people, of shape (class, 32)."""
    scores, chosen = group.study.scores, group.ppc == ppc
    tpc = scores.tpc[group.rows[chosen], None]
    is_class = tpc == np.arange(len(scores.tooth_model.letters))[:, None]
    return _frequencies(is_class, tpc >= 0, group.design.weights[chosen])


def _frequencies(found: np.ndarray, known: np.ndarray, weights: np.ndarray) -> Frequencies:
    part, whole = (np.einsum("n,nij->ij", weights, marked) for marked in (found, known))
    return Frequencies(ratio(part, whole), np.broadcast_to(known.sum(axis=0), part.shape))


def tooth_class_mix(group: Group) -> np.ndarray:
    """The paper's Figure 2: the share of each PPC's teeth in each TPC, of shape (PPC, TPC)."""
    scores = group.study.scores
    tpc = scores.tpc[group.rows]
    teeth = [(tpc == k).sum(axis=1) for k in range(len(scores.tooth_model.letters))]
    totals = group.members @ np.column_stack(teeth)
    return ratio(totals, totals.sum(axis=1, keepdims=True))


def mix_table(group: Group) -> Table:
    model, tooth_model = group.study.model, group.study.scores.tooth_model
    is_paper = model.has_paper_classes and tooth_model.has_paper_classes
    rows = []
    for letter, title, shares in zip(
        model.letters, model.titles, tooth_class_mix(group), strict=True
    ):
        given = TPC_PCT_WITHIN_PPC.get(letter, {}) if is_paper else {}
        texts = {key: "<1%" if pct < 1 else f"{pct:.0f}%" for key, pct in given.items()}
        theirs = [texts.get(key, "") for key in tooth_model.letters] if texts else []
        rows.append(Row(title, numbers(shares, ".1%"), theirs))
    notes = ["Shares are of the teeth that have a class."]
    if is_paper:
        notes.append("The paper prints only these numbers of its Figure 2.")
    if is_paper and tooth_model.is_reconstruction:
        notes.append("The shipped model was fitted to them, so a match is no validation.")
    title = "Tooth classes within each class of people"
    return Table(title, tooth_model.titles, rows, notes + group.origin, DARIC.name)
