"""What `serve` refuses. Nothing here listens on any address."""

import json
import subprocess
import sys
import time

import pytest

from periolens.errors import InputError
from periolens_dashboard import server
from periolens_dashboard.audience import Audience
from periolens_dashboard.login_file import LoginFile
from tests.browser.clinic import write_login_file

PUBLIC = "https://perio.clinic.example"


@pytest.fixture
def served(monkeypatch):
    audiences = []
    monkeypatch.setattr(server, "serve", lambda audience, **_: audiences.append(audience))
    return audiences


@pytest.fixture
def login(tmp_path):
    return write_login_file(tmp_path, PUBLIC, "http://127.0.0.1:1")


@pytest.mark.parametrize(
    "options", [("--host", "0.0.0.0"), ("--host", "::"), ("--host", "192.0.2.1"), ("--name", "a")]
)
def test_records_do_not_leave_this_machine_without_a_login(cli, served, options):
    outcome = cli("serve", *options)
    assert (outcome.status, served) == (2, [])
    assert all(word in outcome.err for word in ("patient records", "--login", "--classroom"))


def test_a_name_may_be_typed_as_a_link(cli, served):
    cli("serve", "--classroom", "--name", "https://Perio.school.example:8443/")
    assert served[0].answers_to("perio.school.example")


def test_what_may_start(cli, served, login):
    for options in (
        ["--host", "127.0.0.2"],
        ["--host", "::1"],
        ["--host", "0.0.0.0", "--classroom"],
        ["--host", "0.0.0.0", "--login", login],
    ):
        assert cli("serve", *options).status == 0
    assert cli("serve", "--host", "", "--classroom").status == 2
    assert [each.url(80) for each in served[:2]] == ["http://127.0.0.2:80", "http://[::1]:80"]
    assert served[3].url(80) == PUBLIC


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("https://perio", "http://perio", "must start with https"),
        ("/oauth2callback", "/app/oauth2callback", "no other path"),
        ("allowed_users", "users", "list the users"),
        ('"ann@clinic.example"', '"*@clinic.example"', "list the users"),
        ("client_id", "client", "needs client_id"),
        ('cookie_secret = "', 'cookie_secret = "short" # ', "at least 32"),
        ("[auth]", "login_hours = 0\n[auth]", "above 0"),
        ("[auth]", "[auth", "login.toml"),
    ],
)
def test_a_faulty_login_file_is_explained(cli, served, login, old, new, message):
    login.write_text(login.read_text().replace(old, new))
    assert message in cli("serve", "--login", login).err
    assert served == []


def test_who_may_come_in_and_for_how_long(login):
    rules = LoginFile(login)
    assert rules.refusal({"email": "Ann@Clinic.example"}) is None
    for claims in (
        {"email": "ann@clinic.example", "email_verified": False},
        {"email": "ann@clinic.example", "email_verified": "false"},
        {"email": "\N{KELVIN SIGN}im@clinic.example"},
        {"email": "ann@clinic.example.org"},
        {"preferred_username": "ann@clinic.example"},
    ):
        assert rules.refusal(claims)
    assert rules.is_current({"origin": PUBLIC, "iat": time.time() - 11 * 3600})
    assert not rules.is_current({"origin": PUBLIC, "iat": time.time() - 13 * 3600})
    assert not rules.is_current({"origin": "https://other.example", "iat": time.time()})
    login.unlink()
    with pytest.raises(InputError):
        rules.refusal({"email": "ann@clinic.example"})


def test_a_classroom_answers_to_addresses_and_to_its_own_names():
    room = Audience("0.0.0.0", ("Perio.school.example",), classroom=True)
    assert all(map(room.answers_to, ["192.0.2.1", "::1", "localhost", "perio.school.example"]))
    assert not any(map(room.answers_to, ["", "other.example"]))


WELCOME = """
import json
from streamlit import net_util
from streamlit.web import bootstrap
from periolens_dashboard.audience import Audience
from periolens_dashboard.server import settings_for

asked = []
net_util.get_external_ip = net_util.get_internal_ip = lambda: asked.append(1)
settings, counts = settings_for(Audience("0.0.0.0", classroom=True), None), []
for each in (settings, settings | {"logger.hideWelcomeMessage": False}):
    bootstrap.load_config_options(each)
    bootstrap._print_url(is_running_hello=False)
    counts.append(len(asked))
print(json.dumps(counts))
"""


def test_streamlit_does_not_look_up_our_address_as_it_would_by_itself():
    printed = subprocess.check_output([sys.executable, "-c", WELCOME], text=True)
    assert json.loads(printed.splitlines()[-1]) == [0, 2]
