"""What the clinician adds that a chart cannot know, and overrides with their reason."""

from typing import Any

import streamlit as st

from periolens.assessment.diagnosis import CHOICES, checked_override
from periolens.assessment.visit import Additions
from periolens.exam.teeth import tooth_name
from periolens_dashboard import state
from periolens_dashboard.ui.cards import card, lead, show
from periolens_dashboard.ui.messages import input_errors_shown
from periolens_dashboard.views.summary.shown import Shown

_ANSWERS = {None: "Not answered", True: "Yes", False: "No"}
_LONGEST_REASON = 300


def show_additions(shown: Shown) -> None:
    show(card("2017 classification", lead(shown.summary["diagnosis"]["title"])))
    if shown.signature:
        st.info("This visit is signed. Choose **Amend…** to change it.")
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**What a chart cannot know**")
        st.caption("Saved as you go, and kept for later visits.")
        _facts(shown)
    with right:
        st.markdown("**Override the suggestion**")
        st.caption("It holds at later visits, until a chart suggests worse than any before it.")
        _override(shown)


def ask_about_rehabilitation(shown: Shown) -> None:
    label = "Complex rehabilitation is needed because of periodontitis (stage IV)"
    _question(shown, "complex_rehabilitation", label)


def _facts(shown: Shown) -> None:
    said, numbering = _in_force(shown), state.numbering()
    st.multiselect(
        "Teeth whose loss is not from periodontitis",
        range(1, 33),
        said.discounted_teeth,
        lambda tooth: tooth_name(tooth - 1, numbering),
        help="Trauma, cervical caries, third molar surgery, endodontic drainage or fracture.",
        placeholder="None",
        **_saved(shown, "discounted_teeth"),
    )
    ask_about_rehabilitation(shown)
    st.number_input(
        "Bone or attachment lost over the last five years, mm",
        0.0,
        20.0,
        said.loss_in_5_years_mm,
        step=0.5,
        format="%.1f",
        placeholder="Not known",
        **_saved(shown, "loss_in_5_years_mm"),
    )
    if shown.exam.text("smoking")[0] == "former":
        _question(shown, "quit_over_5_years", "Stopped smoking more than five years ago")
    for name, label in {
        "molar_incisor": "Molar/incisor pattern",
        "systemic_factor": "A systemic or genetic risk factor other than diabetes",
        "estimate_bone_loss": "Estimate bone loss for the prognosis where there is no radiograph",
    }.items():
        st.checkbox(label, getattr(said, name), **_saved(shown, name))


def _question(shown: Shown, name: str, label: str) -> None:
    answers = list(_ANSWERS)
    given = answers.index(getattr(_in_force(shown), name))
    st.radio(label, answers, given, _ANSWERS.__getitem__, horizontal=True, **_saved(shown, name))


def _override(shown: Shown) -> None:
    given = shown.visits[shown.position].additions.get("override", {})
    with st.form(_key("override"), border=False):
        columns = [*st.columns(2), *st.columns(2)]
        values = {
            part: column.selectbox(
                part.capitalize(),
                choices,
                choices.index(given[part]) if part in given else None,
                placeholder="As suggested",
                key=_key(f"{part}:{given}"),
            )
            for column, (part, choices) in zip(columns, CHOICES.items(), strict=True)
        }
        reason = st.text_input("Reason", given.get("reason", ""), _LONGEST_REASON)
        with st.container(horizontal=True):
            sets = st.form_submit_button("Override", type="primary", disabled=bool(shown.signature))
            removes = st.form_submit_button(
                "Remove the override", disabled=bool(shown.signature) or not given
            )
    if sets or removes:
        with input_errors_shown():
            state.save_additions({"override": checked_override(values, reason) if sets else None})
            st.rerun()


def _in_force(shown: Shown) -> Additions:
    return Additions.of(shown.visits[: shown.position + 1])


def _key(name: str) -> str:
    """A widget belongs to one opening of a chart, so its value cannot land on another patient."""
    return f"addition:{name}:{state.open_chart().editor.token}"


def _saved(shown: Shown, name: str) -> dict[str, Any]:
    """The arguments that make a widget save itself as the addition `name`."""
    key = _key(name)

    def save() -> None:
        with input_errors_shown():
            state.save_additions({name: st.session_state[key]})

    return {"key": key, "on_change": save, "disabled": bool(shown.signature)}
