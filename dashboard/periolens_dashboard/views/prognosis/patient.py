"""The open patient's risks on the two arches, and one tooth's path through the tree."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from periolens.assessment.visit import Additions, LooseVisit, Visit, baseline_of, visit_label
from periolens.assessment.wording import teeth_named
from periolens.clinical.dentition import lost_teeth
from periolens.exam import Exams, Status
from periolens.exam.exams import RISK_FACTORS
from periolens.exam.teeth import IS_THIRD_MOLAR, tooth_name
from periolens.figures.prognosis import risk_colours
from periolens.figures.tree import tree_figure
from periolens.plurals import counted
from periolens.prognosis.risks import Prognosis, prognose
from periolens.trees.tree import Leaf, Tree
from periolens.trees.wording import horizon_text, of_100, risk_text
from periolens_dashboard import state
from periolens_dashboard.chart.widget import Badge, show_chart
from periolens_dashboard.ui import cards
from periolens_dashboard.ui.messages import input_errors_shown
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.views.prognosis.verdict import show_verdict

_WHERE = "On the Chart page, click a tooth for its findings, and Risk factors for the patient's."
_ABUTMENTS = " Once one tooth is an abutment, or is said not to be, the rest count as none."
_OUTSIDE = "Third molars and implants are outside the model."


def show_patient(tree: Tree) -> None:
    exam = state.open_exam()
    if exam is None:
        st.info("No chart is open. Chart or import an exam, or start from an example.")
        if st.button("Open a simulated patient", type="primary"):
            from periolens.profiles.simulate import example_patients

            state.open_in_chart(example_patients()[-1], "Simulated patient")
            st.rerun()
        return
    visits = _visits_until_now(exam)
    baseline = baseline_of(visits)
    if not (baseline.exam.present & ~IS_THIRD_MOLAR).any():
        st.info("The baseline chart has no tooth to give a risk for. " + _OUTSIDE)
        return
    cards.add_style()
    mouth, detail = st.columns([3, 2], gap="medium")
    with mouth:
        headline, chart = st.container(), st.container()
        estimate = _offer_estimate(baseline.exam, tree, Additions.of(visits).estimate_bone_loss)
        found = prognose(baseline.exam, tree, estimate_bone_loss=estimate)
        with headline:
            _show_headline(found, baseline.exam, None if baseline is visits[-1] else exam)
        with chart:
            tooth = _show_arches(found, baseline.exam)
        cards.show(_needs(found, baseline.exam), _risk_list(found))
    with detail:
        _show_tooth(found, baseline.exam, tooth)


def _visits_until_now(exam: Exams) -> Sequence[Visit]:
    now = state.open_visit()
    if now is None:
        return [LooseVisit(exam, additions=state.additions())]
    visits = state.open_visits()
    return visits[: [visit.id for visit in visits].index(now.id) + 1]


def _offer_estimate(exam: Exams, tree: Tree, is_saved: bool) -> bool:
    if not prognose(exam, tree, estimate_bone_loss=True).estimated.any():
        return False
    key, visit = f"estimate_bone_loss:{state.open_chart().editor.token}", state.open_visit()
    is_signed = bool(visit and visit.is_signed)
    # Another tab may have changed it. For a signed visit it is only a way of looking.
    if key not in st.session_state or not is_signed:
        st.session_state[key] = is_saved

    def save() -> None:
        with input_errors_shown():
            state.save_additions({"estimate_bone_loss": st.session_state[key]})

    return st.toggle(
        "Estimate missing bone loss from attachment loss",
        key=key,
        on_change=None if is_signed else save,
        help="Attachment loss over an average root length, for teeth without a radiographic "
        "value. Results that rest on it are marked ≈, and stay off the patient's page.",
    )


def _show_headline(found: Prognosis, baseline: Exams, later: Exams | None) -> None:
    least, most = (f"{each[0]:.1f}" for each in found.expected_lost)
    number = ("≈ " * found.estimated.any().item()) + (
        least if least == most else f"{least} to {most}"
    )
    teeth = counted(int(found.covered.sum()), "tooth")
    title = f"Expected loss: {number} of {teeth} {horizon_text(found.tree)}"
    whose = state.chart_title()
    if later is None:
        said = cards.words(f"{whose}. Click a tooth to see its path.")
    else:
        lost = counted(int((found.covered & lost_teeth(later)).sum()), "tooth")
        when = f"{whose}, as at the baseline visit of {visit_label(baseline)},"
        said = cards.words(f"whose chart this is. Lost since then: {lost}.", first=when)
    cards.show(cards.heading(title), said)


def _show_arches(found: Prognosis, exam: Exams) -> int:
    key = f"prognosis_tooth:{state.open_chart().editor.token}"
    tooth: int = st.session_state.get(key, int(np.nan_to_num(found.lowest[0], nan=-1).argmax()))
    show_chart(
        exam,
        key="prognosis",
        badges={each: _badge(found, each) for each in np.flatnonzero(found.covered[0]).tolist()},
        badge_label="Risk",
        teeth=[tooth],
        rows=[],
        on_click=lambda clicked: st.session_state.update({key: clicked}),
    )
    return tooth


def _badge(found: Prognosis, tooth: int) -> Badge:
    low, high = found.lowest[0, tooth], found.highest[0, tooth]
    is_estimated = bool(found.estimated[0, tooth])
    title = f"{risk_text(low, high)}{', estimated' * is_estimated}: {of_100(low, high)}"
    mark = "≈" * is_estimated
    if found.group[0, tooth] == 0:
        return Badge(f"{mark}{100 * low:.0f}–{100 * high:.0f}", title=title)
    return Badge(mark + ("<1%" if low < 0.005 else f"{low:.0%}"), *risk_colours(low), title)


def _needs(found: Prognosis, exam: Exams) -> str:
    needs = [
        found.tree.used[name].title.lower() + f" ({_teeth(teeth[0])})" * (name not in RISK_FACTORS)
        for name, teeth in found.needs.items()
        if teeth[0].any()
    ]
    unexamined = (exam.status[0] == Status.UNEXAMINED) & ~IS_THIRD_MOLAR
    said = ""
    if needs:
        ranges = f"Grey badges are ranges. To narrow them, record: {'; '.join(needs)}."
        how = _WHERE + _ABUTMENTS * (not exam.recorded("abutment") and "abutment" in found.needs)
        said += cards.words(ranges, "doubt") + cards.words(how, "quiet")
    if unexamined.any():
        said += cards.words(f"Not examined, and so not counted: {_teeth(unexamined)}.", "quiet")
    return said


def _risk_list(found: Prognosis) -> str:
    results = np.stack([found.highest[0], found.lowest[0], found.estimated[0]], axis=1)
    groups = np.unique(results[found.covered[0]], axis=0)[::-1]
    members = [(results == group).all(axis=1) for group in groups]
    return cards.table(
        {
            "Risk": ["≈ " * bool(guess) + risk_text(low, high) for high, low, guess in groups],
            "Expected to be lost": [of_100(low, high) for high, low, _ in groups],
            "Which": [teeth_named(teeth, state.numbering(), most=32) for teeth in members],
        }
    )


def _teeth(marked: np.ndarray) -> str:
    return teeth_named(marked, state.numbering())


def _show_tooth(found: Prognosis, exam: Exams, tooth: int) -> None:
    name = f"Tooth {tooth_name(tooth, state.numbering())}"
    values, is_estimated = None, bool(found.estimated[0, tooth])
    if found.covered[0, tooth]:
        values = found.tooth_values(0, tooth)
        show_verdict(name, found.tree, values, is_estimated=is_estimated)
    else:
        is_outside = exam.present[0, tooth] or exam.status[0, tooth] == Status.IMPLANT
        why = _OUTSIDE if is_outside else "It is not charted as present."
        cards.show(cards.heading(f"{name}: no risk given"), cards.words(why))
    # The leaves' counts would crowd this narrow column; the explorer shows them.
    bare = found.tree.with_leaves(Leaf(leaf.risk) for leaf in found.tree.leaves)
    figure = tree_figure(bare, values, estimated=["bone_loss"] * is_estimated)
    show_figure(figure, "prognosis-tree")
