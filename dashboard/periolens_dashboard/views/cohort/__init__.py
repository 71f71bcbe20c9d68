"""The Cohort page: the Morelli paper's tables and figures for any set of exams."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from periolens.cohort.comparison import compare_groups
from periolens.cohort.example import ABOUT
from periolens.cohort.group import select
from periolens.cohort.people import scores_table
from periolens.errors import InputError
from periolens.exam.teeth import Numbering
from periolens.formats.write import table_bytes
from periolens.report.cohort_table import TABLE_CSS
from periolens_dashboard import state
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import input_errors_shown, plain
from periolens_dashboard.ui.model_picker import model_picker
from periolens_dashboard.views.cohort import results, source
from periolens_dashboard.views.cohort.choices import View, ask_filters, ask_paper, ask_sampling
from periolens_dashboard.views.cohort.deriving import own_classes
from periolens_dashboard.views.cohort.people import people

_TABS: dict[str, Callable[[View], None]] = {
    "Class shares": results.overview,
    "Tables": results.paper_tables,
    "Heatmaps": results.heatmaps,
    "Tooth classes": results.tooth_mix,
    "Two groups": results.two_groups,
    "Robustness": results.robustness_study,
    "Over time": results.over_time,
    "People": people,
    "Your own classes": own_classes,
}
_FORMATS = {"CSV": ".csv", "Excel": ".xlsx", "Parquet": ".parquet"}


def show() -> None:
    st.html(f"<style>{TABLE_CSS}</style>")
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        st.title("Cohort", width="content", anchor=False)
        chosen = source.ask_source()
        st.space("stretch")
        model_picker()
    with st.container():
        loaded = source.load(chosen)
        if loaded is None:
            return
        study = loaded.study()
    with bar:
        conditions, sampling = ask_filters(loaded, study), ask_sampling(loaded, study)
        beside = ask_paper(loaded, study)
    view = View(loaded, select(study, conditions, sampling), beside)
    with bar:
        _offer_downloads(view)
    facts = [ABOUT] * (chosen == source.SIMULATED) + view.group.facts()
    st.markdown(f"**{plain(view.group.headline)}.** :small[{plain(' '.join(facts))}]")
    _show_tabs(view)


@st.fragment
def _show_tabs(view: View) -> None:
    """A click in here reruns only this; a tab that changes more must call `st.rerun`."""
    # Tabs forget which was open when the page is left, as for a person's chart.
    if "cohort:tab" not in st.session_state:
        st.session_state["cohort:first-tab"] = st.session_state.get("cohort:last-tab")
    first = st.session_state["cohort:first-tab"]
    tabs = st.tabs(list(_TABS), default=first, key="cohort:tab", on_change="rerun")
    for tab, (title, draw) in zip(tabs, _TABS.items(), strict=True):
        if tab.open:
            st.session_state["cohort:last-tab"] = title
            with tab, input_errors_shown():
                if (view.group.ppc < 0).all() and draw not in (results.overview, people):
                    raise InputError("None of these exams has a class. People says why.")
                draw(view)


def _offer_downloads(view: View) -> None:
    with st.popover("Download", icon=":material/download:"):
        report = partial(_report, view, state.numbering())
        download("Tables and figures as HTML", report, "cohort-report.html", key="report")
        st.caption("Scores, a row for each exam that meets the filters")
        with st.container(horizontal=True):
            for name, suffix in _FORMATS.items():
                download(name, partial(_scores, view, suffix), f"scores{suffix}", key=name)


def _scores(view: View, suffix: str) -> bytes:
    return table_bytes(scores_table(view.group), suffix)


def _report(view: View, numbering: Numbering) -> str:
    from periolens.report.cohort import cohort_report

    loaded, group = view.loaded, view.group
    try:
        pair = compare_groups(group, *loaded.compared) if loaded.compared else None
    except InputError:  # The filters have since emptied one of the groups.
        pair = None
    return cohort_report(
        group, view.beside, covariates=loaded.covariates, pair=pair, numbering=numbering
    )
