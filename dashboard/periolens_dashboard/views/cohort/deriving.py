"""Derive the cohort's own classes, compare them, save them and put them to use."""

import weakref
from functools import partial

import streamlit as st

from periolens.cohort import derive
from periolens.cohort.derive import Derived
from periolens.figures.class_profiles import tooth_item_heatmap
from periolens.figures.cohort import derived_figure
from periolens.profiles.items import INDEX_LABELS
from periolens.profiles.model import PersonModel, ToothModel
from periolens_dashboard import state
from periolens_dashboard.ui.downloads import download
from periolens_dashboard.ui.jobs import job_result, start_job
from periolens_dashboard.ui.messages import plain
from periolens_dashboard.ui.model_picker import use_model
from periolens_dashboard.ui.plots import show_figure
from periolens_dashboard.views.cohort.choices import View, ask_kind, kept
from periolens_dashboard.views.cohort.results import show_tables

_STARTS = ("The shipped model", "Afresh")
_JOB = "cohort-classes"


def own_classes(view: View) -> None:
    _ask_fit(view)
    found: list[Derived] | None = job_result(_JOB)
    if found is None:
        st.caption(
            "Fits a latent class model to these exams, as the paper did to its own. An index "
            "that they never recorded has no effect in the new model."
        )
        return
    fitted_to, is_simulated, chosen = st.session_state["cohort:fitted-to"]
    st.markdown(f"Fitted to **{plain(fitted_to)}**.")
    if chosen != _choices(view):
        st.warning("This fit is from before the exams, filters or sampling were last changed.")
    show_tables(derive.counts_table(found))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        derived = _ask_count(found)
        usual = "Classes from simulated exams" if is_simulated else "My cohort's classes"
        name = st.text_input("Name", usual, max_chars=derive.MOST_NAME_LENGTH, width=300)
        model = derived.named(name)
        kind = "ppc" if isinstance(model, PersonModel) else "tpc"
        download("Save the model", model.to_csv, f"{kind}-{model.version}.csv", key="own-model")
        in_use = any((it.name, it.version) == (model.name, model.version) for it in state.models())
        label = "In use on every page" if in_use else "Use it on every page"
        if st.button(label, disabled=in_use):
            use_model(model)
            st.rerun()
    show_tables(derive.match_table(derived))
    _show_classes(model)


def _ask_fit(view: View) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        kind = ask_kind(view.loaded, "derived-kind")
        keys = kept(view.loaded, "start")
        start = st.segmented_control(
            "Start from", _STARTS, default=_STARTS[0], required=True, **keys
        )
        counts = None
        if start == "Afresh":
            keys = kept(view.loaded, "counts")
            ends = st.slider(
                "Numbers of classes", 2, derive.MOST_CLASSES, (5, 8), width=280, **keys
            )
            counts = range(ends[0], ends[1] + 1)
        if st.button("Derive classes", type="primary"):
            group = view.group
            start_job(_JOB, partial(derive.derive, derive.sample_of(group, kind), counts))
            st.session_state["cohort:fitted-to"] = (
                group.headline,
                group.is_simulated,
                _choices(view),
            )


def _choices(view: View) -> tuple[object, ...]:
    """A fit takes long, so it outlives these. It must not keep closed files in memory."""
    return weakref.ref(view.loaded.exams), view.group.filters, view.group.sampling


def _ask_count(found: list[Derived]) -> Derived:
    by_count = {len(derived.model.letters): derived for derived in found}
    if len(found) == 1:
        return found[0]
    best = found.index(derive.best_by_bic(found))
    return by_count[st.selectbox("Classes", list(by_count), best, width=110)]


def _show_classes(model: PersonModel | ToothModel) -> None:
    if isinstance(model, ToothModel):
        show_figure(tooth_item_heatmap(model), "own-tooth-classes")
        return
    recorded = derive.fitted_indices(model)
    index = st.selectbox("Index", recorded, format_func=INDEX_LABELS.__getitem__, width=280)
    show_figure(derived_figure(model, index, state.numbering()), "own-classes")
