"""A fitted tree: how good it is, its drawing, and the details a click away."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from periolens.figures.calibration import calibration_figure
from periolens.figures.tree import tree_figure
from periolens.figures.tree_selection import cuts_figure, selection_figure
from periolens.formats.write import table_bytes
from periolens.trees import tables
from periolens.trees.cross_validation import CrossValidation
from periolens.trees.result import TreeFit
from periolens.trees.selection import Selection
from periolens.trees.storage import tree_to_json
from periolens.trees.wording import horizon_text
from periolens_dashboard.prognosis_state import use_tree
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import input_errors_shown, plain
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.ui.text_table import text_table
from periolens_dashboard.ui.widgets import show_all_tabs


def show_fit(fit: TreeFit) -> None:
    groups = len(fit.tree.leaves)
    found = "No finding sets teeth apart" if groups == 1 else f"{groups} groups of teeth"
    tested = "not cross-validated" if fit.cv is None else f"cross-validated AUC {fit.cv.auc:.2f}"
    st.subheader(f"{found}; {tested}", anchor=False)
    st.markdown(tables.sample_text(fit))
    for notice in fit.notices:
        st.warning(plain(notice))
    parts: dict[str, Callable[[], None]] = {
        "Tree": lambda: _show_tree(fit),
        "Groups": lambda: _show_leaves(fit),
        "Stability": lambda: _show_selection(fit.selection),
        "Cross-validation": lambda: _show_cv(fit.cv),
        "Save or use": lambda: _offer(fit),
    }
    show_all_tabs(parts, "trees:result")


def _show_tree(fit: TreeFit) -> None:
    show_figure(tree_figure(fit.tree), "fitted-tree")
    st.caption(
        f"Risk of loss {horizon_text(fit.tree)}, averaged over patients. Forks are associations, "
        "not effects."
    )


def _show_leaves(fit: TreeFit) -> None:
    text_table(tables.leaves_in_words(fit.tree))
    st.caption(
        "Intervals allow for teeth sharing a mouth, but not for the groups having been chosen "
        f"from these same data. {tables.model_text(fit)}"
    )
    download(
        "Download the groups", lambda: table_bytes(fit.leaves, ".csv"), "groups.csv", key="leaves"
    )


def _show_selection(selection: Selection | None) -> None:
    if selection is None:
        st.info("This tree was grown once. Fit it with bootstraps to see how stable it is.")
        return
    chosen, cuts = st.columns(2)
    with chosen:
        show_figure(selection_figure(selection), "tree-selection")
    if selection.cuts:
        with cuts:
            names = [name for name in selection.table["predictor"] if name in selection.cuts]
            name = st.selectbox("Where the trees cut", names)
            show_figure(cuts_figure(selection, name), "tree-cuts")
    text_table(tables.selection_in_words(selection))


def _show_cv(cv: CrossValidation | None) -> None:
    if cv is None:
        st.info("Cross-validation was off. Turn it on under Settings.")
        return
    measures, plot = st.columns(2)
    with measures:
        text_table(tables.cv_in_words(cv))
        afresh = ", findings chosen" * (cv.bootstraps_per_fold > 0)
        st.caption(
            f"{len(cv.thresholds)} folds of patients. The tree is grown{afresh} and the threshold "
            "set without the patients being tested. Intervals are Wilson's, on "
            f"{cv.n_patients:,} patients."
        )
    with plot:
        show_figure(calibration_figure({"Held-out teeth": cv.calibration}), "tree-calibration")


def _offer(fit: TreeFit) -> None:
    name = st.text_input("Name of the tree", fit.tree.name, max_chars=80).strip()
    tree = replace(fit.tree, name=name or fit.tree.name)
    with st.container(horizontal=True):
        download("Download the tree", lambda: tree_to_json(tree), "tree.json", key="tree_json")
        is_asked = st.button("Use at the chair")
    if is_asked:
        with input_errors_shown():
            use_tree(tree)
            st.success("The Prognosis page uses this tree until you reload or close this tab.")
    st.caption("The file holds rules and counts, and no patient's data.")
