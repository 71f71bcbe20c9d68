"""Nothing typed is lost, and nothing lands where it should not."""

import datetime as dt
from dataclasses import replace
from uuid import uuid4

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from periolens.records.database import open_records
from periolens.records.patients import add_patient, find_patients, update_patient
from periolens.records.visits import get_visit, start_visit, visits_of
from tests.browser.charting import (
    button,
    cell,
    choose_visit,
    go_to,
    open_chart,
    readings,
    wait_until_saved,
)
from tests.browser.harness import PATIENCE_MS, Server, see, settle

HELD_BY_BROWSER = "Object.keys(localStorage).filter(key => key.includes('draft')).length"


def records_of(server):
    (server.home / "data").mkdir(exist_ok=True)
    return open_records(server.home / "data" / "records.sqlite")


class Chart:
    """A new patient's empty visit, put straight into the server's records."""

    def __init__(self, server):
        self.url, self.records = server.url, records_of(server)
        self.title = uuid4().hex[:10]
        patient = add_patient(self.records, self.title)
        self.id = start_visit(self.records, patient.id, dt.date(2024, 5, 6), "baseline").id

    def open_in(self, page):
        """As after a reload, which is quicker than going by way of the Patients page."""
        page.add_init_script(f"""sessionStorage["periolens.open"] ??= '{{"visit": "{self.id}"}}'""")
        page.goto(self.url)
        expect(page.locator(".chart .title")).to_have_text(self.title)
        settle(page)

    @property
    def depths(self):
        """The stored depths of the upper right, in the order in which they were typed."""
        depths = get_visit(self.records, self.id).exam.pd_mm[0, :8, 2::-1].ravel()
        return depths[~np.isnan(depths)].tolist()


class Line:
    """The page's connection to its server, on which messages can be held back."""

    def __init__(self, page):
        self.waiting = None
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, socket):
        self.server = socket.connect_to_server()
        socket.on_message(self._pass_on)

    def _pass_on(self, message):
        self.server.send(message) if self.waiting is None else self.waiting.append(message)

    def hold(self):
        self.waiting = []

    def release(self):
        waiting, self.waiting = self.waiting, None
        for message in waiting:
            self.server.send(message)


