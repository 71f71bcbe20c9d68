"""What the parts of the page have in common."""

import streamlit as st

from periolens.latent.model import ClassModel
from periolens_dashboard.ui import widgets

TAB_KEY = "diagnosis:tab"
ANY_TEST = "Any test, no gold standard"
OWN = "own"
OWN_KEY = "diagnosis:own"


def kept(name: str) -> widgets.Kept:
    return widgets.kept(f"diagnosis:{name}")


def use_own_model(model: ClassModel) -> None:
    """For a widget's callback: open the model on the tab that diagnoses."""
    st.session_state.update({OWN_KEY: model, "diagnosis:model": OWN, TAB_KEY: ANY_TEST})
