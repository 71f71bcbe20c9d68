"""Preisser's Figure 1, with sliders."""

import streamlit as st

from periolens.figures.counts import readings_figure
from periolens.regression.counts.diet import DIETS, Group, true_effects
from periolens.regression.counts.effects import MEASURES
from periolens_dashboard.ui.plots import show_figure


def show_readings() -> None:
    st.caption(
        "The paper's fictional diets, not your data. A row's bars are the same; each model sets "
        "different zeros apart (hatched). Sugary against normal:"
    )
    words = st.container()
    sliders, figure = st.columns([1, 3], gap="medium")
    with sliders:
        phi = st.slider("Dispersion", 0.0, 3.0, DIETS["normal"].phi, 0.05)
        groups = {f"{diet.capitalize()} diet": _ask(diet, phi) for diet in DIETS}
    with figure:
        show_figure(readings_figure(groups), "three-readings")
    normal, sugary = groups.values()
    ratios = true_effects(sugary, normal).items()
    words.markdown(" · ".join(f"{MEASURES[key]} **× {ratio:.2f}**" for key, ratio in ratios))


def _ask(diet: str, phi: float) -> Group:
    name, usual = diet.capitalize(), DIETS[diet]
    percent = st.slider(f"{name}: not susceptible", 0, 90, round(100 * usual.psi), format="%d%%")
    return Group(
        percent / 100, st.slider(f"{name}: susceptible mean", 0.2, 6.0, usual.mu, 0.1), phi
    )
