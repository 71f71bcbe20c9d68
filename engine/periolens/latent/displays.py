"""Rindskopf's displays of a model: accuracy, response patterns, and rules that count signs.

Each sets the model's target class against all the others, at the model's class shares.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from periolens.errors import InputError
from periolens.latent.diagnosis import Diagnosis
from periolens.latent.labels import find_name
from periolens.latent.model import ClassModel
from periolens.latent.posterior import MISSING, log_joint, normalise

MAX_PATTERNS = 4_096


def accuracy(model: ClassModel) -> pd.DataFrame:
    """A row an indicator. It is `positive` at the levels that speak for the target class."""
    within, without = _target_and_rest(model)
    signs = _signs(model)
    sensitivity, specificity = (within * signs).sum(axis=1), (without * ~signs).sum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        table = {
            "indicator": [item.title for item in model.items],
            "positive": [
                " or ".join(
                    level for level, is_sign in zip(item.levels, row, strict=False) if is_sign
                )
                for item, row in zip(model.items, signs, strict=True)
            ],
            "sensitivity": sensitivity,
            "specificity": specificity,
            "ratio_positive": sensitivity / (without * signs).sum(axis=1),
            "ratio_negative": (within * ~signs).sum(axis=1) / specificity,
        }
    return pd.DataFrame(table, index=model.item_names)[signs.any(axis=1)]


@dataclass(frozen=True, eq=False)
class Patterns:
    """Every way in which some indicators can come out. Make them with `patterns`.

    `joint` and `posterior` have shape (n_patterns, n_classes); `posterior` is NaN where the
    pattern is impossible.
    """

    model: ClassModel
    chosen: list[int]
    codes: np.ndarray
    joint: np.ndarray
    posterior: np.ndarray

    @property
    def possible(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.posterior[:, 0]))

    @property
    def error_rate(self) -> float:
        """The share of people whose call from these indicators is wrong."""
        return max(float(1 - self.joint.max(axis=1).sum()), 0.0)

    def levels(self) -> pd.DataFrame:
        items = self.model.items
        return pd.DataFrame(
            {items[j].name: np.array(items[j].levels)[self.codes[:, j]] for j in self.chosen}
        )

    def calls(self) -> pd.DataFrame:
        """Each pattern's `share` of people, `target` probability, `call` and chance of `error`."""
        names = np.array(self.model.classes)[self.joint.argmax(axis=1)]
        return pd.DataFrame(
            {
                "share": self.joint.sum(axis=1),
                "target": self.posterior[:, self.model.target],
                "call": np.where(self.possible, names, "impossible"),
                "error": 1 - self.posterior.max(axis=1),
            }
        )

    def texts(self, k: int | None = None) -> list[str]:
        """Each pattern's probability of class k, or else of error, as `Diagnosis` words it."""
        found = (Diagnosis(self.model, codes, self.model.shares) for codes in self.codes)
        texts = [one.error_text if k is None else one.probability_text(k) for one in found]
        return [text * bool(allowed) for text, allowed in zip(texts, self.possible, strict=True)]

    def counting_rules(self) -> pd.DataFrame:
        """How "`at_least` so many positive signs" compares with the model's call.

        It differs on `patterns` of the possible ones, which a share `people` of people show.
        """
        signs = _signs(self.model)[self.chosen, self.codes[:, self.chosen]].sum(axis=1)
        says_yes = signs >= np.arange(1, len(self.chosen) + 1)[:, None]
        differs = (says_yes != (self.joint.argmax(axis=1) == self.model.target)) & self.possible
        within = self.joint[:, self.model.target]
        without = self.joint.sum(axis=1) - within
        return pd.DataFrame(
            {
                "at_least": np.arange(1, len(self.chosen) + 1),
                "patterns": differs.sum(axis=1),
                "people": differs @ self.joint.sum(axis=1),
                "sensitivity": says_yes @ within / within.sum(),
                "specificity": ~says_yes @ without / without.sum(),
            }
        )


def patterns(model: ClassModel, indicators: Sequence[str] = ()) -> Patterns:
    """The patterns of the named indicators, or of all."""
    named = dict.fromkeys(find_name(model.item_names, n) for n in indicators or model.item_names)
    chosen = [j for j in named if model.items[j].levels]
    sizes = [len(model.items[j].levels) for j in chosen]
    if not chosen or math.prod(sizes) > MAX_PATTERNS:
        raise InputError(f"Choose indicators that have up to {MAX_PATTERNS:,} patterns together.")
    codes = np.full((math.prod(sizes), len(model.items)), MISSING, np.int8)
    codes[:, chosen] = list(np.ndindex(*sizes))
    joint = log_joint(codes, model.shares, model.probabilities)
    return Patterns(model, chosen, codes, np.exp(joint), normalise(joint))


def _target_and_rest(model: ClassModel) -> tuple[np.ndarray, np.ndarray]:
    others = np.where(np.arange(len(model.shares)) == model.target, 0, model.shares)
    if not others.any():
        raise InputError("A model with one class has nothing to tell apart. Fit two or more.")
    rest = np.tensordot(others / others.sum(), model.probabilities, 1)
    return model.probabilities[model.target], rest


def _signs(model: ClassModel) -> np.ndarray:
    within, without = _target_and_rest(model)
    return np.asarray(within > without + 1e-9)
