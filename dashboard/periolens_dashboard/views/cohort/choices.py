"""The filters and the sampling. Each choice is kept while another page is open."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from periolens.cohort import paper
from periolens.cohort.covariates import NOT_RECORDED, Condition, Covariate
from periolens.cohort.group import NHANES_SAMPLING, Group, Sampling, Visits
from periolens.cohort.study import Kind, Study
from periolens.exam.exams import IDENTITY
from periolens.profiles.published import Cohort
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.views.cohort.source import Loaded

_KINDS: dict[Kind, str] = {"PPC": "People (PPC)", "TPC": "Teeth (TPC)"}
_VISITS: dict[Visits, str] = {
    "latest": "The latest",
    "first": "The first",
    "all": "All, with errors that allow for repeats",
}


@dataclass(frozen=True, eq=False)
class View:
    """What the tabs show."""

    loaded: Loaded
    group: Group
    beside: Cohort


def kept(loaded: Loaded, name: str) -> dict[str, Any]:
    """A widget's arguments for a value that outlives its tab and the page, but not the files."""
    return {"key": f"cohort:{loaded.key}:{name}", "persist_state": "session"}


def ask_kind(loaded: Loaded, name: str) -> Kind:
    kind: Kind = st.segmented_control(
        "Classes of",
        list(_KINDS),
        default="PPC",
        required=True,
        format_func=_KINDS.__getitem__,
        **kept(loaded, name),
    )
    return kind


def ask_filters(loaded: Loaded, study: Study) -> list[Condition]:
    with st.popover("Filter", icon=":material/filter_list:"), st.container(width=380):
        names = st.multiselect("Filter by", list(study.covariates), **kept(loaded, "filters"))
        asked = [_ask_condition(loaded, study.covariates[name]) for name in names]
    return [condition for condition in asked if condition]


def _ask_condition(loaded: Loaded, covariate: Covariate) -> Condition | None:
    title, keys = plain(covariate.name), kept(loaded, f"filter:{covariate.name}")
    if covariate.levels:
        options = [*covariate.levels, *[NOT_RECORDED] * bool((covariate.values < 0).any())]
        levels = st.multiselect(title, options, placeholder="Any", **keys)
        return covariate.among(levels) if levels else None
    ends = float(np.floor(np.nanmin(covariate.values))), float(np.ceil(np.nanmax(covariate.values)))
    if ends[0] == ends[1]:
        st.caption(f"{title} is {ends[0]:g} wherever it is recorded.")
        return None
    step = 1.0 if ends[1] - ends[0] > 20 else 0.1
    # With more exams, what was the whole range would become a filter that nobody set.
    keys = kept(loaded, f"filter:{covariate.name}:{ends}")
    chosen = st.slider(title, *ends, ends, step, format="%g", **keys)
    if n_blank := np.isnan(covariate.values).sum():
        st.caption(f"A narrower range also leaves out the {n_blank:,} with no value.")
    return None if chosen == ends else covariate.between(*chosen)


def ask_sampling(loaded: Loaded, study: Study) -> Sampling:
    columns = [name for name in study.exams.info if name not in IDENTITY]
    with st.popover("Sampling"), st.container(width=380):
        visits = st.radio(
            "Which of a patient's exams count",
            list(_VISITS),
            format_func=_VISITS.__getitem__,
            **kept(loaded, "visits"),
        )
        is_nhanes = set(NHANES_SAMPLING.columns.values()) <= set(columns)
        if is_nhanes and st.toggle("Use NHANES's survey design", **kept(loaded, "nhanes")):
            return NHANES_SAMPLING
        weight, strata, psu = (
            st.selectbox(label, columns, None, placeholder="None", **kept(loaded, label))
            for label in ("Survey weights", "Strata", "Clusters (PSU)")
        )
    return Sampling(weight, strata, psu, visits)


def ask_paper(loaded: Loaded, study: Study) -> Cohort:
    cohorts = {f"Paper: {cohort.name}": cohort for cohort in paper.COHORTS.values()}
    nearest = loaded.nearest_cohort
    if not study.model.has_paper_classes:
        return nearest
    chosen = st.selectbox(
        "The paper's cohort beside the shares and Table 3",
        list(cohorts),
        list(cohorts.values()).index(nearest),
        label_visibility="collapsed",
        width=230,
        **kept(loaded, "beside"),
    )
    return cohorts[chosen]
