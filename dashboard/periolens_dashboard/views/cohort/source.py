"""Where the cohort comes from, and its one scoring, kept in the visitor's own session."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from uuid import uuid4

import streamlit as st

from periolens.cohort import paper
from periolens.cohort.covariates import Condition
from periolens.cohort.example import example_cohort
from periolens.cohort.study import Study
from periolens.exam import Exams
from periolens.formats.tooth_table import to_tooth_table
from periolens.formats.write import table_bytes
from periolens.plurals import counted
from periolens.profiles.published import Cohort
from periolens.profiles.simulate import simulate
from periolens.progress import Progress
from periolens_dashboard import state
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.uploads import unread_columns, upload_exams

if TYPE_CHECKING:
    from periolens.cohort.practice import Practice

SIMULATED, FILES, RECORDS = "Simulated", "Your files", "Patient records"
_UPLOAD, _HERE = "cohort-files", "cohort:here"
_NEEDED = (
    "- **Your own table**, with a row for each tooth, site or person, as CSV, Excel, Parquet, "
    "SPSS, Stata or SAS. You are asked what its columns mean. Columns such as age or clinic can "
    "be filtered and tabled.\n"
    "- **NHANES:** a cycle's OHXPER, OHXDEN and DEMO, with SMQ and DIQ for smoking and diabetes.\n"
    "- **Open Dental:** its tables, or the JSON from its API."
)


@dataclass(eq=False)
class Loaded:
    """`key` lasts until the uploader is emptied: another answer or one more file keeps the weights.

    `covariates` and `compared` are what the tabs last showed, for the report to follow.
    """

    exams: Exams
    key: str
    practice: "Practice | None" = None
    scored: Study | None = None
    covariates: list[str] | None = None
    compared: tuple[Condition, Condition] | None = None

    @cached_property
    def nearest_cohort(self) -> Cohort:
        return paper.nearest_cohort(self.study())

    def study(self) -> Study:
        person, tooth = state.models()
        study = self.scored
        if study is None or study.model is not person or study.scores.tooth_model is not tooth:
            with _progress_bar() as progress:
                study = self.scored = Study.of(self.exams, person, tooth, progress)
        return study


def ask_source() -> str:
    sources = [SIMULATED, FILES, *[RECORDS] * state.keeps_records()]
    return st.segmented_control(
        "Cohort",
        sources,
        default=SIMULATED,
        required=True,
        label_visibility="collapsed",
        key="cohort:source",
        persist_state="session",
    )


def load(source: str) -> Loaded | None:
    if source == FILES:
        return _uploaded()
    if source == RECORDS:
        return _from_records()
    return _keep(source, _example(dt.date.today()), source)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    bar = st.empty()

    def report(share_done: float, step: str) -> None:
        bar.progress(share_done, step)

    try:
        yield report
    finally:
        bar.empty()


def _kept(source: str) -> Loaded | None:
    loaded: Loaded | None = st.session_state.get(f"cohort:{source}")
    return loaded


def _keep(source: str, exams: Exams, key: str) -> Loaded:
    loaded = _kept(source)
    if loaded is None or loaded.exams is not exams:
        loaded = st.session_state[f"cohort:{source}"] = Loaded(exams, key)
    return loaded


def _forget(source: str) -> None:
    st.session_state.pop(f"cohort:{source}", None)


@st.cache_resource(show_spinner="Simulating", max_entries=1)
def _example(today: dt.date) -> Exams:
    return example_cohort(today)


def _uploaded() -> Loaded | None:
    """The uploader empties when the page is left, as for a person's chart; the cohort stays."""
    had_files = st.session_state.get("cohort:had-files") and _UPLOAD in st.session_state
    if not had_files and st.session_state.get(_UPLOAD):
        st.session_state["cohort:files-key"] = uuid4().hex
    earlier = _kept(FILES)
    is_open = earlier is None or unread_columns(_UPLOAD) > 0
    with st.expander(_files_title(earlier), expanded=is_open):
        exams = upload_exams("Exams, or the tables of NHANES or Open Dental", _UPLOAD)
        has_files = st.session_state["cohort:had-files"] = bool(st.session_state.get(_UPLOAD))
        if exams is not None:
            if _keep(FILES, exams, st.session_state["cohort:files-key"]) is not earlier:
                st.rerun()
        elif earlier and (has_files or had_files):
            _forget(FILES)
            st.rerun()
        elif earlier:
            for notice in earlier.exams.notices:
                st.caption(plain(notice))
            st.button("Close the files read earlier", on_click=_forget, args=(FILES,))
        elif not has_files:
            st.markdown(_NEEDED)
            download("Download an example table", _example_file, "simulated.csv", key="layout")
    return earlier


def _files_title(loaded: Loaded | None) -> str:
    if loaded and (n_unread := unread_columns(_UPLOAD)):
        return f"Files: **{counted(n_unread, 'column')} not matched**"
    if loaded and (n_notes := len(loaded.exams.notices)):
        return f"Files: **{counted(n_notes, 'note')} on how they were read**"
    return "Files"


def _example_file() -> bytes:
    return table_bytes(to_tooth_table(simulate(20)), ".csv")


def _from_records() -> Loaded | None:
    """Read again on every return to the page, since a visit may have been charted meanwhile."""
    from periolens.cohort.practice import Practice
    from periolens.records.patients import find_patients

    if not find_patients(state.records(), limit=1):
        st.info("The records are empty. Once visits are saved, this lists who is in which class.")
        return None
    # A widget's state is gone once the page has been left.
    has_returned = _HERE not in st.session_state
    is_asked = st.button(
        "Read the records again", key=_HERE, type="tertiary", icon=":material/sync:"
    )
    loaded = _kept(RECORDS)
    if loaded is None or has_returned or is_asked:
        _forget(RECORDS)
        with _progress_bar() as progress:
            practice = Practice.read(state.records(), progress)
        loaded = st.session_state[f"cohort:{RECORDS}"] = Loaded(practice.exams, RECORDS, practice)
    return loaded
