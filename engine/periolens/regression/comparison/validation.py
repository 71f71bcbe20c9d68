"""How well each method predicted rows that it had not seen, with 95% intervals."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from periolens.stats.intervals import Z_95, standard_error, wilson
from periolens.stats.metrics import auc_with_influence, roc

PAIRED = ("auc", "brier", "sensitivity", "specificity")


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @property
    def spans_zero(self) -> bool:
        return self.low <= 0 <= self.high

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


@dataclass(frozen=True, eq=False)
class Validation:
    """A row is called high risk above its `cut`: the share of cases where its model was trained."""

    title: str
    y: np.ndarray
    risks: dict[str, np.ndarray]  # by method
    cut: np.ndarray | float
    patients: np.ndarray | None
    widening: float = 1.0  # of the intervals that decide between methods

    @cached_property
    def scores(self) -> dict[str, dict[str, Estimate | None]]:
        """By method and measure. A likelihood ratio is None where one of its counts is 0."""
        return {method: self._scores(method) for method in self.risks}

    @property
    def leader(self) -> str:
        return max(self.risks, key=self.auc)

    def auc(self, method: str) -> float:
        return self._measured[method]["auc"][0]

    def difference(self, first: str, second: str, measure: str = "auc") -> Estimate:
        """The first method's score less the second's, paired row by row."""
        (a, on_a), (b, on_b) = self._measured[first][measure], self._measured[second][measure]
        return self._estimate(a - b, self.widening * (on_a - on_b))

    def beats_chance(self, method: str) -> bool:
        area, influence = self._measured[method]["auc"]
        return self._estimate(area, self.widening * influence).low > 0.5

    def captured(self, method: str, treated: np.ndarray | float) -> np.ndarray:
        """The share of cases reached by treating this share, highest risks first, ties by lot."""
        curve, prevalence = roc(self.y, self.risks[method])[::-1], self.y.mean()
        called = prevalence * curve.sensitivity + (1 - prevalence) * (1 - curve.specificity)
        return np.asarray(np.interp(treated, [0, *called], [0, *curve.sensitivity]))

    @cached_property
    def _groups(self) -> np.ndarray | None:
        """The patients as numbers, which sort far faster than their names."""
        return None if self.patients is None else np.unique(self.patients, return_inverse=True)[1]

    @cached_property
    def _measured(self) -> dict[str, dict[str, tuple[float, np.ndarray]]]:
        """Each of PAIRED, with each row's influence on it."""
        measured = {}
        for method, risk in self.risks.items():
            is_high = risk > self.cut + 1e-9
            measured[method] = {
                "auc": auc_with_influence(self.y, risk),
                "brier": _mean((risk - self.y) ** 2, np.ones(len(risk), dtype=bool)),
                "sensitivity": _mean(is_high, self.y == 1),
                "specificity": _mean(~is_high, self.y == 0),
            }
        return measured

    def _scores(self, method: str) -> dict[str, Estimate | None]:
        measured = self._measured[method]
        (found, on_found), (cleared, on_cleared) = measured["sensitivity"], measured["specificity"]
        brier = self._estimate(*measured["brier"])
        brier = Estimate(brier.value, max(brier.low, 0), min(brier.high, 1))
        return {
            "auc": self._area(*measured["auc"]),
            "brier": brier,
            "root_brier": Estimate(brier.value**0.5, brier.low**0.5, brier.high**0.5),
            "sensitivity": self._share(found, on_found, int(self.y.sum())),
            "specificity": self._share(cleared, on_cleared, int((1 - self.y).sum())),
            "lr_positive": self._ratio(found, on_found, 1 - cleared, -on_cleared),
            "lr_negative": self._ratio(1 - found, -on_found, cleared, on_cleared),
        }

    def _estimate(self, value: float, influence: np.ndarray) -> Estimate:
        half = Z_95 * standard_error(influence, self._groups)
        return Estimate(value, value - half, value + half)

    def _area(self, area: float, influence: np.ndarray) -> Estimate:
        if not 1e-9 < area < 1 - 1e-9:  # no spread to go by: as if each of the rarer were one trial
            return self._share(round(area), 0 * influence, int(np.bincount(self.y).min()))
        log_odds = self._estimate(logit(area), influence / (area * (1 - area)))
        return Estimate(area, float(expit(log_odds.low)), float(expit(log_odds.high)))

    def _share(self, share: float, influence: np.ndarray, n: float) -> Estimate:
        if self.patients is not None and (se := standard_error(influence, self._groups)):
            n = min(n, share * (1 - share) / se**2)
        return Estimate(share, *wilson(share, n))

    def _ratio(self, a: float, on_a: np.ndarray, b: float, on_b: np.ndarray) -> Estimate | None:
        if a == 0 or b == 0:
            return None
        log = self._estimate(np.log(a / b), on_a / a - on_b / b)
        return Estimate(*np.exp([log.value, log.low, log.high]).tolist())


def _mean(values: np.ndarray, among: np.ndarray) -> tuple[float, np.ndarray]:
    mean = float(values[among].mean())
    return mean, among * (values - mean) / among.sum()
