"""Choose the PPC and TPC models that every page scores with."""

from typing import IO

import streamlit as st

from periolens.errors import InputError
from periolens.profiles.model import PersonModel, ToothModel
from periolens_dashboard import state
from periolens_dashboard.ui.messages import plain


def use_model(model: PersonModel | ToothModel) -> None:
    """Score with this model in this browser tab, and keep the model of the other kind."""
    person, tooth = state.models()
    state.use_models(*((model, tooth) if isinstance(model, PersonModel) else (person, model)))


def model_picker(*, is_lazy: bool = False) -> None:
    """A button that names any model of the user's own, and opens to load one or to go back.

    If `is_lazy`, what is behind it is drawn only once it is open, for a page that reruns often.
    """
    own = dict.fromkeys(model.name for model in state.models() if not model.is_reconstruction)
    label = f"Class model: {plain(', '.join(own))}" if own else "Class model"
    popover = st.popover(label, key="model-picker", on_change="rerun" if is_lazy else "ignore")
    if is_lazy and not popover.open:
        return
    with popover:
        person, tooth = state.models()
        _offer("PPC", person, (None, tooth))
        _offer("TPC", tooth, (person, None))
        st.caption(
            "Derive a model of your own on the Cohort page. The choice holds on every page, "
            "until this browser tab is closed or reloaded."
        )


def _offer(
    kind: str,
    model: PersonModel | ToothModel,
    with_shipped: tuple[PersonModel | None, ToothModel | None],
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{kind}:** {plain(model.name)}", width="stretch")
        if not model.is_reconstruction:
            st.button(f"Use the shipped {kind} model", on_click=state.use_models, args=with_shipped)
    # A new key empties the uploader, so that it never shows a file that is not in use.
    key = f"model-file:{kind}:{model.name}:{model.version}"
    file = st.file_uploader(f"Load a saved {kind} model", key=key, max_upload_size=20)
    if file is not None and (loaded := _read(file, type(model))):
        if (loaded.name, loaded.version) != (model.name, model.version):
            use_model(loaded)
            st.rerun()
        st.caption("This model is in use already.")


def _read(file: IO[bytes], kind: type[PersonModel | ToothModel]) -> PersonModel | ToothModel | None:
    try:
        return kind.from_csv(file)
    except InputError as error:
        st.error(plain(error))
        return None
