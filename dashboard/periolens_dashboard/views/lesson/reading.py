"""Steps on the chart itself."""

import streamlit as st

from periolens.assessment.wording import mm
from periolens.exam import Exams
from periolens.exam.sites import highest
from periolens.exam.teeth import tooth_name
from periolens.plurals import counted
from periolens.profiles.items import INDEX_LABELS, INDICES, ppc_items
from periolens.profiles.published import CITATION
from periolens.teaching.lesson import example
from periolens.teaching.questions import teeth_in
from periolens_dashboard import state
from periolens_dashboard.learning.layout import chart_and_panel
from periolens_dashboard.views.lesson.exercises import find_a_tooth, judge

_WHERE_TO_LOOK = {
    "present": "Only a natural tooth counts: not an implant, a pontic or a root.",
    "crown": "A crowned tooth is drawn in gold.",
    "ial": "Look at the first and last of a tooth's three attachment losses, on either side.",
    "pd": "One shaded depth, at any of the six sites, is enough.",
    "bop": "Count the drops on both sides: it takes three of the six.",
    "gi": "Any gingival index above 0 counts.",
    "plaque": "A square at any site counts.",
}


def read_a_chart() -> None:
    exam = example("E")
    deepest = highest(exam.pd_mm[0])
    targets = teeth_in(deepest == deepest[exam.present[0]].max())
    chart, panel = chart_and_panel()
    with chart:
        clicked = find_a_tooth(exam, "deepest", targets)
    with panel:
        st.markdown(
            "You face the patient, so their right is on your left. Each tooth is probed at six "
            "sites: three on the cheek side and three on the tongue side.\n\n"
            "- **Depth** runs from the gum margin to the bottom of the pocket. It is shaded from "
            "4 mm, and dark from 6 mm.\n"
            "- **Recession** is how far the margin has left the enamel. It is negative where the "
            "gum still covers some.\n"
            "- **Attachment loss** is their sum.\n\n"
            "**Click the tooth with the deepest pocket.**"
        )
        if clicked is not None:
            judge(clicked in targets, _deepest_site(exam, clicked))


def seven_indices() -> None:
    exam = example("D")
    chart, panel = chart_and_panel()
    with panel:
        st.markdown(
            "The profile class asks seven yes-or-no questions of each tooth, 224 in all. It sees "
            "nothing else: a pocket of 9 mm is the same yes as one of 4 mm."
        )
        index = st.radio(
            "**Choose an index, and click a tooth that has it.**",
            INDICES,
            INDICES.index("ial"),
            INDEX_LABELS.__getitem__,
        )
    targets = teeth_in(ppc_items(exam)[0, INDICES.index(index)] == 1)
    with chart:
        clicked = find_a_tooth(exam, index, targets)
    with panel:
        if clicked is None:
            st.markdown(_WHERE_TO_LOOK[index])
        elif clicked in targets:
            judge(True, f"It is a yes on {counted(len(targets), 'tooth')}, now marked.")
        else:
            judge(False, _WHERE_TO_LOOK[index])
        st.caption(CITATION)


def _deepest_site(exam: Exams, tooth: int) -> str:
    name = f"Tooth {tooth_name(tooth, state.numbering())}"
    if not exam.present[0, tooth]:
        return f"{name} is missing."
    site = 0, tooth, exam.pd_mm[0, tooth].argmax()
    return (
        f"{name} is {mm(exam.pd_mm[site])} deep at most. With a recession of "
        f"{mm(exam.rec_mm[site])}, that site has lost {mm(exam.cal_mm[site])} of attachment."
    )
