"""Why this class: what each finding weighs for one class against another."""

from dataclasses import dataclass

import numpy as np

from periolens.errors import InputError
from periolens.latent.posterior import MISSING, log_of
from periolens.profiles.items import INDICES
from periolens.profiles.model import PersonModel

_FINDINGS = {
    "present": ("missing", "present"),
    "crown": ("without a crown", "crowned"),
    "ial": ("without interproximal loss of 3 mm", "with interproximal loss of 3 mm or more"),
    "pd": ("without a pocket of 4 mm", "with a pocket of 4 mm or more"),
    "bop": ("with little or no bleeding", "bleeding at half the sites or more"),
    "gi": ("with a gingival index of 0", "with an inflamed gum"),
    "plaque": ("free of plaque", "with plaque"),
}


@dataclass(frozen=True)
class Reason:
    """One finding on all the teeth that have it. `teeth` are indices, the weightiest first."""

    index: str
    found: bool
    teeth: tuple[int, ...]
    weight: float

    @property
    def text(self) -> str:
        """Such as "9 teeth with plaque"."""
        noun = "tooth" if len(self.teeth) == 1 else "teeth"
        return f"{len(self.teeth)} {noun} {_FINDINGS[self.index][self.found]}"


@dataclass(frozen=True, eq=False)
class Explanation:
    """Weights are log odds for `ppc` against `against`; with `prior` they sum to the posterior's.

    `weights` has shape (7 indices, 32), and is 0 where the item was not observed.
    """

    ppc: str
    against: str
    prior: float
    weights: np.ndarray
    reasons: tuple[Reason, ...]  # from the strongest for `ppc` to the strongest for `against`

    @property
    def log_odds(self) -> float:
        return self.prior + float(self.weights.sum())

    @property
    def by_index(self) -> dict[str, float]:
        return dict(zip(INDICES, self.weights.sum(axis=1).tolist(), strict=True))

    @property
    def by_tooth(self) -> np.ndarray:
        return np.asarray(self.weights.sum(axis=0))

    def reasons_for(self, most: int = 3) -> list[Reason]:
        return [reason for reason in self.reasons if reason.weight > 0][:most]

    def reasons_against(self, most: int = 3) -> list[Reason]:
        return [reason for reason in reversed(self.reasons) if reason.weight < 0][:most]

    def weightiest_teeth(self, most: int = 6) -> list[int]:
        """Indices of the teeth that speak most for `ppc`."""
        weights = self.by_tooth
        return [
            int(tooth) for tooth in np.argsort(-weights, stable=True)[:most] if weights[tooth] > 0
        ]


def explain(
    items: np.ndarray, model: PersonModel, ppc: str | None = None, against: str | None = None
) -> Explanation | None:
    """Weigh one mouth's `ppc_items`, (7, 32) or (1, 7, 32); None if the mouth has no class.

    By default the mouth's own class is weighed against the runner-up.
    """
    items = items.reshape(len(INDICES), 32)
    if np.isnan(model.posterior(items)).any():
        return None
    chances = np.where(items == 1, model.probabilities, 1 - model.probabilities)
    evidence = np.where(items == MISSING, 0, log_of(chances))
    prior = log_of(model.shares)
    # The log joint still ranks classes whose probabilities have all rounded to zero.
    ranked = np.argsort(-(prior + evidence.sum(axis=(1, 2))), stable=True)
    own = ranked[0] if ppc is None else _position(model, ppc)
    other = ranked[ranked != own][0] if against is None else _position(model, against)
    weights = evidence[own] - evidence[other]
    return Explanation(
        ppc=model.letters[own],
        against=model.letters[other],
        prior=float(prior[own] - prior[other]),
        weights=weights,
        reasons=_reasons(items, weights),
    )


def _position(model: PersonModel, letter: str) -> int:
    if letter not in model.letters:
        raise InputError(f"{letter!r} is not a class. Choose from {', '.join(model.letters)}.")
    return model.letters.index(letter)


def _reasons(items: np.ndarray, weights: np.ndarray) -> tuple[Reason, ...]:
    reasons = []
    for index, codes, row in zip(INDICES, items, weights, strict=True):
        for found in (False, True):
            teeth = np.flatnonzero(codes == found)
            if teeth.size:
                weight = float(row[teeth].sum())
                teeth = teeth[np.argsort(-np.sign(weight) * row[teeth], stable=True)]
                reasons.append(Reason(index, found, tuple(teeth.tolist()), weight))
    return tuple(sorted(reasons, key=lambda reason: -reason.weight))
