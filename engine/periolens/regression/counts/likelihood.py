"""The log-likelihood of every count family, with exact first and second derivatives.

A row's derivatives are by its three linear predictors: the count part's, log(phi), and the zero
part's. Each family is the negative binomial, changed by one or two small steps.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, combinations_with_replacement

import numpy as np
from scipy.special import expit, gammaln

from periolens.regression.counts.families import Distribution, Family
from periolens.stats.logistic import softplus

COUNT, PHI, ZERO = range(3)
LOG_PHI_LIMIT = 40.0


@dataclass
class _Rows:
    value: np.ndarray
    first: dict[int, np.ndarray]
    second: dict[tuple[int, int], np.ndarray]  # the upper triangle


@dataclass(frozen=True)
class Likelihood:
    """`designs` has a matrix for COUNT, and for PHI (ones) and ZERO where they are estimated.

    The parameters are those of each design in turn.
    """

    family: Family
    counts: np.ndarray
    weights: np.ndarray
    designs: dict[int, np.ndarray]
    offsets: dict[int, np.ndarray]

    @cached_property
    def blocks(self) -> dict[int, slice]:
        ends = accumulate(design.shape[1] for design in self.designs.values())
        return {
            part: slice(end - design.shape[1], end)
            for (part, design), end in zip(self.designs.items(), ends, strict=True)
        }

    def __call__(self, parameters: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The log-likelihood, its gradient and the observed information."""
        rows, w = self._rows(parameters), self.weights
        gradient = np.concatenate([(w * rows.first[i]) @ X for i, X in self.designs.items()])
        information = np.zeros((len(gradient), len(gradient)))
        for (i, j), second in rows.second.items():
            block = -self.designs[i].T @ (self.designs[j] * (w * second)[:, None])
            information[self.blocks[i], self.blocks[j]] = block
            information[self.blocks[j], self.blocks[i]] = block.T
        return float(w @ rows.value), gradient, information

    def scores(self, parameters: np.ndarray) -> np.ndarray:
        """Each row's gradient, unweighted: shape (rows, parameters)."""
        first = self._rows(parameters).first
        return np.hstack([X * first[part][:, None] for part, X in self.designs.items()])

    def phi(self, parameters: np.ndarray) -> float:
        if PHI not in self.designs:
            return 0.0
        return float(np.exp(parameters[self.blocks[PHI]].clip(-LOG_PHI_LIMIT, LOG_PHI_LIMIT)[0]))

    def distribution(self, parameters: np.ndarray) -> Distribution:
        count, zero = (
            self.designs[part] @ parameters[self.blocks[part]] + self.offsets[part]
            if part in self.designs
            else np.zeros(1)
            for part in (COUNT, ZERO)
        )
        return Distribution.of(self.family, count, zero, self.phi(parameters))

    def _rows(self, parameters: np.ndarray) -> _Rows:
        at = self.distribution(parameters)
        rows = _negative_binomial(self.counts, at.log_mu, at.phi)
        if self.family.zeros == "hurdle":
            at_zero = _negative_binomial(np.zeros_like(self.counts), at.log_mu, at.phi)
            return _hurdle(rows, at_zero, self.counts > 0, at.log_odds)
        if self.family.zeros == "inflated":
            psi = expit(at.log_odds)
            _inflate(rows, self._zero_rows, at.log_odds, psi)
            if self.family.mean_of == "overall":
                _marginalise(rows, psi)
        return rows

    @cached_property
    def _zero_rows(self) -> np.ndarray:
        return np.flatnonzero(self.counts == 0)


def _negative_binomial(y: np.ndarray, log_mu: np.ndarray, phi: float) -> _Rows:
    mu = np.exp(log_mu)
    j = np.arange(y.max() + 1)
    if phi == 0:
        return _Rows(y * log_mu - mu - gammaln(j + 1)[y], {COUNT: y - mu}, {(COUNT, COUNT): -mu})
    # Sums over j < y stand in for the gamma functions: faster, and exact as phi nears 0.
    share = j * phi / (1 + j * phi)
    terms = np.array([np.log1p(j * phi) - np.log1p(j), share, share * (1 - share)])
    sums = (terms.cumsum(axis=1) - terms).take(y, axis=1)
    log_spread, shrink = np.log1p(phi * mu), 1 / (1 + phi * mu)
    minus_log_zero, mu_shrunk = log_spread / phi, mu * shrink
    residual, pull = (y - mu) * shrink, (1 + phi * y) * mu_shrunk
    cross = -phi * mu_shrunk * residual
    return _Rows(
        sums[0] + y * (log_mu - log_spread) - minus_log_zero,
        {COUNT: residual, PHI: sums[1] + minus_log_zero - pull},
        {
            (COUNT, COUNT): -pull * shrink,
            (COUNT, PHI): cross,
            (PHI, PHI): sums[2] - minus_log_zero + mu_shrunk + cross,
        },
    )


def _inflate(rows: _Rows, zeros: np.ndarray, log_odds: np.ndarray, psi: np.ndarray) -> None:
    """Mix in excess zeros. Only the rows that are zero can belong to either class."""
    evidence = log_odds[zeros] - rows.value[zeros]
    excess, susceptible = expit(evidence), expit(-evidence)
    doubt = excess * susceptible
    slopes = {part: first[zeros] for part, first in rows.first.items()}
    rows.value[zeros] = log_odds[zeros] + softplus(-evidence)
    rows.value -= softplus(log_odds)
    for (i, j), second in rows.second.items():
        second[zeros] = susceptible * second[zeros] + doubt * slopes[i] * slopes[j]
    for part, slope in slopes.items():
        rows.first[part][zeros] = susceptible * slope
        rows.second[part, ZERO] = np.zeros(len(psi))
        rows.second[part, ZERO][zeros] = -doubt * slope
    rows.first[ZERO], rows.second[ZERO, ZERO] = -psi, psi * (psi - 1)
    rows.first[ZERO][zeros] += excess
    rows.second[ZERO, ZERO][zeros] += doubt


def _marginalise(rows: _Rows, psi: np.ndarray) -> None:
    """The chain rule for log mu = log nu - log(1 - psi)."""
    first, second = rows.first, rows.second
    cross = second[COUNT, ZERO] + psi * second[COUNT, COUNT]
    second[ZERO, ZERO] += psi * (second[COUNT, ZERO] + cross + (1 - psi) * first[COUNT])
    second[COUNT, ZERO] = cross
    if PHI in first:
        second[PHI, ZERO] += psi * second[COUNT, PHI]
    first[ZERO] += psi * first[COUNT]


def _hurdle(rows: _Rows, at_zero: _Rows, is_affected: np.ndarray, log_odds: np.ndarray) -> _Rows:
    """A logit for any against none, times the counts truncated at zero."""
    above_zero = -np.expm1(at_zero.value)
    odds = np.exp(at_zero.value) / above_zero
    lift = {part: odds * first for part, first in at_zero.first.items()}
    first = {part: is_affected * (rows.first[part] + lift[part]) for part in lift}
    second = {}
    for i, j in combinations_with_replacement(lift, 2):
        truncation = odds * at_zero.second[i, j] + lift[i] * at_zero.first[j] / above_zero
        second[i, j] = is_affected * (rows.second[i, j] + truncation)
    chance = expit(log_odds)
    first[ZERO], second[ZERO, ZERO] = is_affected - chance, chance * (chance - 1)
    value = is_affected * (rows.value - np.log(above_zero) + log_odds) - softplus(log_odds)
    return _Rows(value, first, second)
