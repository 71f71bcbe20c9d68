"""The tree with any values, apart from every record."""

from typing import Any

import streamlit as st

from periolens.figures.tree import tree_figure
from periolens.trees.predictors import Predictor
from periolens.trees.tree import Tree
from periolens_dashboard.ui import cards
from periolens_dashboard.ui.messages import input_errors_shown
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.views.prognosis.verdict import show_verdict


@st.fragment
@input_errors_shown()
def show_explorer(tree: Tree) -> None:
    cards.add_style()
    inputs, drawing = st.columns([1, 3], gap="medium")
    with inputs:
        values = {name: _ask(predictor) for name, predictor in tree.used.items()}
        st.caption("Nothing here touches a record. Leave a value blank if it is not known.")
    with drawing:
        show_verdict("A tooth like this", tree, values, verb="enter")
        is_blank = all(value is None for value in values.values())
        show_figure(tree_figure(tree, None if is_blank else values), "prognosis-tree")


def _ask(predictor: Predictor) -> Any:
    title = predictor.title + (f" ({predictor.unit.strip()})" if predictor.unit else "")
    key = f"explore:{predictor.name}:{predictor.kind}"
    if predictor.levels:
        return st.selectbox(title, predictor.levels, None, key=key, placeholder="Not known")
    if predictor.kind == "yes_no":
        return st.segmented_control(title, [0, 1], format_func=("No", "Yes").__getitem__, key=key)
    lowest, highest = map(float, predictor.limits or (0, 100))
    return st.number_input(
        title, lowest, highest, None, step=1.0, format="%g", key=key, placeholder="Not known"
    )
