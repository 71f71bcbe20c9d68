"""Steps on the classes."""

import streamlit as st

from periolens.assessment.headline import INDEX_WORDS, headline
from periolens.exam.teeth import tooth_name
from periolens.figures.class_profiles import class_panels, model_footer, tooth_item_heatmap
from periolens.figures.heatmaps import arch_heatmap
from periolens.figures.teaching import category_flow
from periolens.profiles.classes import LETTERS, PPC_MEANINGS, TPC_MEANINGS
from periolens.profiles.model import shipped_person_model, shipped_tooth_model
from periolens.profiles.published import CITATION, DARIC
from periolens.teaching import lesson
from periolens.teaching.questions import ANSWERS
from periolens_dashboard import state
from periolens_dashboard.chart.widget import class_badge, show_chart
from periolens_dashboard.learning.layout import CLASS_ROWS, chart_and_panel, chart_title
from periolens_dashboard.ui.class_bars import show_class_bars
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.views.lesson.exercises import choose, find_a_tooth, judge

_PPC, _TPC = ANSWERS["ppc"], ANSWERS["tpc"]
_SHARES = {"Hardly any": 0.0, "One in ten": 0.1, "One in three": 1 / 3, "Two in three": 2 / 3}


def person_classes() -> None:
    chart, panel = chart_and_panel()
    with panel:
        st.markdown(
            "Nobody defined these classes. They are the seven patterns that latent class "
            f"analysis found among {DARIC.people.sum():,} older adults."
        )
        ppc = _class_picker("ppc", "E")
        rival = lesson.most_confused_with(ppc)
        st.markdown(
            f"**{_PPC[ppc]}.** {PPC_MEANINGS[ppc]}\n\n"
            f"In simulated re-probings it is most often confused with **{_PPC[rival]}**. "
            f"{PPC_MEANINGS[rival]}"
        )
        view = _view_picker([f"A mouth of {ppc}", "Heatmap", f"A mouth of {rival}"])
        index, finding = lesson.telling_index(ppc, rival)
        choose(
            f"In the mouth of {ppc}, which index speaks most against {rival}?",
            [word.capitalize() for word in INDEX_WORDS.values()],
            INDEX_WORDS[index].capitalize(),
            f"This mouth has {finding}.",
        )
        st.caption(CITATION)
    with chart:
        if view == 1:
            _show_heatmap(ppc)
        else:
            shown = rival if view else ppc
            chart_title(_PPC[shown])
            show_chart(lesson.example(shown), key="lesson", rows=CLASS_ROWS)


def tooth_classes() -> None:
    chart, panel = chart_and_panel()
    with panel:
        st.markdown(
            "Each tooth has a class of its own, from 14 findings. These tell loss between the "
            "teeth from loss on the cheek or tongue side, and a deep pocket from a moderate one."
        )
        tpc = _class_picker("tpc", "E")
        st.markdown(f"**{_TPC[tpc]}.** {TPC_MEANINGS[tpc]}")
        view = _view_picker(["A mouth", "Heatmap"])
    if view == 1:
        with chart:
            show_figure(tooth_item_heatmap(shipped_tooth_model()), "tooth-classes")
        return
    exam = lesson.mouth_with(tpc)
    letters = headline(exam).tpc
    targets = [tooth for tooth, letter in enumerate(letters) if letter == tpc]
    badges = {tooth: class_badge(letter) for tooth, letter in enumerate(letters) if letter}
    with chart:
        clicked = find_a_tooth(exam, f"tpc:{tpc}", targets, badges)
    with panel:
        st.markdown(f"**Click a tooth of class {tpc}.**")
        if clicked is not None:
            name, letter = f"Tooth {tooth_name(clicked, state.numbering())}", letters[clicked]
            said = f"is {_TPC[letter]}. {TPC_MEANINGS[letter]}" if letter else "is missing."
            judge(letter == tpc, f"{name} {said}")
        st.caption(CITATION)


def not_a_stage() -> None:
    figure, panel = chart_and_panel()
    share = lesson.diseased_share_of_health()
    with panel:
        st.markdown(
            "A case definition or a stage turns on a mouth's **worst** sites. A class describes "
            "**all** of it, lost teeth included. So A to G is no ladder, and each CDC/AAP "
            "category spreads over many classes."
        )
        choose(
            "How many in PPC-A, “Health”, have moderate or severe periodontitis?",
            list(_SHARES),
            min(_SHARES, key=lambda words: abs(_SHARES[words] - share)),
            f"{share:.0%}. Two bad sites make a case, and hardly move a class. “Health” is the "
            "name of a pattern, never a diagnosis.",
        )
        lit = _class_picker("ppc", "A", label="Follow a class")
        st.caption(f"Table 1 of {CITATION}. Its “mild” is wider than the definition of 2012.")
    with figure:
        show_figure(category_flow(DARIC, lit), "category-to-class")


def weight_of_hygiene() -> None:
    figure, panel = chart_and_panel()
    spotless = lesson.classes_after("G", False)
    stays = spotless[LETTERS.index("G")]
    with panel:
        st.markdown(
            "Three of the seven indices are plaque, gingival index and bleeding. They can change "
            "within weeks, while lost attachment and lost teeth stay lost."
        )
        choose(
            "Clean up mouths of PPC-G, and leave every pocket. How many are still G?",
            list(_SHARES),
            min(_SHARES, key=lambda words: abs(_SHARES[words] - stays)),
            f"{stays:.0%}. Most become {_PPC[LETTERS[spotless.argmax()]]}. A better class after "
            "hygiene does not mean that the pockets have healed.",
        )
        states = {"As they are": None, "Spotless": False, "Inflamed, with plaque": True}
        now = st.radio("Then see what happens to every class. Make all mouths:", list(states))
    with figure:
        chart_title(f"Where {lesson.MOUTHS_TRIED} mouths of each class end up", "Simulated mouths")
        rows = {title: lesson.classes_after(ppc, states[now]) for ppc, title in _PPC.items()}
        show_class_bars(rows, shipped_person_model())


def _class_picker(kind: str, default: str, label: str = "Class") -> str:
    return str(
        st.segmented_control(
            label, LETTERS, default=default, required=True, key=f"lesson:{kind}:{label}"
        )
    )


def _view_picker(names: list[str]) -> int:
    positions = range(len(names))
    return st.segmented_control(
        "Show", positions, default=0, required=True, format_func=names.__getitem__
    )


def _show_heatmap(ppc: str) -> None:
    model = shipped_person_model()
    figure = arch_heatmap(
        class_panels(model, LETTERS.index(ppc)),
        title=f"{_PPC[ppc]}: per cent with each finding",
        footer=model_footer(model),
        numbering=state.numbering(),
    )
    show_figure(figure, "heatmap")
