"""The profile class from part of an exam, and what to examine next."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from periolens.exam.teeth import FDI, IS_THIRD_MOLAR, UNIVERSAL
from periolens.latent.diagnosis import bits_of
from periolens.latent.posterior import MISSING, log_of, normalise, posterior
from periolens.profiles.items import INDICES
from periolens.profiles.model import PersonModel

_DRAWS_PER_CLASS = 200


def _teeth(chosen: Iterable[bool]) -> frozenset[int]:
    return frozenset(tooth for tooth, is_chosen in enumerate(chosen) if is_chosen)


TOOTH_SETS = {
    "Full mouth": frozenset(range(32)),
    "Half mouth": _teeth(np.isin(FDI // 10, (1, 3))),
    "Ramfjord's teeth": _teeth(np.isin(UNIVERSAL, (3, 9, 12, 19, 25, 28))),
    "CPI teeth": _teeth(np.isin(FDI, (17, 16, 11, 26, 27, 37, 36, 31, 46, 47))),
}
"""Positions in the arrays. The half mouth is the upper right and lower left quadrants."""


@dataclass(frozen=True)
class Protocol:
    """Some indices on some teeth. A missing index tooth has no substitute.

    With `counts_all_teeth`, the index `present` covers the whole mouth, since a glance gives it.
    """

    indices: frozenset[str] = frozenset(INDICES)
    teeth: frozenset[int] = TOOTH_SETS["Full mouth"]
    counts_all_teeth: bool = True

    @property
    def mask(self) -> np.ndarray:
        """The items that are examined, of shape (7, 32)."""
        mask = np.outer([i in self.indices for i in INDICES], [t in self.teeth for t in range(32)])
        mask[0] |= self.counts_all_teeth and INDICES[0] in self.indices
        return mask

    def apply(self, items: np.ndarray) -> np.ndarray:
        """`ppc_items` of shape (..., 7, 32), with all that is not examined `MISSING`."""
        return np.where(self.mask, items, np.int8(MISSING))

    def as_recorded(self, items: np.ndarray) -> "Protocol":
        """The protocol without the indices and teeth that one mouth's chart lacks."""
        known = self.apply(items.reshape(len(INDICES), 32))
        has_index = (known != MISSING).any(axis=1)
        findings = known[1:] if has_index[1:].any() else known
        is_absent = items.reshape(known.shape)[0] == 0
        is_covered = (findings != MISSING).any(axis=0) | is_absent | IS_THIRD_MOLAR
        return Protocol(
            frozenset(index for index, has in zip(INDICES, has_index, strict=True) if has),
            self.teeth & _teeth(is_covered),
            self.counts_all_teeth and bool((known[0] != MISSING)[~IS_THIRD_MOLAR].all()),
        )


def belief(items: np.ndarray, model: PersonModel) -> np.ndarray:
    """Class probabilities from items of shape (..., 7, 32); the prior if none is observed."""
    found = posterior(items.reshape(-1, len(INDICES) * 32), model.shares, model.by_level)
    return found.reshape(*items.shape[:-2], -1)


def index_by_index(items: np.ndarray, model: PersonModel) -> dict[str, np.ndarray]:
    """One mouth's class probabilities under "prior", and then as each observed index is added."""
    items = items.reshape(len(INDICES), 32)
    n_used = np.arange(len(INDICES) + 1)[:, None, None]
    steps = belief(np.where(np.arange(len(INDICES))[:, None] < n_used, items, MISSING), model)
    is_shown = [True, *(items != MISSING).any(axis=1)]
    names = ["prior", *INDICES]
    return {name: step for name, step, shown in zip(names, steps, is_shown, strict=True) if shown}


@dataclass(frozen=True)
class NextSteps:
    """The bits about the class that each step is expected to give, best first.

    A step is one index on every tooth that lacks it, or every lacking index on one tooth.
    No step can give more than `doubt`, the bits that are still open.
    """

    doubt: float
    indices: dict[str, float]
    teeth: dict[int, float]


def next_steps(
    items: np.ndarray, model: PersonModel, *, now: np.ndarray | None = None, seed: int = 0
) -> NextSteps:
    """Rank what is not yet observed in one mouth, over findings drawn from the model.

    `now` gives the class probabilities to start from, in place of the model's own.
    """
    items = items.reshape(len(INDICES), 32)
    now = belief(items, model) if now is None else now
    lacking = items == MISSING
    lacking[1:] &= items[0] != 0
    drawn = _drawn_findings(items, lacking, model, np.random.default_rng(seed))
    logs = log_of(np.stack([model.probabilities, 1 - model.probabilities]))
    doubt = float(bits_of(now))

    def ranked(step: str, is_open: np.ndarray) -> dict[int, float]:
        # Yes or no, true class, draw, index, tooth; and k for the class that is scored.
        evidence = np.einsum(f"ycdit,ykit->cd{step}k", drawn, logs, optimize=True)
        left = bits_of(normalise(log_of(now) + evidence)).mean(axis=1)
        bits = np.maximum(doubt - now @ np.nan_to_num(left), 0)
        return {int(at): float(bits[at]) for at in np.argsort(-bits, stable=True) if is_open[at]}

    by_index = ranked("i", lacking.any(axis=1))
    by_tooth = ranked("t", lacking.any(axis=0))
    return NextSteps(doubt, {INDICES[at]: bits for at, bits in by_index.items()}, by_tooth)


def _drawn_findings(
    items: np.ndarray, lacking: np.ndarray, model: PersonModel, random: np.random.Generator
) -> np.ndarray:
    """Which lacking items show yes, and which no, of shape (2, true class, draw, 7, 32)."""
    chances = model.probabilities
    found = random.random((len(chances), _DRAWS_PER_CLASS, *items.shape)) < chances[:, None]
    is_there = (items == 1)[0] | (items[1:] != MISSING).any(axis=0)
    found[:, :, 0] = np.where(lacking[0] & ~is_there, found[:, :, 0], is_there)
    seen = lacking & found[:, :, :1]
    seen[:, :, 0] = lacking[0]
    return np.stack([seen & found, seen & ~found])
