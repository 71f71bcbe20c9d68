"""What the parts of the page have in common."""

from collections.abc import Mapping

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


def show_ranking(what: str, bits: Mapping[str, float], doubt: float) -> None:
    """Steps by the share of the remaining doubt that each is expected to remove."""
    st.dataframe(
        {
            what: list(bits),
            "share": [100 * one / doubt for one in bits.values()],
            "bits": list(bits.values()),
        },
        column_config={
            "share": st.column_config.ProgressColumn(
                "Doubt removed", format="%.0f%%", min_value=0, max_value=100, width=130
            ),
            "bits": st.column_config.NumberColumn(
                "Bits", format="%.2f", width=50, help="Expected information about the class"
            ),
        },
        hide_index=True,
    )
