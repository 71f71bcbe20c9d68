"""Long work in processes of its own, at low priority, a few at a time and in turn."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from joblib.externals.loky.backend import get_context

from periolens.errors import InputError

MOST_RUNNING = max(4, os.cpu_count() or 0)
MOST_PER_VISITOR = 2
MOST_WAITING = 100
LONGEST_WHILE_OTHERS_WAIT_S = 300
_POLL_S = 0.2


@dataclass(eq=False)
class Task:
    """`work(progress=...)` and how far it has come. Setting `cancelled` ends it."""

    work: Callable[..., Any]
    visitor: str
    share_done: float = 0.0
    step: str = "Starting"
    finished: bool = False
    cancelled: bool = False
    outcome: Any = None

    def fail(self, message: str) -> None:
        self.outcome, self.finished = InputError(message), True


_lock = threading.Lock()
_waiting: list[Task] = []
_running: list[Task] = []


def submit(task: Task) -> None:
    with _lock:
        if len(_waiting) >= MOST_WAITING:
            task.fail("The server is busy with other people's fits. Try again in a few minutes.")
            return
        _waiting.append(task)
    threading.Thread(target=_see_through, args=(task,), daemon=True).start()


def _see_through(task: Task) -> None:
    try:
        while not (task.cancelled or _takes_its_turn(task)):
            task.step = "Waiting for other fits to finish"
            time.sleep(_POLL_S)
        if not task.cancelled:
            task.step = "Starting"
            _watch(task)
    except Exception as error:
        task.outcome, task.finished = error, True
    finally:
        with _lock:
            (_running if task in _running else _waiting).remove(task)


def _takes_its_turn(task: Task) -> bool:
    with _lock:
        if len(_running) >= MOST_RUNNING or _next_in_line() is not task:
            return False
        _waiting.remove(task)
        _running.append(task)
        return True


def _next_in_line() -> Task | None:
    visitors = [task.visitor for task in _running]
    return next((it for it in _waiting if visitors.count(it.visitor) < MOST_PER_VISITOR), None)


def _keeps_another_waiting(task: Task) -> bool:
    """Only the oldest task gives way, and only to someone else's."""
    with _lock:
        following, is_full = _next_in_line(), len(_running) >= MOST_RUNNING
        is_another = following is not None and following.visitor != task.visitor
        return is_full and is_another and _running[0] is task


def _watch(task: Task) -> None:
    # Unlike the standard library's, this start method does not run the Streamlit script again.
    context = get_context("loky")
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=_run, args=(task.work, writer))
    process.start()
    writer.close()
    deadline = time.monotonic() + LONGEST_WHILE_OTHERS_WAIT_S
    try:
        while not (task.finished or task.cancelled):
            if time.monotonic() > deadline and _keeps_another_waiting(task):
                task.fail(
                    f"This fit was stopped after more than {LONGEST_WHILE_OTHERS_WAIT_S / 60:g} "
                    "minutes, as others were waiting. Make it smaller, or try again later."
                )
            elif reader.poll(_POLL_S):
                vars(task).update(reader.recv())
    except EOFError:
        task.fail("The work stopped early. The machine may be short of memory.")
    finally:
        reader.close()
        # One that has answered is ending by itself, and may have helpers to clear away.
        process.join(timeout=0 if task.cancelled else 1)
        process.terminate()
        process.join()


def _run(work: Callable[..., Any], writer: Connection) -> None:
    """If the server dies, the next report of progress raises, and that ends the work."""
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        outcome = work(progress=lambda done, step: writer.send({"share_done": done, "step": step}))
    except Exception as error:
        outcome = error
    with suppress(BrokenPipeError):
        writer.send({"outcome": outcome, "finished": True})
