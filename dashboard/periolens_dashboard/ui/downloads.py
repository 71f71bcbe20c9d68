"""Download buttons."""

from collections.abc import Callable

import streamlit as st


def download(label: str, make: Callable[[], bytes | str], file_name: str, *, key: str) -> None:
    """A button whose file is made when it is clicked, and not on every rerun.

    `make` runs in another thread, where it cannot read the session state.
    """
    st.download_button(label, make, file_name, key=key, on_click="ignore")
