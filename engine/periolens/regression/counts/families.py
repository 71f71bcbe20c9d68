"""The seven count models, and the probabilities and means that their parameters imply."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit, gammaln

from periolens.errors import InputError
from periolens.stats.logistic import softplus

Population = Literal["overall", "susceptible"]
# Only a diverging fit gets this far; beyond it the squares in the derivatives would overflow.
LOG_MEAN_LIMIT = 100.0


@dataclass(frozen=True)
class Family:
    name: str
    title: str
    has_dispersion: bool
    zeros: Literal["inflated", "hurdle"] | None
    mean_of: Population  # whose mean the count part describes


FAMILIES = {
    family.name: family
    for family in (
        Family("poisson", "Poisson", False, None, "overall"),
        Family("nb", "negative binomial", True, None, "overall"),
        Family("zip", "zero-inflated Poisson", False, "inflated", "susceptible"),
        Family("zinb", "zero-inflated negative binomial", True, "inflated", "susceptible"),
        Family("hurdle", "negative binomial hurdle", True, "hurdle", "susceptible"),
        Family("mzip", "marginalised zero-inflated Poisson", False, "inflated", "overall"),
        Family(
            "mzinb", "marginalised zero-inflated negative binomial", True, "inflated", "overall"
        ),
    )
}


def family_named(name: str) -> Family:
    if name.lower() not in FAMILIES:
        raise InputError(f"There is no count model '{name}'. Use one of: {', '.join(FAMILIES)}.")
    return FAMILIES[name.lower()]


@dataclass(frozen=True)
class Distribution:
    """Each row's distribution of counts.

    `log_mu` is the log mean of the negative binomial, whose variance is mu + phi mu^2. `log_odds`
    is that of an excess zero, or for a hurdle of a count above zero; one-part models ignore it.
    """

    zeros: Literal["inflated", "hurdle"] | None
    log_mu: np.ndarray
    log_odds: np.ndarray
    phi: float

    @classmethod
    def of(cls, family: Family, count: np.ndarray, zero: np.ndarray, phi: float) -> "Distribution":
        """From the linear predictors of the two parts."""
        if family.zeros == "inflated" and family.mean_of == "overall":
            count = count + softplus(zero)  # mu = nu / (1 - psi)
        return cls(family.zeros, count.clip(-LOG_MEAN_LIMIT, LOG_MEAN_LIMIT), zero, phi)

    @property
    def susceptible_mean(self) -> np.ndarray:
        return np.asarray(np.exp(self.log_mu))

    @property
    def overall_mean(self) -> np.ndarray:
        return np.asarray(self._scale * self.susceptible_mean)

    @property
    def chance_of_any(self) -> np.ndarray:
        return np.asarray(self._scale * -np.expm1(self._log_plain_zero))

    def probability(self, count: int) -> np.ndarray:
        if count == 0:
            return np.asarray(1 - self.chance_of_any)
        rising = np.log1p(self.phi * np.arange(count)).sum() - gammaln(count + 1)
        log_ratio = self.log_mu - np.log1p(self.phi * self.susceptible_mean)
        return np.asarray(self._scale * np.exp(rising + count * log_ratio + self._log_plain_zero))

    @property
    def _log_plain_zero(self) -> np.ndarray:
        mu = self.susceptible_mean
        return np.asarray(-np.log1p(self.phi * mu) / self.phi if self.phi else -mu)

    @property
    def _scale(self) -> np.ndarray | float:
        """Every model has the negative binomial's shape above zero; this is its weight."""
        if self.zeros == "hurdle":
            return np.asarray(expit(self.log_odds) / -np.expm1(self._log_plain_zero))
        return expit(-self.log_odds) if self.zeros else 1.0
