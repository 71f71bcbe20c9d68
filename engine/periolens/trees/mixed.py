"""The mixed model under a tree: log odds for each leaf, and a normal effect for each patient.

The likelihood is integrated by adaptive Gauss-Hermite quadrature, which with one point is
Laplace's approximation (lme4's default). Its gradient is exact, the moving modes included.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.optimize import minimize
from scipy.special import expit, log_expit, logit

from periolens.stats.logistic import logistic, softplus

WIDE_SD = 2.0
"""Past this, Laplace's approximation is poor, and the normal tails decide an average."""
_HIGHEST_SD = 30.0


@dataclass(frozen=True, eq=False)
class MixedModel:
    log_odds: np.ndarray
    patient_sd: float
    patient_effects: np.ndarray
    log_likelihood: float
    converged: bool

    @cached_property
    def patient_odds(self) -> np.ndarray:
        return np.asarray(np.exp(self.patient_effects))

    @property
    def risks(self) -> np.ndarray:
        return averaged_over_patients(self.log_odds, self.patient_sd)


def averaged_over_patients(log_odds: np.ndarray | float, patient_sd: float) -> np.ndarray:
    grid = np.linspace(-8, 8, 801)
    density = np.exp(-(grid**2) / 2)
    return np.asarray(expit(np.add.outer(log_odds, patient_sd * grid)) @ density / density.sum())


