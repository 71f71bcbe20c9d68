"""How a student is doing."""

from collections.abc import Sequence

import streamlit as st

from periolens.teaching.practice import Mark, by_sureness, confusions
from periolens_dashboard.learning.cases import show_confusions


def score_text(marks: Sequence[Mark]) -> str:
    return f"{sum(mark.is_right for mark in marks)} of {len(marks)} right"


def show_progress(marks: Sequence[Mark]) -> None:
    tallies = by_sureness(marks).items()
    st.markdown("  \n".join(f"{word}: {right} of {n} right" for word, (right, n) in tallies))
    show_confusions(confusions(marks))
