"""Everything that is said about a fit: its statistics, and what is wrong with it."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from periolens.latent import goodness, information
from periolens.latent.fitting import Fit
from periolens.latent.model import ClassModel
from periolens.latent.posterior import MISSING

_NAMED = 5
_RULED_OUT = 1e-5


@dataclass(frozen=True, eq=False)
class Review:
    """Each part is worked out when it is first asked for."""

    fit: Fit

    @cached_property
    def table(self) -> goodness.TableFit:
        return goodness.table_fit(self.fit)

    @cached_property
    def identified(self) -> bool | None:
        return information.is_identified(self.fit)

    @cached_property
    def errors(self) -> information.Errors | None:
        return None if self.identified is False else information.standard_errors(self.fit)

    @cached_property
    def pairs(self) -> pd.DataFrame | None:
        return goodness.pair_residuals(self.fit)

    @property
    def on_boundary(self) -> np.ndarray:
        """The probabilities that were estimated at exactly 0."""
        return np.asarray(self.fit.space.free & (self.fit.model.probabilities == 0))

    @cached_property
    def faults(self) -> list[str]:
        """What makes the estimates themselves untrustworthy."""
        return list(self._faults())

    @cached_property
    def model(self) -> ClassModel:
        """The model to save and diagnose with, which carries its faults along."""
        return replace(self.fit.model, cautions=(*self.faults, *self._misfit()))

    @cached_property
    def notices(self) -> list[str]:
        return [*self.model.cautions, *self._remarks(), *self.fit.sample.notices]

    def summary(self) -> dict[str, Any]:
        """Plain values, with None for what is not known."""
        fit, model, errors = self.fit, self.fit.model, self.errors
        return {
            "n": fit.sample.n,
            "log_likelihood": fit.log_likelihood,
            **asdict(self.table),
            "n_parameters": fit.n_parameters,
            "aic": fit.aic,
            "bic": fit.bic,
            "entropy": goodness.entropy(fit),
            "converged": fit.converged,
            "identified": self.identified,
            "on_boundary": bool(self.on_boundary.any()),
            "starts": fit.n_starts,
            "starts_reaching_best": fit.n_best,
            "classes": list(model.classes),
            **named_values(model, model),
            "standard_errors": errors and named_values(model, errors),
            "mean_posteriors": _or_none(goodness.mean_posteriors(fit)).tolist(),
            "dependent_pairs": self._dependent().head(100).to_dict("records"),
            "notices": self.notices,
        }

    def _dependent(self) -> pd.DataFrame:
        return pd.DataFrame() if self.pairs is None else self.pairs[self.pairs.dependent]

    def _faults(self) -> Iterator[str]:
        fit = self.fit
        if self.identified is False:
            yield (
                "The model is not identified: these indicators cannot settle its "
                f"{fit.n_parameters} parameters, and very different values fit equally well. "
                "Use fewer classes, more indicators or constraints."
            )
        if not fit.converged:
            yield (
                f"The fit has not converged after {fit.n_steps:,} steps. Use fewer classes or "
                "predictors, or allow more steps."
            )
        for k in np.flatnonzero(fit.model.shares * fit.sample.n < 0.5):
            yield f"Class {k + 1} is empty: it holds less than half a person. Use fewer classes."

    def _misfit(self) -> Iterator[str]:
        if len(dependent := self._dependent()):
            pairs = [" and ".join(pair) for pair in dependent[["first", "second"]].to_numpy()]
            yield (
                "Local independence fails for these pairs, whose evidence is partly counted "
                f"twice: {_some(pairs)}. The largest correlation that the classes leave "
                f"unexplained is {dependent.strength.max():.2f}."
            )
        model, terms = self.fit.model, self.fit.sample.terms
        if terms is not None and model.prior(terms).min() < _RULED_OUT:
            yield (
                "For some people the predictors alone all but rule a class out. If a predictor "
                "separates the classes, its log odds have no finite estimate: merge or drop it."
            )
        # With gaps, G² also grows when they depend on other answers, which does the fit no harm.
        gaps = self.fit.sample.codes == MISSING
        is_complete = (gaps == gaps[0]).all()
        if is_complete and self.table.p_value is not None and self.table.p_value < 0.01:
            yield (
                f"The model does not fit the data well (G² {self.table.g2:.1f} on {self.table.df} "
                "degrees of freedom), so its probabilities may be too confident."
            )

    def _remarks(self) -> Iterator[str]:
        fit = self.fit
        names = np.array(fit.model.item_names)
        if self.on_boundary.any():
            yield (
                "Estimates on the boundary (exactly 0 or 1), which have no standard error and are "
                f"no certainty: {_some(names[self.on_boundary.any(axis=(0, 2))].tolist())}."
            )
        unassigned = np.isnan(goodness.mean_posteriors(fit)[:, 0])
        if unassigned.any() and self.identified is not False:
            classes = _some([str(k + 1) for k in np.flatnonzero(unassigned)])
            yield f"Classes that are nobody's most probable one: {classes}."
        if fit.n_best == 1 < fit.n_starts:
            yield f"Only 1 of {fit.n_starts} starts reached this likelihood. More may beat it."
        if (blank := ~fit.sample.seen.any(axis=1)).any():
            yield f"Blank for everyone, and so ignored: {_some(names[blank].tolist())}."
        if (constant := fit.sample.seen.sum(axis=1) == 1).any():
            yield f"The same for everyone, and so of no use: {_some(names[constant].tolist())}."


def named_values(model: ClassModel, values: Any) -> dict[str, Any]:
    """The `shares`, `probabilities` and `coefficients` of `values`, under the model's names."""
    named = {
        "class_shares": _or_none(values.shares).tolist(),
        "item_probabilities": model.by_level(_or_none(values.probabilities)),
    }
    if values.coefficients is not None:
        by_term = _or_none(values.coefficients).swapaxes(0, 1).tolist()
        named["coefficients"] = dict(zip(model.terms, by_term, strict=True))
    return named


def by_parameter(named: dict[str, Any] | None) -> dict[str, list[Any]]:
    """`named_values` as the rows of a table: a parameter's name -> a value a class."""
    if named is None:
        return {}
    rows = {"share": named["class_shares"]}
    for item, levels in named["item_probabilities"].items():
        rows |= {f"{item} = {level}": row for level, row in levels.items()}
    return rows | {f"log odds: {term}": row for term, row in named.get("coefficients", {}).items()}


def _or_none(values: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), np.array(None), values)


def _some(names: Sequence[str]) -> str:
    more = f"; and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return "; ".join(names[:_NAMED]) + more
