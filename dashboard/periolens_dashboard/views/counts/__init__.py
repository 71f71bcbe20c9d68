"""Caries counts: the question picks the model, and the answer names its population."""

from functools import partial

import streamlit as st

from periolens.regression.counts.analysis import analyse_counts
from periolens.regression.counts.diet import simulate_diet_study
from periolens.regression.counts.families import FAMILIES
from periolens.regression.counts.questions import QUESTIONS, model_for
from periolens_dashboard.ui.messages import input_errors_shown
from periolens_dashboard.ui.table_source import ask_source
from periolens_dashboard.ui.widgets import kept
from periolens_dashboard.views.counts.results import show_results
from periolens_dashboard.views.counts.setup import ask_settings, upload_nhanes
from periolens_dashboard.views.counts.work import latest

_EXAMPLE = simulate_diet_study()
_NEEDED = (
    "Add a table that has a row for each person, with a count such as dmft and the columns to "
    "compare it by. From NHANES, dmft and DMFT are counted for you."
)
_HINTS = [
    "The overall mean: surveys, risk factors and trials",
    "Prevalence or incidence",
    "A hidden class: the disease process",
]


def show() -> None:
    st.title("Caries counts", anchor=False)
    question = st.radio(
        "What do you want to know?",
        list(QUESTIONS),
        format_func=QUESTIONS.__getitem__,
        captions=_HINTS,
        horizontal=True,
        **kept("counts:question"),
    )
    left, right = st.columns([1, 3], gap="medium")
    with left:
        is_trial = question == "overall" and st.checkbox(
            "A trial with its analysis fixed in advance",
            help="Two-part models can fail to converge, so Preisser advises the negative binomial "
            "with robust errors when the model must be named before the data are seen.",
        )
        source = ask_source("counts", "A row a person", _EXAMPLE, {"NHANES": upload_nhanes})
        if source is None:
            right.info(_NEEDED)
            return
        advised = FAMILIES[model_for(question, prespecified_trial=is_trial)]
        settings = ask_settings(source, advised)
    with right, input_errors_shown():
        if settings is None:
            st.info("Choose the count, and what to compare it by.")
            return
        data, is_example = source.table, source.is_example
        work = partial(analyse_counts, data=data, **settings)
        if analysis := latest("counts", data, settings, work, at_once=is_example):
            show_results(analysis, question, is_example=is_example)
