"""The teaching pages, on a classroom server: it has no records to touch."""

import json
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from periolens.teaching.files import TeachingFile
from periolens.teaching.links import open_token, token_in, token_of
from periolens.teaching.sets import simulated_set
from tests.browser.charting import button, cell, readings
from tests.browser.harness import Server, downloaded, open_tab, see, settle

CLINIC = Path(__file__).parents[2] / "assets/examples/clinic.csv"
KEEP_SOCKET = """window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); window.socket = this }
}"""
CLICK_WHILE_DISCONNECTED = """button => {
  socket.addEventListener("close", () => button.click());
  socket.close();
}"""


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("school"), "--classroom") as running:
        yield running
        assert not list(running.home.glob("data/*"))


def click(page, text):
    page.get_by_text(text, exact=True).click()
    settle(page)


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).click()
    settle(page)


def tooth(page, number):
    return page.locator(f'.numbers [data-tooth="{number}"]')


def depths(page):
    expect(page.locator(".line.pd_mm .cell", has_text=re.compile(r"\d")).first).to_be_attached()
    return readings(page)


def saved(page, name):
    return downloaded(page, button(page, name)).path().read_bytes()


def upload(page, **files):
    payloads = [
        {"name": f"{n}.json", "mimeType": "application/json", "buffer": b} for n, b in files.items()
    ]
    page.locator("input[type=file][accept*=json]").set_input_files(payloads)


def test_the_lesson_from_first_step_to_last(school, page):
    def go_on(shows):
        button(page, "Next step").click()
        see(page, shows)

    page.goto(f"{school.url}/lesson")
    found = depths(page)
    tooth(page, max(found, key=found.get)[0]).click()
    see(page, re.compile(f"Right. Tooth .* is {max(found.values())} mm deep"))

    go_on("224 in all")
    click(page, "Tooth present")
    see(page, "Only a natural tooth counts")
    page.locator(".numbers .column.absent").first.click()
    see(page, "Not yet.")
    page.locator(".numbers .column:not(.absent)").first.click()
    see(page, "now marked")

    go_on("most often confused with")
    page.get_by_role("radio", name="F", exact=True).click()
    see(page, "which index speaks most against D?")
    click(page, "Teeth")
    see(page, re.compile(r"This mouth has \d+ teeth missing"))
    click(page, "Heatmap")
    see(page, "pattern along the arch assumed")

    go_on("Click a tooth of class E.")
    page.locator(".numbers .column:not(.absent)").first.click()
    see(page, re.compile(r"Tooth \d+ is TPC-"))

    go_on("Moderate (2,799)")
    click(page, "One in three")
    see(page, "Right. 34%.")

    go_on("How many are still G?")
    click(page, "Two in three")
    see(page, "Not yet.")

    go_on("Can you make Posterior Disease")
    for position, answer in enumerate(["Yes", "Yes", "No"]):
        page.get_by_role("radio", name=answer, exact=True).nth(position).click()
        settle(page)
    see(page, "PPC-E has the largest product")

    go_on("Use the tree")
    page.get_by_role("radio", name="16.8%").click()
    see(page, "Now try an abutment")

    go_on("True or false")
    page.get_by_role("radio", name="False").first.click()
    see(page, "and so overstates")
    page.get_by_text("Now practise").click()
    see(page, "Which profile class is this mouth?")


