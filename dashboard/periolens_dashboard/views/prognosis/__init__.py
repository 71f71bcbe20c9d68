"""The Prognosis page: the open patient's teeth in the tree, and the tree by itself."""

from functools import partial

import streamlit as st

from periolens.prognosis.published import PUBLISHED
from periolens.trees.storage import tree_from_json
from periolens.trees.tree import Tree
from periolens_dashboard.prognosis_state import tree_in_use, use_tree
from periolens_dashboard.ui.messages import input_errors_shown, plain
from periolens_dashboard.ui.widgets import show_open_tab
from periolens_dashboard.views.prognosis.explorer import show_explorer
from periolens_dashboard.views.prognosis.patient import show_patient


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Prognosis", anchor=False)
        if tree_in_use() is not PUBLISHED:
            st.badge(plain(f"In use: {tree_in_use().name[:80]}"), color="orange")
        with st.popover("Change tree"):
            _choose_tree()
    tree = tree_in_use()
    parts = {
        "This patient": partial(show_patient, tree),
        "Explore the tree": partial(show_explorer, tree),
    }
    show_open_tab(parts, "prognosis_tab")
    _about(tree)


def _choose_tree() -> None:
    attempt = st.session_state.get("prognosis_uploads", 0)
    file = st.file_uploader("A tree saved from Periolens", "json", key=f"saved_tree:{attempt}")
    chosen: Tree | None = None
    if file is not None:
        with input_errors_shown():
            use_tree(tree_from_json(file.getvalue(), file.name))
            chosen = tree_in_use()
    if tree_in_use() is not PUBLISHED and st.button("Use the published tree"):
        use_tree(None)
        chosen = PUBLISHED
    if chosen is not None:
        st.session_state["prognosis_uploads"] = attempt + 1
        st.rerun()


def _about(tree: Tree) -> None:
    st.caption(
        f"**{plain(tree.name)}.** {plain(tree.about)} Forks are associations, not effects: "
        "they do not say what changing a finding would do."
    )
