"""Logistic regression whose curve runs from a floor to a ceiling, and not from 0 to 1."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit

from periolens.errors import InputError
from periolens.formats import variables
from periolens.formats.columns import find_column
from periolens.formats.patients import independence_notices
from periolens.regression.floor_ceiling_likelihood import Groups, best_of_starts, climb
from periolens.regression.formulas import Design, ModelFrame, read_formula, refuse_collinear
from periolens.stats.intervals import Z_95

LIMITS = ("floor", "ceiling")


@dataclass(frozen=True, eq=False)
class FloorCeiling:
    """A fitted curve. Its log-likelihood sums over people, without binomial coefficients.

    `theta` and `groups` are on whitened predictors; `rows` has one row of the data for each group.
    """

    outcome: str
    design: Design
    rows: pd.DataFrame
    groups: Groups
    to_coefficients: np.ndarray
    theta: np.ndarray
    fixed: tuple[float | None, float | None]
    log_likelihood: float
    plain_theta: np.ndarray
    n_incomplete: int
    about_rows: list[str]

    @property
    def floor(self) -> float:
        return float(self.theta[0])

    @property
    def ceiling(self) -> float:
        return float(self.theta[1])

    @property
    def coefficients(self) -> dict[str, float]:
        values = (self.to_coefficients @ self.theta[2:]).tolist()
        return dict(zip(self.design.names, values, strict=True))

    @property
    def n_parameters(self) -> int:
        return len(self.design.names) + self.fixed.count(None)

    @property
    def ratio_against_plain(self) -> float:
        """Twice the gain in log-likelihood over the plain logistic curve."""
        return 2 * (self.log_likelihood - self.groups.log_likelihood(self.plain_theta)[0])

    def log_odds(self, rows: pd.DataFrame, *, plain: bool = False) -> np.ndarray:
        theta = self.plain_theta if plain else self.theta
        return np.asarray(self.design.matrix(rows) @ self.to_coefficients @ theta[2:])

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        return np.asarray(self.floor + (self.ceiling - self.floor) * expit(self.log_odds(rows)))

    @cached_property
    def standard_errors(self) -> dict[str, float | None]:
        """From the observed information. None for a limit that is fixed or on its boundary."""
        inside = np.ones(len(self.theta), bool)
        inside[:2] = [
            held is None and 0 < at < 1 for held, at in zip(self.fixed, self.theta, strict=False)
        ]
        information = self.groups.information(self.theta)[np.ix_(inside, inside)]
        variances = np.full(len(self.theta), np.nan)
        if self._has_enough_groups and np.linalg.eigvalsh(information)[0] > 1e-3:
            back = np.eye(len(self.theta))
            back[2:, 2:] = self.to_coefficients
            back = back[np.ix_(inside, inside)]
            variances[inside] = np.diag(back @ np.linalg.inv(information) @ back.T)
        errors = [None if np.isnan(value) else float(np.sqrt(value)) for value in variances]
        return dict(zip([*LIMITS, *self.design.names], errors, strict=True))

    @property
    def identified(self) -> bool:
        return self.standard_errors[self.design.names[0]] is not None

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """95% profile likelihood intervals of the limits that were estimated."""
        ends = ((0, self.ceiling), (self.floor, 1))
        return {
            name: (self._profile_end(at, ends[at][0]), self._profile_end(at, ends[at][1]))
            for at, name in enumerate(LIMITS)
            if self.fixed[at] is None and self.identified
        }

    @property
    def notices(self) -> list[str]:
        notices = [
            f"The {name} is estimated at its boundary of {at}, so it has no standard error."
            for at, name in enumerate(LIMITS)
            if self.fixed[at] is None and self.theta[at] == at
        ]
        if not self.identified:
            notices.append(
                "The model is not identified: very different curves fit these data equally well. "
                "Fix the floor or the ceiling, or use a predictor with more values."
            )
        if self.n_incomplete:
            notices.append(f"Rows left out because of a blank: {self.n_incomplete:,}.")
        return notices + self.about_rows

    def summary(self) -> dict[str, Any]:
        return {
            "n": float(self.groups.trials.sum()),
            "floor": self.floor,
            "ceiling": self.ceiling,
            "coefficients": self.coefficients,
            "standard_errors": self.standard_errors,
            "intervals": self.intervals,
            "log_likelihood": self.log_likelihood,
            "n_parameters": self.n_parameters,
            "aic": 2 * self.n_parameters - 2 * self.log_likelihood,
            "deviance": 2 * (self.groups.saturated - self.log_likelihood),
            "df": len(self.rows) - self.n_parameters,
            "ratio_against_plain": self.ratio_against_plain,
            "identified": self.identified,
            "notices": self.notices,
        }

    @property
    def _has_enough_groups(self) -> bool:
        return len(self.rows) >= self.n_parameters

    def _profile_end(self, at: int, furthest: float) -> float:
        def margin(value: float) -> float:
            held = (value, self.fixed[1]) if at == 0 else (self.fixed[0], value)
            drop = self.log_likelihood - climb(self.groups, self.theta, *held)[0]
            return Z_95**2 / 2 - drop

        if margin(furthest) >= 0:
            return float(furthest)
        return float(brentq(margin, self.theta[at], furthest, xtol=1e-5))


def fit_floor_ceiling(
    formula: str,
    data: pd.DataFrame,
    *,
    trials: str | None = None,
    floor: float | None = None,
    ceiling: float | None = None,
) -> FloorCeiling:
    """The outcome is yes or no, or with `trials` a count. A limit that is given is held fixed."""
    if not 0 <= (floor or 0) < (1 if ceiling is None else ceiling) <= 1:
        raise InputError("The floor and ceiling must lie from 0 to 1, with the floor the lower.")
    frame = read_formula(formula, data, also=[trials] if trials else [])
    design = frame.designs[0]
    if design.offsets or not design.factors:
        raise InputError("Give the curve a predictor and no offset, as in 'wheeze ~ age'.")
    events, sizes = _outcomes(frame, trials)
    rows = frame.rows[sizes > 0]
    x, first, group = np.unique(design.matrix(rows), True, True, axis=0)
    events, sizes = (np.bincount(group, values[sizes > 0]) for values in (events, sizes))
    whiten = np.linalg.inv(
        refuse_collinear(x * np.sqrt(sizes / sizes.sum())[:, None], design.names)
    )
    groups = Groups(x @ whiten, events, sizes)
    plain = climb(groups, np.zeros(2 + x.shape[1]), 0, 1)[1]
    log_likelihood, theta = best_of_starts(groups, plain, floor, ceiling)
    if theta[0] > theta[1]:  # The same curve, written upside down.
        theta = np.concatenate([theta[1::-1], -theta[2:]])
    return FloorCeiling(
        outcome=str(frame.outcome.name),
        design=design,
        rows=rows.iloc[first],
        groups=groups,
        to_coefficients=whiten,
        theta=theta,
        fixed=(floor, ceiling),
        log_likelihood=log_likelihood,
        plain_theta=plain,
        n_incomplete=frame.n_incomplete,
        about_rows=independence_notices(data),
    )


def _outcomes(frame: ModelFrame, trials: str | None) -> tuple[np.ndarray, np.ndarray]:
    if trials is None:
        try:
            answers = variables.outcomes(frame.outcome).to_numpy()
        except InputError as error:
            raise InputError(f"{error} For counts, name the column of trials.") from error
        events, sizes = np.nan_to_num(answers), 1.0 - np.isnan(answers)
    else:
        column = frame.rows[find_column(frame.rows, trials)]
        events, sizes = variables.numbers(frame.outcome), variables.numbers(column)
        for values, found in ((column, sizes), (frame.outcome, events)):
            is_bad = (found < 0) | (found % 1 > 0) | (found > 1e15)
            variables.refuse_rows(values, is_bad, "is not a count. Use a whole number from 0.")
        variables.refuse_rows(frame.outcome, events > sizes, f"is more than its {column.name}.")
    if not 0 < events.sum() < sizes.sum():
        raise InputError(f"{frame.outcome.name} is the same for everyone, so there is no curve.")
    return events, sizes
