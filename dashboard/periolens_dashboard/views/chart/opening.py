"""Other charts onto the page, and this one off it as a file."""

import streamlit as st

from periolens.clinical.visit_kinds import KIND_COLUMN
from periolens.exam import Exams
from periolens.formats.tooth_table import to_tooth_table
from periolens.profiles.classes import PPC_NAMES
from periolens.records.codec import decode, encode
from periolens_dashboard import state
from periolens_dashboard.state import OpenChart
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import input_errors_shown

EMPTY, TYPED, FILE = "An empty chart", "The chart I was typing", "A file…"
EXAMPLES = [f"Simulated PPC-{letter} {name}" for letter, name in PPC_NAMES.items()]
MOST_LISTED = 10_000
_CHOSEN = "chart_to_open"


def open_chosen() -> None:
    """Before the page is drawn, but not in a callback: the last keys typed must be taken first."""
    chosen = st.session_state.get(_CHOSEN)
    if chosen in EXAMPLES:
        from periolens.profiles.simulate import example_patients

        state.put_on_chart(OpenChart(example_patients()[EXAMPLES.index(chosen)], label=chosen))
    elif chosen in (EMPTY, TYPED):
        state.put_on_chart((state.set_aside() if chosen == TYPED else None) or OpenChart())
    st.session_state[_CHOSEN] = None


def open_menu() -> None:
    choices = [EMPTY, *[TYPED] * bool(state.set_aside()), FILE, *EXAMPLES]
    chosen = st.menu_button(
        "Open", choices, key="open", on_click=lambda: _choose(st.session_state["open"])
    )
    if chosen == FILE:
        _open_file()


def offer_examples() -> None:
    with st.container(gap="xxsmall", key="examples"):
        st.caption("Or try a simulated patient")
        for example in EXAMPLES:
            label = example.removeprefix("Simulated ")
            st.button(label, on_click=_choose, args=(example,), width="stretch")


def _choose(name: str) -> None:
    st.session_state[_CHOSEN] = name


@st.dialog("Open a file", width="medium")
def _open_file() -> None:
    from periolens_dashboard.ui.uploads import upload_exams

    exams = upload_exams("A tooth table, or an export from other software", "chart-file")
    if exams is None:
        return
    names = _names(exams[:MOST_LISTED])
    row = 0
    if len(exams) > 1:
        among = f"the first {MOST_LISTED:,}" if len(exams) > MOST_LISTED else f"{len(exams):,}"
        row = st.selectbox(f"Exam, of {among}", range(len(names)), format_func=names.__getitem__)
    if st.button("Open on the chart", type="primary"):
        with input_errors_shown():
            state.put_on_chart(OpenChart(decode(encode(exams[row])), label=names[row]))
            st.rerun()


def _names(exams: Exams) -> list[str]:
    parts = zip(exams.text("patient"), exams.text("date"), exams.text("visit"), strict=True)
    return [" · ".join(filter(None, each)) or "From a file" for each in parts]


def download_button(chart: OpenChart) -> None:
    numbering = state.numbering()

    def table() -> bytes:
        from periolens.formats.write import table_bytes

        kind = {KIND_COLUMN: chart.visit.kind} if chart.visit else {}
        return table_bytes(to_tooth_table(chart.exam, numbering).assign(**kind), ".csv")

    download("Download", state.logged_export(table), "tooth-table.csv", key="download-chart")
