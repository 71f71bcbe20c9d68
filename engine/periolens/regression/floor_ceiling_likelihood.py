"""The likelihood of P = floor + (ceiling - floor) * logistic(x b), and its maximum.

`theta` is the floor, the ceiling, and then the coefficients.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, xlogy

_EDGE = 1e-12


@dataclass(frozen=True, eq=False)
class Groups:
    """Rows with the same predictors, taken together. The columns of `x` are whitened."""

    x: np.ndarray
    events: np.ndarray
    trials: np.ndarray

    @property
    def saturated(self) -> float:
        others = self.trials - self.events
        terms = xlogy(self.events, self.events / self.trials) + xlogy(others, others / self.trials)
        return float(terms.sum())

    def log_likelihood(self, theta: np.ndarray) -> tuple[float, np.ndarray]:
        """The value and its gradient."""
        _, chance, slopes, residual = self._parts(theta)
        value = self.events @ np.log(chance) + (self.trials - self.events) @ np.log1p(-chance)
        return float(value), residual @ slopes

    def information(self, theta: np.ndarray) -> np.ndarray:
        """Minus the Hessian."""
        rise, chance, slopes, residual = self._parts(theta)
        weight = self.events / chance**2 + (self.trials - self.events) / (1 - chance) ** 2
        found = (slopes.T * weight) @ slopes
        steep = residual * rise * (1 - rise)
        found[2:, 2:] -= (self.x.T * (steep * (1 - 2 * rise) * (theta[1] - theta[0]))) @ self.x
        found[:2, 2:] += np.outer([1, -1], steep @ self.x)
        found[2:, :2] = found[:2, 2:].T
        return np.asarray(found)

    def _parts(self, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        rise, height = expit(self.x @ theta[2:]), theta[1] - theta[0]
        chance = np.clip(theta[0] + height * rise, _EDGE, 1 - _EDGE)
        slopes = np.column_stack([1 - rise, rise, self.x * (height * rise * (1 - rise))[:, None]])
        return rise, chance, slopes, (self.events - self.trials * chance) / (chance * (1 - chance))


def climb(
    groups: Groups, start: np.ndarray, floor: float | None, ceiling: float | None
) -> tuple[float, np.ndarray]:
    """The nearest maximum, and where it is. A limit that is not None is held at that value."""
    room = (0 if floor is None else floor, 1 if ceiling is None else ceiling)
    limits = [room if limit is None else (limit, limit) for limit in (floor, ceiling)]
    n = groups.trials.sum()

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = groups.log_likelihood(theta)
        return -value / n, -gradient / n

    theta = minimize(
        loss,
        np.concatenate([np.clip(start[:2], *np.transpose(limits)), start[2:]]),
        jac=True,
        method="L-BFGS-B",
        bounds=limits + [(None, None)] * groups.x.shape[1],
        options={"ftol": 1e-15, "gtol": 1e-10, "maxiter": 500, "maxcor": 20},
    ).x
    return groups.log_likelihood(theta)[0], theta


def best_of_starts(
    groups: Groups, plain: np.ndarray, floor: float | None, ceiling: float | None
) -> tuple[float, np.ndarray]:
    """Climb from the plain logistic curve, and from steeper ones between narrower limits."""
    rate = groups.events.sum() / groups.trials.sum()
    varying = plain[2:] - groups.trials @ (groups.x @ plain[2:]) * (
        groups.trials @ groups.x / groups.trials.sum() ** 2
    )
    starts = [plain] + [
        np.array([rate * low, 1 - (1 - rate) * high, *(varying * steepness)])
        for low, high, steepness in ((0.1, 0.1, 2), (0.5, 0.5, 4), (0.7, 0.1, 3), (0.1, 0.7, 3))
    ]
    return max((climb(groups, start, floor, ceiling) for start in starts), key=lambda run: run[0])
