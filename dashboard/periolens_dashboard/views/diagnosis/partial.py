"""This patient's profile class from part of the exam, beside the full exam's."""

from functools import cache

import numpy as np
import streamlit as st

from periolens.assessment.headline import Headline, headline
from periolens.assessment.wording import teeth_listed
from periolens.exam import Exams
from periolens.exam.teeth import tooth_name
from periolens.latent.diagnosis import SETTLED_BITS, bits_of, percent
from periolens.latent.posterior import MISSING
from periolens.profiles.items import INDICES, MEASURED, ppc_items
from periolens.profiles.model import PersonModel
from periolens.profiles.partial_exam import TOOTH_SETS, Protocol, belief, index_by_index, next_steps
from periolens.profiles.partial_exam_agreement import Agreement, agreement
from periolens.profiles.simulate import example_patients
from periolens_dashboard import state
from periolens_dashboard.chart.widget import show_chart
from periolens_dashboard.ui import cards
from periolens_dashboard.ui.cards import beside, card, lead, table, words
from periolens_dashboard.ui.class_bars import class_bars
from periolens_dashboard.ui.messages import input_errors_shown, plain
from periolens_dashboard.ui.text_table import or_dash
from periolens_dashboard.views.diagnosis.shared import kept

_NAMES = {
    "present": "Teeth present",
    "crown": "Crowns",
    "ial": "Attachment loss",
    "pd": "Depth",
    "bop": "Bleeding",
    "gi": "Gingival index",
    "plaque": "Plaque",
}
_HAND_PICKED = "Hand-picked"
_FIRST_EXAMPLE = 4
_TEETH_LISTED = 5
_TEETH_ARE_A_GUESS = (
    "Do not count on that order: on simulated mouths, teeth picked at random did about as well."
)
_TOO_SURE = (
    "The model takes teeth as independent, which makes it too sure. So the doubt here is "
    "how the full exam turned out in other mouths that got this answer."
)


@st.fragment
@input_errors_shown()
def show() -> None:
    exam, model = _exam(), state.models()[0]
    numbering = state.numbering()
    items, said = state.remembered(
        "full exam",
        (exam, model, numbering),
        lambda: (
            ppc_items(exam)[0],
            headline(exam, numbering=numbering, model=model, wait_for_presence=False),
        ),
    )
    if said.ppc is None:
        st.info(plain(said.waiting))
        return
    protocol = _protocol(items)
    known = protocol.apply(items)
    measured = agreement(protocol.as_recorded(items), model)
    now, full = belief(known, model), model.posterior(items)
    cards.show(
        beside(
            _from_part(known, now, full, model),
            _from_all(said, full, model),
            _trust(now, model, measured),
        ),
        words(said.alert, "alert"),
        beside(_steps(known, full, model), _next(known, now, model, measured)),
    )
    _details(exam, model, protocol, measured)


def _exam() -> Exams:
    if (exam := state.open_exam()) is not None:
        question = (
            "What would part of the exam have said? Stage and grade are in the Visit summary."
        )
        cards.show(words(question, first=f"{state.chart_title()}."))
        return exam
    examples = _examples()
    names = list(examples)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("No chart is open, so this is a **simulated** patient:", width="content")
        name = st.selectbox(
            "Example",
            names,
            _FIRST_EXAMPLE,
            label_visibility="collapsed",
            width=340,
            **kept("mouth"),
        )
    return examples[name]


@cache
def _examples() -> dict[str, Exams]:
    examples = example_patients()
    return {name: examples[row] for row, name in enumerate(examples.text("patient"))}


def _protocol(items: np.ndarray) -> Protocol:
    recorded = [index for index, row in zip(INDICES, items, strict=True) if (row != MISSING).any()]
    with st.container(horizontal=True, gap="medium"):
        indices = st.pills(
            "Indices that are known",
            recorded,
            selection_mode="multi",
            default=[index for index in MEASURED if index in recorded],
            format_func=_NAMES.__getitem__,
            help="Only indices that are on the chart are offered.",
            **kept(f"indices:{','.join(recorded)}"),
        )
        choice = st.segmented_control(
            "On these teeth",
            [*TOOTH_SETS, _HAND_PICKED],
            default="Ramfjord's teeth",
            required=True,
            help="The half mouth is the upper right and the lower left quadrant.",
            **kept("tooth set"),
        )
    teeth = TOOTH_SETS.get(choice) or st.multiselect(
        "Teeth",
        range(32),
        format_func=lambda tooth: tooth_name(tooth, state.numbering()),
        **kept("teeth"),
    )
    counts_all = len(teeth) == 32 or st.checkbox(
        "Missing teeth are counted in the whole mouth",
        True,
        disabled="present" not in indices,
        **kept("counts all"),
    )
    return Protocol(frozenset(indices), frozenset(teeth), counts_all)


