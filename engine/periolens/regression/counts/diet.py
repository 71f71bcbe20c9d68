"""Preisser's fictional diet study: the two distributions of his Figure 1, and samples of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logit

from periolens.regression.counts.effects import MEASURES, measures
from periolens.regression.counts.families import Distribution


@dataclass(frozen=True)
class Group:
    """A zero-inflated negative binomial without covariates."""

    psi: float  # the share who are not susceptible
    mu: float  # the mean of the susceptible
    phi: float

    @property
    def distribution(self) -> Distribution:
        return Distribution("inflated", np.log(self.mu), logit(self.psi), self.phi)

    def measures(self) -> dict[str, float]:
        at = self.distribution
        values = measures(at.overall_mean, at.susceptible_mean, at.chance_of_any)
        return dict(zip(MEASURES, values.tolist(), strict=True))

    def draw(self, n: int, random: np.random.Generator) -> np.ndarray:
        counts = random.negative_binomial(1 / self.phi, 1 / (1 + self.phi * self.mu), n)
        return np.where(random.random(n) < self.psi, 0, counts)


DIETS = {"normal": Group(0.4, 1.0, 0.5), "sugary": Group(0.1, 3.0, 0.5)}


def true_effects(exposed: Group, reference: Group) -> dict[str, float]:
    return {key: value / reference.measures()[key] for key, value in exposed.measures().items()}


def simulate_diet_study(n_per_group: int = 1000, seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    counts = np.concatenate([group.draw(n_per_group, random) for group in DIETS.values()])
    return pd.DataFrame({"dmft": counts, "diet": np.repeat(list(DIETS), n_per_group)})
