from pathlib import Path

from playwright.sync_api import expect

from tests.browser.harness import settle

SIGNS = Path(__file__).parents[2] / "assets/examples/signs.csv"


def open_tab(page, server, name):
    page.goto(f"{server.url}/diagnosis")
    settle(page)
    page.get_by_role("tab", name=name).click()


def choose(page, box, option):
    page.get_by_role("combobox", name=box).click()
    page.get_by_role("option", name=option).click()


def set_indicator(page, name, level):
    page.get_by_role("radiogroup", name=name).get_by_role("radio", name=level).click()


def test_a_protocol_says_where_its_agreement_was_measured(page, server):
    open_tab(page, server, "From part of the exam")
    expect(page.get_by_text("NHANES mouths")).to_be_visible()
    expect(page.get_by_text("+ Depth")).to_be_visible()
    page.get_by_role("button", name="Bleeding").click()
    expect(page.get_by_text("simulated mouths")).to_be_visible()
    expect(page.get_by_text("+ Bleeding")).to_be_visible()
    page.get_by_role("radio", name="Full mouth").click()
    page.get_by_text("The teeth that are examined").click()
    settle(page)


def test_the_infarction_example(page, server):
    open_tab(page, server, "Any test")
    expect(page.get_by_text("this is the prior")).to_be_visible()
    choose(page, "Model", "Myocardial infarction")
    set_indicator(page, "Q wave", "Negative")
    set_indicator(page, "History", "Positive")
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("44%")
    set_indicator(page, "Q wave", "Positive")
    set_indicator(page, "CPK", "Negative")
    expect(page.get_by_text("impossible in every class")).to_be_visible()
    page.get_by_role("tab", name="Every response pattern").click()
    expect(page.get_by_text("make 4 patterns impossible")).to_be_visible()
    page.get_by_role("tab", name="Floor and ceiling").click()
    expect(page.get_by_text("Ceiling 68%")).to_be_visible()


def test_upload_fit_name_save_and_diagnose(page, server):
    open_tab(page, server, "Fit your own")
    page.get_by_text("My table").click()
    page.locator("input[type=file]").set_input_files(SIGNS)
    expect(page.get_by_text("recession", exact=True)).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.get_by_text("BIC favours 2")).to_be_visible()
    page.get_by_role("textbox", name="Name of class 2").fill("**Ill**")
    page.keyboard.press("Enter")
    expect(page.get_by_role("columnheader", name="**Ill**")).to_be_visible()
    settle(page)
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save the model").click()
    page.get_by_role("button", name="Diagnose with this model").click()
    expect(page.get_by_role("cell", name="**Ill**")).to_be_visible()

    saved = {"name": "model.json", "mimeType": "", "buffer": saving.value.path().read_bytes()}
    open_tab(page, server, "Any test")
    choose(page, "Model", "Your own")
    page.locator("input[type=file]").set_input_files(saved)
    set_indicator(page, "loss", "yes")
    expect(page.get_by_text("this is the prior")).to_have_count(0)
    expect(page.get_by_role("cell", name="**Ill**")).to_be_visible()
