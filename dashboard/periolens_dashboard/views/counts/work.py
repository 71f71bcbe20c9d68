"""Fits that follow the page's settings, without a button."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from periolens_dashboard.ui.jobs import has_job, job_result, start_job


def latest(
    key: str, data: object, settings: object, work: Callable[..., Any], *, at_once: bool
) -> Any:
    """The result of `work`, begun afresh when `data` or `settings` change; None until it ends.

    `at_once` is for work that takes less time than starting a process.
    """
    if at_once:
        return work()
    last = st.session_state.get(f"{key}:inputs")
    if last is None or last[0] is not data or last[1] != settings:
        st.session_state[f"{key}:inputs"] = data, settings
        start_job(key, work)
    result = job_result(key)
    # After Cancel nothing else would start the same settings again.
    if not has_job(key) and st.button("Start again", key=f"{key}:again", type="tertiary"):
        start_job(key, work)
        st.rerun()
    return result
