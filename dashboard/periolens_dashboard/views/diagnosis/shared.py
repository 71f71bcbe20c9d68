"""What the parts of the page have in common."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict
from uuid import uuid4

import pandas as pd
import streamlit as st

from periolens.latent.model import ClassModel
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.uploads import upload_table

TAB_KEY = "diagnosis:tab"
ANY_TEST = "Any test, no gold standard"
OWN = "own"
OWN_KEY = "diagnosis:own"
_LONGEST_FIXED_TABLE = 16


class Kept(TypedDict):
    key: str
    persist_state: Literal["session"]


def kept(name: str) -> Kept:
    """Arguments that let a widget keep its value while another tab or page is open."""
    return {"key": f"diagnosis:{name}", "persist_state": "session"}


def use_own_model(model: ClassModel) -> None:
    """For a widget's callback: open the model on the tab that diagnoses."""
    st.session_state.update({OWN_KEY: model, "diagnosis:model": OWN, TAB_KEY: ANY_TEST})


def show_table(columns: Mapping[str, Iterable[Any]]) -> None:
    """A table of plain text. A long one scrolls."""
    frame = pd.DataFrame({plain(name): list(map(plain, cells)) for name, cells in columns.items()})
    is_long = len(frame) > _LONGEST_FIXED_TABLE
    st.table(frame, border="horizontal", hide_index=True, height=560 if is_long else "content")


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


def or_dash(value: Any, pattern: str) -> str:
    return "–" if pd.isna(value) else format(value, pattern)


def chosen_table(
    label: str, name: str, about: str, example: pd.DataFrame
) -> tuple[pd.DataFrame, str]:
    """The last upload, which outlives a change of tab, or else the example; and a key for it."""
    slot = f"diagnosis:{name}:table"
    uploaded = upload_table(label, f"diagnosis:{name}")
    if uploaded is not None and st.session_state.get(slot, (None,))[0] is not uploaded:
        st.session_state[slot] = (uploaded, uuid4().hex)
    if uploaded is None and st.session_state.get(f"diagnosis:{name}"):
        st.stop()  # The file was refused, and nothing else must pass for it.
    if slot not in st.session_state:
        st.caption(f"Until you upload one, this is an example: {about}.")
        return example, name
    table, key = st.session_state[slot]
    if uploaded is None:
        st.caption(plain(f"In use: {table.attrs.get('file', 'your upload')}."))
    return table, key
