"""Everything that the page and the command say about a count model."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from periolens.errors import InputError
from periolens.progress import Progress, part, silent
from periolens.regression.counts.boundaries import Boundary, boundaries
from periolens.regression.counts.effects import MEASURES, Contrast, contrasts
from periolens.regression.counts.families import FAMILIES
from periolens.regression.counts.fit import fit_counts, fit_sample
from periolens.regression.counts.questions import meanings, with_interval
from periolens.regression.counts.result import Coefficient, CountFit
from periolens.regression.counts.sample import Sample
from periolens.regression.terms import parse_formula


@dataclass(frozen=True, eq=False)
class CountAnalysis:
    fit: CountFit
    contrasts: list[Contrast]
    boundaries: list[Boundary]
    frequencies: pd.DataFrame

    def description(self) -> str:
        fit, sample = self.fit, self.fit.sample
        errors = "robust" if fit.robust else "model-based"
        if sample.n_clusters:
            errors = f"cluster-robust ({sample.n_clusters:,} clusters, by {sample.clustered_by})"
        left_out = f" ({sample.n_left_out:,} rows left out for a blank or a weight of 0)"
        unused = " This model has no zero part, so the terms after the bar are not used."
        small = (
            " The sample or a group in it is small, so each interval uses the larger of its "
            "robust and model-based errors."
        )
        title = fit.family.title[0].upper() + fit.family.title[1:]
        return (
            f"{title} model of {sample.n:,} observations"
            f"{left_out if sample.n_left_out else ''}, with {errors} 95% intervals."
            + small * (fit.robust and sample.is_small)
            + unused * (not fit.family.zeros and len(parse_formula(sample.formula)[1]) > 1)
        )

    def fit_in_words(self) -> str:
        fit, zeros = self.fit, self.frequencies.iloc[0]
        figures = [f"Log-likelihood {fit.log_likelihood:.2f}"]
        if fit.aic is not None:
            figures += [f"AIC {fit.aic:.1f}", f"BIC {fit.bic:.1f}"]
        if fit.family.has_dispersion and fit.dispersion is not None:
            figures.append(f"dispersion {fit.dispersion:.3g}")
        return (
            f"Zeros: {zeros.observed:,.0f} observed, {zeros.expected:,.0f} expected by the model. "
            f"{', '.join(figures)}."
        )

    def effects_table(self) -> pd.DataFrame:
        rows = [[c.label, *map(with_interval, c.effects.values())] for c in self.contrasts]
        return pd.DataFrame(rows, columns=["Comparison", *MEASURES.values()])

    def coefficient_tables(self) -> dict[str, pd.DataFrame]:
        """By a title that says what the coefficients mean."""
        header = ["Term", "Estimate", "SE", "Robust SE", "95% from", "95% to"]
        parts = {"count": self.fit.count, "zero": self.fit.zero}
        return {
            f"{name.capitalize()} part: {meaning}": pd.DataFrame(
                [[term, *_cells(found)] for term, found in parts[name].items()], columns=header
            )
            for name, meaning in meanings(self.fit.family).items()
        }

    def with_predictions(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(**self.fit.predict(rows).add_prefix("predicted_"))

    def to_dict(self) -> dict[str, Any]:
        fit, zeros = self.fit, self.frequencies.iloc[0]
        return {
            "model": fit.family.name,
            "formula": fit.sample.formula,
            "n": fit.sample.n,
            "n_left_out": fit.sample.n_left_out,
            "n_clusters": fit.sample.n_clusters,
            "converged": fit.converged,
            "on_boundary": bool(self.boundaries),
            "boundary": {boundary.name: boundary.message for boundary in self.boundaries},
            "log_likelihood": fit.log_likelihood,
            "n_parameters": fit.n_parameters,
            "aic": fit.aic,
            "bic": fit.bic,
            "dispersion": fit.dispersion,
            "log_dispersion": asdict(fit.log_dispersion),
            "meaning": meanings(fit.family),
            "count": {term: asdict(found) for term, found in fit.count.items()},
            "zero": {term: asdict(found) for term, found in fit.zero.items()},
            "zeros": {"observed": zeros.observed, "expected": zeros.expected},
            "effects": {c.label: asdict(c)["effects"] for c in self.contrasts},
        }


def analyse_counts(
    formula: str, data: pd.DataFrame, model: str, *, progress: Progress = silent, **options: Any
) -> CountAnalysis:
    """`fit_counts`, with the fit's effects, boundaries and expected frequencies."""
    progress(0, "Fitting the model")
    fit = fit_counts(formula, data, model, progress=part(progress, 0, 0.8), **options)
    progress(0.8, "Averaging the effects")
    return CountAnalysis(fit, contrasts(fit), boundaries(fit), fit.frequencies())


def fit_every_model(sample: Sample, progress: Progress = silent) -> pd.DataFrame:
    """A row for each model: how well it fits the same rows."""
    rows = []
    for i, family in enumerate(FAMILIES.values()):
        progress(i / len(FAMILIES), f"Fitting the {family.title}")
        row: dict[str, Any] = {"Model": family.name}
        try:
            fit = fit_sample(sample, family)
        except InputError as error:
            rows.append(row | {"Remark": str(error)})
            continue
        row |= {"Log-likelihood": fit.log_likelihood, "AIC": fit.aic, "BIC": fit.bic}
        row["Zeros expected"] = fit.frequencies().expected[0]
        rows.append(row | {"Remark": "; ".join(found.name for found in boundaries(fit))})
    return pd.DataFrame(rows).dropna(axis=1, how="all").astype(object).fillna("")


def _cells(coefficient: Coefficient) -> list[str]:
    if coefficient.estimate is None:
        return ["no finite estimate", "", "", "", ""]
    return [f"{value:#.4g}" for value in asdict(coefficient).values()]
