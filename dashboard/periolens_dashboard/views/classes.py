"""The Classes page: how likely each finding is, on each tooth, in each class."""

from functools import partial

import numpy as np
import streamlit as st

from periolens.figures import class_profiles
from periolens.figures.class_profiles import model_footer
from periolens.figures.heatmaps import Colours, Panel, arch_heatmap, heatmap_table
from periolens.formats.write import table_bytes
from periolens.profiles.items import INDEX_LABELS, ppc_items
from periolens.profiles.model import PersonModel, ToothModel
from periolens_dashboard import state
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.plots import show_figure

_COLOURS: dict[Colours, str] = {"safe": "Colour-blind safe", "paper": "The paper's green to red"}


@st.fragment
def show() -> None:
    person, tooth = state.models()
    titles = ["Periodontal profile classes (PPC)", "Tooth profile classes (TPC)"]
    people_tab, teeth_tab = st.tabs(titles, key="classes_tab", on_change="rerun")
    if people_tab.open:
        with people_tab:
            _show_person_classes(person)
    else:
        with teeth_tab:
            _show_tooth_classes(tooth)


def _show_person_classes(model: PersonModel) -> None:
    views = {"One index": _one_index, "One class": _one_class, "Two classes": _two_classes}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view = st.segmented_control("Show", list(views), default="One index", required=True)
        title, panels, meaning = views[view](model)
        footer = model_footer(model)
        colours, image_format = _figure_options()
        download("Data as CSV", partial(_csv, panels, title, model), "heatmap.csv", key="heatmap")
    figure = arch_heatmap(
        panels,
        title=title,
        footer=footer,
        colours="difference" if view == "Two classes" else colours,
        numbering=state.numbering(),
    )
    show_figure(figure, "heatmap", image_format=image_format)
    st.markdown(meaning)


def _csv(panels: list[Panel], title: str, model: PersonModel) -> bytes:
    return table_bytes(heatmap_table(panels).assign(figure=title, model=model.name), ".csv")


def _one_index(model: PersonModel) -> tuple[str, list[Panel], str]:
    index = st.selectbox("Index", list(INDEX_LABELS), 3, INDEX_LABELS.__getitem__, width=280)
    among = "mouths" if index == "present" else "teeth present"
    panels = class_profiles.index_panels(model, index, _patient_items())
    return f"{INDEX_LABELS[index]}: per cent of {among}", panels, _meanings(model)


def _one_class(model: PersonModel) -> tuple[str, list[Panel], str]:
    chosen = _choose_class("Class", model, _likeliest_classes(model)[0])
    panels = class_profiles.class_panels(model, chosen, _patient_items())
    title = f"{model.titles[chosen]}: per cent with each finding"
    return title, panels, _meanings(model, [chosen])


def _two_classes(model: PersonModel) -> tuple[str, list[Panel], str]:
    likeliest, runner_up = _likeliest_classes(model)[:2]
    first = _choose_class("Class", model, likeliest)
    second = _choose_class("Compared with", model, runner_up)
    title = f"{model.titles[first]} minus {model.titles[second]}, in points"
    panels = class_profiles.difference_panels(model, first, second)
    return title, panels, _meanings(model, [first, second])


def _show_tooth_classes(model: ToothModel) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Each tooth gets the class that best fits its 14 findings.", width="stretch")
        colours, image_format = _figure_options()
        download("Data as CSV", model.to_csv, "tooth-classes.csv", key="tooth-classes")
    figure = class_profiles.tooth_item_heatmap(model, colours)
    show_figure(figure, "tooth-classes", image_format=image_format)
    st.markdown(_meanings(model))


def _likeliest_classes(model: PersonModel) -> list[int]:
    """The classes, with the open patient's first; with no patient, the commonest first."""
    exam = state.open_exam()
    chances = model.shares if exam is None else model.posterior(ppc_items(exam))[0]
    return list(map(int, np.argsort(-chances)))


def _choose_class(label: str, model: PersonModel, default: int) -> int:
    positions = range(len(model.letters))
    return st.selectbox(label, positions, default, model.titles.__getitem__, width=260)


def _patient_items() -> np.ndarray | None:
    exam = state.open_exam()
    hint = "Chart a mouth, or open an example, first." if exam is None else None
    wanted = st.toggle("Mark the open patient's findings", disabled=exam is None, help=hint)
    return ppc_items(exam)[0] if wanted and exam is not None else None


def _figure_options() -> tuple[Colours, str]:
    st.space("stretch")
    with st.popover("Colours and image"):
        colours = st.radio("Colours", list(_COLOURS), format_func=_COLOURS.__getitem__)
        image_format = st.radio("The figure's camera button saves", ["PNG", "SVG"], horizontal=True)
    return colours, image_format.lower()


def _meanings(model: PersonModel | ToothModel, positions: list[int] | None = None) -> str:
    return "  \n".join(
        f"**{plain(model.titles[position])}.** {model.meanings[position]}"
        for position in positions or range(len(model.letters))
    )
