"""Parameters that are fixed or held equal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from periolens.errors import InputError
from periolens.latent.labels import find_level, find_name
from periolens.latent.model import level_mask
from periolens.latent.sample import Sample


@dataclass(frozen=True)
class Constraints:
    """Restrictions on a model. Classes are numbered from 0.

    Attributes
    ----------
    equal_across_classes : items that have the same probabilities in every class
    equal_across_items : groups of items that share their probabilities within each class
    fixed : (item, level, class) -> probability
    fixed_shares : class -> share
    """

    equal_across_classes: Sequence[Any] = ()
    equal_across_items: Sequence[Sequence[Any]] = ()
    fixed: Mapping[tuple[Any, Any, int], float] = field(default_factory=dict)
    fixed_shares: Mapping[int, float] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(vars(self).values())


class Space:
    """The parameters that a sample and its constraints allow.

    Attributes
    ----------
    tie : int ndarray of shape (n_classes, n_items)
        Distributions with one number are held equal.
    fixed, free : ndarray of shape (n_classes, n_items, n_levels)
        The fixed probabilities (0 elsewhere), and which cells are estimated.
    fixed_shares, free_shares : ndarray of shape (n_classes,)
    pinned : the classes that a constraint names, which therefore keep their place
    """

    def __init__(self, sample: Sample, n_classes: int, constraints: Constraints) -> None:
        self.sample, self.n_classes, self.constraints = sample, n_classes, constraints
        self.pinned = {key[2] for key in constraints.fixed} | set(constraints.fixed_shares)
        if not self.pinned <= set(range(n_classes)):
            raise InputError(f"A fixed value names a class that is not one of the {n_classes}.")
        if constraints.fixed_shares and sample.predictors:
            raise InputError("Class shares cannot be fixed in a model with predictors of class.")
        self.tie = self._ties()
        given = self._given()
        # An item that nobody showed keeps its levels, at equal probabilities in every class.
        exists = np.where(sample.seen.any(1, keepdims=True), sample.seen, level_mask(sample.items))
        self.free = (self.pooled(exists * np.ones_like(given)) > 0) & np.isnan(given)
        self.fixed = np.nan_to_num(given)
        shares = np.array([constraints.fixed_shares.get(k, np.nan) for k in range(n_classes)])
        self.free_shares, self.fixed_shares = np.isnan(shares), np.nan_to_num(shares)
        _check_totals(self.fixed_shares, self.free_shares, "class shares")
        for k, j in zip(*np.nonzero(~np.isnan(given).all(axis=-1)), strict=True):
            _check_totals(self.fixed[k, j], self.free[k, j], f"values of {sample.items[j].name}")

    def pooled(self, counts: np.ndarray) -> np.ndarray:
        """Counts of shape (..., n_classes, n_items, n_levels), summed over tied distributions."""
        if not (self.constraints.equal_across_classes or self.constraints.equal_across_items):
            return counts
        flat = counts.reshape(-1, self.tie.size, counts.shape[-1])
        sums = np.zeros_like(flat)
        np.add.at(sums.swapaxes(0, 1), self.tie.ravel(), flat.swapaxes(0, 1))
        return sums[:, self.tie.ravel()].reshape(counts.shape)

    def best_probabilities(self, counts: np.ndarray) -> np.ndarray:
        """The allowed item probabilities that make some expected counts most likely."""
        return _shared_out(self.pooled(counts), self.free, self.fixed)

    def best_shares(self, counts: np.ndarray) -> np.ndarray:
        return _shared_out(counts, self.free_shares, self.fixed_shares)

    @cached_property
    def n_parameters(self) -> int:
        open_ended = (self.fixed.sum(axis=-1) < 1) & self.sample.seen.any(axis=1)
        each = np.maximum(self.free.sum(axis=-1) - 1, 0) * open_ended
        n_terms = 1 if self.sample.terms is None else self.sample.terms.shape[1]
        of_items = each.ravel()[np.unique(self.tie)].sum()
        return int(of_items + max(self.free_shares.sum() - 1, 0) * n_terms)

    def _item(self, name: Any) -> int:
        return find_name([item.name for item in self.sample.items], name)

    def _ties(self) -> np.ndarray:
        items = self.sample.items
        tie = np.arange(self.n_classes * len(items)).reshape(self.n_classes, -1)
        joined = [tie[:, self._item(name)].copy() for name in self.constraints.equal_across_classes]
        for group in self.constraints.equal_across_items:
            columns = [self._item(name) for name in group]
            if len({items[j].levels for j in columns}) != 1:
                names = ", ".join(map(str, group))
                raise InputError(f"Indicators held equal need the same levels: {names}.")
            joined.extend(tie[:, columns])
        for members in joined:
            tie[np.isin(tie, tie.flat[members])] = tie.flat[members].min()
        return tie

    def _given(self) -> np.ndarray:
        given = np.full((self.n_classes, *self.sample.seen.shape), np.nan)
        for (name, label, k), value in self.constraints.fixed.items():
            j = self._item(name)
            level = find_level(str(name), self.sample.items[j].levels, label)
            if not (np.isnan(given[k, j, level]) or given[k, j, level] == value):
                raise InputError(f"{name} is fixed at two values that are also held equal.")
            given[self.tie == self.tie[k, j], level] = value
        return given


def _shared_out(counts: np.ndarray, free: np.ndarray, fixed: np.ndarray) -> np.ndarray:
    """What the fixed cells leave, divided among the free ones in proportion to their counts."""
    counts = np.maximum(counts, 1e-100) * free
    # A product with ones is several times faster than a sum over so short an axis.
    ones = np.ones((free.shape[-1], 1))
    left = np.maximum(1 - fixed @ ones, 0)
    totals = (counts.reshape(-1, len(ones)) @ ones).reshape(*counts.shape[:-1], 1)
    return np.asarray(fixed + counts * (left / np.maximum(totals, 1e-200)))


def _check_totals(fixed: np.ndarray, free: np.ndarray, what: str) -> None:
    total = fixed.sum()
    if fixed.min() < 0 or total > 1 + 1e-9 or (total < 1 - 1e-9 and not free.any()):
        raise InputError(f"The fixed {what} must lie from 0 to 1, and leave a total of 1.")