def _from_part(known: np.ndarray, now: np.ndarray, full: np.ndarray, model: PersonModel) -> str:
    label = "From this part"
    if (known == MISSING).all():
        return card(label, lead("Nothing is observed"), words("The bars show the prior alone."))
    agrees = now.argmax() == full.argmax()
    said = f"Probability {percent(now.max())}. {'Agrees with' if agrees else 'Differs from'}"
    verdict = words(f"{said} the full chart.", "" if agrees else "doubt")
    return card(label, _call(now, model), verdict)


def _from_all(chart: Headline, full: np.ndarray, model: PersonModel) -> str:
    return card(
        "From the full chart" + " (provisional)" * bool(chart.provisional),
        _call(full, model),
        words(f"Probability {percent(full.max())}. CDC/AAP: {chart.cdc_aap}."),
    )


def _call(probabilities: np.ndarray, model: PersonModel) -> str:
    return lead(model.titles[probabilities.argmax()], model.letters[probabilities.argmax()])


def _trust(now: np.ndarray, model: PersonModel, measured: Agreement) -> str:
    call = int(now.argmax())
    mouths = "simulated" if measured.simulated_because else "NHANES"
    confirmed = measured.confirmed[call]
    said = f"When it says {model.letters[call]}, the full exam agrees in {confirmed:.0%}."
    return card(
        "This protocol agrees with a full exam in",
        lead(f"{measured.overall:.0%} of {measured.n:,} {mouths} mouths"),
        words("" if np.isnan(confirmed) else said),
    )


def _steps(known: np.ndarray, full: np.ndarray, model: PersonModel) -> str:
    rows = {
        "Before any finding" if step == "prior" else f"+ {_NAMES[step]}": shares
        for step, shares in index_by_index(known, model).items()
    }
    return card("From prior to posterior", class_bars(rows | {"Full chart": full}, model))


def _next(known: np.ndarray, now: np.ndarray, model: PersonModel, measured: Agreement) -> str:
    label = "What to examine next"
    outcomes = measured.outcomes(int(now.argmax())) if bits_of(now) < SETTLED_BITS else None
    steps = next_steps(known, model, now=outcomes)
    if not steps.indices:
        return card(label, words("Nothing is left to examine."))
    if steps.doubt < SETTLED_BITS:
        return card(label, words("The model expects no further finding to change the class."))
    ranking: dict[str, list[str] | list[float]] = {
        "On every tooth": [_NAMES[index] for index in steps.indices],
        "Doubt that the model expects it to remove": [
            bits / steps.doubt for bits in steps.indices.values()
        ],
    }
    best = [tooth_name(tooth, state.numbering()) for tooth in list(steps.teeth)[:_TEETH_LISTED]]
    by_tooth = f"Tooth by tooth, it expects most from {teeth_listed(best)}. {_TEETH_ARE_A_GUESS}"
    too_sure = _TOO_SURE * (outcomes is not None)
    return card(label, table(ranking), words(by_tooth, "quiet"), words(too_sure, "quiet"))


def _details(exam: Exams, model: PersonModel, protocol: Protocol, measured: Agreement) -> None:
    source = (
        f"Simulated, because {measured.simulated_because}. The full exam has all seven "
        "indices. Real mouths may agree less often."
        if measured.simulated_because
        else "Measured on NHANES 2009-2012. Its full exam is teeth, attachment loss and depth "
        "on every tooth; it has none of the other four indices."
    )
    by_class = {
        "Class": model.titles,
        "Mouths, by the full exam": [f"{n:,}" for n in measured.counts.sum(axis=1)],
        "Found by this protocol": [or_dash(share, ".0%") for share in measured.found],
        "Its calls that are right": [or_dash(share, ".0%") for share in measured.confirmed],
    }
    with st.expander("Agreement, class by class"):
        cards.show(words(source), table(by_class))
    chart = st.expander("The teeth that are examined", key="diagnosis:chart", on_change="rerun")
    if chart.open:
        with chart:
            show_chart(exam, key="diagnosis", hidden=sorted(set(range(32)) - protocol.teeth))
    origin = "a reconstruction from published tables" if model.is_reconstruction else model.name
    st.caption(plain(f"A class describes a pattern; it is not a diagnosis. Parameters: {origin}."))