@pytest.fixture
def tabs(browser):
    """Opens tabs of one browser, which share its storage."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(PATIENCE_MS)
    yield context.new_page
    context.close()


def test_reload_page_change_and_switch_of_patient_mid_typing(page, server):
    first, second = Chart(server), Chart(server)
    first.open_in(page)
    page.keyboard.type("456")
    page.reload()
    expect(cell(page, "pd_mm", 1, "mb")).to_have_text("6")
    wait_until_saved(page)

    # The keys go on where they were, after the reload and after an edit at the front desk.
    page.keyboard.type("7g")
    patient = get_visit(first.records, first.id).patient
    wait_until_saved(page)
    update_patient(first.records, replace(patient, birth_date=dt.date(1970, 1, 1)))
    page.keyboard.type("1")
    expect(button(page, "Undo")).to_be_disabled()
    expect(page.locator(".where")).to_have_text("Tooth 2 MB · recession")
    page.keyboard.type("d8")
    go_to(page, "Patients")
    expect(page.get_by_text("5 sites probed, deepest 8 mm")).to_be_visible()
    choose_visit(page, second.title)
    assert readings(page) == {}
    page.keyboard.type("2")
    wait_until_saved(page)
    assert (first.depths, second.depths) == ([4, 5, 6, 7, 8], [2])
    assert page.evaluate(HELD_BY_BROWSER) == 0
    assert page.url == f"{server.url}/"
    assert first.title not in server.log.read_text()


def test_a_reload_on_another_page_keeps_the_open_chart_and_numbering(page, server):
    open_chart(page, server)
    button(page, "View").click()
    button(page, "FDI").click()
    go_to(page, "Prognosis")
    button(page, "Open a simulated patient").click()
    expect(cell(page, "numbers", 3)).to_have_text("16")
    settle(page)

    page.goto(f"{server.url}/diagnosis")
    see(page, "PPC-G Severe Disease")
    page.get_by_text("The teeth that are examined").click()
    expect(cell(page, "numbers", 3)).to_have_text("16")


def test_a_slow_server_and_a_closed_tab(tabs, server):
    first, second = Chart(server), Chart(server)
    page = tabs()
    line = Line(page)
    first.open_in(page)
    line.hold()
    page.keyboard.type("45")
    expect(page.locator(".saving")).to_have_text("Saving…")
    while not line.waiting:
        page.evaluate("new Promise(requestAnimationFrame)")
    page.keyboard.type("6")
    line.release()
    page.keyboard.type("7")
    wait_until_saved(page)
    assert first.depths == list(readings(page).values()) == [4, 5, 6, 7]

    line.hold()
    page.keyboard.type("8")
    with page.expect_download() as download:
        button(page, "Download").click()
        line.release()
    teeth = pd.read_csv(download.value.path())
    assert (teeth.pd_b.tolist()[:2], teeth.visit_kind[0]) == ([5, 8], "baseline")

    page.get_by_text("Click here to type").click()
    line.hold()
    page.keyboard.type("9")
    page.close()
    assert first.depths == [4, 5, 6, 7, 8]
    # The late digits are sent by the next tab, whichever patient that one opens.
    page = tabs()
    second.open_in(page)
    page.wait_for_function(f"{HELD_BY_BROWSER} === 0")
    assert (first.depths, second.depths) == ([4, 5, 6, 7, 8, 9], [])


def test_two_tabs_cannot_overwrite_each_other_silently(tabs, server):
    chart, one, other = Chart(server), tabs(), tabs()
    chart.open_in(one)
    chart.open_in(other)
    one.keyboard.type("4")
    wait_until_saved(one)
    other.keyboard.type("77")
    expect(other.get_by_text("changed in another tab")).to_contain_text("Teeth that differ: 1.")
    expect(other.locator(".saving")).to_have_text("Not saved")
    expect(button(other, "Sign…")).to_be_disabled()
    assert chart.depths == [4]

    button(other, "Keep what was typed here").click()
    wait_until_saved(other)
    assert chart.depths == [7, 7]
    one.keyboard.type("5")
    go_to(one, "Visit summary")
    see(one, "Why this class")
    button(one, "Keep the other tab's chart").click()
    expect(button(one, "Sign…")).to_be_enabled()
    one.go_back()
    expect(cell(one, "pd_mm", 1, "b")).to_have_text("7")
    one.wait_for_function(f"{HELD_BY_BROWSER} === 0")
    assert chart.depths == [7, 7]


def test_a_server_killed_mid_visit(tabs, tmp_path):
    with Server(tmp_path) as server:
        chart, page = Chart(server), tabs()
        chart.open_in(page)
        page.keyboard.type("345")
        wait_until_saved(page)
        server.kill()
        page.keyboard.type("67")
        expect(page.locator(".saving")).to_contain_text("kept in this browser")
        page.keyboard.type("8")
        server.start()
        wait_until_saved(page)
        page.keyboard.type("9")
        wait_until_saved(page)
        assert chart.depths == list(readings(page).values()) == [3, 4, 5, 6, 7, 8, 9]
        assert page.evaluate(HELD_BY_BROWSER) == 0


def test_from_a_loose_chart_to_signing_straight_after_the_last_digit(page, server):
    records, name = records_of(server), "Zoë **x** <b>"
    open_chart(page, server)
    page.keyboard.type("xa34")
    button(page, "Save…").click()
    page.get_by_label("Chart number").fill("signed-1")
    page.get_by_label("Name", exact=True).fill(name)
    button(page, "Save").click()
    expect(page.locator(".chart .title")).to_have_text(f"{name} · signed-1")
    settle(page)

    page.keyboard.type("9")
    button(page, "Sign…").click()
    page.get_by_label("Signed by").fill("Dr Okafor")
    button(page, "Sign").click()
    expect(button(page, "Amend…")).to_be_visible()
    page.keyboard.type("1")
    assert list(readings(page).values()) == [3, 4, 9]
    cell(page, "numbers", 1).press("Enter")
    expect(button(page, "Missing")).to_have_attribute("aria-pressed", "true")
    expect(button(page, "Present")).to_be_disabled()
    (patient,) = find_patients(records, "signed-1")
    (signature,) = visits_of(records, patient.id)[0].signatures
    assert signature.chart["findings"]["pd_mm"][6:9] == [9, 4, 3]
    assert signature.results["profile"]["coverage"].startswith("3 of")
    assert signature.results["model"] in signature.model_version

    button(page, "Amend…").click()
    page.get_by_label("Reason").fill("A site was left out")
    button(page, "Amend").click()
    expect(page.locator(".chart.editable .subtitle")).to_contain_text("amending")

    go_to(page, "Patients")
    button(page, "Start a new visit").click()
    expect(page.locator(".chart .subtitle")).to_contain_text("Re-evaluation")
    assert list(readings(page, "previous").values()) == [3, 4, 9]
    assert readings(page) == {}
    expect(page.locator(".where")).to_contain_text("Tooth 2 DB")
