"""How firm a class is: how often it survives a re-probing, and other reconstructions.

The posterior treats teeth as independent, so it is nearly always above 0.99 and overstates.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from periolens.exam import Exams
from periolens.profiles import tooth_types
from periolens.profiles.items import INDICES, depth_item, loss_item, ppc_items
from periolens.profiles.model import PersonModel, shipped_person_model, shipped_table
from periolens.progress import Progress, silent

PROBING_ERROR_MM = 0.7
REPROBINGS = 100
BORDERLINE_BELOW = 0.8
ALTERNATIVES_FILE = "ppc_alternatives.csv"
_ROUNDING_VARIANCE = 1 / 12
_MOUTHS_PER_BLOCK = 16


@dataclass(frozen=True, eq=False)
class Stability:
    """For each mouth, the share of trials that end in each class. NaN where there is no trial.

    Attributes
    ----------
    best : ndarray of shape (n,)
        The position of the mouth's own class; -1 if it has none.
    reprobing, reconstructions : ndarray of shape (n, n_classes)
        Nothing is re-probed in a mouth without a depth or loss, and only the shipped model has
        alternative reconstructions.
    """

    best: np.ndarray
    reprobing: np.ndarray
    reconstructions: np.ndarray

    @property
    def kept_by_reprobing(self) -> np.ndarray:
        return np.asarray(self.reprobing[np.arange(len(self.best)), self.best])

    @property
    def kept_by_reconstructions(self) -> np.ndarray:
        return np.asarray(self.reconstructions[np.arange(len(self.best)), self.best])

    @property
    def kept(self) -> np.ndarray:
        """The lower of the two shares."""
        return np.asarray(np.fmin(self.kept_by_reprobing, self.kept_by_reconstructions))

    @property
    def is_borderline(self) -> np.ndarray:
        return np.asarray(self.kept < BORDERLINE_BELOW)

    @property
    def rival(self) -> np.ndarray:
        """The position of the class that most often takes the mouth's place; -1 if none does."""
        shares = np.nan_to_num(self.reprobing) + np.nan_to_num(self.reconstructions)
        shares[np.arange(len(shares)), self.best] = 0
        return np.where(shares.max(axis=1) > 0, shares.argmax(axis=1), -1)


def stability(
    exams: Exams,
    model: PersonModel | None = None,
    *,
    without: Collection[str] = (),
    progress: Progress = silent,
) -> Stability:
    """Try each mouth's class. A mouth gets the same answer alone, in any batch and on any run."""
    model = model or shipped_person_model()
    items = ppc_items(exams, without)
    posterior = model.posterior(items)
    has_class = ~np.isnan(posterior[:, 0])
    reprobing = np.full(posterior.shape, np.nan)
    reconstructions = reprobing.copy()
    was_probed = (items[:, [INDICES.index("ial"), INDICES.index("pd")]] >= 0).any(axis=(1, 2))
    probed = np.flatnonzero(has_class & was_probed)
    for start in range(0, len(probed), _MOUTHS_PER_BLOCK):
        progress(start / len(probed), "Simulating re-probings")
        rows = probed[start : start + _MOUTHS_PER_BLOCK]
        trials = _reprobed_items(items[rows], exams.cal_mm[rows], exams.pd_mm[rows])
        reprobing[rows] = _winners(model.posterior(trials)).mean(axis=1)
    if model.version == shipped_person_model().version:
        others, classed = alternative_models(), items[has_class]
        votes = sum(_winners(other.posterior(classed)) for other in others)
        reconstructions[has_class] = np.divide(votes, len(others))
    return Stability(np.where(has_class, posterior.argmax(axis=1), -1), reprobing, reconstructions)


@cache
def alternative_models() -> tuple[PersonModel, ...]:
    """The shipped model, with presence, loss and depth calibrated again on resampled people."""
    model, models = shipped_person_model(), []
    for _, rows in shipped_table(ALTERNATIVES_FILE).groupby("alternative"):
        probabilities = model.probabilities.copy()
        cells = rows["class"].map(model.letters.index), rows["index"].map(INDICES.index)
        probabilities[cells] = tooth_types.to_teeth(rows[list(tooth_types.NAMES)].to_numpy())
        models.append(replace(model, probabilities=probabilities))
    return tuple(models)


def reprobed(readings_mm: np.ndarray) -> np.ndarray:
    """Whole-millimetre readings, (n, REPROBINGS, 32, 6), that a second probing might give.

    A reading already holds probing error, and simply adding more would make every mouth look
    worse. So the sites first shrink towards the mouth's mean, by enough to keep their variance.
    A very even mouth cannot hold more error than it has variance, and gets no more.
    """
    sites = np.ma.masked_invalid(readings_mm.reshape(len(readings_mm), -1))
    mean, variance = (
        moment.filled(0).astype(np.float32)[:, None, None, None]
        for moment in (sites.mean(axis=1), sites.var(axis=1))
    )
    added = PROBING_ERROR_MM**2 + _ROUNDING_VARIANCE
    error_share = added / np.maximum(variance, added)
    shrunk = mean + np.sqrt(1 - error_share) * (readings_mm[:, None] - mean)
    return np.asarray(np.rint(shrunk + np.sqrt(np.minimum(variance / added, 1)) * _errors_mm()))


@cache
def _errors_mm() -> np.ndarray:
    # Every mouth meets the same errors, and a site's error is the same in its depth and its loss.
    errors = np.random.default_rng(0).normal(0, PROBING_ERROR_MM, (REPROBINGS, 32, 6))
    return errors.astype(np.float32)


def _reprobed_items(items: np.ndarray, cal_mm: np.ndarray, pd_mm: np.ndarray) -> np.ndarray:
    trials = np.repeat(items[:, None], REPROBINGS, axis=1)
    for index, item_of, readings_mm in (("ial", loss_item, cal_mm), ("pd", depth_item, pd_mm)):
        row = trials[:, :, INDICES.index(index)]
        np.copyto(row, item_of(reprobed(readings_mm)), where=row >= 0)
    return trials


def _winners(posterior: np.ndarray) -> np.ndarray:
    """1 for the most probable class, and 0 for the rest."""
    return np.asarray(np.eye(posterior.shape[-1])[posterior.argmax(axis=-1)] * (posterior >= 0))
