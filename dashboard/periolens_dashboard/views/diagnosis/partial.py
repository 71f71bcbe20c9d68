"""This patient's profile class from part of the exam, beside the full exam's."""

from functools import cache

import numpy as np
import streamlit as st

from periolens.assessment.headline import Headline, headline
from periolens.exam import Exams
from periolens.exam.teeth import tooth_name
from periolens.figures.diagnosis import steps_figure
from periolens.latent.diagnosis import SETTLED_BITS, bits_of, percent
from periolens.latent.posterior import MISSING
from periolens.profiles.items import INDICES, MEASURED, ppc_items
from periolens.profiles.model import PersonModel
from periolens.profiles.partial_exam import TOOTH_SETS, Protocol, belief, index_by_index, next_steps
from periolens.profiles.partial_exam_agreement import Agreement, agreement
from periolens.profiles.simulate import example_patients
from periolens_dashboard import state
from periolens_dashboard.chart.widget import show_chart
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.ui.text_table import or_dash, text_table
from periolens_dashboard.views.diagnosis.shared import kept, show_ranking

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
_examples = cache(example_patients)


def show() -> None:
    exam, model = _exam(), state.models()[0]
    items = ppc_items(exam)[0]
    full = model.posterior(items)
    said = headline(exam, numbering=state.numbering(), model=model, wait_for_presence=False)
    if said.ppc is None:
        st.info(plain(said.waiting))
        return
    protocol = _protocol(items)
    known = protocol.apply(items)
    measured = agreement(protocol.as_recorded(items), model)
    _answers(said, model, known, full, measured)
    steps, ahead = st.columns([3, 2], gap="large")
    with steps:
        st.subheader("From prior to posterior", anchor=False)
        rows = {
            "Before any finding" if step == "prior" else f"+ {_NAMES[step]}": shares
            for step, shares in index_by_index(known, model).items()
        }
        show_figure(steps_figure(rows | {"<b>Full chart</b>": full}, model), "prior-to-posterior")
    with ahead:
        _next(known, model, measured)
    _details(exam, model, protocol, measured)


def _exam() -> Exams:
    if (exam := state.open_exam()) is not None:
        return exam
    examples = _examples()
    names = list(examples.text("patient"))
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
    return examples[names.index(name)]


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


def _answers(
    chart: Headline, model: PersonModel, known: np.ndarray, full: np.ndarray, measured: Agreement
) -> None:
    partial = belief(known, model)
    call = int(partial.argmax())
    part, whole, trust = st.columns(3, border=True)
    if (known == MISSING).all():
        _card(part, "From this part", "Nothing is observed", "The bars show the prior alone.")
    else:
        verdict = "Agrees with" if call == full.argmax() else "**Differs from**"
        said = f"Probability {percent(partial[call])}. {verdict} the full chart."
        _card(part, "From this part", model.titles[call], said)
    said = f"Probability {percent(full.max())}. CDC/AAP: **{plain(chart.cdc_aap)}**."
    label = "From the full chart" + " (provisional)" * bool(chart.provisional)
    _card(whole, label, model.titles[full.argmax()], said)
    mouths = "simulated" if measured.simulated_because else "NHANES"
    confirmed = measured.confirmed[call]
    said = f"When it says {plain(model.letters[call])}, the full exam agrees in {confirmed:.0%}."
    _card(
        trust,
        "This protocol agrees with a full exam in",
        f"{measured.overall:.0%} of {measured.n:,} {mouths} mouths",
        "" if np.isnan(confirmed) else said,
    )
    if chart.alert:
        st.warning(plain(chart.alert))


def _card(column: st.delta_generator.DeltaGenerator, label: str, answer: str, note: str) -> None:
    with column.container(gap=None):
        st.caption(label)
        st.subheader(plain(answer), anchor=False)
        st.markdown(note)


def _next(known: np.ndarray, model: PersonModel, measured: Agreement) -> None:
    st.subheader("What to examine next", anchor=False)
    now = belief(known, model)
    outcomes = measured.outcomes(int(now.argmax())) if bits_of(now) < SETTLED_BITS else None
    steps = next_steps(known, model, now=outcomes)
    if not steps.indices:
        st.write("Nothing is left to examine.")
        return
    if steps.doubt < SETTLED_BITS:
        st.write("The model expects no further finding to change the class.")
        return
    by_index, by_tooth = st.tabs(["An index, on every tooth", "A tooth, with every index"])
    with by_index:
        show_ranking("Index", {_NAMES[i]: bits for i, bits in steps.indices.items()}, steps.doubt)
    with by_tooth:
        best = list(steps.teeth.items())[:_TEETH_LISTED]
        named = {tooth_name(tooth, state.numbering()): bits for tooth, bits in best}
        show_ranking("Tooth", named, steps.doubt)
    if outcomes is not None:
        st.caption(
            "The model takes teeth as independent, which makes it too sure. So the doubt here is "
            "how the full exam turned out in other mouths that got this answer."
        )


def _details(exam: Exams, model: PersonModel, protocol: Protocol, measured: Agreement) -> None:
    with st.expander("Agreement, class by class"):
        st.write(
            f"Simulated, because {measured.simulated_because}. The full exam has all seven "
            "indices. Real mouths may agree less often."
            if measured.simulated_because
            else "Measured on NHANES 2009-2012. Its full exam is teeth, attachment loss and depth "
            "on every tooth; it has none of the other four indices."
        )
        text_table(
            {
                "Class": model.titles,
                "Mouths, by the full exam": [f"{n:,}" for n in measured.counts.sum(axis=1)],
                "Found by this protocol": [or_dash(share, ".0%") for share in measured.found],
                "Its calls that are right": [or_dash(share, ".0%") for share in measured.confirmed],
            }
        )
    chart = st.expander("The teeth that are examined", key="diagnosis:chart", on_change="rerun")
    if chart.open:
        with chart:
            show_chart(exam, key="diagnosis", hidden=sorted(set(range(32)) - protocol.teeth))
    origin = "a reconstruction from published tables" if model.is_reconstruction else model.name
    st.caption(plain(f"A class describes a pattern; it is not a diagnosis. Parameters: {origin}."))
