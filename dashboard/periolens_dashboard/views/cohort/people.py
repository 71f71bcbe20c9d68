"""The list of people, with who is overdue. A click opens a person's chart."""

import datetime as dt
from functools import partial

import pandas as pd
import streamlit as st

from periolens.cohort.people import OVERDUE, recall_table
from periolens.formats.write import table_bytes
from periolens_dashboard import state
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.views.cohort.choices import View, kept

_INTERVALS = {"By each patient's risk": None, "3 months": 3, "6 months": 6, "12 months": 12}
_NO_CLASS = "No class"
_COLUMNS = {
    "patient": "Patient",
    "name": "Name",
    "date": "Date",
    "visit": "Visit",
    "class": "Class",
    "cdc_aap": "CDC/AAP",
    "stage": "Stage",
    "grade": "Grade",
    "teeth": "Teeth",
    "recall": "Recall",
    "recall_months": "Months",
    "due_by": "Due by",
    "caveats": "Caveats",
    "model": "Model",
}
_WIDTHS = {
    "Stage": 55,
    "Grade": 55,
    "Teeth": 55,
    "Months": 65,
    "CDC/AAP": 80,
    "Date": 90,
    "Due by": 90,
}


def people(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        table, only_overdue = _narrowed(view)
        download(
            "This list as Excel", partial(table_bytes, table, ".xlsx"), "people.xlsx", key="list"
        )
    order = ", the longest overdue first" * only_overdue
    st.caption(f"{len(table):,} listed{order}. Click a person to open their chart.")
    # The key changes with the rows, so that a click is never taken for another list's.
    key = f"cohort:people:{view.loaded.key}:{hash(table.index.to_numpy().tobytes())}"
    clicked = st.dataframe(
        table.drop(columns="Model", errors="ignore"),
        hide_index=True,
        height=430,
        placeholder="",
        column_config={name: st.column_config.Column(width=px) for name, px in _WIDTHS.items()},
        on_select="rerun",
        selection_mode="single-cell",
        key=key,
    )
    if cells := clicked.selection.cells:
        _open(view, int(table.index[cells[0][0]]))
    if "Recall" in table:
        st.caption(
            "By risk, recall is at 3, 6 or 12 months. Where blanks leave the risk open, a patient "
            "may be due after the shortest interval and is overdue after the longest. What a "
            "clinician added to a visit's summary is not taken into account."
        )


def _narrowed(view: View) -> tuple[pd.DataFrame, bool]:
    group, titles = view.group, [*view.group.study.model.titles, _NO_CLASS]
    table = group.study.scores.to_frame().iloc[group.rows]
    table["class"] = [titles[code] for code in group.ppc]
    if practice := view.loaded.practice:
        names = {number: patient.name for number, patient in practice.patients.items()}
        table["name"] = table["patient"].map(names)
    shown = st.multiselect(
        "Class", titles, placeholder="Any", width=420, **kept(view.loaded, "listed")
    )
    only_overdue = False
    if table["date"].notna().any():
        interval = st.selectbox(
            "Recall", list(_INTERVALS), width=220, **kept(view.loaded, "recall")
        )
        table = table.join(recall_table(group, dt.date.today(), _INTERVALS[interval]))
        is_late = table["recall"] == OVERDUE
        only_overdue = st.toggle(f"Only the {is_late.sum():,} overdue", **kept(view.loaded, "late"))
        if only_overdue:
            table = table[is_late].sort_values("due_by", kind="stable")
    table = table[table["class"].isin(shown or titles)]
    columns = [name for name in _COLUMNS if name in table and table[name].notna().any()]
    return table[columns].rename(columns=_COLUMNS), only_overdue


def _open(view: View, row: int) -> None:
    exam = view.group.study.exams[row]
    patient, date = exam.text("patient")[0], exam.text("date")[0]
    if practice := view.loaded.practice:
        state.put_on_chart(state.OpenChart.of(practice.visit(state.records(), row)))
    else:
        state.open_in_chart(exam, ", ".join(filter(None, ("From the cohort", patient, date))))
    state.go_to_chart()
