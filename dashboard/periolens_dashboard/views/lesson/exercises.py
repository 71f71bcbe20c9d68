"""The two kinds of thing to do: find a tooth, or choose an answer."""

from collections.abc import Collection, Mapping

import streamlit as st

from periolens.exam import Exams
from periolens_dashboard.chart.widget import Badge, show_chart
from periolens_dashboard.learning.layout import CLASS_ROWS, chart_title


def find_a_tooth(
    exam: Exams, name: str, targets: Collection[int], badges: Mapping[int, Badge] | None = None
) -> int | None:
    """The tooth last clicked. Once one of the `targets` is found, they are all marked."""
    slot = f"lesson:clicked:{name}"
    clicked: int | None = st.session_state.get(slot)
    is_found = clicked in targets
    chart_title("Click a tooth")
    show_chart(
        exam,
        key="lesson",
        teeth=targets if is_found else [] if clicked is None else [clicked],
        badges=badges if is_found else None,
        rows=CLASS_ROWS,
        on_click=lambda tooth: st.session_state.update({slot: tooth}),
    )
    return clicked


def choose(question: str, options: list[str], right: str, why: str) -> None:
    given = st.pills(f"**{question}**", options, key=f"lesson:{question}", wrap=True)
    if given is not None:
        judge(given == right, why if given == right else "Try another.")


def judge(is_right: bool, text: str) -> None:
    if is_right:
        st.success(f"**Right.** {text}")
    else:
        st.warning(f"**Not yet.** {text}")
