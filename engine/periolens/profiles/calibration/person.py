"""Moves the probabilities of presence, loss and depth until scoring NHANES gives Table 3."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit, log_expit, logit, softmax
from threadpoolctl import threadpool_limits

from periolens.profiles.calibration.start import start_logits
from periolens.profiles.calibration.statements import statements
from periolens.profiles.calibration.survey import Survey
from periolens.profiles.classes import LETTERS
from periolens.profiles.items import MEASURED
from periolens.profiles.published import CDC_AAP_CATEGORIES, DARIC
from periolens.profiles.tooth_types import TYPE_POSITION, with_third_molars_from_second

# The most probable class has no gradient, so it is softened; each pass softens it less.
_PASSES = ((1, 300), (3, 400))
_MEAN_SCALE = np.array([1.5, 1.0, 0.3])  # points of loss and of depth; teeth
_CELL_WEIGHT = 0.4
_STATEMENT_WEIGHT = 5_000
_LEVEL_WEIGHT, _PATTERN_WEIGHT, _SHARED_PATTERN_WEIGHT, _ROUGHNESS_WEIGHT = 1.0, 1.5, 10.0, 3.0
_PRESENCE_STIFFNESS = 0.25  # the start says less about which teeth a class has lost
_FURTHEST_MOVE = 0.13
_SHAPE = (7, 3, 16)
_FROM_SECOND_MOLARS = with_third_molars_from_second(np.eye(16))


def fit_measured(surveys: Sequence[Survey]) -> np.ndarray:
    """Probabilities of presence, loss and depth, of shape (7 classes, 3, 16 tooth types)."""
    # Threads make products this small many times slower, and round their sums differently.
    with threadpool_limits(1):
        objective = _Objective(surveys)
        moves = np.zeros(_SHAPE).ravel()
        for sharpness, steps in _PASSES:
            moves = minimize(
                objective,
                moves,
                (sharpness,),
                method="L-BFGS-B",
                jac=True,
                bounds=objective.limits(),
                options={"maxiter": steps, "maxcor": 20},
            ).x
    return np.asarray(expit(objective.logits(moves)))


def fit_resampled(surveys: Sequence[Survey], seed: int) -> np.ndarray:
    """`fit_measured` on people drawn with replacement."""
    rng = np.random.default_rng(seed)
    sizes = [len(survey.weights) for survey in surveys]
    draws = [np.bincount(rng.integers(n, size=n), minlength=n) for n in sizes]
    return fit_measured([replace(s, weights=w) for s, w in zip(surveys, draws, strict=True)])


class _Objective:
    """The penalised misfit and its gradient, as a function of the moves from the start."""

    def __init__(self, surveys: Sequence[Survey]) -> None:
        self.start = start_logits(surveys)
        self.tables = [_TableMisfit(survey) for survey in surveys]
        self.rows, self.bounds = statements()
        self.stiffness = _stiffness()

    def logits(self, moves: np.ndarray) -> np.ndarray:
        logits: np.ndarray = self.start + moves.reshape(_SHAPE)
        logits[:, 1:] = logits[:, 1:] @ _FROM_SECOND_MOLARS
        return logits

    def limits(self) -> Bounds:
        """No probability strays far from the real mouths', but for PPC-F's toothless upper jaw."""
        reach = np.full(_SHAPE, _FURTHEST_MOVE)
        reach[LETTERS.index("F"), MEASURED.index("present")] = 0.4
        ends = (logit((expit(self.start) + side * reach).clip(0.01, 0.998)) for side in (-1, 1))
        return Bounds(*((end - self.start).ravel() for end in ends))

    def __call__(self, moves: np.ndarray, sharpness: float) -> tuple[float, np.ndarray]:
        logits = self.logits(moves)
        chance = expit(logits)
        shortfall = np.maximum(self.bounds - self.rows @ chance.ravel(), 0)
        loss = _STATEMENT_WEIGHT * shortfall @ shortfall
        slope = -2 * _STATEMENT_WEIGHT * (self.rows.T @ shortfall).reshape(_SHAPE)
        slope *= chance * (1 - chance)
        log_chances = np.stack([log_expit(-logits), log_expit(logits)], axis=1)
        for table in self.tables:
            misfit, by_log_chance = table(log_chances, sharpness)
            loss += misfit
            slope += by_log_chance[:, 1] * (1 - chance) - by_log_chance[:, 0] * chance
        slope[:, 1:] = slope[:, 1:] @ _FROM_SECOND_MOLARS.T
        pull = self.stiffness @ moves
        return loss + moves @ pull, slope.ravel() + 2 * pull


class _TableMisfit:
    """How far the softened classes of one cycle are from its head counts and class means."""

    def __init__(self, survey: Survey) -> None:
        used = (survey.weights > 0) & ~np.isnan(survey.measures).any(axis=1)
        self.counts = np.ascontiguousarray(survey.counts[used].reshape(used.sum(), -1).T)
        in_category = survey.category[:, None] == np.arange(len(CDC_AAP_CATEGORIES))
        self.totals = (np.hstack([in_category, survey.measures]) * survey.weights[:, None])[used]
        self.people = survey.published.people.T
        self.means = survey.published.measures

    def __call__(self, log_chances: np.ndarray, sharpness: float) -> tuple[float, np.ndarray]:
        joint = log_chances.reshape(7, -1) @ self.counts + np.log(DARIC.shares)[:, None]
        member = softmax(sharpness * joint, axis=0)
        people, sums = np.hsplit(member @ self.totals, [len(CDC_AAP_CATEGORIES)])
        size = people.sum(axis=1, keepdims=True) + 1e-6
        # A cell's misfit grows like its absolute difference, as total variation does.
        gap = people - self.people
        smooth_gap = np.sqrt(gap**2 + 25)
        mean_gap = (sums / size - self.means) / _MEAN_SCALE
        by_sum = 2 * mean_gap / _MEAN_SCALE / size
        by_people = _CELL_WEIGHT * gap / smooth_gap - (by_sum * sums / size).sum(axis=1)[:, None]
        by_member = np.hstack([by_people, by_sum]) @ self.totals.T
        by_joint = sharpness * member * (by_member - (member * by_member).sum(axis=0))
        misfit = _CELL_WEIGHT * smooth_gap.sum() + (mean_gap**2).sum()
        return misfit, (by_joint @ self.counts.T).reshape(log_chances.shape)


def _stiffness() -> np.ndarray:
    """The quadratic penalty on the moves.

    A class's level stays near Table 2. The pattern that all classes share stays the real one, and
    each class's departure from it stays small and smooth.
    """
    level = np.full((16, 16), 1 / 16)
    pattern = np.eye(16) - level
    steps = np.diff(np.eye(16), axis=0)[TYPE_POSITION[:-1] != 8]
    by_index = np.diag([_PRESENCE_STIFFNESS, 1, 1])
    own = np.kron(by_index, _PATTERN_WEIGHT * pattern + _ROUGHNESS_WEIGHT * steps.T @ steps)
    own += np.kron(np.diag([0.1, 1, 1]), _LEVEL_WEIGHT * level)
    shared = np.kron(by_index, _SHARED_PATTERN_WEIGHT * pattern)
    return np.asarray(np.kron(np.eye(7), own) + np.kron(np.full((7, 7), 1 / 7), shared))
