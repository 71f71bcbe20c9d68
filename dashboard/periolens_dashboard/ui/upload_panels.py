"""What an upload of exams shows: questions, bad rows, the columns and a mouth as read."""

import pandas as pd
import streamlit as st

from periolens.errors import InputError
from periolens.exam import Exams
from periolens.formats.header import ColumnsError
from periolens.formats.mapping import preview
from periolens.formats.names import COVARIATE, LEFT_OUT, NAMES
from periolens.formats.options import CHOICES
from periolens.formats.problems import BadRowsError
from periolens.formats.write import table_bytes
from periolens.plurals import counted
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.upload_reading import Reading


def ask_questions(reading: Reading) -> None:
    """No answer is chosen beforehand, and those given stay in view to be changed."""
    for option, question in reading.asked.items():
        choices, answer = list(CHOICES[option]), getattr(reading.options, option)
        key = f"{reading.key}:{option}"
        st.container(border=True).radio(
            plain(question.question),
            choices,
            index=choices.index(answer) if answer else None,
            format_func=CHOICES[option].__getitem__,
            horizontal=True,
            key=key,
            on_change=_keep_answer,
            args=(reading, option, key),
        )


def _keep_answer(reading: Reading, option: str, key: str) -> None:
    reading.answer(**{option: st.session_state[key]})


def show_bad_rows(reading: Reading, error: BadRowsError) -> None:
    st.error(
        f"Nothing was read. Correct {counted(error.count, 'fault')} and add the file again "
        "under the same name: it will replace this one."
    )
    _list_rows(error.rows)
    with st.container(horizontal=True):
        if error.codes:
            codes = ",".join(filter(None, [reading.options.missing_codes, *error.codes]))
            st.button(
                f"{' and '.join(error.codes)}: read as not recorded",
                key=f"{reading.key}:codes",
                on_click=reading.answer,
                kwargs={"missing_codes": codes},
            )
        if not reading.options.skip_bad:
            st.button(
                "Leave out these exams",
                key=f"{reading.key}:skip",
                on_click=reading.answer,
                kwargs={"skip_bad": True},
            )
        _download_rows(reading, error.rows)


def _list_rows(rows: pd.DataFrame) -> None:
    """The first few as text, which wraps; a table would cut the remedy off."""
    files = rows["file"].map(plain) + ", " if rows["file"].nunique() > 1 else ""
    lines = [
        f"- {file}**Row {row}, {plain(column)}:** {plain(text)}"
        for file, row, column, text in rows.assign(file=files).head(50).itertuples(index=False)
    ]
    if len(rows) > len(lines):
        lines.append("- The rest are in the download.")
    st.container(height=190 if len(lines) > 5 else "content").markdown("\n".join(lines))


def _download_rows(reading: Reading, rows: pd.DataFrame) -> None:
    key = f"{reading.key}:bad"
    download("Download the bad rows", lambda: table_bytes(rows, ".csv"), "bad-rows.csv", key=key)


def show_details(reading: Reading, outcome: Exams | InputError) -> None:
    if reading.suggested:
        _offer_suggestions(reading)
    is_read = isinstance(outcome, Exams)
    if not is_read and reading.survey.empty:
        return
    details = st.expander(
        "How the file is read",
        expanded=isinstance(outcome, ColumnsError),
        key=f"{reading.key}:details",
        on_change="rerun",
    )
    if not details.open:
        return
    with details:
        if not reading.survey.empty:
            _edit_columns(reading)
        if isinstance(outcome, Exams):
            name = " ".join(filter(None, (outcome.text(it)[0] for it in ("patient", "date"))))
            which = "The first exam" if len(outcome) > 1 else "The exam"
            st.caption(
                f"{which}{f' ({plain(name)})' if name else ''} as read. "
                "Sites are MB, B, DB, ML, L, DL; a dot is not recorded."
            )
            st.dataframe(preview(outcome[0]), hide_index=True, height=250)
        _offer_downloads(reading)


def _offer_suggestions(reading: Reading) -> None:
    pairs = [f"{column} as {name}" for column, name in reading.suggested.items()]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            f"Use the {counted(len(pairs), 'suggested column name')}",
            type="primary",
            key=f"{reading.key}:suggested",
            on_click=reading.answer,
            kwargs={"columns": {**reading.options.columns, **reading.suggested}},
        )
        more = ", and more" * (len(pairs) > 8)
        st.caption(plain(f"Reads {', '.join(pairs[:8])}{more}."), width="stretch")


def _edit_columns(reading: Reading) -> None:
    survey = reading.survey
    choices = dict.fromkeys([COVARIATE, LEFT_OUT, *NAMES, *survey["read_as"], *survey["suggested"]])
    # The editor holds edits by row, so it starts afresh once they are in the mapping.
    key = f"{reading.key}:columns:{hash(tuple(survey['read_as']))}"

    def keep_edits() -> None:
        edits = st.session_state[key]["edited_rows"].items()
        chosen = {survey["column"][int(row)]: edit["read_as"] for row, edit in edits}
        reading.answer(columns={**reading.options.columns, **chosen})

    st.data_editor(
        survey,
        hide_index=True,
        height=250 if len(survey) > 6 else "content",
        disabled=["column", "examples", "suggested"],
        column_config={
            "column": "Column in the file",
            "examples": "Examples",
            "read_as": st.column_config.SelectboxColumn(
                "Read as (double-click to change)",
                options=list(filter(None, choices)),
                required=True,
            ),
            "suggested": "Suggested" if survey["suggested"].any() else None,
        },
        key=key,
        on_change=keep_edits,
    )


def _offer_downloads(reading: Reading) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        saved = reading.options.to_json()
        download("Save the mapping", lambda: saved, "mapping.json", key=f"{reading.key}:save")
        if len(reading.left_out):
            _download_rows(reading, reading.left_out)
        st.caption("Upload the mapping with the next file to skip the questions.")
