"""A visit that is charted while things go wrong, for the tests and the benchmarks."""

import datetime as dt
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from periolens.exam import Exams, Status
from periolens.records.codec import encode
from periolens.records.database import transaction
from periolens.records.patients import add_patient
from periolens.records.visits import get_visit, start_visit
from tests.browser.visitor import Chair


def new_visit(records, chart_number):
    patient = add_patient(records, chart_number)
    return start_visit(records, patient.id, dt.date(2024, 5, 6), "baseline").id


def any_chart(random):
    """A full chart unlike any other."""
    pd_mm, rec_mm, bop = (random.integers(0, top, (1, 32, 6)) for top in (9, 4, 2))
    status = np.full((1, 32), Status.PRESENT)
    return encode(Exams.build(status, pd_mm=pd_mm + 1, rec_mm=rec_mm, bop=bop))


def is_being_written(records):
    if records.name == "sqlite":
        return Path(f"{records.url.database}-journal").exists()
    writers = "SELECT count(backend_xid) FROM pg_stat_activity WHERE datname = current_database()"
    with transaction(records) as connection:
        return connection.scalar(sa.text(writers)) > 0


def kill_in_a_write(url, records, visit_id, random, kill):
    """Save once, then call `kill` as soon as a later save is seen to be writing.

    Returns what the records then hold: the chart last "acknowledged", the "interrupted" one
    whole, or something "wrong".
    """
    with ThreadPoolExecutor(1) as pool, Chair(url) as chair:
        acknowledged = any_chart(random)
        assert chair.open(visit_id).save(acknowledged)
        for _ in range(300):
            chair.send(interrupted := any_chart(random))
            answer = pool.submit(chair.wait)
            if _sees_a_write(records, until=answer.done):
                break
            assert answer.result().is_saved
            acknowledged = interrupted
        else:
            raise AssertionError("No write was seen.")
        kill()
        # The answer may have overtaken the kill.
        if not answer.exception() and chair.is_saved:
            acknowledged = interrupted
    stored = get_visit(records, visit_id).chart
    if stored == acknowledged:
        return "acknowledged"
    return "interrupted" if stored == interrupted else "wrong"


def _sees_a_write(records, until):
    while not until():
        if is_being_written(records):
            return True
        time.sleep(0.0002)
    return False
