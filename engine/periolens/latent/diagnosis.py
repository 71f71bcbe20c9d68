"""One person's diagnosis by Bayes' theorem, from whichever indicators are known."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from periolens.errors import InputError
from periolens.latent.labels import as_label, find_level, find_name
from periolens.latent.model import ClassModel
from periolens.latent.posterior import MISSING, log_joint, log_of, log_total, posterior

SETTLED_BITS = 0.02
"""With less doubt than this, about 99.8% for one class, there is nothing left to rank."""

_UNKNOWN = ("", "?", "unknown", "na", "nan", "<na>")


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """What a model says of one person. Ratios set the model's target class against the rest."""

    model: ClassModel
    codes: np.ndarray
    prior: np.ndarray
    lacks_predictors: bool = False

    @cached_property
    def probabilities(self) -> np.ndarray | None:
        """None where the estimates make the findings impossible in every class."""
        found = posterior(self.codes[None], self.prior, self.model.probabilities)[0]
        return None if np.isnan(found).any() else found

    @cached_property
    def smoothed(self) -> np.ndarray:
        """The probabilities under `ClassModel.smoothed`, which rules nothing out."""
        cells = self.model.smoothed().probabilities
        return np.asarray(posterior(self.codes[None], self.prior, cells)[0])

    @cached_property
    def cautious(self) -> "Diagnosis":
        """What to show a reader: where an estimate of 0 decides, the smoothed model stands in."""
        return replace(self, model=self.model.smoothed()) if self.rests_on_boundary else self

    @property
    def rests_on_boundary(self) -> bool:
        """Whether an estimate of exactly 0 has ruled a class out."""
        return bool(np.isinf(self._log_chances).any())

    @property
    def call(self) -> int | None:
        return None if self.probabilities is None else int(self.probabilities.argmax())

    @property
    def error(self) -> float | None:
        """The chance that the call is wrong."""
        return None if self.probabilities is None else float(1 - self.probabilities.max())

    @property
    def call_name(self) -> str | None:
        return None if self.call is None else self.model.classes[self.call]

    def probability_text(self, k: int) -> str:
        return self._text(lambda probabilities: probabilities[k])

    @property
    def error_text(self) -> str:
        return self._text(lambda probabilities: 1 - probabilities[self.call])

    @property
    def likelihood_ratio(self) -> float | None:
        """Of all findings together: infinite if they rule the rest out, None if impossible."""
        others = np.where(np.arange(len(self.prior)) == self.model.target, 0, self.prior)
        if self.probabilities is None or not others.any():
            return None
        rest = log_total(log_of(others / others.sum()) + self._log_chances)
        with np.errstate(over="ignore", invalid="ignore"):
            return float(np.exp(self._log_chances[self.model.target] - rest))

    @property
    def likelihood_ratios(self) -> dict[str, float | None]:
        """Each finding's ratio on its own."""
        places = np.arange(len(self.codes))
        return {
            self.model.items[j].name: replace(
                self, codes=np.where(places == j, self.codes, MISSING)
            ).likelihood_ratio
            for j in places[self.codes != MISSING]
        }

    @property
    def per_thousand(self) -> tuple[np.ndarray, np.ndarray]:
        """Of 1,000 people, those in each class, and those of them who show these findings."""
        return 1000 * self.prior, 1000 * self.prior * np.exp(self._log_chances)

    @property
    def next_indicators(self) -> dict[str, float]:
        """The bits about the class that each unknown indicator is expected to give, best first."""
        if self.probabilities is None:
            return {}
        belief = self.smoothed if self.rests_on_boundary else self.probabilities
        bits = expected_information(belief, self.cautious.model.probabilities)
        return {
            self.model.items[j].name: float(bits[j])
            for j in np.argsort(-bits, stable=True)
            if self.codes[j] == MISSING and self.model.items[j].levels
        }

    @property
    def doubt(self) -> float:
        """The bits about the class that are still open."""
        found = self.cautious.probabilities
        return 0.0 if found is None else float(bits_of(found))

    @property
    def notes(self) -> list[str]:
        """What must be said beside the answer."""
        notes = []
        people = f"{self.model.n:,.0f} cases"
        smoothed = ", ".join(
            f"{name} {percent(chance)}"
            for name, chance in zip(self.model.classes, self.smoothed, strict=True)
        )
        if (self.codes == MISSING).all():
            notes.append("Nothing is observed, so this is the prior: the chance before any test.")
        if self.probabilities is None:
            notes.append(
                f"These findings are impossible in every class: estimates of exactly 0 or 1, from "
                f"{people}, rule them out. Check them. With half a case added to every count, "
                f"the model gives {smoothed}."
            )
        elif self.rests_on_boundary:
            notes.append(
                f"An estimate of exactly 0 or 1 rules a class out, but {people} cannot make that "
                f"a certainty. With half a case added to every count, the model gives {smoothed}."
            )
        if self.lacks_predictors:
            names = ", ".join(predictor.name for predictor in self.model.predictors)
            notes.append(f"The prior is the overall class shares. For this person's, give {names}.")
        return notes

    def summary(self) -> dict[str, Any]:
        """Plain values. A ratio that is infinite or undefined is None."""
        return {
            "classes": list(self.model.classes),
            "probabilities": None if self.probabilities is None else self.probabilities.tolist(),
            "prior": self.prior.tolist(),
            "smoothed_probabilities": self.smoothed.tolist(),
            "impossible": self.probabilities is None,
            "call": self.call_name,
            "error": self.error,
            "target": self.model.classes[self.model.target],
            "likelihood_ratio": _finite(self.likelihood_ratio),
            "likelihood_ratios": {name: _finite(r) for name, r in self.likelihood_ratios.items()},
            "per_thousand": self.per_thousand[1].tolist(),
            "next_indicators": self.next_indicators,
            "notices": [*self.notes, *self.model.cautions],
        }

    def _text(self, chance: Callable[[np.ndarray], float]) -> str:
        """Where an estimate of exactly 0 decides, the smoothed figure stands in, marked "about"."""
        if self.probabilities is None:
            return "undefined"
        if self.rests_on_boundary:
            text = percent(chance(self.smoothed))
            return f"about {text}" if text[0].isdigit() else text
        return percent(chance(self.probabilities))

    @cached_property
    def _log_chances(self) -> np.ndarray:
        """Log of the findings' probability in each class."""
        joint = log_joint(self.codes[None], np.ones(len(self.prior)), self.model.probabilities)
        return log_total(joint.T)


