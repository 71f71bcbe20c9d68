"""Nothing acknowledged is lost, and the user is told the truth."""

import sys

import numpy as np
import psutil
import pytest
import sqlalchemy as sa

from periolens.records import schema
from periolens.records.database import open_records
from periolens.records.sqlite import records_file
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


def assert_newer_records_are_left_untouched(server, records):
    def mark(version):
        with records.begin() as connection:
            connection.execute(sa.text(f"UPDATE alembic_version SET version_num = '{version}'"))

    mark("9999")
    before = records_file().read_bytes()
    with Visitor(server.url, "patients") as tab:
        assert "newer version of Periolens" in tab.run().alerts
    assert records_file().read_bytes() == before
    mark(schema.VERSION)


def assert_a_failed_write_is_told(server, records, random):
    """`benchmarks.faults` fills a real disk, which not every machine lets a test mount."""

    def allow_bytes(most):
        limits = (most, psutil.RLIM_INFINITY)
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, limits)

    # There is room for the journal, so the write fails partway, in the database itself.
    full, freed = (lambda: allow_bytes(30_000)), (lambda: allow_bytes(psutil.RLIM_INFINITY))
    with Chair(server.url) as chair:
        assert_honest(chair, records, random, break_it=full, mend_it=freed)


def test_newer_records_then_a_failed_write_then_a_kill_in_mid_write(own_server, random):
    records = open_records()
    with own_server as server:
        assert_newer_records_are_left_untouched(server, records)
        if sys.platform == "linux":
            assert_a_failed_write_is_told(server, records, random)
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
