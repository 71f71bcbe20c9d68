"""A diagnosis from any model's indicators."""

import hashlib
from dataclasses import replace
from typing import Any

import streamlit as st

from periolens.latent.builtin import EXAMPLES, builtin_model
from periolens.latent.diagnosis import SETTLED_BITS, Diagnosis, diagnose, ratio_text
from periolens.latent.model import ClassModel, Item
from periolens.latent.saving import from_json, to_json
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.text_table import text_table
from periolens_dashboard.views.diagnosis import displays
from periolens_dashboard.views.diagnosis.shared import OWN, OWN_KEY, kept

_MOST_BUTTONS = 4
_MOST_UNSCROLLED = 8


def show() -> None:
    inputs, answer = st.columns([5, 6], gap="large")
    with inputs:
        titles = {name: example.title for name, example in EXAMPLES.items()} | {OWN: "Your own"}
        top = st.container(horizontal=True)
        name = top.selectbox("Model", titles, format_func=titles.__getitem__, **kept("model"))
        model = _saved_model() if name == OWN else builtin_model(name)
        if model is None:
            answer.info("Open a saved model, or make one under **Fit your own**.")
            return
        # Another model's widgets must not lend this one their values.
        key = hashlib.sha256(to_json(model).encode()).hexdigest()[:12]
        if name == OWN:
            model = _with_target(model, key)
        with top:
            model = _with_prevalence(model, key)
        findings = _findings(model, key)
    with answer:
        _answer(diagnose(model, findings))
    if name == OWN:
        st.caption(f"Fitted to {model.n:,.0f} cases.")
        for caution in model.cautions:
            answer.warning(f"**Caution.** {plain(caution)}")
    else:
        with inputs:
            _about(EXAMPLES[name].about, EXAMPLES[name].source, model)
    displays.show(model, key)


def _about(about: str, source: str, model: ClassModel) -> None:
    st.caption(plain(f"Fitted to {model.n:,.0f} cases. {about}"))
    with st.expander("Cautions and source" if model.cautions else "Source"):
        st.markdown("\n\n".join(map(plain, [*model.cautions, source])))


def _saved_model() -> ClassModel | None:
    with st.expander("Open a saved model", expanded=OWN_KEY not in st.session_state):
        file = st.file_uploader("Saved model", "json", label_visibility="collapsed")
    if file is not None:
        st.session_state[OWN_KEY] = from_json(file.getvalue(), file.name)
    model: ClassModel | None = st.session_state.get(OWN_KEY)
    return model


def _with_target(model: ClassModel, key: str) -> ClassModel:
    name = st.selectbox("Class of interest", model.classes, model.target, **kept(f"{key}:target"))
    return replace(model, target=model.classes.index(name))


def _with_prevalence(model: ClassModel, key: str) -> ClassModel:
    in_sample = min(max(round(100 * float(model.shares[model.target]), 1), 0.1), 99.9)
    prevalence = st.number_input(
        "Prevalence, %",
        0.1,
        99.9,
        in_sample,
        5.0,
        "%g",
        help=f"Among your own patients. In the model's sample it was {in_sample}%.",
        width=150,
        **kept(f"{key}:prevalence:{model.target}"),
    )
    return model if prevalence == in_sample else model.with_prevalence(prevalence / 100)


def _findings(model: ClassModel, key: str) -> dict[str, Any]:
    items = [item for item in model.items if item.levels]
    findings: dict[str, Any] = {}
    with st.container(height=460 if len(items) > _MOST_UNSCROLLED else "content", gap="xsmall"):
        for item in items:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(plain(item.title), width="stretch")
                findings[item.name] = _level(item, key)
    for predictor in model.predictors:
        label, state = plain(predictor.name), kept(f"{key}:predictor:{predictor.name}")
        findings[predictor.name] = (
            st.selectbox(label, predictor.levels, None, placeholder="Unknown", **state)
            if predictor.levels
            else st.number_input(label, value=None, placeholder="Unknown", format="%g", **state)
        )
    return findings


def _level(item: Item, key: str) -> str | None:
    label, state = plain(item.title), kept(f"{key}:item:{item.name}")
    if len(item.levels) > _MOST_BUTTONS or len("".join(item.levels)) > 20:
        return st.selectbox(
            label, item.levels, None, placeholder="Unknown", label_visibility="collapsed", **state
        )
    shown = ["Unknown", *displays.level_names(item)]
    at = st.segmented_control(
        label,
        range(len(shown)),
        default=0,
        required=True,
        format_func=lambda at: plain(shown[at]),
        label_visibility="collapsed",
        **state,
    )
    return item.levels[at - 1] if at else None


def _answer(diagnosis: Diagnosis) -> None:
    model = diagnosis.model
    if diagnosis.call_name is None:
        st.warning(plain(" ".join(diagnosis.notes)), title="No diagnosis")
        return
    with st.container(border=True):
        target = plain(model.classes[model.target])
        with st.container(horizontal=True):
            st.metric(f"Probability: {target}", diagnosis.probability_text(model.target))
            st.metric(
                "Likelihood ratio",
                ratio_text(diagnosis.cautious.likelihood_ratio),
                help="How many times more often these findings occur in the class than outside it.",
            )
            st.metric("Chance the call is wrong", diagnosis.error_text)
        st.markdown(f"Most probable: **{plain(diagnosis.call_name)}**. {_best_next(diagnosis)}")
        people, showing = diagnosis.cautious.per_thousand
        text_table(
            {
                "Of 1,000 people": model.classes,
                "In the class": [f"{n:,.0f}" for n in people],
                "With these findings": ["under 1" if n < 0.5 else f"{n:,.0f}" for n in showing],
                "Probability": map(diagnosis.probability_text, range(len(people))),
            }
        )
        titles = {item.name: item.title for item in model.items}
        if len(ratios := diagnosis.cautious.likelihood_ratios) > 1:
            each = "; ".join(f"{titles[name]}: {ratio_text(one)}" for name, one in ratios.items())
            st.caption(plain(f"Likelihood ratio of each finding. {each}."))
    for note in diagnosis.notes:
        st.info(plain(note))


def _best_next(diagnosis: Diagnosis) -> str:
    if not diagnosis.next_indicators:
        return ""
    name, bits = next(iter(diagnosis.next_indicators.items()))
    if bits < SETTLED_BITS / 10:
        return "No other indicator is expected to change that."
    title = diagnosis.model.items[diagnosis.model.item_names.index(name)].title
    share = bits / diagnosis.doubt
    return f"Best next: **{plain(title)}**, expected to remove {share:.0%} of the doubt."
