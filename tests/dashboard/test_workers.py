import os
import time
from functools import partial

import psutil
import pytest

from periolens.errors import InputError
from periolens_dashboard.ui import jobs, workers
from periolens_dashboard.ui.workers import Task


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def submit(monkeypatch):
    monkeypatch.setattr(workers, "MOST_RUNNING", 2)
    monkeypatch.setattr(workers, "MOST_PER_VISITOR", 1)
    tasks = []

    def endless(progress):
        progress(0.5, str(os.getpid()))
        time.sleep(600)

    def submit(visitor, work=endless):
        tasks.append(Task(work, visitor))
        workers.submit(tasks[-1])
        return tasks[-1]

    yield submit
    for task in tasks:
        task.cancelled = True
    until(lambda: not workers._running and not workers._waiting)


def test_one_visitors_fits_leave_room_for_another_and_a_silent_one_can_be_cancelled(submit):
    first, second = submit("ann"), submit("ann")
    quick = submit("bob", lambda progress: 42)
    until(lambda: quick.finished and first.share_done)
    assert quick.outcome == 42
    assert second.step.startswith("Waiting")
    first.cancelled = True
    until(lambda: second.share_done)
    assert not psutil.pid_exists(int(first.step))


def test_the_oldest_long_fit_gives_way_to_someone_who_waits(submit, monkeypatch):
    monkeypatch.setattr(workers, "LONGEST_WHILE_OTHERS_WAIT_S", 0)
    oldest, other = submit("ann"), submit("bob")
    until(lambda: oldest.share_done and other.share_done)
    assert not oldest.finished
    quick = submit("cy", lambda progress: 42)
    until(lambda: quick.finished)
    assert "others were waiting" in str(oldest.outcome)
    assert not other.finished


def test_the_queue_has_an_end(submit, monkeypatch):
    monkeypatch.setattr(workers, "MOST_RUNNING", 0)
    monkeypatch.setattr(workers, "MOST_WAITING", 2)
    tasks = [submit(name) for name in "abc"]
    assert [task.finished for task in tasks] == [False, False, True]
    assert "busy" in str(tasks[2].outcome)


def test_a_worker_that_dies_is_reported(submit):
    task = submit("ann", partial(lambda status, progress: os._exit(status), 1))
    until(lambda: task.finished)
    assert "stopped early" in str(task.outcome)


def test_a_job_that_failed_does_not_outlive_its_session(monkeypatch):
    tasks = []
    monkeypatch.setattr(jobs.st, "session_state", {})
    monkeypatch.setattr(jobs, "submit", tasks.append)
    jobs.start_job("fit", print)
    tasks[0].fail("Too few teeth.")
    with pytest.raises(InputError, match="Too few teeth"):
        jobs.job_result("fit")
    jobs.st.session_state.clear()
    assert tasks[0].cancelled
