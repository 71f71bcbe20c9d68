"""The data and the model's settings."""

from typing import Any

import pandas as pd
import streamlit as st

from periolens.formats.dmft import read_caries_counts
from periolens.regression.counts.diet import simulate_diet_study
from periolens.regression.counts.families import FAMILIES, Family
from periolens.regression.counts.sample import likely_counts
from periolens.regression.terms import write_formula
from periolens.regression.variables import is_category, levels
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.uploads import upload_table


def ask_data() -> tuple[pd.DataFrame | None, bool]:
    """The table, if there is one yet, and whether it is the example."""
    sources = "Example", "My table", "NHANES"
    source = st.segmented_control("Data", sources, default="Example", required=True)
    if source == "Example":
        return simulate_diet_study(), True
    if source == "My table":
        return upload_table("A table with a row for each person", "counts:table"), False
    label = "OHXDEN, with DEMO for age, sex and weights"
    if not (files := st.file_uploader(label, accept_multiple_files=True)):
        st.session_state.pop("counts:nhanes", None)
        return None, False
    identity = [file.file_id for file in files]
    if st.session_state.get("counts:nhanes", (None,))[0] != identity:
        st.session_state["counts:nhanes"] = identity, read_caries_counts(*files)
    st.caption("DMFT is of permanent teeth and dmft of primary teeth.")
    return st.session_state["counts:nhanes"][1], False


def ask_settings(data: pd.DataFrame, advised: Family) -> dict[str, Any] | None:
    """The arguments of `analyse_counts`, once a count and a predictor are chosen."""
    outcome = st.selectbox("Count", likely_counts(data))
    others = [name for name in data.columns if name != outcome]
    only = others if len(others) == 1 else None
    predictors = st.multiselect("Compare by, and adjust for", others, only, wrap=True)
    references = {
        name: st.selectbox(f"Reference level of {plain(name)}", levels(data[name]))
        for name in predictors
        if is_category(data[name])
    }
    with st.expander("Study design"):
        optional: dict[str, Any] = {"options": others, "index": None, "placeholder": "None"}
        time = st.selectbox("Time or teeth at risk", **optional)
        cluster = st.selectbox("Clusters, such as schools", **optional)
        weights = st.selectbox("Sampling weights", **optional)
        frequencies = st.selectbox("People in each row", **optional)
    if outcome is None or not predictors:
        return None
    with st.expander("Formula and model"):
        formula = st.text_area(
            "Formula",
            write_formula(outcome, predictors, references=references, exposure=time),
            help="a*b is an interaction. After a bar comes the zero part: y ~ a + b | a.",
        )
        model = st.selectbox("Model", list(FAMILIES), list(FAMILIES).index(advised.name))
        robust = st.checkbox("Robust standard errors", value=True)
    design = {"cluster": cluster, "weights": weights, "frequencies": frequencies}
    return {"formula": formula, "model": model, "robust": robust} | design
