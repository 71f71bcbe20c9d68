"""The data and the model's settings."""

from typing import Any

import pandas as pd
import streamlit as st

from periolens.formats.dmft import read_caries_counts
from periolens.formats.patients import repeating_patients
from periolens.formats.variables import is_category, levels
from periolens.regression.counts.families import FAMILIES, Family
from periolens.regression.counts.sample import likely_counts
from periolens.regression.terms import write_formula
from periolens_dashboard import state
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.table_source import Source


def upload_nhanes(key: str) -> pd.DataFrame | None:
    label, slot = "OHXDEN, with DEMO for age, sex and weights", f"{key}:read"
    if not (files := st.file_uploader(label, accept_multiple_files=True, key=key)):
        st.session_state.pop(slot, None)
        return None
    identity = [file.file_id for file in files]
    if st.session_state.get(slot, (None,))[0] != identity:
        st.session_state[slot] = identity, read_caries_counts(*files)
    st.caption("DMFT is of permanent teeth and dmft of primary teeth.")
    return st.session_state[slot][1]


def ask_settings(source: Source, advised: Family) -> dict[str, Any] | None:
    """The arguments of `analyse_counts`, once a count and a predictor are chosen."""
    data = source.table
    outcome = st.selectbox("Count", likely_counts(data), **source.kept("count"))
    others = [name for name in data.columns if name != outcome]
    patient = state.remembered("counts:patient", source.key, lambda: repeating_patients(data))
    likely = [name for name in others if name != patient]
    only = likely if len(likely) == 1 else None
    predictors = st.multiselect(
        "Compare by, and adjust for", others, only, wrap=True, **source.kept(f"by:{outcome}")
    )
    references = {
        name: st.selectbox(
            f"Reference level of {plain(name)}",
            levels(data[name]),
            **source.kept(f"reference:{name}"),
        )
        for name in predictors
        if is_category(data[name])
    }
    with st.expander("Study design"):
        time = source.ask_column("Time or teeth at risk", none="The same for all")
        cluster = source.ask_column("Clusters, such as schools", patient, none="None")
        weights = source.ask_column("Survey weights", none="None")
        frequencies = source.ask_column("People in each row", none="One")
    if outcome is None or not predictors:
        return None
    with st.expander("Formula and model"):
        formula = st.text_area(
            "Formula",
            write_formula(outcome, predictors, references=references, exposure=time),
            help="a*b is an interaction. After a bar comes the zero part: y ~ a + b | a.",
        )
        model = st.selectbox(
            "Model",
            list(FAMILIES),
            list(FAMILIES).index(advised.name),
            lambda name: f"{name}: {FAMILIES[name].title}",
        )
        robust = st.checkbox("Robust standard errors", value=True)
    design = {"cluster": cluster or "", "weights": weights, "frequencies": frequencies}
    return {"formula": formula, "model": model, "robust": robust} | design
