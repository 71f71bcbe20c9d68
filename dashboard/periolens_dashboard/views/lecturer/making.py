"""Choosing a set, and handing it out."""

import secrets
from functools import partial
from urllib.parse import urljoin, urlsplit

import streamlit as st

from periolens.teaching.files import TeachingFile
from periolens.teaching.links import PARAMETER, open_token, token_in, token_of
from periolens.teaching.practice import DIFFICULTIES, MIXED
from periolens.teaching.sets import MOST_CASES, SEEDS, Recipe, set_from, simulated_set
from periolens.teaching.tasks import TASKS
from periolens_dashboard import state
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import input_errors_shown
from periolens_dashboard.ui.uploads import upload_exams
from periolens_dashboard.ui.widgets import kept
from periolens_dashboard.views.lecturer.desk import MAKING, Desk, Folder, offer_presenting

_SIMULATED, _FROM_FILE = "Simulated", "Your files"


def show(desk: Desk) -> None:
    choices, handout = st.columns(2, gap="large")
    with choices, input_errors_shown():
        _make(desk)
    with handout:
        with st.container(border=True):
            if desk.open is None:
                st.subheader("No set yet", anchor=False)
                st.markdown(
                    "Press **Make the set** for a link that gives every student the same cases. "
                    "Students hand in a results file, and you drop those under **Results**."
                )
            else:
                _hand_out(desk, desk.open)
        with st.popover("Reopen a set from its link"), st.form("lecturer:reopen", border=False):
            link = st.text_input("Link or code")
            if st.form_submit_button("Reopen"):
                with input_errors_shown():
                    desk.hand_out(open_token(token_in(link)))
                    st.rerun()


def _make(desk: Desk) -> None:
    choose = partial(st.segmented_control, required=True)
    name = choose(
        "Question",
        list(TASKS),
        default="ppc",
        format_func=lambda name: TASKS[name].title,
        wrap=True,
        **kept("lecturer:task"),
    )
    task = TASKS[name or "ppc"]
    topics = st.pills(
        "Diagnoses" if task.name == "stage" else "Classes",
        list(task.topics),
        selection_mode="multi",
        default=list(task.topics),
        format_func=task.topics.__getitem__,
        wrap=True,
        **kept(f"lecturer:topics:{task.name}"),
    )
    with st.container(horizontal=True, gap="medium"):
        difficulty = choose(
            "Difficulty",
            DIFFICULTIES,
            default=MIXED,
            format_func=str.capitalize,
            help="A mixed set runs from clear to borderline. On a borderline case either answer "
            "earns credit.",
            **kept("lecturer:difficulty"),
        )
        n_cases = st.number_input("Cases", 1, MOST_CASES, 10, width=130, **kept("lecturer:n"))
    source = choose("Mouths", [_SIMULATED, _FROM_FILE], default=_SIMULATED)
    exams = None
    if source == _FROM_FILE:
        exams = upload_exams("Your own cases, or the tables of NHANES", "lecturer:exams")
        st.caption(f"Names, dates and notes are left behind. A mouth needs {task.needs}.")
    tells = st.toggle("Students see the answer after each case", True, **kept("lecturer:tells"))
    is_ready = bool(topics) and (source == _SIMULATED or exams is not None)
    if st.button("Make the set", type="primary", disabled=not is_ready):
        seed = secrets.randbelow(SEEDS)
        recipe = Recipe(task.name, tuple(topics), str(difficulty), n_cases, seed, tells)
        with st.spinner("Choosing the cases"):
            made = simulated_set(recipe) if exams is None else set_from(exams, recipe)
        desk.hand_out(made)
        if len(made.cases) < n_cases:
            st.info(f"Only {len(made.cases)} of the file's mouths fit these choices.")


def _hand_out(desk: Desk, folder: Folder) -> None:
    case_set = folder.case_set
    st.subheader(folder.title, anchor=False)
    if token := token_of(case_set):
        _show_link(token)
    else:
        st.markdown(
            "Your own charts do not fit in a link. Give students this file, which holds no "
            "answers. They open it under **Practice**, **Open a set**."
        )
        name = f"set-{case_set.code}.json"
        download("Set for students", TeachingFile(case_set).to_json, name, key="lecturer:set")
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        offer_presenting(desk, folder, MAKING)
        _offer_printing(folder)


def _show_link(token: str) -> None:
    link = urljoin(st.context.url or "", f"practice?{PARAMETER}={token}")
    st.markdown("The link for students. It holds no answers.")
    st.code(link, language=None, wrap_lines=True)
    if urlsplit(link).hostname in ("localhost", "127.0.0.1"):
        st.caption(
            "This address works on this computer only. Students can paste the link into their own "
            "Periolens (Practice, Open a set), or you can serve one to the classroom."
        )


def _offer_printing(folder: Folder) -> None:
    from periolens.report.teaching import cases_pdf, key_pdf

    case_set, numbering = folder.case_set, state.numbering()
    buttons = st.container(horizontal=True, gap="xsmall", width="content")
    paper = st.selectbox(
        "Paper", ["a4", "letter"], format_func=str.title, label_visibility="collapsed", width=100
    )
    with buttons:
        cases = partial(cases_pdf, case_set, numbering, paper)
        download("Print the cases", cases, f"cases-{case_set.code}.pdf", key="lecturer:print")
        key = partial(key_pdf, case_set, dict(folder.changes), numbering, paper)
        download("Print the key", key, f"key-{case_set.code}.pdf", key="lecturer:print-key")
