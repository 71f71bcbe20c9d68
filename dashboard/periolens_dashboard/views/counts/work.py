"""Fits that follow the page's settings, without a button."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from periolens_dashboard.ui.jobs import has_job, job_result, start_job


class _Last(NamedTuple):
    data: object
    settings: object
    result: Any


def latest(
    key: str, data: object, settings: object, work: Callable[..., Any], *, at_once: bool
) -> Any:
    """The result of `work`, begun afresh when `data` or `settings` change; None until it ends.

    `at_once` is for work that takes less time than starting a process.
    """
    last = st.session_state.get(f"{key}:last")
    if last is None or last.data is not data or last.settings != settings:
        last = st.session_state[f"{key}:last"] = _Last(data, settings, work() if at_once else None)
        if not at_once:
            start_job(key, work)
    if at_once:
        return last.result
    result = job_result(key)
    # After Cancel nothing else would start the same settings again.
    if not has_job(key) and st.button("Start again", key=f"{key}:again", type="tertiary"):
        start_job(key, work)
        st.rerun()
    return result
