"""Bayes' theorem for a latent class model, from whichever items were observed."""

import numpy as np

MISSING = -1
"""The code of an item that was not observed."""

# Finite, because an unobserved level multiplies it by zero.
_LOG_ZERO = -1e30
_CELLS_PER_BLOCK = 65_536


def log_of(probabilities: np.ndarray) -> np.ndarray:
    """Logarithms that are safe to multiply by zero."""
    zero = np.full(np.shape(probabilities), _LOG_ZERO)
    return np.asarray(np.log(probabilities, out=zero, where=probabilities > 0))


def log_joint(codes: np.ndarray, shares: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Log of the class share times the probabilities of the observed items.

    Parameters
    ----------
    codes : integer ndarray of shape (n, n_items)
        Each item's level, from 0, or `MISSING`. int8 is fastest.
    shares : ndarray of shape (n_classes,) or (n, n_classes)
    probabilities : ndarray of shape (n_classes, n_items, n_levels)
        Items with fewer levels are padded with zeros.

    Returns
    -------
    ndarray of shape (n, n_classes)
    """
    by_level = np.ascontiguousarray(log_of(probabilities).T)
    joint: np.ndarray = np.zeros((len(codes), len(probabilities))) + log_of(shares)
    step = max(1, _CELLS_PER_BLOCK // max(1, codes.shape[1]))
    for start in range(0, len(codes), step):
        block = slice(start, start + step)
        for level, log_probabilities in enumerate(by_level):
            joint[block] += (codes[block] == level).astype(float) @ log_probabilities
    return joint


def normalise(joint: np.ndarray) -> np.ndarray:
    """Probabilities over the last axis of a log joint; NaN where no class allows the pattern."""
    top = joint.max(axis=-1, keepdims=True)
    weights = np.exp(joint - np.where(top > _LOG_ZERO / 2, top, np.nan))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def log_total(joint: np.ndarray) -> np.ndarray:
    """Log of the probability of each pattern; minus infinity where no class allows it."""
    top = joint.max(axis=-1)
    total = top + np.log(np.exp(joint - top[..., None]).sum(axis=-1))
    return np.where(top > _LOG_ZERO / 2, total, -np.inf)


def posterior(codes: np.ndarray, shares: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Each row's class probabilities, of shape (n, n_classes). Arguments as for `log_joint`."""
    return normalise(log_joint(codes, shares, probabilities))
