"""The published tree, or a saved one, against the user's follow-up."""

import streamlit as st

from periolens.figures.calibration import calibration_figure
from periolens.formats.options import CHOICES, QuestionError
from periolens.formats.write import table_bytes
from periolens.prognosis.published import PUBLISHED
from periolens.prognosis.validation import validate_on_table
from periolens.trees.follow_up import Columns
from periolens.trees.storage import tree_from_json
from periolens.trees.tables import validation_tables
from periolens.trees.validation import Validation
from periolens.trees.wording import risk_text
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.ui.table_source import Source
from periolens_dashboard.ui.text_table import text_table


def show_validation(source: Source, columns: Columns) -> None:
    table = source.table
    with st.container(horizontal=True):
        with st.popover("Use a saved tree"):
            file = st.file_uploader("A tree saved from Periolens", "json", key="validated_tree")
        tree = PUBLISHED if file is None else tree_from_json(file.getvalue(), file.name)
        with st.popover("Match columns"):
            inputs = {
                name: source.ask_column(f"Column for: {plain(predictor.title)}", name)
                for name, predictor in tree.used.items()
            }
    matched = {name: column for name, column in inputs.items() if column is not None}
    if unmatched := [tree.used[name].title for name in inputs if name not in matched]:
        st.info(f"Under Match columns, choose the column for: {plain(', '.join(unmatched))}.")
        return
    try:
        result = validate_on_table(tree, table, **vars(columns), inputs=matched)
    except QuestionError as asked:
        answers = CHOICES[asked.option]
        title = plain(asked.question)
        answer = st.radio(title, answers, None, answers.__getitem__, **source.kept("numbering"))
        if answer is None:
            return
        result = validate_on_table(tree, table, **vars(columns), inputs=matched, numbering=answer)
    _show(result)


def _show(result: Validation) -> None:
    st.subheader(
        f"AUC {result.auc:.2f}; {risk_text(result.predicted)} of teeth predicted lost, "
        f"{risk_text(result.observed)} observed",
        anchor=False,
    )
    st.markdown(
        f"{plain(result.tree.name)}, on {result.n_teeth:,} teeth of {result.n_patients:,} patients."
    )
    for notice in result.notices:
        st.warning(plain(notice))
    in_words = validation_tables(result)
    measures, plot = st.columns(2)
    with measures:
        text_table(in_words["Overall"])
        st.caption(
            "Intervals allow for teeth sharing a mouth. A tree tested on the patients that it "
            "was made from looks better than it is."
        )
    with plot:
        show_figure(calibration_figure({"Groups": result.calibration}), "validation-calibration")
    text_table(in_words["Leaves"])
    download(
        "Download the groups",
        lambda: table_bytes(result.leaves, ".csv"),
        "groups.csv",
        key="checked",
    )