def diagnose(model: ClassModel, findings: Mapping[str, Any]) -> Diagnosis:
    """`findings` gives indicators' levels and predictors' values by name; None is unknown."""
    names = [*model.item_names, *(predictor.name for predictor in model.predictors)]
    given = {find_name(names, name): value for name, value in findings.items()}
    if len(given) < len(findings):
        raise InputError("An indicator is given twice. Give each once.")
    codes = np.full(len(model.items), MISSING, np.int8)
    for j, item in enumerate(model.items):
        if item.levels and _is_known(given.get(j), item.levels):
            codes[j] = find_level(item.name, item.levels, given[j])
    terms = [1.0]
    for at, predictor in enumerate(model.predictors, len(model.items)):
        is_known = _is_known(given.get(at), predictor.levels)
        terms += predictor.encode(given[at]) if is_known else [np.nan] * len(predictor.terms)
    prior = model.prior(np.array([terms])).ravel()
    return Diagnosis(model, codes, prior, lacks_predictors=bool(np.isnan(terms).any()))


def expected_information(belief: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """The bits about the class that each item is expected to give: their mutual information.

    `belief` has shape (n_classes,), and `probabilities` (n_classes, n_items, n_levels).
    """
    outcomes = np.tensordot(belief, probabilities, 1)
    return np.asarray(np.maximum(bits_of(outcomes) - belief @ bits_of(probabilities), 0))


def bits_of(probabilities: np.ndarray) -> np.ndarray:
    """Entropy over the last axis."""
    return np.asarray(-(probabilities * log_of(probabilities)).sum(axis=-1) / np.log(2))


def percent(chance: float) -> str:
    """A model's probability for reading. It is never rounded to a certainty."""
    if not 0.001 <= chance <= 0.999:
        return "under 0.1%" if chance < 0.5 else "over 99.9%"
    return f"{chance:.0%}" if 0.1 <= chance <= 0.9 else f"{chance:.1%}"


def ratio_text(ratio: float | None) -> str:
    """A ratio of 0 or infinity rests on a count of nobody, and so has no size to quote."""
    if ratio is None or np.isnan(ratio):
        return "undefined"
    if ratio in (0, np.inf):
        return "very high" if ratio else "very low"
    if ratio >= 100:
        return "over 1,000" if ratio > 1000 else f"{ratio:.0f}"
    return "under 0.001" if ratio < 0.001 else f"{ratio:.3g}" if ratio >= 10 else f"{ratio:.2g}"


def _is_known(value: Any, levels: tuple[str, ...]) -> bool:
    label = as_label(value).casefold()
    return value is not None and (label in map(str.casefold, levels) or label not in _UNKNOWN)


def _finite(value: float | None) -> float | None:
    return value if value is not None and np.isfinite(value) else None
