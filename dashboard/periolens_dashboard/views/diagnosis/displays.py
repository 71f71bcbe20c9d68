"""The paper's displays of the model in use."""

import numpy as np
import pandas as pd
import streamlit as st

from periolens.figures.diagnosis import accuracy_figure
from periolens.formats.write import table_bytes
from periolens.latent.diagnosis import percent, ratio_text
from periolens.latent.displays import Patterns, accuracy, patterns
from periolens.latent.model import ClassModel, Item
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.ui.text_table import text_table
from periolens_dashboard.ui.widgets import show_open_tab
from periolens_dashboard.views.diagnosis.shared import kept

_LONGEST_UNSORTED = 32
_FIRST_INDICATORS = 6


def level_names(item: Item) -> tuple[str, ...]:
    return ("Negative", "Positive") if item.levels == ("0", "1") else item.levels


@st.fragment
def show(model: ClassModel, key: str) -> None:
    parts = {
        "Sensitivity and specificity": lambda: _accuracy(model),
        "Every response pattern": lambda: _patterns(_chosen_patterns(model, key)),
        "Counting signs": lambda: _rules(_chosen_patterns(model, key)),
    }
    show_open_tab(parts, "diagnosis:display")


def _accuracy(model: ClassModel) -> None:
    found = accuracy(model)
    items = {item.name: item for item in model.items}
    figure, table = st.columns([2, 3], gap="large")
    with figure:
        show_figure(accuracy_figure(found), "sensitivity-specificity")
    with table:
        text_table(
            {
                "Indicator": [
                    title if items[name].levels[1:] == (level,) == ("1",) else f"{title} = {level}"
                    for name, title, level in found[["indicator", "positive"]].itertuples()
                ],
                "Sensitivity": [f"{share:.0%}" for share in found.sensitivity],
                "Specificity": [f"{share:.0%}" for share in found.specificity],
                "Ratio if positive": map(ratio_text, found.ratio_positive),
                "Ratio if negative": map(ratio_text, found.ratio_negative),
            }
        )
        note = f"For {model.classes[model.target]} against the rest."
        if (found[["sensitivity", "specificity"]] >= 0.995).any(axis=None):
            note += f" A figure of 100% is an estimate from {model.n:,.0f} cases, not a certainty."
        st.caption(plain(note))


def _chosen_patterns(model: ClassModel, key: str) -> Patterns:
    titles = {item.name: item.title for item in model.items if item.levels}
    chosen = st.multiselect(
        "Indicators in use",
        titles,
        list(titles)[:_FIRST_INDICATORS],
        format_func=titles.__getitem__,
        placeholder="All",
        wrap=True,
        **kept(f"{key}:subset"),
    )
    return patterns(model, chosen)


def _patterns(found: Patterns) -> None:
    model, calls = found.model, found.calls()
    said = f"With these indicators, {percent(found.error_rate)} of calls are expected to be wrong."
    if n_impossible := (~found.possible).sum():
        said += f" Estimates of exactly 0 or 1 make {n_impossible} patterns impossible."
    st.write(said)
    levels = {
        model.items[j].name: np.array(level_names(model.items[j]))[found.codes[:, j]]
        for j in found.chosen
    }
    results = {
        "Per 1,000 people": (1000 * calls.share).round(1),
        f"Probability of {model.classes[model.target]}": found.texts(model.target),
        "Most probable class": calls.call,
        "Chance it is wrong": found.texts(),
    }
    shown = pd.DataFrame(levels | results)
    if len(shown) > _LONGEST_UNSORTED:
        st.dataframe(shown, hide_index=True)
    else:
        text_table(shown)
    table = pd.concat([found.levels(), calls.add_prefix("model_")], axis=1)
    download(
        "Download the table", lambda: table_bytes(table, "csv"), "patterns.csv", key="patterns"
    )


def _rules(found: Patterns) -> None:
    rules = found.counting_rules()
    best = rules.loc[rules.people.idxmin()]
    rule = f"**{best.at_least:.0f} or more** positive signs"
    st.write(
        f"Yes: {rule} gives the model's call for every pattern."
        if best.patterns == 0
        else f"No count of signs reproduces the model. The nearest, {rule}, makes another call "
        f"for {percent(best.people)} of people."
    )
    text_table(
        {
            "Rule": [f"{least} or more" for least in rules.at_least],
            "Patterns called otherwise": [f"{n} of {found.possible.sum()}" for n in rules.patterns],
            "People called otherwise": [f"{share:.1%}" for share in rules.people],
            "Sensitivity": map(percent, rules.sensitivity),
            "Specificity": map(percent, rules.specificity),
        }
    )
