"""The choices for a fit, and the job that runs it."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from periolens.formats.columns import squashed
from periolens.trees.fit import MOST_BOOTSTRAPS, PAPER_BOOTSTRAPS, PAPER_FOLDS, fit_tree
from periolens.trees.follow_up import Columns
from periolens.trees.predictors import MOST_LEVELS
from periolens.trees.result import TreeFit
from periolens.trees.tree import DEEPEST
from periolens_dashboard.ui.jobs import job_result, start_job
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.views.trees.columns import kept

JOB = "tree"


def ask_and_fit(table: pd.DataFrame, columns: Columns) -> TreeFit | None:
    free = [name for name in table if name not in vars(columns).values()]
    # A clinic's table may hold columns that give the outcome away, so none is chosen unasked.
    start = [name for name in free if squashed(name) != "tooth" and table.attrs.get("simulated")]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        predictors = st.multiselect(
            "Baseline findings to try", free, start, wrap=True, **kept("predictors")
        )
        is_asked = st.button("Fit the tree", type="primary", disabled=not predictors)
        with st.popover("Settings"):
            method, kinds = st.columns(2, width=560)
            with method:
                settings = _ask_settings()
            with kinds:
                settings |= _ask_kinds(table, predictors)
    name = f"Tree from {table.attrs.get('file', 'your table')}"
    choices: dict[str, Any] = vars(columns) | settings | {"predictors": predictors, "name": name}
    if is_asked:
        st.session_state["trees_fitted_with"] = choices
        start_job(JOB, partial(fit_tree, table, **choices))
    fit: TreeFit | None = job_result(JOB)
    if fit is not None and choices != st.session_state["trees_fitted_with"]:
        st.info("Your choices have changed since this tree was fitted. Fit it again to use them.")
    if fit is not None and table.attrs.get("simulated"):
        about = f"Of simulated patients: not for real ones. {fit.tree.about}"
        return replace(fit, tree=replace(fit.tree, about=about))
    return fit


def _ask_settings() -> dict[str, Any]:
    def number(title: str, lowest: int, highest: int, start: int) -> int:
        return int(st.number_input(title, lowest, highest, start, **kept(title)))

    return {
        "bootstraps": number("Bootstraps (0 is off)", 0, MOST_BOOTSTRAPS, PAPER_BOOTSTRAPS),
        "folds": number("Folds (0 is off)", 0, 200, PAPER_FOLDS),
        "min_leaf": number("Fewest teeth in a leaf", 1, 100_000, 10),
        "max_depth": number("Most forks on a path", 1, DEEPEST, DEEPEST),
        "select_in_folds": st.checkbox(
            "Choose findings afresh in each fold",
            True,
            help="The paper chooses them once, on all patients, which flatters the AUC.",
            **kept("select_in_folds"),
        ),
    }


def _ask_kinds(table: pd.DataFrame, predictors: list[str]) -> dict[str, Any]:
    numbers = [name for name in predictors if table[name].dtype.kind in "iuf"]
    codes = st.multiselect("Numbers that are only codes", numbers, **kept("unordered"))
    ordered: dict[str, list[str]] = {}
    for name in predictors:
        if name not in numbers and 2 < table[name].nunique() <= MOST_LEVELS:
            levels = sorted(map(str, table[name].dropna().unique()))
            title = f"{plain(name)}, from lowest to highest"
            order = st.multiselect(title, levels, placeholder="No order", **kept(f"order:{name}"))
            ordered |= {name: order} if order else {}
    return {"unordered": codes, "ordered": ordered}