def test_a_practice_round_of_each_kind(school, page):
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    page.goto(f"{school.url}/practice")
    first = depths(page)
    see(page, "Simulated patient")
    sent = b"".join(received)
    assert b"pd_mm" in sent
    assert not re.search(rb"simulated_class|Why [A-G] and", sent)
    expect(button(page, "Certain")).to_be_disabled()
    click(page, "PPC-F Severe Tooth Loss")
    button(page, "Certain").click()
    see(page, re.compile("Why [A-G] and not PPC-"))
    expect(page.locator(".numbers .lit").first).to_be_visible()
    page.get_by_role("button", name="Progress:").click()
    see(page, re.compile("Certain: [01] of 1 right"))
    page.keyboard.press("Escape")
    button(page, "Next case").press("Enter")
    see(page, "Case 2")
    expect(page.get_by_label("PPC-A Health")).to_be_focused()
    expect(page.locator(".numbers .lit")).to_have_count(0)
    assert depths(page) != first

    click(page, "Stage and grade")
    click(page, "Stage II")
    click(page, "Grade B")
    button(page, "Guessing").click()
    see(page, "2017 World Workshop")

    click(page, "Tooth classes")
    expect(page.get_by_role("combobox", name="Which class is tooth")).to_have_count(3)
    for position in range(3):
        page.get_by_label("Which class is tooth").nth(position).select_option("B")
    button(page, "Guessing").click()
    see(page, re.compile("Progress: [0-3] of 3 right"))

    click(page, "Tooth most at risk")
    see(page, "Abutments:")
    page.locator(".clickable .numbers .column:not(.absent)").nth(2).click()
    button(page, "Guessing").click()
    see(page, "by the published tree")


def test_a_set_from_the_link_to_the_summary_across_a_restart(school, page):
    page.goto(f"{school.url}/lecturer")
    click(page, "Clear")
    page.get_by_label("Cases", exact=True).fill("2")
    page.keyboard.press("Enter")
    settle(page)
    button(page, "Make the set").click()
    see(page, "2 cases, profile class")
    link = page.get_by_test_id("stCode").inner_text()
    assert urlsplit(link).path == "/practice"
    assert saved(page, "Print the cases").startswith(b"%PDF")
    case_set = open_token(token_in(link))
    right, second = (case.questions[0] for case in case_set.cases)
    wrong = second.name(right.key[0])

    page.get_by_role("button", name="Present").click()
    see(page, "Which profile class is this mouth?")
    presented = depths(page)
    expect(tooth(page, 30)).to_be_hidden()
    page.get_by_role("radio", name="Lower").click()
    expect(tooth(page, 30)).to_be_in_viewport()
    expect(tooth(page, 3)).to_be_hidden()
    expect(page.get_by_text("PPC-")).to_have_count(0)
    click(page, "Answer")
    see(page, right.key_text())

    page.goto("about:blank")
    school.kill()
    school.start()
    page.add_init_script(KEEP_SOCKET)
    page.goto(link)
    assert depths(page) == presented
    click(page, right.key_text())
    button(page, "Certain").evaluate(CLICK_WHILE_DISCONNECTED)
    see(page, "Right:")
    button(page, "Next case").click()
    see(page, "Case 2 of 2")

    unmarked = simulated_set(replace(case_set.recipe, gives_feedback=False))
    page.goto(f"{school.url}/practice?set={token_of(unmarked)}")
    see(page, "Case 1 of 2")
    click(page, "PPC-A Health")
    button(page, "Guessing").click()
    page.goto(link)
    see(page, "Case 2 of 2")
    click(page, wrong)
    button(page, "Certain").click()
    button(page, "Finish").click()
    see(page, "Finished: 1 of 2 right")
    button(page, "Make my results file").click()
    results = saved(page, "Download my results")
    button(page, "Leave the set and clear my answers").click()
    see(page, "How sure are you?")
    page.goto(link)
    see(page, "Case 1 of 2")

    page.goto(f"{school.url}/lecturer")
    open_tab(page, "Results", "Drop the students' results")
    upload(page, ann=results, copy=results, cut=results[:-9])
    see(page, "1 student, 50% of answers right")
    see(page, re.compile("cut.json is not a set.* or is damaged"))
    see(page, f"{second.key_text()} taken for {wrong}: once")

    open_tab(page, "Cases and key", "Case 1 of 2")
    page.get_by_role("button", name="Next").click()
    see(page, "Case 2 of 2")
    pick(page, "Which profile class", wrong)
    see(page, "A reload loses your change")
    page.keyboard.press("Escape")
    assert json.loads(saved(page, "Save my key"))["key"] == [[1, 0, [*second.key, *right.key]]]
    open_tab(page, "Results", "1 student, 100% of answers right")
    another = simulated_set(replace(case_set.recipe, n_cases=1))
    keys = {
        "key": TeachingFile(case_set, key={(1, 0): second.key}),
        "old": TeachingFile(case_set, key={(1, 0): right.key}),
        "another": TeachingFile(another, key={(0, 0): ("A", "B")}),
    }
    upload(page, **{name: key.to_json().encode() for name, key in keys.items()})
    see(page, "1 student, 50% of answers right")
    see(page, "old.json is a second key")
    see(page, f"Set {another.code}: 1 case")
    expect(page.get_by_test_id("stMultiSelect")).not_to_contain_text(wrong)
    page.get_by_role("button", name="Present case 2").click()
    click(page, "Answer")
    see(page, f"The class said: {wrong} (1)")
    page.get_by_role("button", name="Close").click()
    see(page, "Hardest cases")

    page.goto(link[:-3])
    see(page, "This link is damaged")
    expect(page.locator(".chart")).to_have_count(0)


