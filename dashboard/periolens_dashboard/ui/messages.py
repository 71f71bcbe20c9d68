"""Text on a page. Streamlit renders Markdown nearly everywhere, so users' text is escaped."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from periolens.errors import InputError

# Addresses become links, and arrows become symbols, unless an invisible character splits them.
_REWRITTEN_DESPITE_ESCAPES = re.compile(
    r"(?<=www)(?=\.)|(?=://)|(?<=\w)(?=@)|(?<=[-<>~])(?=[>=]|-\s)", re.IGNORECASE
)


def plain(text: object) -> str:
    """Markdown that shows `text` as typed."""
    unlinked = _REWRITTEN_DESPITE_ESCAPES.sub("\N{WORD JOINER}", str(text))
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", unlinked)
    return escaped.replace("\n", "  \n")


@contextmanager
def input_errors_shown() -> Iterator[None]:
    """Show bad input as a message, and go on with what follows the block."""
    try:
        yield
    except InputError as error:
        st.error(plain(error))
