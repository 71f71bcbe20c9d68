"""Splitting rows for cross-validation."""

import numpy as np


def assign_folds(
    outcome: np.ndarray, n_folds: int, *, groups: np.ndarray | None = None, seed: int = 0
) -> np.ndarray:
    """Each row's fold, from 0, with the events spread evenly over the folds.

    Rows of one group stay together, and with groups the order of the rows changes nothing.
    """
    group = np.arange(len(outcome)) if groups is None else np.unique(groups, return_inverse=True)[1]
    events = np.bincount(group, weights=outcome)
    random = np.random.default_rng(seed)
    by_events = np.lexsort((random.random(len(events)), events))
    # Groups with like numbers of events are dealt out a round at a time, in a fresh order each.
    rounds = np.tile(np.arange(n_folds), (-(-len(events) // n_folds), 1))
    fold = np.empty(len(events), dtype=int)
    fold[by_events[::-1]] = random.permuted(rounds, axis=1).ravel()[: len(events)]
    return fold[group]
