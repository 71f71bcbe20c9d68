"""One node's split: the predictor by instability tests, then the cut by likelihood."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import xlogy

from periolens.trees.instability import Instability, along_order, between_categories
from periolens.trees.predictors import Predictor

FEWEST_PATIENTS = 5
"""On each side of a fork on a patient-level predictor."""
_CUTS_REFITTED = 6


@dataclass(frozen=True, eq=False)
class Ranked:
    """A predictor's sorted `distinct` values, and each tooth's position among them."""

    predictor: Predictor
    distinct: np.ndarray
    rank: np.ndarray
    of_patient: bool


@dataclass(frozen=True, eq=False)
class Teeth:
    """The teeth in a node. Teeth with one `cluster` number count as one observation in tests."""

    lost: np.ndarray
    weights: np.ndarray
    patient_odds: np.ndarray
    cluster: np.ndarray | None = None

    @cached_property
    def risk(self) -> np.ndarray:
        odds = _fitted_odds(self.lost, self.weights, self.patient_odds)
        return np.asarray(odds / (1 + odds))

    @cached_property
    def scores(self) -> np.ndarray:
        """Residuals, scaled so that their sum has variance 1."""
        residuals = self.weights * (self.lost - self.risk)
        units = residuals if self.cluster is None else np.bincount(self.cluster, residuals)
        return np.asarray(residuals / max(np.sqrt(units @ units), 1e-6))

    @cached_property
    def shares(self) -> np.ndarray:
        return np.asarray(self.weights / self.weights.sum())

    @cached_property
    def patient_shares(self) -> np.ndarray | None:
        """Summed over any set of whole patients, this counts them."""
        return None if self.cluster is None else 1 / np.bincount(self.cluster)[self.cluster]

    def as_patients(self, patient: np.ndarray, patient_sd: float) -> "Teeth":
        """The node as a patient-level predictor must see it.

        Its effect and the patients' own cannot be told apart tooth by tooth. So their odds go,
        and each mouth is weighted down by its design effect and counts as one observation.
        """
        cluster = np.cumsum(np.diff(patient, prepend=patient[0]) > 0)
        rate = self.shares @ self.lost
        design_effect = 1 + patient_sd**2 * rate * (1 - rate) * np.bincount(cluster, self.weights)
        weights = self.weights / design_effect[cluster]
        return Teeth(self.lost, weights, np.ones(len(patient)), cluster)

    def log_likelihood(self, rows: np.ndarray) -> float:
        """Of some of the teeth, with log odds of their own."""
        lost, weights = self.lost[rows], self.weights[rows]
        if lost.min() == lost.max():
            return 0.0
        odds = _fitted_odds(lost, weights, self.patient_odds[rows])
        return float(weights @ np.log((lost * odds + (1 - lost)) / (1 + odds)))


class Candidate:
    """One predictor in one node, with its values in the order in which they may be cut."""

    def __init__(self, ranked: Ranked, rows: np.ndarray, teeth: Teeth, min_leaf: int) -> None:
        self.ranked, self.teeth = ranked, teeth
        self.rank = ranked.rank[rows]
        self.values = ranked.distinct
        if len(self.values) > 4 * len(rows):
            present, self.rank = np.unique(self.rank, return_inverse=True)
            self.values = self.values[present]
        counts = np.bincount(self.rank)
        self.order = counts.nonzero()[0]
        if ranked.predictor.kind == "unordered":
            # The best two groups of categories are neighbours in risk (Breiman et al. 1984).
            self.order = self.order[np.argsort(self.events / self.expected, kind="stable")]
        self.allowed = _both_sides_reach(counts[self.order], min_leaf)
        if teeth.patient_shares is not None:
            self.allowed &= _both_sides_reach(self.sums(teeth.patient_shares), FEWEST_PATIENTS)

    def sums(self, of_teeth: np.ndarray) -> np.ndarray:
        return np.bincount(self.rank, of_teeth)[self.order]

    @property
    def events(self) -> np.ndarray:
        return self.sums(self.teeth.weights * self.teeth.lost)

    @property
    def expected(self) -> np.ndarray:
        return self.sums(self.teeth.weights * self.teeth.risk)

    def test(self) -> Instability:
        if not self.allowed.any():
            return Instability(0.0, 0.0)
        scores, shares = self.sums(self.teeth.scores), self.sums(self.teeth.shares)
        if self.ranked.predictor.kind == "unordered" or len(shares) == 2:
            return between_categories(scores, shares)
        return along_order(scores, shares, self.allowed)

    def best_cut(self) -> tuple[np.ndarray, np.ndarray]:
        """The values that go to the first side, and the node's teeth that have them."""
        cuts = self.allowed.nonzero()[0]
        if len(cuts) > _CUTS_REFITTED:
            cuts = np.sort(cuts[np.argsort(-self._rough_gain()[cuts])[:_CUTS_REFITTED]])
        place = np.empty(len(self.values), dtype=int)
        place[self.order] = np.arange(len(self.order))
        of_teeth = place[self.rank]

        def fit(cut: int) -> float:
            sides = of_teeth <= cut, of_teeth > cut
            return sum(self.teeth.log_likelihood(side.nonzero()[0]) for side in sides)

        best = cuts[0] if len(cuts) == 1 else max(cuts.tolist(), key=fit)
        return self.values[self.order[: best + 1]], of_teeth <= best

    def _rough_gain(self) -> np.ndarray:
        """Every cut's gain in log-likelihood, taking each side as one binomial count."""
        teeth = self.teeth
        variance = self.sums(teeth.weights * teeth.risk * (1 - teeth.risk))
        sums = np.array([self.events, self.expected, self.sums(teeth.weights), variance])
        before = sums.cumsum(axis=1)[:, :-1]
        after = sums[:, ::-1].cumsum(axis=1)[:, -2::-1]
        events, expected, size, variance = np.stack([before, after], axis=1)
        kept, expected_kept = (size - events).clip(0), (size - expected).clip(1e-12)
        gain = xlogy(events, events / expected) + xlogy(kept, kept / expected_kept)
        return np.asarray((gain * expected * expected_kept / size / variance.clip(1e-12)).sum(0))


def _both_sides_reach(counts: np.ndarray, fewest: int) -> np.ndarray:
    running = counts.cumsum()
    return np.asarray(np.minimum(running, running[-1] - running)[:-1] > fewest - 0.5)


def _fitted_odds(lost: np.ndarray, weights: np.ndarray, patient_odds: np.ndarray) -> np.ndarray:
    """The patients' odds times the factor that fits best. Both outcomes must occur."""
    events, size = weights @ lost, weights.sum()
    odds = patient_odds * (events / (size - events))
    for attempt in range(100):
        kept = 1 / (1 + odds)
        expected = weights * odds * kept
        step = (events - expected.sum()) / max(expected @ kept, 1e-12)
        longest = 2 * 0.95**attempt
        odds *= np.exp(min(max(step, -longest), longest))
        if abs(step) < 1e-5:
            break
    return np.asarray(odds)
