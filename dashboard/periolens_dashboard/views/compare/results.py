"""The verdict, and the details in tabs."""

import json
from functools import partial

import streamlit as st

from periolens.figures.calibration import calibration_figure
from periolens.figures.comparison import (
    captured_figure,
    colour_of,
    fifths_figure,
    lift_figure,
    roc_figure,
)
from periolens.figures.tree import tree_figure
from periolens.formats.variables import with_event
from periolens.regression.comparison import summary
from periolens.regression.comparison.compare import Comparison
from periolens.regression.comparison.explain import by_fifth_of_risk, drawn_tree
from periolens.regression.comparison.methods import METHODS, PAPER_METHODS
from periolens.regression.comparison.pitfalls import Check, checks, verdict
from periolens.regression.comparison.validation import Validation
from periolens.stats.metrics import calibration_bins
from periolens_dashboard.ui import cards
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.ui.table_source import uploaded_source
from periolens_dashboard.ui.text_table import text_table
from periolens_dashboard.ui.uploads import upload_table
from periolens_dashboard.ui.widgets import show_by_itself, show_open_tab

_TITLES = {name: method.title for name, method in METHODS.items()}
_BOXPLOTS_A_ROW = 4
_SIMULATED = "**Simulated** from Gansky's two odds ratios; the Rochester data are not public. "


def show_results(
    comparison: Comparison, validation: Validation, event: str | None, *, is_example: bool
) -> None:
    found = checks(comparison, validation)
    with st.container(border=True):
        st.markdown(f"**{verdict(validation)}**")
        st.caption(_SIMULATED * is_example + plain(summary.description(comparison.study)))
        for check in found:
            if check.name == "giveaway" and not check.passed:
                st.error(plain(check.message))
    tabs = {
        "Scores": partial(_scores, validation, comparison),
        f"Pitfalls ({sum(not check.passed for check in found)})": partial(_pitfalls, found),
        "Whom to treat": partial(_whom_to_treat, validation),
        "ROC and calibration": partial(_curves, validation),
        "Odds ratios and tree": partial(_models, comparison),
        "By fifth of risk": partial(_fifths, comparison),
        "Second file": partial(_second_file, comparison, event),
    }
    show_by_itself(partial(show_open_tab, tabs, "compare:tab"))


def _tables(validation: Validation) -> None:
    (_, first), *others = summary.tables(validation).items()
    text_table(first)
    st.caption(
        "With 95% intervals. AUC is the chance that a case is ranked above a non-case: 0.5 is a "
        "coin toss. The Brier score is the mean squared error of the risks: lower is better."
    )
    for title, table in others:
        with st.expander(title):
            text_table(table)


def _scores(validation: Validation, comparison: Comparison) -> None:
    _tables(validation)
    download(
        "Download all results",
        lambda: json.dumps(summary.to_dict(comparison), indent=2),
        "comparison.json",
        key="compare:json",
    )


def _pitfalls(found: list[Check]) -> None:
    cards.add_style()
    cards.show(
        *(
            cards.words(check.message, "" if check.passed else "doubt", first=f"{check.heading}.")
            for check in sorted(found, key=lambda check: check.passed)
        )
    )


def _ask_methods(validation: Validation, key: str) -> list[str]:
    shown = list(dict.fromkeys([*PAPER_METHODS, validation.leader]))
    return st.pills(
        "Methods shown",
        list(validation.risks),
        selection_mode="multi",
        default=shown,
        format_func=_TITLES.__getitem__,
        key=key,
        label_visibility="collapsed",
    )


def _whom_to_treat(validation: Validation) -> None:
    slider, words = st.columns(2, gap="medium", vertical_alignment="center")
    treated = slider.slider("Share we can treat as high risk", 5, 95, 30, format="%d%%") / 100
    words.markdown(summary.reach(validation, treated))
    methods = _ask_methods(validation, "compare:treat")
    left, right = st.columns(2)
    with left:
        show_figure(captured_figure(validation, methods, treated), "captured-response")
    with right:
        show_figure(lift_figure(validation, methods, treated), "lift")


def _curves(validation: Validation, key: str = "own") -> None:
    methods = _ask_methods(validation, f"compare:roc:{key}")
    left, right = st.columns(2)
    with left:
        show_figure(roc_figure(validation, methods), f"roc-{key}")
    with right:
        name = _ask_method("Calibration of", validation, f"compare:calibration:{key}")
        bins = calibration_bins(validation.y, validation.risks[name])
        figure = calibration_figure({_TITLES[name]: bins}, colour_of(name), height=270)
        show_figure(figure, f"calibration-{key}")


def _ask_method(label: str, validation: Validation, key: str) -> str:
    names = list(validation.risks)
    return st.selectbox(label, names, names.index(validation.leader), _TITLES.__getitem__, key=key)


def _models(comparison: Comparison) -> None:
    st.caption("Fitted to every row. These are associations, not causes.")
    text_table(summary.odds_ratio_table(comparison))
    st.markdown("**The pruned tree**")
    if not comparison.recommended.beats_chance("cart"):
        st.caption("On unseen rows, trees grown this way did not clearly beat chance.")
    if (tree := drawn_tree(comparison)).forks:
        show_figure(tree_figure(tree), "pruned-tree")


def _fifths(comparison: Comparison) -> None:
    study = comparison.study
    if not (numbers := [feature.column for feature in study.features if feature.is_number]):
        st.info("Boxplots need a predictor that is a number.")
        return
    left, right = st.columns([1, 2])
    with left:
        name = _ask_method("Risk predicted by", comparison.recommended, "compare:fifths")
    risk = comparison.training.risks[name]
    shown = right.multiselect("Predictors shown", numbers, numbers[:_BOXPLOTS_A_ROW], wrap=True)
    for row, first in enumerate(range(0, len(shown), _BOXPLOTS_A_ROW), 1):
        names = shown[first : first + _BOXPLOTS_A_ROW]
        figure = fifths_figure({name: by_fifth_of_risk(study, risk, name) for name in names})
        show_figure(figure, f"fifths-{row}")
    st.caption("Where the boxes climb or fall across the fifths, the risk follows that predictor.")


def _second_file(comparison: Comparison, event: str | None) -> None:
    label = "Other people, with the same columns. The models are not refitted."
    if (source := uploaded_source(partial(upload_table, label), "compare:second")) is None:
        return
    data = with_event(source.table, comparison.study.outcome, event)
    other, validation = comparison.validate_on(data)
    if warning := summary.overlap_warning(comparison.study, other):
        st.warning(warning)
    st.markdown(f"**On the second file:** {verdict(validation)}")
    st.caption(plain(summary.description(other)))
    _tables(validation)
    _curves(validation, "second")
