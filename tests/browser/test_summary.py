"""The Visit summary page, for a patient in the records and for a simulated one."""

import datetime as dt
from uuid import uuid4

from playwright.sync_api import expect

from periolens.records.database import open_records
from periolens.records.patients import add_patient
from periolens.records.visits import get_visit, save_additions, start_visit
from tests.browser.charting import button, choose_visit, go_to
from tests.browser.harness import downloaded, open_tab, see, settle
from tests.mouths import bridge_patient


def test_a_re_evaluation_from_summary_to_signature_and_backup(page, server, tmp_path):
    (server.home / "data").mkdir(exist_ok=True)
    records = open_records(server.home / "data" / "records.sqlite")
    patient = add_patient(records, uuid4().hex[:10], "**Ada** <b>", dt.date(1970, 5, 1))
    baseline, later = bridge_patient()
    first = start_visit(records, patient.id, dt.date(2026, 1, 12), "baseline", baseline)
    second = start_visit(records, patient.id, dt.date(2026, 4, 20), "re-evaluation", later)

    page.goto(f"{server.url}/patients")
    choose_visit(page, patient.chart_number)
    expect(page.locator(".ppc")).to_contain_text("bleeding or pus at implant 30")
    page.set_viewport_size({"width": 768, "height": 1024})
    assert button(page, "Sign…").bounding_box()["y"] < page.locator(".chart").bounding_box()["y"]
    page.set_viewport_size({"width": 1366, "height": 768})
    go_to(page, "Visit summary")
    for text in ("**Ada** <b>", "5 of 6 pockets closed", "look for peri-implantitis", "Teeth lost"):
        see(page, text)
    open_tab(page, "Since last time", shows="Beyond probing error")
    expect(page.locator(".chart").get_by_text("+3", exact=True)).to_have_count(1)
    page.get_by_text("Side by side").click()
    expect(page.locator(".chart")).to_have_count(2)
    open_tab(page, "Trends", shows="Bleeding and plaque")

    open_tab(page, "Add or override", shows="Localised periodontitis, stage III, grade B")
    page.get_by_text("Molar/incisor pattern").click()
    see(page, "Molar/incisor periodontitis, stage III, grade B")
    page.get_by_role("combobox", name="Grade").click()
    page.get_by_role("option", name="C", exact=True).click()
    button(page, "Override").click()
    see(page, "Give the reason for the override")
    page.get_by_label("Reason").fill("Rapid loss on old films")
    button(page, "Override").click()
    see(page, "stage III, grade C")
    assert get_visit(records, second.id).additions == {
        "molar_incisor": True,
        "override": {"grade": "C", "reason": "Rapid loss on old films"},
    }

    button(page, "Sign…").click()
    expect(page.get_by_role("dialog")).to_contain_text("with the clinician's override")
    page.get_by_label("Signed by").fill("Dr Lee")
    button(page, "Sign").click()
    expect(button(page, "Amend…")).to_be_visible()
    save_additions(records, first.id, {"complex_rehabilitation": True})
    open_tab(page, "Summary", shows="Molar/incisor periodontitis, stage III, grade C")
    see(page, "Signed by Dr Lee")

    go_to(page, "Patients")
    button(page, "Back up").click()
    see(page, "Download the backup")
    downloaded(page, button(page, "Download the backup")).save_as(tmp_path / "backup")
    assert get_visit(open_records(tmp_path / "backup"), second.id).is_signed


def test_a_simulated_patient_is_explained_printed_and_copied(page, server):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{server.url}/summary")
    button(page, "Show a simulated patient").click()
    see(page, "PPC-E Posterior Disease")
    open_tab(page, "Why this class", shows="The highlighted teeth weigh most for PPC-E")

    open_tab(page, "Add or override", shows="What a chart cannot know")
    page.get_by_text("Molar/incisor pattern").click()
    see(page, "Molar/incisor periodontitis")
    # While the script that restores the chart is on its way, a click cannot replace that chart.
    late = []
    page.route("**/courier.js", lambda route: late.append(route))
    with page.expect_request("**/courier.js"):
        page.reload(wait_until="commit")
    expect(button(page, "Show a simulated patient")).to_have_css("pointer-events", "none")
    for route in late:
        route.continue_()
    page.unroute("**/courier.js")
    see(page, "Molar/incisor periodontitis")

    expect(page.locator(".st-key-copy_note pre")).to_be_hidden()
    page.locator(".st-key-copy_note button").click()
    page.wait_for_function("navigator.clipboard.readText().then(text => text.length > 0)")
    assert "PPC-E Posterior Disease" in page.evaluate("navigator.clipboard.readText()")

    page.get_by_role("button", name="Print").click()
    expect(button(page, "Download PDF")).to_be_visible()
    settle(page)
    assert downloaded(page, button(page, "Download PDF")).path().read_bytes().startswith(b"%PDF")
