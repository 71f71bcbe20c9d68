"""The one way in which a page that fits a model gets its table: the example, or an upload."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from uuid import uuid4

import pandas as pd
import streamlit as st

from periolens.errors import InputError
from periolens.formats.columns import squashed
from periolens.formats.variables import are_answers, two_values
from periolens.formats.write import table_bytes
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.uploads import upload_table
from periolens_dashboard.ui.widgets import Kept, kept

EXAMPLE, YOUR_TABLE = "Example", "Your table"

Uploader = Callable[[str], pd.DataFrame | None]
"""Draws a file uploader under a key, and returns the same table until its files change."""


@dataclass(frozen=True, eq=False)
class Source:
    """`key` is another for every table, so that one table's choices never pass to the next."""

    table: pd.DataFrame
    key: str = field(default_factory=lambda: uuid4().hex)
    is_example: bool = False

    def kept(self, name: str) -> Kept:
        return kept(f"{self.key}:{name}")

    def ask_column(self, label: str, *usual: str | None, none: str | None = None) -> str | None:
        """A column, preset to the first of its `usual` names. `none` words an answer of none."""
        options = [*filter(None, [none]), *self.table]
        names, wanted = list(map(squashed, options)), map(squashed, filter(None, usual))
        at = next((names.index(name) for name in wanted if name in names), 0 if none else None)
        chosen: str | None = st.selectbox(
            label, options, at, placeholder="Choose a column", **self.kept(f"column:{label}")
        )
        return None if chosen == none else chosen

    def ask_event(self, outcome: str | None, label: str) -> str | None:
        """Which of an outcome's two values counts. Yes and no need no asking."""
        found = two_values(self.table[outcome]) if outcome else ()
        if are_answers(found):
            return None
        event: str | None = st.radio(
            label, found, None, plain, horizontal=True, **self.kept(f"event:{outcome}")
        )
        if event is None:
            raise InputError(f"Say which value of {outcome} is the event.")
        return event


def ask_source(
    key: str, label: str, example: pd.DataFrame, more: Mapping[str, Uploader] | None = None
) -> Source | None:
    """The example, or else an upload as `uploaded_source` keeps it."""
    uploaders: dict[str, Uploader] = {YOUR_TABLE: partial(upload_table, label), **(more or {})}
    choice = st.segmented_control(
        "Data", [EXAMPLE, *uploaders], default=EXAMPLE, required=True, **kept(f"{key}:data")
    )
    if choice == EXAMPLE:
        return Source(example, f"{key}:example", is_example=True)
    upload = f"{key}:{choice}"
    source = uploaded_source(uploaders[choice], upload)
    if source is None and choice == YOUR_TABLE and not st.session_state.get(upload):
        as_csv = partial(table_bytes, example, ".csv")
        download("Download the example", as_csv, "example.csv", key=f"{key}:layout")
    return source


def uploaded_source(uploader: Uploader, key: str) -> Source | None:
    """An upload outlives a change of tab or page. None until there is one, or if it is refused."""
    table, slot = uploader(key), f"{key}:source"
    source: Source | None = st.session_state.get(slot)
    if table is not None and (source is None or source.table is not table):
        source = st.session_state[slot] = Source(table)
    elif table is None and st.session_state.get(key):
        st.session_state.pop(slot, None)
        return None
    elif table is None and source is not None:
        st.caption(plain(f"In use: {source.table.attrs.get('file', 'your last upload')}."))
    return source
