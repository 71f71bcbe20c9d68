"""Where calibration starts: real mouths, weighted to look like each class's row of Table 2."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit, logsumexp, softmax

from periolens.profiles.calibration.survey import Survey
from periolens.profiles.published import DARIC
from periolens.profiles.tooth_types import with_third_molars_from_second

_SPREAD = np.array([2.2, 1.8, 0.75])  # of the square roots of the two extents and the tooth count


def start_logits(surveys: Sequence[Survey]) -> np.ndarray:
    """Weighted frequencies of presence, loss and depth, as logits of shape (7, 3, 16)."""
    measures = np.concatenate([survey.measures for survey in surveys])
    counts = np.concatenate([survey.counts for survey in surveys])
    drawn = np.concatenate([survey.weights for survey in surveys])
    weights = [class_weights(measures, means, drawn) for means in DARIC.measures]
    no, yes = np.einsum("kn,nlit->lkit", np.array(weights) * drawn.sum(), counts) + 0.5
    logits: np.ndarray = logit(yes / (yes + no))
    disease = with_third_molars_from_second(logits[:, 1:])
    # Few mouths stand behind each class, so its pattern is half its own and half everyone's.
    pattern = disease - disease.mean(axis=-1, keepdims=True)
    logits[:, 1:] = disease + (pattern.mean(axis=0) - pattern) / 2
    return logits


def class_weights(measures: np.ndarray, means: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """Weights under which the people have a class's `means`, and lie as near them as a class does.

    Matching the means alone would mix spotless mouths with ruined ones.
    """
    distance = np.nan_to_num((np.sqrt(measures) - np.sqrt(means)) / _SPREAD)
    return _tilted_weights(measures, means, drawn * np.exp(-(distance**2).sum(axis=1) / 2))


def _tilted_weights(measures: np.ndarray, means: np.ndarray, base: np.ndarray) -> np.ndarray:
    """The weights nearest to `base` under which `measures` have these `means`; they sum to 1."""
    usable = (base > 0) & ~np.isnan(measures).any(axis=1)
    gaps = (measures[usable] - means) / measures[usable].std(axis=0)
    log_base = np.log(base[usable])

    def dual(tilt: np.ndarray) -> tuple[float, np.ndarray]:
        exponent = log_base + gaps @ tilt
        return logsumexp(exponent), softmax(exponent) @ gaps

    weights = np.zeros(len(base))
    weights[usable] = softmax(log_base + gaps @ minimize(dual, np.zeros(len(means)), jac=True).x)
    return weights
