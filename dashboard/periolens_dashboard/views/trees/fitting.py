"""The choices for a fit, and the job that runs it."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from periolens.formats.variables import is_category, levels
from periolens.trees.fit import MOST_BOOTSTRAPS, PAPER_BOOTSTRAPS, PAPER_FOLDS, fit_tree
from periolens.trees.follow_up import Columns
from periolens.trees.predictors import MOST_LEVELS
from periolens.trees.result import TreeFit
from periolens.trees.tree import DEEPEST
from periolens_dashboard.ui.jobs import drop_job, job_result, start_job
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.table_source import Source
from periolens_dashboard.views.trees.results import show_fit

_JOB = "tree"


def ask_and_fit(source: Source, columns: Columns) -> None:
    table = source.table
    free = [name for name in table if name not in vars(columns).values()]
    # A clinic's table may hold columns that give the outcome away, so none is chosen unasked.
    start = [name for name in free if name != "tooth" and source.is_example]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        predictors = st.multiselect(
            "Baseline findings to try", free, start, wrap=True, **source.kept("predictors")
        )
        is_asked = st.button("Fit the tree", type="primary", disabled=not predictors)
        with st.popover("Settings"):
            method, kinds = st.columns(2, width=560)
            with method:
                settings = _ask_settings(source)
            with kinds:
                settings |= _ask_kinds(source, predictors)
    origin = "simulated patients" if source.is_example else table.attrs.get("file", "your table")
    basics: dict[str, Any] = vars(columns) | {
        "predictors": predictors,
        "name": f"Tree from {origin}",
    }
    choices = basics | settings
    if is_asked:
        st.session_state["trees:fitted"] = source.key, choices
        start_job(_JOB, partial(fit_tree, table, **choices))
    key, fitted_with = st.session_state.get("trees:fitted", (None, None))
    if key != source.key:
        drop_job(_JOB)
        st.session_state.pop("trees:fitted", None)
    # A place of its own, so that a message does not move the results and have them drawn again.
    with st.container():
        fit: TreeFit | None = job_result(_JOB)
        if fit is not None and choices != fitted_with:
            st.info("Your choices have changed since this tree was fitted. Fit it again.")
    if key != source.key and source.is_example and predictors:
        fit = _first_look(table, basics)
    if fit is not None and source.is_example:
        about = f"Of simulated patients: not for real ones. {fit.tree.about}"
        fit = replace(fit, tree=replace(fit.tree, about=about))
    if fit is not None:
        show_fit(fit)


@st.cache_resource(show_spinner="Fitting", max_entries=20)
def _first_look(_example: pd.DataFrame, choices: dict[str, Any]) -> TreeFit:
    """The example's tree without the bootstraps, which is quick enough to open the page with."""
    return fit_tree(_example, folds=PAPER_FOLDS, **choices)


def _ask_settings(source: Source) -> dict[str, Any]:
    def number(title: str, lowest: int, highest: int, start: int) -> int:
        return int(st.number_input(title, lowest, highest, start, **source.kept(title)))

    return {
        "bootstraps": number("Bootstraps (0 is off)", 0, MOST_BOOTSTRAPS, PAPER_BOOTSTRAPS),
        "folds": number("Folds (0 is off)", 0, 200, PAPER_FOLDS),
        "min_leaf": number("Fewest teeth in a group", 1, 100_000, 10),
        "max_depth": number("Most forks on a path", 1, DEEPEST, DEEPEST),
        "select_in_folds": st.checkbox(
            "Choose findings afresh in each fold",
            True,
            help="The paper chooses them once, on all patients, which flatters the AUC.",
            **source.kept("select_in_folds"),
        ),
    }


def _ask_kinds(source: Source, predictors: list[str]) -> dict[str, Any]:
    table = source.table
    numbers = [name for name in predictors if not is_category(table[name])]
    codes = st.multiselect("Numbers that are only codes", numbers, **source.kept("unordered"))
    ordered: dict[str, list[str]] = {}
    for name in predictors:
        if name not in numbers and 2 < table[name].nunique() <= MOST_LEVELS:
            title = f"{plain(name)}, from lowest to highest"
            order = st.multiselect(
                title, levels(table[name]), placeholder="No order", **source.kept(f"order:{name}")
            )
            ordered |= {name: order} if order else {}
    return {"unordered": codes, "ordered": ordered}
