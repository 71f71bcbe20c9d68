"""The Prognosis page and the page that fits a tree."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.harness import downloaded, open_tab, settle

FOLLOW_UP = Path(__file__).parents[2] / "assets/examples/follow_up.csv"


def enter(page, label, text):
    field = page.get_by_role("spinbutton", name=label)
    field.fill(text)
    field.press("Enter")
    settle(page)


def test_a_clicked_tooth_lights_its_path_and_the_explorer_stands_apart(server, page):
    page.goto(f"{server.url}/prognosis")
    page.get_by_role("button", name="Open a simulated patient").click()
    expect(page.get_by_text("Expected loss")).to_be_visible()
    expect(page.get_by_text("110 patients of one clinic")).to_be_visible()
    settle(page)
    shown = page.get_by_role("heading", name="Tooth ").inner_text().partition(": ")[2]
    other = page.locator(f".badge[title*='such teeth']:not([title^='{shown}'])").first
    risk = other.get_attribute("title").partition(":")[0]
    other.click(force=True)
    expect(page.get_by_role("heading", name=f": {risk}")).to_be_visible()
    first_fork = page.locator(".annotation-text", has_text="Bone loss over 60%?")
    expect(first_fork).to_have_text(re.compile(r"\?\s+\d+%$"))

    open_tab(page, "Explore the tree")
    enter(page, "Bone loss", "45")
    expect(page.get_by_role("heading", name="A tooth like this: 5.0–50.0%")).to_be_visible()
    page.get_by_role("radio", name="Yes").first.click()
    expect(page.get_by_text("17 of 100 such teeth are lost within 10 years")).to_be_visible()


def test_a_clinic_validates_fits_and_takes_its_tree_to_the_chair(server, page, tmp_path):
    page.goto(f"{server.url}/trees")
    expect(page.get_by_text("groups of teeth; cross-validated AUC")).to_be_visible()
    page.get_by_role("button", name="Fit the tree").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("progressbar")).to_have_count(0)

    page.get_by_text("Your table").click()
    page.locator("input[type=file]").first.set_input_files(FOLLOW_UP)
    expect(page.get_by_text("Choose the number of years")).to_be_visible()
    enter(page, "Risk within how many years", "8")
    page.get_by_role("combobox", name="Baseline findings to try").fill("bone_loss")
    page.get_by_role("option", name="bone_loss", exact=True).click()
    page.keyboard.press("Escape")
    settle(page)
    page.get_by_role("button", name="Settings").click()
    enter(page, "Bootstraps", "4")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Fit the tree").click()
    expect(page.get_by_text("groups of teeth; cross-validated AUC")).to_be_visible()
    for tab, shown in [("Stability", "Where the trees cut"), ("Cross-validation", "Sensitivity")]:
        open_tab(page, tab, shows=shown)
    open_tab(page, "Save or use")
    saved = tmp_path / "tree.json"
    downloaded(page, page.get_by_role("button", name="Download the tree")).save_as(saved)
    assert json.loads(saved.read_text())["horizon_years"] == 8
    page.get_by_role("button", name="Use at the chair").click()
    expect(page.get_by_text("The Prognosis page uses this tree")).to_be_visible()

    open_tab(page, "Validate a tree", shows="read the AUC, not the calibration")

    page.goto(f"{server.url}/prognosis")
    page.get_by_role("button", name="Open a simulated patient").click()
    expect(page.get_by_role("heading", name="teeth within 10 years")).to_be_visible()
    page.get_by_role("button", name="Change tree").click()
    page.locator("input[type=file]").set_input_files(saved)
    expect(page.get_by_role("heading", name="teeth within 8 years")).to_be_visible()
    expect(page.get_by_text("In use: Tree from follow_up.csv")).to_be_visible()
