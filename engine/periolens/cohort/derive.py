"""A cohort's own classes of people or of teeth, as a model that can score anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from periolens.clinical.dentition import ratio
from periolens.cohort.group import Group
from periolens.cohort.layout import Row, Table, crossed_rows
from periolens.cohort.study import Kind as Kind
from periolens.errors import InputError
from periolens.latent.fitting import Fit, fit_classes
from periolens.latent.model import Item, level_mask
from periolens.latent.posterior import posterior
from periolens.latent.sample import Sample
from periolens.latent.search import Effort
from periolens.profiles.items import INDICES, TOOTH_ITEM_LEVELS, tpc_items
from periolens.profiles.model import (
    NEVER_RECORDED,
    RECONSTRUCTION,
    PersonModel,
    ToothModel,
    shipped_person_model,
    shipped_tooth_model,
)
from periolens.progress import Progress, part, silent

MOST_CLASSES = 12
FEWEST_PER_CLASS = 10
MOST_NAME_LENGTH = 60
NEAR = 0.75

_ITEMS = {
    "PPC": [Item(f"{index} {tooth}", ("no", "yes")) for index in INDICES for tooth in range(1, 33)],
    "TPC": [Item(name, levels) for name, levels in TOOTH_ITEM_LEVELS.items()],
}


@dataclass(frozen=True, eq=False)
class Derived:
    """A model, and its fit. `crossing[i, j]` units are in its class i and the shipped class j."""

    model: PersonModel | ToothModel
    fit: Fit
    crossing: np.ndarray
    lowest_mean_posterior: float

    def named(self, name: str) -> PersonModel | ToothModel:
        name = " ".join(name.split())
        if not 0 < len(name) <= MOST_NAME_LENGTH or name.casefold() == RECONSTRUCTION.casefold():
            raise InputError(
                f"Give the model a name of its own, of up to {MOST_NAME_LENGTH} characters."
            )
        return replace(self.model, name=name)


def sample_of(group: Group, kind: Kind) -> Sample:
    """The group's mouths, or teeth, that have a class, with their survey weights."""
    study, weights = group.study, group.design.weights
    if kind == "PPC":
        kept, codes = group.ppc >= 0, study.items[group.rows].reshape(len(group), -1)
    else:
        kept, codes = study.scores.tpc[group.rows] >= 0, tpc_items(study.exams[group.rows])
        weights = np.broadcast_to(weights[:, None], kept.shape)
    if not kept.any():
        raise InputError("These exams have no periodontal findings to derive classes from.")
    is_weighted = bool(group.sampling.weight)
    sample = Sample.from_codes(_ITEMS[kind], codes[kept], weights=weights[kept], survey=is_weighted)
    return replace(sample, notices=tuple(group.simulation_note))


def derive(
    sample: Sample,
    class_counts: Sequence[int] | None = None,
    *,
    n_starts: int = 20,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Derived]:
    """A model for each number of classes, from random starts; for None, from the shipped model."""
    is_person = len(sample.items) == len(_ITEMS["PPC"])
    shipped = shipped_person_model() if is_person else shipped_tooth_model()
    start = None if class_counts else (shipped.shares, _by_level(shipped))
    counts = class_counts or [len(shipped.letters)]
    if not 2 <= min(counts) <= max(counts) <= MOST_CLASSES:
        raise InputError(f"Choose from 2 to {MOST_CLASSES} classes.")
    if sample.n < FEWEST_PER_CLASS * max(counts):
        raise InputError(
            f"{max(counts)} classes need at least {FEWEST_PER_CLASS * max(counts)} "
            f"{'mouths' if is_person else 'teeth'}, and there are {sample.n:,.0f}."
        )
    effort, found = Effort(n_starts, tolerance=1e-9, seed=seed), []
    for done, n_classes in enumerate(counts):
        stage = part(progress, done / len(counts), (done + 1) / len(counts))
        fit = fit_classes(sample, n_classes, start=start, effort=effort, progress=stage)
        found.append(_derived(fit, shipped))
    return found


def _by_level(model: PersonModel | ToothModel) -> np.ndarray:
    return model.by_level if isinstance(model, PersonModel) else model.probabilities


