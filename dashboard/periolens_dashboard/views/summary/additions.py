"""What the clinician adds that a chart cannot know, and overrides with their reason."""

from typing import Any

import streamlit as st

from periolens.assessment.diagnosis import CHOICES, checked_override
from periolens.assessment.visit import Additions
from periolens.exam.teeth import tooth_name
from periolens_dashboard import state
from periolens_dashboard.chart.drafts import MAX_LOSS_MM
from periolens_dashboard.ui.cards import card, lead, show
from periolens_dashboard.ui.messages import input_errors_shown
from periolens_dashboard.views.summary.shown import Shown

_ANSWERS = {None: "Not answered", True: "Yes", False: "No"}
_LONGEST_REASON = 300
_LOOSE = "Kept with the chart, which is not in the records."


def show_additions(shown: Shown) -> None:
    diagnosis = shown.summary["diagnosis"]
    show(card(f"2017 classification: {diagnosis['source']}", lead(diagnosis["title"])))
    if shown.signature:
        st.info("This visit is signed. Choose **Amend…** to change it.")
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**What a chart cannot know**")
        st.caption("Saved as you go, and kept for later visits." if state.open_visit() else _LOOSE)
        _facts(shown)
    with right:
        st.markdown("**Override the suggestion**")
        st.caption("It holds at later visits, until a chart suggests worse than any before it.")
        _override(shown)


def ask_about_rehabilitation(shown: Shown) -> None:
    label = "Complex rehabilitation is needed because of periodontitis (stage IV)"
    _question(shown, "complex_rehabilitation", label)


def _facts(shown: Shown) -> None:
    numbering = state.numbering()
    st.multiselect(
        "Teeth whose loss is not from periodontitis",
        range(1, 33),
        format_func=lambda tooth: tooth_name(tooth - 1, numbering),
        help="Trauma, cervical caries, third molar surgery, endodontic drainage or fracture.",
        placeholder="None",
        **_saved(shown, "discounted_teeth"),
    )
    ask_about_rehabilitation(shown)
    st.number_input(
        "Bone or attachment lost over the last five years, mm",
        0.0,
        MAX_LOSS_MM,
        None,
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
        st.checkbox(label, **_saved(shown, name))


def _question(shown: Shown, name: str, label: str) -> None:
    st.radio(label, _ANSWERS.values(), horizontal=True, **_saved(shown, name, _ANSWERS))


def _override(shown: Shown) -> None:
    given = shown.visits[shown.position].additions.get("override") or {}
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


def _key(name: str) -> str:
    """A widget belongs to one opening of a chart, so its value cannot land on another patient."""
    return f"addition:{name}:{state.open_chart().editor.token}"


def _saved(shown: Shown, name: str, labels: dict[Any, str] | None = None) -> dict[str, Any]:
    """The arguments that make a widget show the addition `name` in force, and save it."""
    key = _key(name)
    in_force = getattr(Additions.of(shown.visits[: shown.position + 1]), name)
    value = labels[in_force] if labels else list(in_force) if in_force == () else in_force
    # Another tab may have changed it since the widget was drawn.
    if st.session_state.get(key) != value:
        st.session_state[key] = value

    def save() -> None:
        given = st.session_state[key]
        if labels:
            given = next(answer for answer, label in labels.items() if label == given)
        with input_errors_shown():
            state.save_additions({name: given})

    return {"key": key, "on_change": save, "disabled": bool(shown.signature)}
