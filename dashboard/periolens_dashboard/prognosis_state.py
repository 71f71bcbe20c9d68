"""The prognosis tree in use at the chair, in one browser tab."""

import streamlit as st

from periolens.prognosis.fields import for_chart
from periolens.prognosis.published import PUBLISHED
from periolens.trees.tree import Tree


def tree_in_use() -> Tree:
    tree: Tree = st.session_state.get("prognosis_tree", PUBLISHED)
    return tree


def use_tree(tree: Tree | None) -> None:
    """None is the published tree. One that asks what no chart records is refused."""
    st.session_state["prognosis_tree"] = PUBLISHED if tree is None else for_chart(tree)
