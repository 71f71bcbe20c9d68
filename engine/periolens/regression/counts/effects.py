"""The four effects of an exposure, from any one fit.

Everyone is given one value of the exposure and then the other, keeping their other covariates, and
the predictions are averaged (Albert and others, 2014). Intervals are by the delta method.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from periolens.formats.variables import level_name, numbers
from periolens.regression.counts.families import Distribution
from periolens.regression.counts.likelihood import COUNT, PHI, ZERO
from periolens.regression.counts.result import CountFit
from periolens.regression.formulas import plain_step

MEASURES = {
    "overall": "Overall mean",
    "susceptible": "Mean in the susceptible class",
    "affected": "Mean among the affected",
    "any": "Odds of any caries",
}
_NUDGE = 1e-5


@dataclass(frozen=True)
class Effect:
    """A ratio with its 95% interval, or else `why_not`.

    `exposed` and `reference` are the two means, or for "any" the two chances.
    """

    ratio: float | None = None
    low: float | None = None
    high: float | None = None
    exposed: float | None = None
    reference: float | None = None
    why_not: str | None = None


@dataclass(frozen=True)
class Contrast:
    column: str
    label: str  # such as "diet: high sugar against normal" or "age: 1 more"
    effects: dict[str, Effect]  # by the keys of MEASURES


def measures(overall: Any, susceptible: Any, chance: Any) -> np.ndarray:
    """A population's four measures, in the order of MEASURES."""
    return np.array([overall, susceptible, overall / chance, chance / (1 - chance)])


def contrasts(fit: CountFit) -> list[Contrast]:
    """Each level against its reference, and a step up in each number."""
    found, rows, shares = [], fit.sample.rows, _standard_population(fit)
    for column, base, exposures in _exposures(fit):
        reference = _average(fit, rows.assign(**{column: base}), shares)
        for label, values in exposures.items():
            exposed = _average(fit, rows.assign(**{column: values}), shares)
            effects = {k: _effect(fit, column, k, exposed, reference) for k in MEASURES}
            found.append(Contrast(column, f"{column}: {label}", effects))
    return found


def _levels(fit: CountFit) -> dict[str, tuple[str, ...]]:
    designs = [design for part, design in fit.sample.designs.items() if part in fit.blocks]
    return {f.column: names for design in designs[::-1] for f, names in design.levels.items()}


def _standard_population(fit: CountFit) -> np.ndarray:
    """Each row's share in the averages of the overall mean, susceptible mean and chance."""
    weights = np.tile(fit.sample.weights, (3, 1))
    if fit.family.zeros == "inflated":
        weights[1] *= expit(-fit.distribution(fit.sample.rows).log_odds)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _exposures(fit: CountFit) -> Iterator[tuple[str, Any, dict[str, Any]]]:
    designs = [design for part, design in fit.sample.designs.items() if part in fit.blocks]
    levels = _levels(fit)
    for column in dict.fromkeys(f.column for design in designs for f in design.factors):
        if column in levels:
            first, *others = levels[column]
            yield column, first, {f"{level} against {first}": level for level in others}
            continue
        values = numbers(fit.sample.rows[column])
        low, high = float(values.min()), float(values.max())
        if np.isin(values, (low, high)).all():
            yield column, low, {f"{level_name(high)} against {level_name(low)}": high}
        else:
            step = plain_step(values)
            yield column, values, {f"{step:g} more": values + step}


@dataclass(frozen=True)
class _Average:
    shown: dict[str, float]
    logs: dict[str, float]
    gradients: dict[str, np.ndarray]  # of the logs, by the parameters


def _average(fit: CountFit, rows: pd.DataFrame, shares: np.ndarray) -> _Average:
    matrices, linear = fit.linear_predictors(rows)
    matrices[PHI] = np.ones((len(rows), 1))

    def predicted(nudge: np.ndarray) -> np.ndarray:
        count, zero = linear[COUNT] + nudge[COUNT], linear[ZERO] + nudge[ZERO]
        at = Distribution.of(fit.family, count, zero, fit.phi * np.exp(nudge[PHI]))
        return np.asarray(shares * [at.overall_mean, at.susceptible_mean, at.chance_of_any])

    nudges = _NUDGE * np.eye(3)
    slopes = np.hstack(
        [(predicted(nudges[i]) - predicted(-nudges[i])) @ matrices[i] for i in fit.blocks]
    )
    means = predicted(np.zeros(3)).sum(axis=1).clip(1e-300, [np.inf, np.inf, 1 - 1e-15])
    overall, susceptible, chance = slopes / (2 * _NUDGE) / means[:, None]
    gradients = overall, susceptible, overall - chance, chance / (1 - means[2])
    values = dict(zip(MEASURES, measures(*means).tolist(), strict=True))
    return _Average(
        values | {"any": float(means[2])},
        {key: np.log(value) for key, value in values.items()},
        dict(zip(MEASURES, gradients, strict=True)),
    )


def _effect(fit: CountFit, column: str, key: str, exposed: _Average, reference: _Average) -> Effect:
    if fit.family.zeros is None and key != "overall":
        return Effect(why_not="needs a model with a zero part")
    part = {fit.family.mean_of: COUNT, "any": ZERO if fit.family.zeros == "hurdle" else None}.get(
        key
    )
    if part is not None and all(f.column != column for f in fit.sample.designs[part].factors):
        return Effect(why_not="the formula assumes no effect")
    gradient = exposed.gradients[key] - reference.gradients[key]
    half = fit.margin(gradient)
    log_ratio = exposed.logs[key] - reference.logs[key]
    if half is None or not fit.search_ended or abs(log_ratio) + half / 2 > 30:
        return Effect(why_not="the data do not determine it")
    ratio, low, high = np.exp([log_ratio, log_ratio - half, log_ratio + half]).tolist()
    return Effect(ratio, low, high, exposed.shown[key], reference.shown[key])
