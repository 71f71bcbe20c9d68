"""A fitted latent class model: all that scoring a new person needs, on numpy alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from periolens.errors import InputError
from periolens.latent.labels import find_level
from periolens.latent.posterior import normalise


@dataclass(frozen=True)
class Item:
    """An indicator. One that was blank for everyone has no levels, and moves nothing."""

    name: str
    levels: tuple[str, ...]
    label: str = ""

    @property
    def title(self) -> str:
        return self.label or self.name


@dataclass(frozen=True)
class Predictor:
    """A predictor of class: a number, or one of `levels`, of which the first is the reference."""

    name: str
    levels: tuple[str, ...] = ()

    @property
    def terms(self) -> list[str]:
        return [f"{self.name}={level}" for level in self.levels[1:]] or [self.name]

    def encode(self, value: Any) -> list[float]:
        """One person's value of each term."""
        if self.levels:
            found = find_level(self.name, self.levels, value)
            return [float(found == level) for level in range(1, len(self.levels))]
        try:
            number = float(value)
        except (TypeError, ValueError):
            number = math.nan
        if not abs(number) < 1e15:
            raise InputError(f"{self.name} must be a number, and {str(value)!r} is not.")
        return [number]


@dataclass(frozen=True, eq=False)
class ClassModel:
    """Class shares and item probabilities, with their names.

    Attributes
    ----------
    shares : ndarray of shape (n_classes,)
    probabilities : ndarray of shape (n_classes, n_items, n_levels)
        Items with fewer levels are padded with zeros.
    n : float
        The number of people that it was fitted to.
    target : int
        The class that a diagnosis is about.
    coefficients : ndarray of shape (n_classes, n_terms), or None without predictors
        Log odds against the first class.
    cautions : tuple of str
        Faults of the fit that anyone who diagnoses with it must be told.
    fitted_shares : ndarray of shape (n_classes,), or None
        The sample's shares, where `shares` are for another prevalence.
    """

    items: tuple[Item, ...]
    classes: tuple[str, ...]
    shares: np.ndarray
    probabilities: np.ndarray
    n: float
    target: int = 0
    predictors: tuple[Predictor, ...] = ()
    coefficients: np.ndarray | None = None
    cautions: tuple[str, ...] = ()
    fitted_shares: np.ndarray | None = None

    @property
    def item_names(self) -> list[str]:
        return [item.name for item in self.items]

    @property
    def terms(self) -> list[str]:
        return ["intercept", *(term for predictor in self.predictors for term in predictor.terms)]

    @property
    def sample_shares(self) -> np.ndarray:
        return self.shares if self.fitted_shares is None else self.fitted_shares

    @property
    def about_target(self) -> str:
        """Classes come by size and are named by the user, so this is how to check the names."""
        last = [f"{item.name} = {item.levels[-1]}" for item in self.items if item.levels]
        return (
            f"{self.classes[self.target]} is taken as the class with the disease, for having the "
            f"highest levels ({', '.join(last[:3])}{', ...' * (len(last) > 3)})."
        )

    def by_level(self, values: np.ndarray) -> dict[str, dict[str, list[Any]]]:
        """Values shaped like `probabilities`, as item -> level -> a value a class."""
        return {
            item.name: {level: values[:, j, at].tolist() for at, level in enumerate(item.levels)}
            for j, item in enumerate(self.items)
        }

    def prior(self, terms: np.ndarray | None) -> np.ndarray:
        """Class probabilities before any item is seen, from predictors of shape (n, n_terms).

        A row with a predictor missing gets the overall shares.
        """
        if terms is None or self.coefficients is None:
            return self.shares
        known = ~np.isnan(terms).any(axis=1, keepdims=True)
        return np.where(known, normalise(np.nan_to_num(terms) @ self.coefficients.T), self.shares)

    def smoothed(self) -> "ClassModel":
        """The model with half a person added to each level in each class, so nothing is 0 or 1."""
        exists = level_mask(self.items)
        counts = self.probabilities * self.sample_shares[:, None, None] * self.n + exists / 2
        totals = counts.sum(axis=-1, keepdims=True)
        return replace(self, probabilities=counts / np.where(totals > 0, totals, 1))

    def find_class(self, wanted: str) -> int:
        """A class's position, from its name or its number from 1."""
        for known in ([name.casefold() for name in self.classes], range(1, len(self.classes) + 1)):
            if wanted.casefold() in (names := list(map(str, known))):
                return names.index(wanted.casefold())
        raise InputError(f"There is no class {wanted!r}. The classes: {', '.join(self.classes)}.")

    def named(self, classes: Sequence[str]) -> "ClassModel":
        names = tuple(name.strip() for name in classes)
        if not (all(names) and len(set(names)) == len(names) == len(self.classes)):
            raise InputError(f"Give each of the {len(self.classes)} classes a name of its own.")
        return replace(self, classes=names)

    def with_prevalence(self, prevalence: float) -> "ClassModel":
        """The model where the target class has another share; the others keep their proportions.

        The prevalence takes the place of any predictors.
        """
        others = np.where(np.arange(len(self.shares)) == self.target, 0, self.shares)
        if not 0 < prevalence < 1:
            raise InputError("The prevalence must be above 0 and below 1, such as 0.2 for 20%.")
        if not others.any():
            raise InputError("A model with one class has no prevalence to change.")
        shares = others / others.sum() * (1 - prevalence)
        shares[self.target] = prevalence
        return replace(
            self, shares=shares, fitted_shares=self.sample_shares, predictors=(), coefficients=None
        )


def level_mask(items: Sequence[Item]) -> np.ndarray:
    """Which cells of the padded (n_items, n_levels) layout are levels."""
    sizes = np.array([len(item.levels) for item in items])
    return np.asarray(np.arange(max(sizes.max(), 1)) < sizes[:, None])
