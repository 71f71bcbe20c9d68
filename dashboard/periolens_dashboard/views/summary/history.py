"""Any two visits compared, and the trends over all of them."""

import numpy as np
import streamlit as st

from periolens.assessment.comparison import compare
from periolens.assessment.numbers import measure_lines, trends
from periolens.assessment.visit import visit_label
from periolens.clinical.change import beyond_error, change
from periolens.exam import Exams
from periolens_dashboard import state
from periolens_dashboard.chart.widget import Badge, show_chart
from periolens_dashboard.ui.cards import beside, card, show, words
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.views.summary.overview import numbers, progress_card
from periolens_dashboard.views.summary.shown import Shown

_NEEDS_TWO = "This needs two visits of a patient in the records."
_CHANGE_COLOURS = {
    -2: ("#0072B2", "#FFFFFF"),
    -1: ("#BFE0F5", "#000000"),
    1: ("#FAD9A8", "#000000"),
    2: ("#B83A00", "#FFFFFF"),
}


def show_comparison(shown: Shown) -> None:
    if len(shown.visits) < 2:
        st.info(_NEEDS_TWO)
        return
    # Numbered, as Streamlit tells options apart by their text, and one day may have two visits.
    names = [
        f"{visit_label(visit.exam)}, {visit.kind} ({number})"
        for number, visit in enumerate(shown.visits, 1)
    ]
    last, key = max(shown.position, 1), state.open_chart().editor.token
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = [
            st.selectbox(
                label, range(len(names)), start, names.__getitem__, f"{label}:{key}", width=260
            )
            for label, start in (("From", last - 1), ("To", last))
        ]
        views = ["Change in depth", "Change in attachment", "Side by side"]
        view = st.segmented_control("Show", views, default=views[0], required=True)
    first, second = sorted(chosen)
    if first == second:
        st.info("Choose two different visits.")
        return
    earlier, later = shown.visits[first].exam, shown.visits[second].exam
    numbering, model = state.numbering(), state.models()[0]
    found = state.remembered(
        "comparison",
        (earlier, later, numbering, model),
        lambda: compare(earlier, later, numbering=numbering, model=model),
    )
    lines = [*map(words, found["lines"]), words(found["classes"], "quiet")]
    show(beside(progress_card(found, most=192), card("Beyond probing error", *lines)))
    if view == "Side by side":
        _side_by_side({f"From: {names[first]}": earlier, f"To: {names[second]}": later})
        show(numbers(measure_lines(later), found["measures"]))
    else:
        _change_map(earlier, later, of_depth=view == views[0])


def show_trends(shown: Shown) -> None:
    from periolens.figures.visit import trend_figure

    charted = [visit.exam for visit in shown.visits if visit.exam.status.any()]
    if len(charted) < 2:
        st.info(_NEEDS_TWO)
        return
    show_figure(trend_figure(trends(charted)), "trends")
    st.caption(
        "On the sites probed, without third molars and implants. "
        "A gap is a visit that did not record the number."
    )


def _side_by_side(visits: dict[str, Exams]) -> None:
    columns = st.container(key="side_by_side").columns(2)
    for column, (name, exam) in zip(columns, visits.items(), strict=True):
        with column:
            st.markdown(f"**{name}**")
            show_chart(exam, key=name.partition(":")[0], rows=["pd_mm", "bop"])


def _change_map(earlier: Exams, later: Exams, *, of_depth: bool) -> None:
    found = change(earlier, later)
    change_mm = (found.depth_mm if of_depth else found.loss_mm)[0]
    if np.isnan(change_mm).all():
        st.info(f"No site has its {'depth' if of_depth else 'recession'} measured at both visits.")
        return
    levels = beyond_error(change_mm)
    badges = {
        (tooth, site): Badge(
            f"{change_mm[tooth, site]:+.0f}", *_CHANGE_COLOURS[int(levels[tooth, site])]
        )
        for tooth, site in np.argwhere(np.abs(levels) > 0).tolist()
    }
    st.caption(
        "The later visit, with its change in mm: minus is better. "
        "Dark is 3 mm or more. Pale is 2 mm, which may be probing error. 1 mm is not shown."
    )
    rows = ["pd_mm" if of_depth else "cal_mm", "bop"]
    show_chart(later, key="change", site_badges=badges, site_badge_label="Change", rows=rows)
