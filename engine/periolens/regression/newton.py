"""Newton's method in a trust region, which also follows a likelihood out to a boundary."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Objective = Callable[[np.ndarray], tuple[float, np.ndarray, np.ndarray]]
MAX_STEPS = 400


@dataclass(frozen=True)
class Peak:
    parameters: np.ndarray
    value: float
    information: np.ndarray
    converged: bool  # no step promises a gain; the parameters may still be on their way to infinity


def climb(objective: Objective, start: np.ndarray, *, tolerance: float = 1e-9) -> Peak:
    """Maximise `objective`, which returns its value, gradient and minus its Hessian."""
    at, radius = start, 2.0
    value, gradient, information = objective(at)
    for _ in range(MAX_STEPS):
        step, gain = _step(gradient, information, radius)
        if gain < tolerance + 1e-14 * abs(value):
            return Peak(at, value, information, converged=radius > 1e-6)
        trial = objective(at + step)
        achieved = (trial[0] - value) / gain
        if achieved > 0:
            at = at + step
            value, gradient, information = trial
        length = float(np.linalg.norm(step))
        if achieved > 0.6:
            radius = max(radius, 2 * length)
        elif not achieved > 0.2:
            radius = length / 3
    return Peak(at, value, information, converged=False)


def _step(gradient: np.ndarray, information: np.ndarray, radius: float) -> tuple[np.ndarray, float]:
    """The least damped step that stays within `radius`, and the gain that it promises."""
    curvature, axes = np.linalg.eigh(information)
    slope = gradient @ axes
    damping = max(-curvature[0], 0) * (1 + 1e-9) + 2.0 ** np.arange(-46, 60, 0.5)
    steps = slope / (curvature + damping[:, None])
    step = steps[min(np.sum((steps**2).sum(axis=1) > radius**2), len(steps) - 1)]
    return axes @ step, float(slope @ step - curvature @ step**2 / 2)
