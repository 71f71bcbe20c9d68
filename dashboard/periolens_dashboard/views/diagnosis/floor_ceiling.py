"""Logistic regression with a floor and a ceiling."""

from typing import Any

import pandas as pd
import streamlit as st

from periolens.figures.diagnosis_curve import curve_figure
from periolens.latent.builtin import COAL_MINERS, counts
from periolens.regression.floor_ceiling import LIMITS, FloorCeiling, fit_floor_ceiling
from periolens.regression.terms import quote
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.views.diagnosis.shared import chosen_table, kept, or_dash, show_table


def show() -> None:
    inputs, results = st.columns([1, 2], gap="large")
    with inputs:
        example = counts("coal_miners")
        label = "A table: a row a person, or a row a group"
        table, key = chosen_table(label, "curve", "wheeze in 18,282 coal miners", example)
        settings = _settings(table, key, is_example=table is example)
    with results:
        if settings is None:
            st.info("Choose the outcome and at least one predictor.")
            return
        if st.session_state.get("diagnosis:curve fit", (None,))[0] != (key, settings):
            with st.spinner("Fitting"):
                fit = fit_floor_ceiling(data=table, **settings)
            st.session_state["diagnosis:curve fit"] = ((key, settings), fit)
        _results(st.session_state["diagnosis:curve fit"][1])
        if table is example:
            st.caption(f"Source: {COAL_MINERS}")


def _settings(table: pd.DataFrame, key: str, *, is_example: bool) -> dict[str, Any] | None:
    columns = list(table)

    def pick(label: str, in_example: str, placeholder: str) -> str | None:
        at = columns.index(in_example) if is_example else None
        return st.selectbox(label, columns, at, placeholder=placeholder, **kept(f"{key}:{label}"))

    with st.container(horizontal=True):
        outcome = pick("Outcome", "wheeze", "Choose")
        trials = pick("Out of, if a count", "miners", "Yes or no")
    predictors = st.multiselect("Predictors", columns, ["age"] * is_example, **kept(f"{key}:by"))
    with st.container(horizontal=True):
        typed = {
            name: st.number_input(
                f"Fix the {name}, %", 0.0, 100.0, None, 1.0, "%g", placeholder="Free", **kept(name)
            )
            for name in LIMITS
        }
    if not (outcome and predictors):
        return None
    limits = {name: None if value is None else value / 100 for name, value in typed.items()}
    formula = f"{quote(outcome)} ~ {' + '.join(map(quote, predictors))}"
    return {"formula": formula, "trials": trials, **limits}


def _results(fit: FloorCeiling) -> None:
    if not fit.identified:
        st.warning(plain(" ".join(fit.notices)))
    with st.container(horizontal=True):
        for name, value, held in zip(LIMITS, (fit.floor, fit.ceiling), fit.fixed, strict=True):
            interval = fit.intervals.get(name)
            note = "95% interval {:.0%} to {:.0%}".format(*interval) if interval else "Uncertain"
            with st.container(gap=None):
                st.metric(name.capitalize(), f"{value:.0%}")
                st.caption(note if held is None else "Fixed")
    show_figure(curve_figure(fit), "floor-and-ceiling")
    with st.expander("Coefficients and fit"):
        summary = fit.summary()
        show_table(
            {
                "Term": fit.coefficients,
                "Log odds": [f"{value:.4g}" for value in fit.coefficients.values()],
                "Standard error": [
                    or_dash(fit.standard_errors[t], ".3g") for t in fit.coefficients
                ],
            }
        )
        st.write(
            "Log-likelihood {log_likelihood:,.2f}; deviance {deviance:,.2f} on {df:,} degrees of "
            "freedom; likelihood ratio against the plain logistic curve "
            "{ratio_against_plain:.2f}.".format(**summary)
        )
    if fit.identified and fit.notices:
        st.caption(plain(" ".join(fit.notices)))
