"""Long work for a page: a rerun cannot stop it, and it stalls no other page."""

import weakref
from collections.abc import Callable
from copy import copy
from typing import Any
from uuid import uuid4

import streamlit as st

from periolens_dashboard.ui.workers import Task, submit


class _Job:
    """Held by the session alone: dropping it, or leaving, cancels the work."""

    def __init__(self, work: Callable[..., Any]) -> None:
        self.task = Task(work, st.session_state.setdefault("jobs_visitor", uuid4().hex))
        weakref.finalize(self, setattr, self.task, "cancelled", True)
        submit(self.task)


def start_job(key: str, work: Callable[..., Any]) -> None:
    """Start `work(progress=...)`, in place of any earlier job under this key.

    `work` is a `functools.partial` of an engine function; it and its result must pickle.
    """
    st.session_state[f"job:{key}"] = _Job(work)


def drop_job(key: str) -> None:
    """Cancel a job, or forget its result, as when its input has changed."""
    st.session_state.pop(f"job:{key}", None)


def has_job(key: str) -> bool:
    """Whether a job is running or has ended, and has not been dropped."""
    return f"job:{key}" in st.session_state


def job_result(key: str) -> Any:
    """The job's result, or None if there is none yet. While it runs, this draws its progress."""
    job = st.session_state.get(f"job:{key}")
    if job is None:
        return None
    if not job.task.finished:
        _show_progress(key, job.task)
        return None
    if isinstance(job.task.outcome, Exception):
        # Raised itself, it would hold this run's frames, and so the whole session, for good.
        raise copy(job.task.outcome) from job.task.outcome
    return job.task.outcome


@st.fragment(run_every=0.3)
def _show_progress(key: str, task: Task) -> None:
    st.progress(min(max(task.share_done, 0.0), 1.0), task.step)
    if st.button("Cancel", key=f"cancel:{key}"):
        drop_job(key)
        st.rerun()
    if task.finished:
        st.rerun()
