"""Nothing acknowledged is lost, and the user is told the truth."""

import sys

import numpy as np
import psutil
import pytest
import sqlalchemy as sa

from periolens.records.database import open_records
from periolens.records.visits import get_visit
from tests.browser.harness import Server
from tests.browser.mishaps import any_chart, kill_in_a_write, new_visit
from tests.browser.visitor import Chair, Visitor


@pytest.fixture
def own_server(tmp_path, monkeypatch):
    """Not yet started. This process opens the same records."""
    server = Server(tmp_path)
    monkeypatch.setenv("PERIOLENS_HOME", server.environment["PERIOLENS_HOME"])
    return server


@pytest.fixture
def random():
    return np.random.default_rng(0)


def assert_honest(chair, records, random, *, break_it, mend_it):
    visit_id, first, second = new_visit(records, "1"), any_chart(random), any_chart(random)
    assert chair.open(visit_id).save(first)
    break_it()
    assert not chair.save(second)
    assert "Not saved. The records could not be used" in chair.alerts
    assert chair.chart["values"]["findings"] == second["findings"]
    mend_it()
    assert get_visit(records, visit_id).chart == first
    assert chair.click("Try again").is_saved
    assert "Not saved" not in chair.alerts
    assert get_visit(records, visit_id).chart == second


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_a_full_disk_and_then_a_kill_in_mid_write(own_server, random):
    records = open_records()
    with own_server as server, Chair(server.url) as chair:

        def allow_bytes(most):
            limits = (most, psutil.RLIM_INFINITY)
            psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, limits)

        # There is room for the journal, so the write fails partway, in the database itself.
        full, freed = (lambda: allow_bytes(30_000)), (lambda: allow_bytes(psutil.RLIM_INFINITY))
        assert_honest(chair, records, random, break_it=full, mend_it=freed)
        visit_id = new_visit(records, "2")
        assert kill_in_a_write(server.url, records, visit_id, random, server.kill) != "wrong"


def test_postgresql_crashes_and_comes_back(own_server, postgres, random, monkeypatch):
    monkeypatch.setenv("PERIOLENS_DATABASE_URL", postgres.new_database())
    records = open_records()
    with own_server as server, Chair(server.url) as chair:
        assert_honest(chair, records, random, break_it=postgres.crash, mend_it=postgres.start)
        postgres.drop_connections()
        assert chair.save(any_chart(random))
        visit_id = new_visit(records, "2")
        assert kill_in_a_write(server.url, records, visit_id, random, server.kill) != "wrong"


def test_records_from_a_newer_version_are_left_untouched(own_server):
    with open_records().begin() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    file = own_server.home / "data" / "records.sqlite"
    before = file.read_bytes()
    with own_server as server, Visitor(server.url, "patients") as tab:
        assert "newer version of Periolens" in tab.run().alerts
    assert file.read_bytes() == before
