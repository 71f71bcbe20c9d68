"""A diagnosis from any model's indicators."""

import hashlib
from dataclasses import replace
from typing import Any

import streamlit as st

from periolens.assessment.numbers import Line
from periolens.latent.builtin import EXAMPLES, builtin_model
from periolens.latent.diagnosis import SETTLED_BITS, Diagnosis, diagnose, ratio_text
from periolens.latent.model import ClassModel, Item
from periolens.latent.saving import from_json, to_json
from periolens_dashboard.ui import cards
from periolens_dashboard.ui.cards import framed, table, tile, tiles, words
from periolens_dashboard.ui.messages import input_errors_shown, plain
from periolens_dashboard.views.diagnosis import displays
from periolens_dashboard.views.diagnosis.shared import OWN, OWN_KEY, kept

_MOST_BUTTONS = 4
_MOST_UNSCROLLED = 8


def show() -> None:
    top = st.container(horizontal=True, vertical_alignment="bottom")
    titles = {name: example.title for name, example in EXAMPLES.items()} | {OWN: "Your own"}
    name = top.selectbox(
        "Model", titles, format_func=titles.__getitem__, width=340, **kept("model")
    )
    model = _saved_model() if name == OWN else builtin_model(name)
    if model is None:
        st.info("Open a saved model, or make one under **Fit your own**.")
        return
    # Another model's widgets must not lend this one their values.
    key = hashlib.sha256(to_json(model).encode()).hexdigest()[:12]
    with top:
        model = _with_prevalence(_with_target(model, key) if name == OWN else model, key)
    _diagnose(model, key, name)
    displays.show(model, key)


@st.fragment
def _diagnose(model: ClassModel, key: str, name: str) -> None:
    """A fragment, as a finding changes none of the displays below it."""
    inputs, answer = st.columns([5, 6], gap="large")
    with inputs:
        findings = _findings(model, key)
        if name == OWN:
            st.caption(f"Fitted to {model.n:,.0f} cases.")
        else:
            _about(EXAMPLES[name].about, EXAMPLES[name].source, model)
    cautions = model.cautions if name == OWN else ()
    with answer, input_errors_shown():
        cards.show(
            _answer(diagnose(model, findings)),
            *(words(caution, "doubt", first="Caution.") for caution in cautions),
        )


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
    name = st.selectbox(
        "Class of interest", model.classes, model.target, width=240, **kept(f"{key}:target")
    )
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


def _answer(diagnosis: Diagnosis) -> str:
    model = diagnosis.model
    if diagnosis.call_name is None:
        return words(" ".join(diagnosis.notes), "doubt", first="No diagnosis.")
    people, showing = diagnosis.cautious.per_thousand
    per_thousand = {
        "Of 1,000 people": model.classes,
        "In the class": [f"{n:,.0f}" for n in people],
        "With these findings": ["under 1" if n < 0.5 else f"{n:,.0f}" for n in showing],
        "Probability": [diagnosis.probability_text(k) for k in range(len(people))],
    }
    return framed(
        _figures(diagnosis),
        words(_best_next(diagnosis), first=f"Most probable: {diagnosis.call_name}."),
        table(per_thousand),
        words(_each_ratio(diagnosis), "quiet"),
        *(words(note, "doubt") for note in diagnosis.notes),
    )


def _figures(diagnosis: Diagnosis) -> str:
    model = diagnosis.model
    ratio = "How many times more often these findings occur in the class than outside it"
    figures = (
        (
            f"Probability: {model.classes[model.target]}",
            diagnosis.probability_text(model.target),
            "",
        ),
        ("Likelihood ratio", ratio_text(diagnosis.cautious.likelihood_ratio), ratio),
        ("Chance the call is wrong", diagnosis.error_text, ""),
    )
    return tiles(*(tile(Line(label=a, value=b, detail=c)) for a, b, c in figures))


def _each_ratio(diagnosis: Diagnosis) -> str:
    titles = {item.name: item.title for item in diagnosis.model.items}
    ratios = diagnosis.cautious.likelihood_ratios
    each = "; ".join(f"{titles[name]}: {ratio_text(one)}" for name, one in ratios.items())
    return f"Likelihood ratio of each finding. {each}." if len(ratios) > 1 else ""


def _best_next(diagnosis: Diagnosis) -> str:
    if not diagnosis.next_indicators:
        return ""
    name, bits = next(iter(diagnosis.next_indicators.items()))
    if bits < SETTLED_BITS / 10:
        return "No other indicator is expected to change that."
    title = diagnosis.model.items[diagnosis.model.item_names.index(name)].title
    share = bits / diagnosis.doubt
    return f"Best next: {title}, expected to remove {share:.0%} of the doubt."
