"""The cases on a projector: large type, one arch at a time, and the answer only on request."""

from collections import Counter
from collections.abc import Iterable

import streamlit as st

from periolens.teaching.questions import Feedback
from periolens_dashboard import state
from periolens_dashboard.chart.widget import show_chart
from periolens_dashboard.learning.cases import case_look, reason_lines
from periolens_dashboard.learning.layout import enlarge
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.views.lecturer.desk import Desk, Folder, case_arrows

_ARCHES = {"upper": "Upper", "lower": "Lower", "both": "Both"}
# The chart's type stops growing at 1,200 pixels, and is zoomed from there.
_ONE_ARCH = """<style>
.st-key-arch-upper, .st-key-arch-lower {
  @media (min-width: 1360px) { zoom: 1.1 }
  @media (min-width: 1580px) { zoom: 1.27 }
  @media (min-width: 1880px) { zoom: 1.52 }
  @media (min-width: 2500px) { zoom: 2 }
}
</style>"""


def show(desk: Desk, folder: Folder) -> None:
    enlarge()
    st.html(_ONE_ARCH)
    case, numbering = folder.case_set.cases[folder.at], state.numbering()
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        number = f"Case {folder.at + 1} of {len(folder.case_set.cases)}"
        st.markdown(f"**{number}** &nbsp; :violet-badge[{case.origin}]", width="stretch")
        arch = st.segmented_control(
            "Arch",
            list(_ARCHES),
            default="upper",
            required=True,
            format_func=_ARCHES.__getitem__,
            label_visibility="collapsed",
        )
        is_shown = st.toggle("Answer", key=f"lecturer:shown:{folder.case_set.code}:{folder.at}")
        case_arrows(folder)
        st.button("Close", on_click=desk.stop_presenting, icon=":material/close:")
    reasons = [_reasons(folder, at) if is_shown else None for at in range(len(case.questions))]
    chart, words = st.columns([5, 2]) if arch == "both" else (st.container(), st.container())
    with chart, st.container(key=f"arch-{arch}"):
        keyed, lit = folder.questions if is_shown else (), reasons[0].teeth() if reasons[0] else ()
        look = case_look(case, keyed, lit)
        look["arch"] = None if arch == "both" else arch
        show_chart(case.exam, key="presenting", **look)
    with words:
        with st.container(horizontal=arch != "both", gap="medium"):
            for position, why in enumerate(reasons):
                with st.container(gap=None):
                    _show_question(folder, position, is_shown)
                    if why:
                        _show_lines(reason_lines(why, is_marked=position == 0))
        if not any(reasons):
            _show_lines(map(plain, case.facts(numbering)))


def _show_lines(lines: Iterable[str]) -> None:
    """Side by side as far as they fit, so that none breaks in the middle."""
    with st.container(horizontal=True, vertical_alignment="center"):
        for line in lines:
            st.markdown(line, width="content")


def _reasons(folder: Folder, position: int) -> Feedback | None:
    """None for a key that the lecturer changed, and for teeth: three would not fit."""
    case = folder.case_set.cases[folder.at]
    key = case.questions[position].key
    if case.teeth or folder.questions[position].key != key:
        return None
    return case.feedback(position, key[0], state.numbering())


def _show_question(folder: Folder, position: int, is_shown: bool) -> None:
    question, numbering = folder.questions[position], state.numbering()
    if not is_shown:
        st.subheader(question.prompt(numbering), anchor=False)
        return
    st.caption(question.prompt(numbering))
    st.subheader(question.key_text(numbering), anchor=False)
    cases = (student.by_case for student in folder.students)
    votes = Counter(each[folder.at][position].given for each in cases if folder.at < len(each))
    if votes:
        said = (f"{question.name(given, numbering)} ({n})" for given, n in votes.most_common(3))
        st.markdown(f"The class said: {', '.join(said)}")
