"""The tabs that describe the cohort."""

import numpy as np
import streamlit as st

from periolens.cohort import robustness, tables
from periolens.cohort.comparison import compare_groups
from periolens.cohort.covariates import Condition, Covariate
from periolens.cohort.layout import Table
from periolens.cohort.teeth import mix_table
from periolens.cohort.transitions import transition_table
from periolens.figures import cohort as figures
from periolens.report.cohort_table import table_html
from periolens_dashboard import state
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.views.cohort.choices import View, ask_kind, kept

_TABLES = ("1 People", "2 Findings", "3 CDC/AAP and stage", "4 Posteriors")


def show_tables(*shown: Table) -> None:
    for table in shown:
        st.html(table_html(table))


def overview(view: View) -> None:
    show_figure(figures.shares_figure(view.group, view.beside), "class-shares")
    show_tables(tables.shares_table(view.group, view.beside))


def paper_tables(view: View) -> None:
    group = view.group
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = _switch(view, "Table", _TABLES)
        if chosen == _TABLES[0]:
            offered, usual = (
                tables.tabled_covariates(group.study),
                tables.usual_covariates(group.study),
            )
            names = st.multiselect("Covariates", offered, usual, **kept(view.loaded, "covariates"))
            view.loaded.covariates = names
    if chosen == _TABLES[0]:
        show_tables(tables.table_1(group, names))
    elif chosen == _TABLES[1]:
        show_tables(tables.table_2(group))
    elif chosen == _TABLES[2]:
        show_tables(tables.table_3(group, view.beside), tables.cases_table(group))
    else:
        show_tables(*tables.table_4(group))


def heatmaps(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        ppc = _ask_class(view)
        shown = _switch(view, "Show", ("Observed and model", "Their difference", "TPC by tooth"))
    numbering = state.numbering()
    if shown == "TPC by tooth":
        figure = figures.tooth_classes_figure(view.group, ppc, numbering)
    else:
        difference = shown == "Their difference"
        figure = figures.responses_figure(
            view.group, ppc, difference=difference, numbering=numbering
        )
    show_figure(figure, "cohort-heatmap")


def tooth_mix(view: View) -> None:
    show_figure(figures.mix_figure(view.group), "tooth-class-mix")
    show_tables(mix_table(view.group))


def two_groups(view: View) -> None:
    covariates = view.group.study.covariates
    names = [name for name, it in covariates.items() if len(it.levels) != 1]
    if not names:
        st.info("Groups are told apart by a column such as sex or site, and this cohort has none.")
        return
    with st.container(horizontal=True):
        first = names.index("sex") if "sex" in names else 0
        name = st.selectbox("Compare by", names, first, width=240, **kept(view.loaded, "by"))
        sides = _ask_sides(view, covariates[name])
    view.loaded.compared = sides
    if sides is None:
        st.info("Choose who is in each group.")
        return
    pair = compare_groups(view.group, *sides)
    show_tables(pair.table)
    show_figure(figures.two_groups_figure(pair, state.numbering()), "two-groups")


def robustness_study(view: View) -> None:
    with st.container(horizontal=True, gap="medium"):
        kind = ask_kind(view.loaded, "robust-kind")
        drops = {f"Drop {n}": n for n in robustness.possible_drops(view.group, kind)}
        options = (*drops, *["Part of the mouth"] * (kind == "PPC"))
        if not options:
            st.info("These teeth have no index to spare, so there is none to drop.")
            return
        chosen = _switch(view, "What if less had been recorded?", options)
    if chosen in drops:
        show_tables(robustness.dropping_table(view.group, drops[chosen], kind))
    else:
        show_tables(robustness.partial_mouth_table(view.group))


def over_time(view: View) -> None:
    if table := transition_table(view.group):
        show_tables(table)
    else:
        st.info("No patient here has two exams. Exams are linked by the column *patient*.")


def _switch(view: View, label: str, options: tuple[str, ...]) -> str:
    keys = kept(view.loaded, f"{label}:{options}")
    return str(st.segmented_control(label, options, default=options[0], required=True, **keys))


def _ask_class(view: View) -> int:
    titles, ppc = view.group.study.model.titles, view.group.ppc
    shown = [titles[k] for k in np.unique(ppc[ppc >= 0])]
    return titles.index(st.selectbox("Class", shown, width=260, **kept(view.loaded, "class")))


def _ask_sides(view: View, covariate: Covariate) -> tuple[Condition, Condition] | None:
    if not covariate.levels:
        middle = float(np.nanmedian(covariate.values))
        keys = kept(view.loaded, f"cut:{covariate.name}")
        return covariate.split_at(st.number_input("Split at", value=middle, width=200, **keys))
    first, second = (
        st.multiselect(label, covariate.levels, level, **kept(view.loaded, label + covariate.name))
        for label, level in zip(("First group", "Second group"), covariate.levels, strict=False)
    )
    return (covariate.among(first), covariate.among(second)) if first and second else None
