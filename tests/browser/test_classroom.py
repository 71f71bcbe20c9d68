import time
from collections import Counter
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import psutil
import pytest

from periolens_dashboard.upload_limits import _refusal
from tests.browser.harness import Server
from tests.browser.visitor import Chair, Visitor, fetch


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    environment = {"PERIOLENS_DATABASE_URL": "never read"}
    options = "--classroom", "--name", "perio.school.example", "--reconnect", "1"
    with Server(tmp_path_factory.mktemp("room"), *options, environment=environment) as server:
        yield server


def test_there_are_no_records_and_each_chart_is_its_visitors_own(room):
    with Chair(room.url, "patients") as one, Chair(room.url) as other:
        assert "Patients" not in one.run().pages
        one.click("PPC-G")
        assert other.run().chart["title"] == "New chart"
        assert one.run().chart["title"] == "Simulated PPC-G Severe Disease"
        assert "keeps no records" in other.open("a" * 32).alerts
    assert not (room.home / "data").exists()


def test_it_answers_to_its_own_names_only(room):
    names = ["perio.school.example", "192.0.2.1:80", "[::1]:80", "[::1]", "other.example"]
    assert [fetch(room.url, "/", Host=name).status for name in names] == [200] * 4 + [400]


def begin_upload(room, tab, megabytes):
    """A file that stays on its way. Returns the connection, and the status that it was given."""
    connection = HTTPConnection("127.0.0.1", room.port, timeout=60)
    headers = {"Content-Length": str(megabytes * 2**20), "Expect": "100-continue"}
    path = f"/_stcore/upload_file/{tab.session_id}/file"
    connection.request("PUT", path, None, tab.upload_headers() | headers)
    return closing(connection), int(connection.sock.recv(100).split()[1])


def test_a_file_and_a_tab_have_their_limits(room):
    with Visitor(room.url) as tab, Visitor(room.url) as other, ExitStack() as uploads:
        assert tab.run().upload("a.csv", b"1" * 2**20) == 204
        statuses = []
        for megabytes in (51, 50, 50, 50, 50):
            connection, status = begin_upload(room, tab, megabytes)
            uploads.enter_context(connection)
            statuses.append(status)
        assert statuses == [413, 100, 100, 100, 413]
        assert "a tab may hold 200 MB" in tab.wait().all("toast")[0].body
        assert other.run().upload("a.csv", b"1") == 204


def test_the_whole_class_has_a_limit():
    held = Counter(dict.fromkeys("abcdefghij", 200 * 2**20))
    assert _refusal(held, "a") is None
    assert "the class has used its 2,000 MB" in _refusal(held + Counter(k=1), "k")


def test_what_a_visitor_held_goes_back_to_the_system(room):
    """Small files lie within the heap, and one who stays holds the heap's top."""

    def megabytes():
        return psutil.Process(room.process.pid).memory_info().rss / 1e6

    with Visitor(room.url) as stays:
        with Visitor(room.url) as leaves:
            for tab, n_files in ((leaves.run(), 60), (stays.run(), 5)):
                assert {tab.upload("a.csv", b"1" * 1_000_000) for _ in range(n_files)} == {204}
            held = megabytes()
        deadline = time.monotonic() + 60
        while megabytes() > held - 50:
            assert time.monotonic() < deadline
            time.sleep(0.05)
