"""A fitted count model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from periolens.regression.counts.families import Distribution, Family
from periolens.regression.counts.likelihood import COUNT, LOG_PHI_LIMIT, PHI, ZERO
from periolens.regression.counts.sample import Sample
from periolens.regression.uncertainty import Uncertainty

ROOTOGRAM_BARS = 41


@dataclass(frozen=True)
class Coefficient:
    """All None where the likelihood has no finite maximum along it."""

    estimate: float | None = None
    se: float | None = None
    robust_se: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, eq=False)
class CountFit:
    family: Family
    sample: Sample
    parameters: np.ndarray
    blocks: dict[int, slice]  # without PHI if the dispersion is 0
    uncertainty: Uncertainty
    log_likelihood: float
    search_ended: bool
    robust: bool

    @cached_property
    def count(self) -> dict[str, Coefficient]:
        """By term: log ratios of the mean of the population that `family.mean_of` names."""
        return self._coefficients(COUNT)

    @cached_property
    def zero(self) -> dict[str, Coefficient]:
        """By term: log odds of an excess zero, or for the hurdle of a count above zero."""
        return self._coefficients(ZERO) if self.family.zeros else {}

    @property
    def log_dispersion(self) -> Coefficient:
        return self._coefficient(self.blocks[PHI].start) if PHI in self.blocks else Coefficient()

    @property
    def dispersion(self) -> float | None:
        """Phi, in the variance mu + phi mu^2. None if the data do not fix it."""
        return None if PHI in self.blocks and self.log_dispersion.se is None else self.phi

    @property
    def phi(self) -> float:
        """The dispersion where the search stopped."""
        log_phi = self.parameters[self.blocks[PHI].start] if PHI in self.blocks else -np.inf
        return float(np.exp(min(log_phi, LOG_PHI_LIMIT)))

    @property
    def converged(self) -> bool:
        """Whether a finite maximum was reached. A dispersion of 0 is one."""
        return self.search_ended and self.uncertainty.flat.size == 0

    @property
    def n_parameters(self) -> int:
        return len(self.count) + len(self.zero) + self.family.has_dispersion

    @property
    def aic(self) -> float | None:
        return self._penalised(2)

    @property
    def bic(self) -> float | None:
        return self._penalised(float(np.log(self.sample.n)))

    def predict(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Each row's expected counts and chance of any caries. It needs only the predictors."""
        at = self.distribution(rows)
        columns = {
            "overall_mean": at.overall_mean,
            "chance_of_any": at.chance_of_any,
            "affected_mean": at.overall_mean / at.chance_of_any.clip(min=np.finfo(float).tiny),
        }
        if self.family.zeros:
            columns["susceptible_mean"] = at.susceptible_mean
        return pd.DataFrame(columns, index=rows.index)

    def distribution(self, rows: pd.DataFrame) -> Distribution:
        linear = self.linear_predictors(rows)[1]
        return Distribution.of(self.family, linear[COUNT], linear[ZERO], self.phi)

    def linear_predictors(
        self, rows: pd.DataFrame
    ) -> tuple[dict[int, np.ndarray], dict[int, np.ndarray]]:
        """The design matrices of the parts in use, and the linear predictor of both parts."""
        matrices, linear = {}, {ZERO: np.zeros(len(rows))}
        for part, design in self.sample.designs.items():
            if part in self.blocks:
                matrices[part] = design.matrix(rows)
                linear[part] = matrices[part] @ self.parameters[self.blocks[part]]
                linear[part] += design.offset(rows)
        return matrices, linear

    def frequencies(self) -> pd.DataFrame:
        """How many people have each `count` from 0: `observed`, and `expected` by the model."""
        at, weights = self.distribution(self.sample.rows), self.sample.weights
        observed = np.bincount(self.sample.counts, weights)[:ROOTOGRAM_BARS]
        counts = range(len(observed))
        expected = [weights @ at.probability(count) for count in counts]
        return pd.DataFrame({"count": counts, "observed": observed, "expected": expected})

    def margin(self, gradient: np.ndarray) -> float | None:
        """Half the 95% interval of a quantity with this gradient; None if the data don't fix it."""
        model, robust = (self.uncertainty.standard_error(gradient, robust=r) for r in (False, True))
        if model is None or robust is None:
            return None
        uses_model = not self.robust or (robust < model and self.sample.is_small)
        return self.sample.critical_value * (model if uses_model else robust)

    def _penalised(self, per_parameter: float) -> float | None:
        # With sampling weights it is a pseudo-likelihood, to which the criteria do not apply.
        if self.sample.sampling_weights is not None:
            return None
        return per_parameter * self.n_parameters - 2 * self.log_likelihood

    def _coefficients(self, part: int) -> dict[str, Coefficient]:
        names = enumerate(self.sample.designs[part].names, self.blocks[part].start)
        return {name: self._coefficient(index) for index, name in names}

    def _coefficient(self, index: int) -> Coefficient:
        gradient = np.eye(len(self.parameters))[index]
        if (half := self.margin(gradient)) is None:
            return Coefficient()
        se, robust_se = (self.uncertainty.standard_error(gradient, robust=r) for r in (False, True))
        estimate = float(self.parameters[index])
        return Coefficient(estimate, se, robust_se, estimate - half, estimate + half)
