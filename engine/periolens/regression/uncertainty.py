"""Standard errors, and which quantities have none because the likelihood is flat along them."""

from dataclasses import dataclass

import numpy as np

# With standardised columns this is a standard error of 100: a direction that runs to infinity.
FLAT_CURVATURE = 1e-4


@dataclass(frozen=True)
class Uncertainty:
    """Covariances of the standardised parameters, with the flat directions held fixed."""

    basis: np.ndarray  # parameters = basis @ standardised parameters
    flat: np.ndarray  # (parameters, flat directions)
    model: np.ndarray
    robust: np.ndarray

    @classmethod
    def of(cls, basis: np.ndarray, information: np.ndarray, meat: np.ndarray) -> "Uncertainty":
        curvature, axes = np.linalg.eigh(information)
        is_flat = curvature < FLAT_CURVATURE
        model = axes[:, ~is_flat] / curvature[~is_flat] @ axes[:, ~is_flat].T
        return cls(basis, axes[:, is_flat], model, model @ meat @ model)

    def standard_error(self, gradient: np.ndarray, *, robust: bool) -> float | None:
        """Of a quantity with this gradient by the parameters; None if the data do not fix it."""
        gradient = gradient @ self.basis
        if np.linalg.norm(gradient @ self.flat) > 1e-3 * np.linalg.norm(gradient):
            return None
        variance = gradient @ (self.robust if robust else self.model) @ gradient
        return float(np.sqrt(max(variance, 0)))
