"""Long work in a process of its own, so that a rerun cannot stop it and it stalls no other page."""

import os
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

import streamlit as st
from joblib.externals.loky.backend import get_context

from periolens.errors import InputError


@dataclass
class _State:
    share_done: float = 0.0
    step: str = "Starting"
    finished: bool = False
    cancelled: bool = False
    outcome: Any = None


class _Job:
    """Held by the session alone: dropping it, or leaving, cancels the work."""

    def __init__(self, work: Callable[..., Any]) -> None:
        self.state = _State()
        weakref.finalize(self, setattr, self.state, "cancelled", True)
        threading.Thread(target=_watch, args=(work, self.state), daemon=True).start()


def start_job(key: str, work: Callable[..., Any]) -> None:
    """Start `work(progress=...)`, in place of any earlier job under this key.

    `work` is a `functools.partial` of an engine function; it and its result must pickle.
    """
    st.session_state[f"job:{key}"] = _Job(work)


def drop_job(key: str) -> None:
    """Cancel a job, or forget its result, as when its input has changed."""
    st.session_state.pop(f"job:{key}", None)


def job_result(key: str) -> Any:
    """The job's result, or None if there is none yet. While it runs, this draws its progress."""
    job = st.session_state.get(f"job:{key}")
    if job is None:
        return None
    if not job.state.finished:
        _show_progress(key, job.state)
        return None
    if isinstance(job.state.outcome, Exception):
        raise job.state.outcome
    return job.state.outcome


@st.fragment(run_every=0.3)
def _show_progress(key: str, state: _State) -> None:
    st.progress(min(max(state.share_done, 0.0), 1.0), state.step)
    if st.button("Cancel", key=f"cancel:{key}"):
        drop_job(key)
        st.rerun()
    if state.finished:
        st.rerun()


def _watch(work: Callable[..., Any], state: _State) -> None:
    # Unlike the standard library's, this start method does not run the Streamlit script again.
    context = get_context("loky")
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=_run, args=(work, writer))
    process.start()
    writer.close()
    with reader:
        try:
            while not (state.finished or state.cancelled):
                if reader.poll(0.2):
                    vars(state).update(reader.recv())
        except EOFError:
            state.outcome = InputError(
                "The work stopped early. The machine may be short of memory."
            )
            state.finished = True
    process.join()


def _run(work: Callable[..., Any], writer: Connection) -> None:
    """Once nobody listens, the next report of progress raises, and that ends the work."""
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        outcome = work(progress=lambda done, step: writer.send({"share_done": done, "step": step}))
    except Exception as error:
        outcome = error
    with suppress(BrokenPipeError):
        writer.send({"outcome": outcome, "finished": True})
