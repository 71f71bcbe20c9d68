"""The students' files in, and the hardest cases and the common confusions out."""

from collections import Counter
from functools import partial

import pandas as pd
import streamlit as st

from periolens.errors import InputError
from periolens.formats.write import table_bytes
from periolens.plurals import counted
from periolens.teaching.files import LARGEST_FILE_MB, Reader
from periolens.teaching.practice import confusions
from periolens.teaching.sets import KeyChanges
from periolens.teaching.summary import hardest_cases, student_scores
from periolens_dashboard import state
from periolens_dashboard.learning.cases import show_confusions
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.text_table import text_table
from periolens_dashboard.views.lecturer.desk import RESULTS, Desk, Folder, offer_presenting

MOST_FILES = 1000
_HARDEST_SHOWN, _HARDEST_PRESENTED = 8, 3
_DROPS, _PROBLEMS = "lecturer:drops", "lecturer:problems"


def show(desk: Desk) -> None:
    # Each drop gets a new, empty uploader: the desk keeps what was read, across tabs too.
    key = f"lecturer:files:{st.session_state.get(_DROPS, 0)}"
    st.file_uploader(
        "Drop the students' results here, with your saved key if you changed it",
        "json",
        accept_multiple_files=True,
        max_upload_size=LARGEST_FILE_MB,
        key=key,
        on_change=_take,
        args=(desk, key),
    )
    for problem in st.session_state.get(_PROBLEMS, ()):
        st.error(plain(problem))
    with_work = [folder for folder in desk.folders.values() if folder.results or folder.changes]
    if any(folder is not desk.open for folder in with_work):
        st.markdown("These sets have results or a changed key:")
        for folder in with_work:
            label = f"{folder.title}, {counted(len(folder.students), 'student')}"
            st.button(label, on_click=setattr, args=(desk, "open", folder), type="tertiary")
    if desk.open is not None and desk.open.results:
        _summarise(desk, desk.open)
    elif desk.open is not None:
        st.caption(f"{desk.open.title}. No results yet.")


def _take(desk: Desk, key: str) -> None:
    files, reader, sets = st.session_state[key], Reader(), Counter[str]()
    problems = [f"Drop at most {MOST_FILES:,} files at a time."] * (len(files) > MOST_FILES)
    keys: dict[str, KeyChanges] = {}
    for file in [] if problems else files:
        try:
            read = reader.read(file.getvalue(), file.name)
        except InputError as error:
            problems.append(str(error))
            continue
        code = read.case_set.code
        if read.key is not None and keys.setdefault(code, read.key) != read.key:
            problems.append(
                f"{file.name} is a second key to its set. To mark by it, drop it alone."
            )
        else:
            desk.file(read)
            sets[code] += 1
    if sets and not (desk.open and desk.open.results):
        desk.open = desk.folders[sets.most_common(1)[0][0]]
    st.session_state.update({_PROBLEMS: problems, _DROPS: st.session_state.get(_DROPS, 0) + 1})


def _summarise(desk: Desk, folder: Folder) -> None:
    students = folder.students
    marks = [mark for student in students for mark in student.marks]
    right = sum(mark.is_right for mark in marks) / len(marks)
    st.header(f"{counted(len(students), 'student')}, {right:.0%} of answers right", anchor=False)
    changed = f", with {counted(len(folder.changes), 'change')} of yours" * bool(folder.changes)
    st.caption(f"{folder.title}. Marked by the key of Periolens{changed}.")
    questions, scores = hardest_cases(students, state.numbering()), student_scores(students)
    hardest, confused = st.columns([2, 1], gap="large")
    with hardest:
        st.subheader("Hardest cases", anchor=False)
        is_several = len(folder.questions) > 1
        text_table(_readable(questions.head(_HARDEST_SHOWN), with_question=is_several))
        with st.container(horizontal=True, gap="xsmall"):
            for case in questions["case"].unique()[:_HARDEST_PRESENTED].tolist():
                offer_presenting(desk, folder, RESULTS, case - 1)
    with confused:
        st.subheader("Common confusions", anchor=False)
        if found := confusions(marks):
            show_confusions(found)
        else:
            st.markdown("No class, stage or grade was taken for another.")
        with st.container(horizontal=True, gap="xsmall"):
            for name, table in (("questions", questions), ("students", scores)):
                file = partial(table_bytes, table, ".csv")
                download(f"All {name} as CSV", file, f"{name}.csv", key=f"lecturer:{name}")
        st.button("Clear these results", on_click=folder.results.clear, type="tertiary")


def _readable(questions: pd.DataFrame, *, with_question: bool) -> pd.DataFrame:
    columns = {
        "Case": questions["case"],
        "Question": questions["question"],
        "Key": questions["key"],
        "Right": [f"{row.share_right:.0%} of {row.answers}" for row in questions.itertuples()],
        "Commonest mistake": questions["commonest_mistake"],
        "Certain but wrong": questions["certain_but_wrong"],
    }
    return pd.DataFrame(columns).drop(columns=[] if with_question else "Question")