def fit_mixed_model(
    leaf: np.ndarray,
    patient: np.ndarray,
    lost: np.ndarray,
    weights: np.ndarray,
    *,
    start_sd: float = 1.0,
    quadrature_points: int = 1,
) -> MixedModel:
    """Maximum likelihood. `leaf` and `patient` number each tooth's from 0."""
    cells = _Cells(leaf, patient, lost, weights, quadrature_points)
    events, size = np.bincount(leaf, weights * lost), np.bincount(leaf, weights)
    # Half a tooth of the other outcome keeps a leaf with one outcome from a risk of 0 or 100%.
    absent = np.select([events == 0, events == size], [1, -1], 0)
    # With one tooth a patient, the data cannot tell any SD from none.
    highest_sd = _HIGHEST_SD if cells.n_patients < len(patient) else 0.0
    start_sd = min(max(start_sd, 0.3), highest_sd)
    rate = (events + 0.5) / (size + 1)
    start = np.append(logit(rate) * np.sqrt(1 + 0.35 * start_sd**2), start_sd)
    # In units of rough standard errors, the optimiser needs about half as many steps.
    information = np.minimum(size * rate * (1 - rate), cells.n_patients / (1 + start_sd**2))
    scale = np.sqrt(np.append(information, information.sum() / 2))

    def penalty(log_odds: np.ndarray) -> float:
        return float(np.abs(absent) @ log_expit(absent * log_odds) / 2)

    def objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, sd = (scaled / scale)[:-1], scaled[-1] / scale[-1]
        value, gradient = cells.log_likelihood(log_odds, sd)
        gradient[:-1] += absent * expit(-absent * log_odds) / 2
        return -value - penalty(log_odds), -gradient / scale

    # The likelihood is even in the SD, and flat at 0, where a lower bound would trap the search.
    bounds = [(None, None)] * len(size) + [(-highest_sd * scale[-1], highest_sd * scale[-1])]
    options = {"ftol": 1e-13, "gtol": 1e-4, "maxiter": 300}
    found = minimize(
        objective, start * scale, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    log_odds, sd = (found.x / scale)[:-1], float(found.x[-1] / scale[-1])
    return MixedModel(
        log_odds=log_odds,
        patient_sd=abs(sd),
        patient_effects=sd * cells.modes,
        log_likelihood=-float(found.fun) - penalty(log_odds),
        converged=bool(np.abs(found.jac).max() < 0.02),
    )


class _Cells:
    """The teeth of one patient in one leaf are one binomial count."""

    def __init__(
        self,
        leaf: np.ndarray,
        patient: np.ndarray,
        lost: np.ndarray,
        weights: np.ndarray,
        quadrature_points: int,
    ) -> None:
        n_leaves, self.n_patients = leaf.max() + 1, patient.max() + 1
        pairs, cell = np.unique(patient * n_leaves + leaf, return_inverse=True)
        self.patient, self.leaf = np.divmod(pairs, n_leaves)
        self.events, self.size = np.bincount(cell, weights * lost), np.bincount(cell, weights)
        self.modes = np.zeros(self.n_patients)
        self.points, point_weights = hermegauss(quadrature_points)
        self.log_weights = np.log(point_weights / point_weights.sum()) + self.points**2 / 2

    def by_patient(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.patient, values, self.n_patients)

    def find_modes(self, fixed: np.ndarray, sd: float) -> np.ndarray:
        """Update each patient's likeliest standardised effect; return the cells' risks there."""
        modes = self.modes
        low, high = np.full_like(modes, -np.inf), np.full_like(modes, np.inf)
        longest_step = 2 / max(abs(sd), 0.1)
        for attempt in range(200):
            risk = logistic(fixed + (sd * modes)[self.patient])
            expected = self.size * risk
            slope = sd * self.by_patient(self.events - expected) - modes
            step = slope / (1 + sd**2 * self.by_patient(expected * (1 - risk)))
            if np.abs(step).max() < 1e-9:
                break
            # Newton's method can cycle when the SD is large, so the root is kept bracketed.
            low, high = np.where(step > 0, modes, low), np.where(step < 0, modes, high)
            moved = modes + step.clip(-longest_step, longest_step)
            modes = moved.clip((modes + low) / 2, (modes + high) / 2) if attempt >= 5 else moved
        self.modes = modes
        return np.asarray(risk)

    def log_likelihood(self, log_odds: np.ndarray, sd: float) -> tuple[float, np.ndarray]:
        """Its value, and its gradient in the log odds and then the SD."""
        fixed = log_odds[self.leaf]
        risk = self.find_modes(fixed, sd)
        variance = self.size * risk * (1 - risk)
        skew = variance * (1 - 2 * risk)
        total_variance, total_skew = self.by_patient(variance), self.by_patient(skew)
        curvature = 1 + sd**2 * total_variance

        # Rows are quadrature points; columns are patients, or cells.
        from_mode = self.points[:, None] / np.sqrt(curvature)
        effects = self.modes + from_mode
        linear = fixed + sd * effects[:, self.patient]
        residual = self.events - self.size * logistic(linear)
        total_residual = np.array([self.by_patient(row) for row in residual])
        terms = self.events * linear - self.size * softplus(linear)
        joint = np.array([self.by_patient(row) for row in terms]) - effects**2 / 2
        joint += self.log_weights[:, None]
        peak = joint.max(axis=0)
        share = np.exp(joint - peak)
        mass = share.sum(axis=0)
        share /= mass

        slope = share * (sd * total_residual - effects)
        by_curvature = -(1 + (slope * from_mode).sum(axis=0)) / (2 * curvature)
        by_mode = (slope.sum(axis=0) + by_curvature * sd**3 * total_skew) / curvature
        by_cell = (share[:, self.patient] * residual).sum(axis=0)
        by_cell += sd * (sd * by_curvature[self.patient] * skew - by_mode[self.patient] * variance)
        at_mode = self.by_patient(self.events - self.size * risk)
        by_sd = (share * total_residual * effects).sum()
        by_sd += by_mode @ (at_mode - sd * total_variance * self.modes)
        by_sd += by_curvature @ (2 * sd * total_variance + sd**2 * total_skew * self.modes)
        value = (peak + np.log(mass) - np.log(curvature) / 2).sum()
        return float(value), np.append(np.bincount(self.leaf, by_cell), by_sd)
