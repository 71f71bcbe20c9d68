"""Steps on what can be concluded."""

import pandas as pd
import streamlit as st

from periolens.assessment.wording import chance
from periolens.exam.teeth import tooth_name
from periolens.profiles.classes import LETTERS
from periolens.profiles.model import shipped_person_model
from periolens.prognosis.published import PUBLISHED
from periolens.teaching.lesson import bayes_table
from periolens.teaching.questions import ANSWERS
from periolens.trees.wording import risk_text
from periolens_dashboard import state
from periolens_dashboard.learning.layout import chart_and_panel
from periolens_dashboard.ui.class_bars import show_class_bars
from periolens_dashboard.ui.text_table import text_table
from periolens_dashboard.views.lesson.exercises import choose, judge
from periolens_dashboard.views.prognosis.explorer import show_explorer

# Only indices whose pattern along the arch was measured.
_FINDINGS = {
    ("pd", 2): "Tooth {} has a pocket ≥ 4 mm",
    ("pd", 18): "Tooth {} has a pocket ≥ 4 mm",
    ("pd", 7): "Tooth {} has a pocket ≥ 4 mm",
    ("ial", 24): "Tooth {} has interproximal loss",
    ("present", 10): "Tooth {} is present",
}
_YES_NO = {"Yes": True, "No": False}
_CLAIMS = {
    "The model is 99% sure, so a second examiner would nearly always get the same class.": (
        False,
        "It treats a mouth's teeth as independent, which they are not, and so overstates. How "
        "often the class survives a re-probing is the better guide.",
    ),
    "A patient in PPC-A can need periodontal treatment.": (
        True,
        "A few deep sites hardly move the class. Always read the chart.",
    ),
    "The class tells whether the disease is advancing.": (
        False,
        "One exam shows damage so far. Only a second exam shows change.",
    ),
    "The classes are as well founded for a patient of 25.": (
        False,
        "They were found in adults of about 60, and checked in adults of 30 and over.",
    ),
    "Periolens scores with the authors' own parameters.": (
        False,
        "Those are not published. Periolens reconstructs them from the paper's tables and NHANES, "
        "and some patterns along the arch are borrowed or assumed.",
    ),
}


def bayes() -> None:
    working, panel = chart_and_panel()
    with panel:
        st.markdown(
            "Multiply each class's share by the chance of the findings within it, and scale the "
            "products to 100%. What was not examined drops out: it never counts as healthy.\n\n"
            "**Can you make Posterior Disease the likeliest class?**"
        )
        found = {place: answer for place in _FINDINGS if (answer := _ask(place)) is not None}
        table = bayes_table(found)
        if LETTERS[table.posterior.argmax()] == "E":
            judge(True, "PPC-E has the largest product. Change one finding: does it stay ahead?")
        st.caption("After Rindskopf 2002, The use of latent class analysis in medical diagnosis.")
    with working:
        columns = {
            "Class": list(ANSWERS["ppc"].values()),
            "Share (prior)": [f"{share:.1%}" for share in table.prior],
            "× chance of the findings": [f"{each:.3g}" for each in table.likelihood],
            "= product": [f"{each:.3g}" for each in table.prior * table.likelihood],
            "Scaled (posterior)": list(map(chance, table.posterior)),
        }
        text_table(pd.DataFrame(columns))
        rows = {"Prior": table.prior, "Posterior": table.posterior}
        show_class_bars(rows, shipped_person_model())


def prognosis() -> None:
    tooth = {"bone_loss": 50, "furcation": 1}
    risks = sorted({leaf.risk for leaf in PUBLISHED.leaves})
    about, question = st.columns(2, gap="large")
    about.markdown(
        "A class is about the mouth today; a prognosis is about one tooth's next ten years. "
        "Rahim-Wöstefeld and colleagues followed 110 treated patients in maintenance, and sorted "
        "their teeth by a few questions. Even most teeth with over 60% bone loss were kept."
    )
    with question:
        choose(
            "Use the tree: what is the risk with 50% bone loss and furcation involvement?",
            list(map(risk_text, risks)),
            risk_text(PUBLISHED.place_one(tooth).risk[0]),
            "Now try an abutment at age 62, with no furcation involvement: small groups give a "
            "tree odd corners.",
        )
    show_explorer(PUBLISHED)


def limits() -> None:
    with st.container(width=820):
        st.markdown("A class describes a pattern. Where does that stop? **True or false:**")
        for claim, (is_true, why) in _CLAIMS.items():
            choose(claim, ["True", "False"], str(is_true), why)
        st.page_link(
            st.Page(lambda: None, title="Now practise", url_path="practice"),
            icon=":material/arrow_forward:",
        )


def _ask(place: tuple[str, int]) -> bool | None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        text = _FINDINGS[place].format(tooth_name(place[1], state.numbering()))
        st.markdown(text, width="stretch")
        given = st.segmented_control(text, list(_YES_NO), label_visibility="collapsed")
    return _YES_NO.get(given or "")