def _derived(fit: Fit, shipped: PersonModel | ToothModel) -> Derived:
    sample, k = fit.sample, len(fit.model.shares)
    shares, chances = _smoothed(fit)
    own = posterior(sample.codes, shares, chances)
    theirs = posterior(sample.codes, shipped.shares, _by_level(shipped)).argmax(axis=1)
    crossing = np.zeros((k, len(shipped.letters)))
    np.add.at(crossing, (own.argmax(axis=1), theirs), sample.weights)
    surety = np.bincount(own.argmax(axis=1), sample.weights * own.max(axis=1), k)
    nearest = np.where(crossing.any(axis=1), crossing.argmax(axis=1), len(shipped.letters))
    order = np.lexsort((-shares, nearest))

    is_person = isinstance(shipped, PersonModel)
    units = "mouths" if is_person else "teeth"
    source = ". ".join([f"fitted to {sample.n:,.0f} {units}", *sample.notices])
    sources = np.where(sample.seen.any(axis=1), source, NEVER_RECORDED)
    model = type(shipped)(
        name="Unnamed",
        letters=tuple(str(number) for number in range(1, k + 1)),
        class_names=tuple(_class_name(row, shipped.letters) for row in crossing[order]),
        shares=shares[order],
        probabilities=chances[order, :, 1].reshape(k, -1, 32) if is_person else chances[order],
        sources=sources.reshape(-1, 32 if is_person else 1),
        share_sources=(source,) * k,
    )
    return Derived(model, fit, crossing[order], np.nanmin(ratio(surety, crossing.sum(axis=1))))


def _class_name(members: np.ndarray, letters: Sequence[str]) -> str:
    """Never a name such as "Health": these are not the paper's classes."""
    first, second = np.argsort(-members, stable=True)[:2]
    if not members.any():
        return "unmatched"
    if members[first] >= NEAR * members.sum():
        return f"near {letters[first]}"
    return f"mixed {letters[first]}/{letters[second]}"


def _smoothed(fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    """Each class gains one unit like the whole cohort, so that no new mouth is impossible.

    An item that nobody showed thereby has the same probabilities in every class.
    """
    members = fit.posterior * fit.sample.weights[:, None]
    counts = np.einsum("nk,njl->kjl", members, fit.sample.one_hot)
    pooled = counts.sum(axis=0) + level_mask(fit.sample.items) / 2
    counts += pooled / pooled.sum(axis=-1, keepdims=True)
    sizes = members.sum(axis=0) + 1 / members.shape[1]
    return sizes / sizes.sum(), counts / counts.sum(axis=-1, keepdims=True)


def fitted_indices(model: PersonModel) -> list[str]:
    is_fitted = (model.sources != NEVER_RECORDED).any(axis=(0, 2))
    return list(compress(INDICES, is_fitted))


def best_by_bic(found: Sequence[Derived]) -> Derived:
    return min(found, key=lambda derived: derived.fit.bic)


def counts_table(found: Sequence[Derived]) -> Table:
    rows = []
    for derived in found:
        fit, is_best = derived.fit, len(found) > 1 and derived is best_by_bic(found)
        cells = [f"{n:,.0f}" for n in (fit.log_likelihood, fit.n_parameters, fit.aic, fit.bic)]
        cells += [f"{derived.model.shares.min():.1%}", f"{derived.lowest_mean_posterior:.3f}"]
        cells.append("yes" if fit.converged else "NO")
        rows.append(Row(f"{len(derived.model.letters)} classes{', lowest BIC' * is_best}", cells))
    columns = ["Log-likelihood", "Parameters", "AIC", "BIC", "Smallest class"]
    notes = [
        "Findings within a mouth are not independent, so AIC and BIC favour too many classes. "
        "The paper stopped where a further class was not clinically distinct, and asked for mean "
        "posteriors over 0.7."
    ]
    return Table("Fit", [*columns, "Lowest mean posterior", "Converged"], rows, notes)


def match_table(derived: Derived) -> Table:
    is_person = isinstance(derived.model, PersonModel)
    shipped = shipped_person_model() if is_person else shipped_tooth_model()
    rows = crossed_rows(derived.model.titles, derived.crossing)
    notes = [
        f"A class of yours is “near” a shipped class that holds {NEAR:.0%} of it, and otherwise "
        "“mixed”. It is not that class, and what the paper says of that class does not apply."
    ]
    notes += ["Counts are weighted."] * derived.fit.sample.survey
    title = "Your classes against the shipped ones"
    return Table(title, shipped.titles, rows, notes, corner="Yours ↓ shipped →")
