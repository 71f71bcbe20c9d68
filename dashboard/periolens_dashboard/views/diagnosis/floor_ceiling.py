"""Logistic regression with a floor and a ceiling."""

from typing import Any

import pandas as pd
import streamlit as st

from periolens.figures.diagnosis_curve import curve_figure
from periolens.formats.variables import with_event
from periolens.latent.builtin import COAL_MINERS, counts
from periolens.regression.floor_ceiling import LIMITS, FloorCeiling, fit_floor_ceiling
from periolens.regression.terms import write_formula
from periolens_dashboard import state
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.ui.table_source import Source, ask_source
from periolens_dashboard.ui.text_table import or_dash, text_table


def show() -> None:
    inputs, results = st.columns([1, 3], gap="medium")
    with inputs:
        label = "A row a person, or a row a group"
        source = ask_source("curve", label, counts("coal_miners"))
        settings = None if source is None else _settings(source)
    with results:
        if source is None or settings is None:
            st.info("Add a table, and choose the outcome and at least one predictor.")
            return
        _results(
            state.remembered(
                "curve", (source.key, settings), lambda: _fit(source.table, **settings)
            )
        )
        if source.is_example:
            st.caption(f"**Example:** wheeze in 18,282 coal miners. Source: {COAL_MINERS}")


def _fit(
    table: pd.DataFrame, outcome: str, event: str | None, predictors: list[str], **options: Any
) -> FloorCeiling:
    formula = write_formula(outcome, predictors, references={})
    with st.spinner("Fitting"):
        return fit_floor_ceiling(formula, with_event(table, outcome, event), **options)


def _settings(source: Source) -> dict[str, Any] | None:
    is_example = source.is_example
    outcome = source.ask_column("Outcome", "wheeze" * is_example)
    trials = source.ask_column("Out of, if a count", "miners" * is_example, none="It is yes or no")
    event = None if trials else source.ask_event(outcome, "The curve is the chance of")
    predictors = st.multiselect(
        "Predictors", source.table.columns, ["age"] * is_example, **source.kept("by")
    )
    with st.container(horizontal=True):
        typed = {
            name: st.number_input(
                f"Fix the {name}, %",
                0.0,
                100.0,
                None,
                1.0,
                "%g",
                placeholder="Free",
                **source.kept(name),
            )
            for name in LIMITS
        }
    if not (outcome and predictors):
        return None
    limits = {name: None if value is None else value / 100 for name, value in typed.items()}
    return {"outcome": outcome, "event": event, "predictors": predictors, "trials": trials} | limits


def _results(fit: FloorCeiling) -> None:
    if not fit.identified:
        st.warning(plain(" ".join(fit.notices)))
    st.markdown(f"The chance of {plain(fit.outcome)} levels off at these two limits.")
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
        text_table(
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