def test_a_set_from_a_file_with_the_answers_held_back(school, page):
    page.goto(f"{school.url}/lecturer")
    click(page, "Your files")
    page.get_by_role("tabpanel").locator("input[type=file]").set_input_files(CLINIC)
    click(page, "Students see the answer after each case")
    button(page, "Make the set").click()
    see(page, "do not fit in a link")
    case_set = saved(page, "Set for students")

    page.goto(f"{school.url}/practice")
    page.get_by_role("button", name="Open a set").click()
    upload(page, cases=case_set)
    see(page, "Case 1 of 10")
    click(page, "PPC-A Health")
    button(page, "Guessing").click()
    see(page, "Case 2 of 10")
    page.reload()
    see(page, "This tab holds your answers")
    page.get_by_role("button", name="Open a set").click()
    upload(page, cases=case_set)
    see(page, "Case 2 of 10")
    page.get_by_role("button", name="Stop early").click()
    page.get_by_label("Your name").fill("Ann")
    button(page, "Make my results file").click()
    results = json.loads(saved(page, "Download my results"))
    assert (results["student"], results["responses"]) == ("Ann", [[["A"], 0]])


def test_examining_on_a_budget(school, page):
    page.goto(f"{school.url}/budget")
    expect(page.locator(".numbers .concealed")).to_have_count(32)
    tooth(page, 22).click()
    see(page, "7 points left")
    expect(page.locator(".numbers .concealed")).to_have_count(31)
    assert {number for number, _ in readings(page)} <= {22}
    button(page, "Count the teeth (2)").click()
    button(page, "Depth (4)").click()
    see(page, "1 point left")
    button(page, "Stop and compare").click()
    see(page, re.compile("The best order gave it .* for 8 points"))


def test_the_sandbox_leaves_the_open_chart_alone(school, page):
    page.goto(f"{school.url}/sandbox")
    name = page.get_by_test_id("ppc-name")
    expect(name).to_have_text("Health")
    tooth(page, 8).click()
    expect(tooth(page, 8)).to_have_class(re.compile("absent"))
    settle(page)
    page.get_by_role("slider", name="Slide").press("End")
    expect(name).to_have_text("Severe Disease")
    button(page, "Reset").click()
    expect(name).to_have_text("Health")
    settle(page)
    click(page, "Type on the chart")
    expect(page.locator(".chart.editable")).to_be_visible()
    cell(page, "pd_mm", 8, "b").click()
    page.keyboard.type("9")
    see(page, "9 mm at 8 B")

    page.get_by_text("Clinic", exact=True).click()
    page.locator("a[href]", has_text="Chart").click()
    expect(name).to_have_text("No class yet")
