"""The clinic's login. A Host header stands for the name that a TLS proxy would pass on."""

import datetime as dt
import re
import socket
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import ConnectionClosed, InvalidStatus

from periolens.records.access import read_log
from periolens.records.database import open_records
from periolens.records.patients import add_patient
from periolens.records.visits import start_visit, visits_of
from periolens_dashboard.chart import assets
from tests.browser import charting
from tests.browser.clinic import login_provider, write_login_file
from tests.browser.harness import Server, downloaded, new_page, settle
from tests.browser.visitor import Visitor, fetch

# The mock provider uses old parts of Authlib.
pytestmark = pytest.mark.filterwarnings("ignore:get_jwt_config")

NAME = "perio.clinic.example"
ORIGIN = f"https://{NAME}"


@pytest.fixture(scope="module")
def provider():
    with login_provider() as url:
        yield url


@pytest.fixture(scope="module")
def clinic(provider, tmp_path_factory):
    home = tmp_path_factory.mktemp("clinic")
    with Server(home, "--login", write_login_file(home, ORIGIN, provider)) as server:
        server.provider = provider
        yield server


class Client:
    """Keeps cookies, as a browser does."""

    def __init__(self, clinic, user=None):
        self.clinic, self.cookies = clinic, {}
        if user:
            self._log_in(user)

    def get(self, path, method="GET", **headers):
        response = fetch(self.clinic.url, path, method, **{"Host": NAME, **self._sent(), **headers})
        for cookie in response.headers.get_all("set-cookie", []):
            assert cookie.endswith("; Secure")
            self.cookies.update([cookie.split(";")[0].split("=", 1)])
        return response

    def tab(self, page="", token=None):
        self.get("/_stcore/health")
        return Visitor(
            f"http://{NAME}",
            page,
            sock=socket.create_connection(("127.0.0.1", self.clinic.port)),
            origin=ORIGIN,
            additional_headers=self._sent(),
            subprotocols=["streamlit", token or self.cookies.get("_streamlit_xsrf", "none")],
        )

    def _log_in(self, user):
        asked = urlsplit(self.get(self.get("/auth/start").headers["location"]).headers["location"])
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        answer = fetch(
            self.clinic.provider, f"{asked.path}?{asked.query}", "POST", f"sub={user}", **form
        )
        self.get(answer.headers["location"].removeprefix(ORIGIN))

    def _sent(self):
        return {"Cookie": "; ".join(map("=".join, self.cookies.items()))}


def download_address(tab):
    request = BackMsg()
    request.backend_operation_request.session_id = tab.session_id
    file_id = tab.all("download_button")[0].deferred_file_id
    request.backend_operation_request.deferred_file.file_id = file_id
    tab.socket.send(request.SerializeToString())
    answers = (ForwardMsg.FromString(each).backend_operation_response for each in tab.socket)
    return next(each.deferred_file.url for each in answers if each.HasField("deferred_file"))


def test_every_route_needs_the_login(clinic):
    nobody, ann = Client(clinic), Client(clinic, "ann")
    with ann.tab() as tab:
        file = download_address(tab.run().click("PPC-E"))
        pages = ["/", "/patients", "/_stcore/health", "/_stcore/metrics", f"{assets.URL}/chart.js"]
        for path in (*pages, file):
            assert (ann.get(path).status, nobody.get(path).status) == (200, 401)
        assert ann.get(file).headers["cache-control"] == "no-store"
        upload = f"/_stcore/upload_file/{tab.session_id}/file"
        assert nobody.get(upload, "PUT").status == 401
        token = {"X-Xsrftoken": ann.cookies["_streamlit_xsrf"]}
        assert ann.get(upload, "DELETE", **token).status == 204
    with pytest.raises(InvalidStatus):
        nobody.tab()
    ann.cookies["_streamlit_user"] = ann.cookies["_streamlit_user"][:-8]
    assert ann.get("/").status == 401


@pytest.mark.parametrize(
    ("user", "told"),
    [("stranger", "&lt;b&gt;@elsewhere.example is not"), ("unverified", "verified")],
)
def test_logging_in_is_not_enough(clinic, user, told):
    client = Client(clinic, user)
    page = client.get("/", Accept="text/html")
    assert page.status == 403
    assert told in page.text
    with pytest.raises(InvalidStatus):
        client.tab()


def test_other_names_and_other_sites_are_refused(clinic):
    ann = Client(clinic, "ann")
    assert ann.get("/", Origin=ORIGIN).status == 200
    assert ann.get("/", Origin="https://other.example").status == 403
    assert ann.get("/", Host="127.0.0.1").status == 400


def test_a_session_that_names_nobody_shows_nothing(clinic):
    with Client(clinic, "ann").tab("patients", token="stale") as tab:
        assert tab.run().alerts == "Reload the page to log in."
        assert not tab.all("button")


def test_logging_out_ends_that_browsers_other_tabs_and_no_one_elses(clinic):
    ann, elsewhere = Client(clinic, "ann"), Client(clinic, "ann")
    with ann.tab() as tab:
        tab.run()
        ann.get("/auth/logout")
        with pytest.raises(ConnectionClosed):
            tab.run()
    assert elsewhere.get("/").status == 200


def test_removing_a_user_ends_their_open_session(clinic):
    kim, file = Client(clinic, "kim"), clinic.home / "login.toml"
    with kim.tab() as tab:
        tab.run()
        file.write_text(file.read_text().replace("kim@", "other@"))
        with pytest.raises(ConnectionClosed):
            tab.run()
    assert kim.get("/").status == 401


def test_a_visit_from_login_to_logout(browser, provider, postgres, tmp_path, monkeypatch):
    monkeypatch.setenv("PERIOLENS_DATABASE_URL", postgres.new_database())
    server = Server(tmp_path, "--login", tmp_path / "login.toml")
    write_login_file(tmp_path, server.url, provider)
    records = open_records()
    patient = add_patient(records, "007", "Zoe Secret")
    start_visit(records, patient.id, dt.date(2024, 5, 6), "baseline")
    with server, new_page(browser) as page:
        # The mock provider's page would fetch a style sheet from outside.
        page.route(re.compile(r"^(?!http://127\.0\.0\.1:)"), lambda call: call.abort())
        page.goto(server.url)
        page.get_by_role("link", name="Log in").click()
        charting.button(page, "ann").click()
        settle(page)
        charting.go_to(page, "Patients")
        charting.choose_visit(page, "Zoe Secret")
        page.keyboard.type("345")
        charting.wait_until_saved(page)
        assert "007" in downloaded(page, charting.button(page, "Download")).path().read_text()
        charting.button(page, "Sign…").click()
        charting.button(page, "Sign").click()
        expect(page.get_by_text("Signed by Ann Lee")).to_be_visible()
        charting.button(page, "Log out").click()
        charting.button(page, "End session").click()
        expect(page.get_by_role("link", name="Log in")).to_be_visible()
    (visit,) = visits_of(records, patient.id)
    assert visit.charted_by == visit.signatures[0].signed_by == "Ann Lee (ann@clinic.example)"
    log = read_log(records)
    assert set(log.user) == {"ann@clinic.example"}
    assert log[["action", "patient", "detail"]].to_numpy().tolist() == [
        ["opened patient", "007", ""],
        ["opened visit", "007", "2024-05-06"],
        ["exported", "007", "visit of 2024-05-06"],
        ["downloaded", "", "tooth-table.csv"],
    ]
    records.dispose()
