"""Fit a model to the user's own indicators, choose its classes, name them and save it."""

from functools import partial
from typing import Any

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
from periolens_dashboard.ui.table_source import Source, ask_source
from periolens_dashboard.ui.text_table import or_dash, text_table
from periolens_dashboard.views.diagnosis.shared import kept, use_own_model

_JOB = "diagnosis"
_DRAWS = 99
_MOST_CLASSES = 10


def show() -> None:
    inputs, results = st.columns([1, 3], gap="medium")
    with inputs:
        source = ask_source("indicators", "A row a person, a column an indicator", counts("caries"))
        if source is not None:
            _form(source)
    with results:
        if source is not None and source.is_example:
            st.caption("**Example:** five dentists reading caries on radiographs.")
        if source is not None and (found := job_result(_JOB)) is not None:
            _results(found)
        else:
            st.info(
                "Choose the indicators, then press Fit. No gold standard is needed: the pattern of "
                "agreement among three or more of them reveals the classes. Any labels will do, "
                "and a blank is not observed."
            )


def _form(source: Source) -> None:
    table, key, columns = source.table, source.key, list(source.table)
    guess = [name for name in likely_items(table) if name.casefold() != "count"]
    items = st.multiselect("Indicators", columns, guess, wrap=True, **source.kept("items"))
    fewest, most = st.slider("Classes to compare", 1, _MOST_CLASSES, (1, 3), **kept("class counts"))
    with st.expander("Study design"):
        none: dict[str, Any] = {"placeholder": "None"}
        count = source.ask_column("People in each row", "count", none="One")
        weight = source.ask_column("Survey weights", none="None")
        covariates = st.multiselect("Predictors of class", columns, **none, **source.kept("by"))
        equal = st.multiselect("The same in every class", items, **none, **source.kept("equal"))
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
    st.subheader(f"BIC favours {best} class{'es' * (best > 1)}", anchor=False)
    text_table(columns)
    by_count = dict(zip(frame.classes, found.reviews, strict=True))
    key = f"{id(found)}"
    n_classes = st.segmented_control(
        "Classes to use", by_count, default=best, required=True, **kept(key)
    )
    review = by_count[n_classes]
    model = _named(review.model, f"{key}:{n_classes}")
    if n_classes > 1:
        st.caption(plain(model.about_target))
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
    text_table(columns)
    with st.expander("How well the classes are told apart: mean posteriors"):
        by_class = zip(model.classes, zip(*summary["mean_posteriors"], strict=True), strict=True)
        cells = {name: [or_dash(value, ".2f") for value in values] for name, values in by_class}
        text_table({"Assigned to": model.classes} | cells)
