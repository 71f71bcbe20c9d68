"""Other charts onto the page, and this one off it as a file."""

import streamlit as st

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


def open_menu() -> None:
    typed = state.set_aside()
    chosen = st.menu_button("Open", [EMPTY, *[TYPED] * bool(typed), FILE, *EXAMPLES], key="open")
    if chosen == FILE:
        _open_file()
    elif chosen in EXAMPLES:
        _open_example(chosen)
    elif chosen:
        _open(typed if typed and chosen == TYPED else OpenChart())


def offer_examples() -> None:
    with st.container(gap="xxsmall", key="examples"):
        st.caption("Or try a simulated patient")
        for example in EXAMPLES:
            if st.button(example.removeprefix("Simulated "), width="stretch"):
                _open_example(example)


def _open_example(example: str) -> None:
    from periolens.profiles.simulate import example_patients

    _open(OpenChart(example_patients()[EXAMPLES.index(example)], label=example))


def _open(chart: OpenChart) -> None:
    state.put_on_chart(chart)
    st.rerun()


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
            _open(OpenChart(decode(encode(exams[row])), label=names[row]))


def _names(exams: Exams) -> list[str]:
    parts = zip(exams.text("patient"), exams.text("date"), exams.text("visit"), strict=True)
    return [" · ".join(filter(None, each)) or "From a file" for each in parts]


def download_button(chart: OpenChart) -> None:
    numbering = state.numbering()

    def table() -> bytes:
        from periolens.formats.write import table_bytes

        return table_bytes(to_tooth_table(chart.exam, numbering), ".csv")

    download("Download", state.logged_export(table), "tooth-table.csv", key="download-chart")
