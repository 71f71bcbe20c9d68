from pathlib import Path

from playwright.sync_api import expect

from periolens_dashboard.views.diagnosis.shared import ANY_TEST
from tests.browser.harness import downloaded, open_tab, settle

SIGNS = Path(__file__).parents[2] / "assets/examples/signs.csv"


def open_page(page, server):
    page.goto(f"{server.url}/diagnosis")
    settle(page)


def choose(page, box, option):
    page.get_by_role("combobox", name=box).click()
    page.get_by_role("option", name=option).click()


def set_indicator(page, name, level):
    page.get_by_role("radiogroup", name=name).get_by_role("radio", name=level).click()


def test_a_protocol_says_where_its_agreement_was_measured(page, server):
    open_page(page, server)
    expect(page.get_by_text("NHANES mouths")).to_be_visible()
    expect(page.get_by_text("+ Depth")).to_be_visible()
    page.get_by_role("button", name="Bleeding").click()
    expect(page.get_by_text("2,000 simulated mouths")).to_be_visible()
    expect(page.get_by_text("+ Bleeding")).to_be_visible()
    page.get_by_role("radio", name="Full mouth").click()
    page.get_by_text("The teeth that are examined").click()
    settle(page)


def test_the_infarction_example(page, server):
    open_page(page, server)
    open_tab(page, ANY_TEST)
    expect(page.get_by_text("this is the prior")).to_be_visible()
    choose(page, "Model", "Myocardial infarction")
    set_indicator(page, "Q wave", "Negative")
    set_indicator(page, "History", "Positive")
    expect(page.locator(".tiles b").first).to_have_text("44%")
    set_indicator(page, "Q wave", "Positive")
    set_indicator(page, "CPK", "Negative")
    expect(page.get_by_text("impossible in every class")).to_be_visible()
    open_tab(page, "Every response pattern", shows="make 4 patterns impossible")
    open_tab(page, "Floor and ceiling", shows="Ceiling 68%")


def test_upload_fit_name_save_and_diagnose(page, server):
    open_page(page, server)
    open_tab(page, "Fit your own")
    page.get_by_text("Your table").click()
    page.locator("input[type=file]").set_input_files(SIGNS)
    expect(page.get_by_text("recession", exact=True)).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.get_by_text("BIC favours 2")).to_be_visible()
    page.get_by_role("textbox", name="Name of class 2").fill("**Ill**")
    page.keyboard.press("Enter")
    expect(page.get_by_role("columnheader", name="**Ill**")).to_be_visible()
    settle(page)
    file = downloaded(page, page.get_by_role("button", name="Save the model")).path()
    page.get_by_role("button", name="Diagnose with this model").click()
    expect(page.get_by_role("cell", name="**Ill**")).to_be_visible()

    saved = {"name": "model.json", "mimeType": "", "buffer": file.read_bytes()}
    open_page(page, server)
    open_tab(page, ANY_TEST)
    choose(page, "Model", "Your own")
    page.locator("input[type=file]").set_input_files(saved)
    set_indicator(page, "loss", "yes")
    expect(page.get_by_text("this is the prior")).to_have_count(0)
    expect(page.get_by_role("cell", name="**Ill**")).to_be_visible()
