"""Fit a model to the user's own indicators, choose its classes, name them and save it."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from periolens.latent.builtin import counts
from periolens.latent.coding import likely_items
from periolens.latent.constraints import Constraints
from periolens.latent.model import ClassModel
from periolens.latent.resampling import Sweep, sweep
from periolens.latent.review import Review, by_parameter
from periolens.latent.sample import Sample
from periolens.latent.saving import to_json
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.jobs import drop_job, job_result, start_job
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.views.diagnosis.shared import (
    chosen_table,
    kept,
    or_dash,
    show_table,
    use_own_model,
)

_JOB = "diagnosis"
_DRAWS = 99
_MOST_CLASSES = 10


def show() -> None:
    inputs, results = st.columns([1, 2], gap="large")
    with inputs:
        label = "A table: a row a person, a column an indicator"
        table, key = chosen_table(
            label, "indicators", "five dentists reading caries", counts("caries")
        )
        _form(table, key)
    with results:
        if (found := job_result(_JOB)) is not None:
            _results(found)
        else:
            st.caption(
                "No gold standard is needed: the pattern of agreement among three or more "
                "indicators reveals the classes. Any labels will do, and a blank is not observed."
            )


def _form(table: pd.DataFrame, key: str) -> None:
    columns = list(table)
    counted = next((at for at, name in enumerate(columns) if name.casefold() == "count"), None)
    guess = [name for name in likely_items(table) if name.casefold() != "count"]
    items = st.multiselect("Indicators", columns, guess, wrap=True, **kept(f"{key}:items"))
    fewest, most = st.slider("Classes to compare", 1, _MOST_CLASSES, (1, 3), **kept("class counts"))
    with st.expander("Counts, weights, predictors and tests"):
        none: dict[str, Any] = {"placeholder": "None"}
        count = st.selectbox("People in each row", columns, counted, **none, **kept(f"{key}:count"))
        weight = st.selectbox("Survey weights", columns, None, **none, **kept(f"{key}:weight"))
        covariates = st.multiselect("Predictors of class", columns, **none, **kept(f"{key}:by"))
        equal = st.multiselect("The same in every class", items, **none, **kept(f"{key}:equal"))
        is_tested = st.checkbox(f"Bootstrap test of each added class ({_DRAWS} draws)")
    items = [name for name in items if name not in (count, weight, *covariates)]
    settings = (key, items, fewest, most, count, weight, covariates, equal)
    if st.session_state.get("diagnosis:settings") != settings:
        st.session_state["diagnosis:settings"] = settings
        drop_job(_JOB)
    if st.button("Fit", type="primary", disabled=not items):
        sample = Sample.from_table(table, items, covariates=covariates, count=count, weight=weight)
        work = partial(sweep, constraints=Constraints(equal), n_draws=_DRAWS * is_tested)
        start_job(_JOB, partial(work, sample, range(fewest, most + 1)))


def _results(found: Sweep) -> None:
    frame, best = found.to_frame(), found.best.fit.space.n_classes
    columns = {
        "Classes": [
            f"{n}{'' if identified is not False else ', not identified'}"
            for n, identified in zip(frame.classes, frame.identified, strict=True)
        ],
        "Log-likelihood": [f"{value:,.2f}" for value in frame.log_likelihood],
        "G² (df)": [f"{g2:,.1f} ({or_dash(df, ',')})" for g2, df in frame[["g2", "df"]].to_numpy()],
        "AIC": [f"{value:,.1f}" for value in frame.aic],
        "BIC": [f"{value:,.1f}" for value in frame.bic],
        "Entropy": [or_dash(value, ".2f") for value in frame.entropy],
        "Starts at best": [f"{one.fit.n_best} of {one.fit.n_starts}" for one in found.reviews],
    }
    if frame.bootstrap_p.notna().any():
        columns["Bootstrap p"] = [or_dash(value, ".2f") for value in frame.bootstrap_p]
    show_table(columns)
    by_count = dict(zip(frame.classes, found.reviews, strict=True))
    key = f"{id(found)}"
    n_classes = st.segmented_control(
        f"Classes to use (BIC favours {best})", by_count, default=best, required=True, **kept(key)
    )
    review = by_count[n_classes]
    model = _named(review.model, f"{key}:{n_classes}")
    with st.container(horizontal=True):
        st.button(
            "Diagnose with this model",
            type="primary",
            on_click=use_own_model,
            args=(model,),
            disabled=n_classes == 1,
        )
        download("Save the model", lambda: to_json(model), "model.json", key="diagnosis:save")
    for notice in review.notices:
        (st.warning if notice in model.cautions else st.caption)(plain(notice))
    _estimates(review, model)


def _named(model: ClassModel, key: str) -> ClassModel:
    with st.container(horizontal=True):
        names = [
            st.text_input(
                f"Name of class {k + 1} ({share:.0%})",
                name,
                40,
                width=190,
                **kept(f"{key}:name:{k}"),
            )
            for k, (name, share) in enumerate(zip(model.classes, model.shares, strict=True))
        ]
    return model.named(
        [name or default for name, default in zip(names, model.classes, strict=True)]
    )


def _estimates(review: Review, model: ClassModel) -> None:
    summary = review.summary()
    estimates, errors = by_parameter(summary), by_parameter(summary["standard_errors"])
    columns = {"Estimate (standard error)": list(estimates)}
    for k, name in enumerate(model.classes):
        columns[name] = [
            f"{values[k]:.3f}" + (f" ({errors[row][k]:.3f})" if errors and errors[row][k] else "")
            for row, values in estimates.items()
        ]
    show_table(columns)
    with st.expander("How well the classes are told apart: mean posteriors"):
        by_class = zip(model.classes, zip(*summary["mean_posteriors"], strict=True), strict=True)
        cells = {name: [or_dash(value, ".2f") for value in values] for name, values in by_class}
        show_table({"Assigned to": model.classes} | cells)
