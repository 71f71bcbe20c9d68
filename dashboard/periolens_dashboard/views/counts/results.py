"""The answer in words, and the details in tabs."""

import json
from collections.abc import Callable
from functools import partial

import streamlit as st

from periolens.figures.counts import forest_figure, rootogram_figure
from periolens.formats.write import table_bytes
from periolens.regression.counts.analysis import CountAnalysis, fit_every_model
from periolens.regression.counts.questions import sentence
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.ui.text_table import text_table
from periolens_dashboard.ui.uploads import upload_table
from periolens_dashboard.ui.widgets import show_all_tabs
from periolens_dashboard.views.counts.readings import show_readings
from periolens_dashboard.views.counts.work import latest

_SENTENCES_SHOWN = 3


def show_results(analysis: CountAnalysis, question: str, *, is_example: bool) -> None:
    for boundary in analysis.boundaries:
        (st.info if analysis.fit.converged else st.warning)(plain(boundary.message))
    with st.container(border=True):
        _answer(analysis, question)
        simulated = "**Simulated:** Preisser's fictional diet study. " if is_example else ""
        st.caption(simulated + plain(analysis.description()))
    tabs: dict[str, Callable[[], None]] = {
        "Four effects": partial(_effects, analysis, question),
        "Does it fit?": partial(_fit, analysis, is_example),
        "Coefficients": partial(_coefficients, analysis),
        "Predict": partial(_predict, analysis),
        "One distribution, three readings": show_readings,
    }
    show_all_tabs(tabs, "counts:tab")


def _answer(analysis: CountAnalysis, question: str) -> None:
    lines = [
        f"**{plain(contrast.label)}**  \n"
        + plain(sentence(contrast, question, analysis.fit.sample.outcome))
        for contrast in analysis.contrasts
    ]
    st.markdown("\n\n".join(lines[:_SENTENCES_SHOWN]))
    if rest := lines[_SENTENCES_SHOWN:]:
        st.expander(f"{len(rest)} more").markdown("\n\n".join(rest))


def _effects(analysis: CountAnalysis, question: str) -> None:
    if not analysis.contrasts:
        st.info("The formula has no predictor, so there is no effect to show.")
        return
    text_table(analysis.effects_table())
    show_figure(forest_figure(analysis.contrasts, question), "four-effects")
    st.caption(
        "Ratios with 95% intervals, averaged over the covariates; 1 is no difference, and the "
        "diamond answers your question. The susceptible class is the model's own construct: "
        "nobody can say which caries-free people belong to it, and its ratio is not everyone's."
    )


def _fit(analysis: CountAnalysis, is_example: bool) -> None:
    sample = analysis.fit.sample
    st.markdown(analysis.fit_in_words())
    show_figure(rootogram_figure(analysis.frequencies, sample.outcome), "rootogram")
    st.caption("Bars hang from the expected curve. One that ends below 0 is underpredicted.")
    if st.toggle("Set all seven models side by side"):
        work = partial(fit_every_model, sample)
        if (table := latest("counts:all", sample, None, work, at_once=is_example)) is not None:
            text_table(table.map(lambda cell: f"{cell:,.1f}" if isinstance(cell, float) else cell))
            st.caption(
                "Lower AIC and BIC fit better. Let the question choose among those that fit."
            )


def _coefficients(analysis: CountAnalysis) -> None:
    for title, table in analysis.coefficient_tables().items():
        st.markdown(f"**{title}**")
        text_table(table)
    everything = partial(json.dumps, analysis.to_dict(), indent=2)
    download("Download all results", everything, "count-model.json", key="counts:json")


def _predict(analysis: CountAnalysis) -> None:
    if (rows := upload_table("New rows, with the same predictors", "counts:new")) is None:
        return
    table = analysis.with_predictions(rows)
    st.dataframe(table.head(1000), hide_index=True)
    as_csv = partial(table_bytes, table, ".csv")
    download("Download the predictions", as_csv, "predicted-counts.csv", key="counts:predictions")
