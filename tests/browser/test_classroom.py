import time

import psutil
import pytest

from tests.browser.harness import Server
from tests.browser.visitor import Chair, Visitor, fetch


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    environment = {"PERIOLENS_DATABASE_URL": "never read"}
    options = "--classroom", "--name", "perio.school.example", "--reconnect", "2"
    with Server(tmp_path_factory.mktemp("room"), *options, environment=environment) as server:
        yield server


def upload(room, tab, size, body=None):
    cookie = fetch(room.url, "/_stcore/health").headers["set-cookie"].split(";")[0]
    headers = {
        "Cookie": cookie,
        "X-Xsrftoken": cookie.split("=")[1],
        "Content-Type": "multipart/form-data; boundary=end",
        "Content-Length": str(size),
    }
    return fetch(room.url, f"/_stcore/upload_file/{tab.session_id}/1", "PUT", body, **headers)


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


def test_uploads_are_limited_and_go_when_their_visitor_does(room):
    def megabytes():
        return psutil.Process(room.process.pid).memory_info().rss / 1e6

    start = b'--end\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    body = start + b"1" * 45_000_000 + b"\r\n--end--\r\n"
    with Visitor(room.url) as tab:
        assert upload(room, tab.run(), 60_000_000).status == 413
        assert upload(room, tab, len(body), body).status == 204
        held = megabytes()
    deadline = time.monotonic() + 60
    while megabytes() > held - 35:
        assert time.monotonic() < deadline
        time.sleep(0.1)
