import datetime as dt

import pandas as pd
from playwright.sync_api import expect

from periolens import read_exams, read_table
from periolens.profiles.calibration.agreement import scored_table
from periolens.profiles.calibration.survey import Survey
from periolens.profiles.model import PersonModel, shipped_person_model
from periolens.profiles.published import CDC_AAP_CATEGORIES, NHANES_2009
from periolens.records.database import open_records
from periolens.records.patients import add_patient, delete_patient
from periolens.records.visits import start_visit
from tests.browser.harness import downloaded, open_tab, see, settle
from tests.engine.cohort.cohorts import severe
from tests.engine.formats.samples import named


def saved(page, label):
    return downloaded(page, page.get_by_role("button", name=label, exact=True)).path()


def click_first_person(page):
    grid = page.get_by_test_id("stDataFrame")
    expect(grid.get_by_role("gridcell", include_hidden=True).first).to_be_attached()
    grid.hover(position={"x": 40, "y": 50})
    grid.click(position={"x": 40, "y": 50}, delay=50)


def test_the_page_reproduces_table_3_from_the_nhanes_files(server, page, shared):
    files = [
        shared / "data" / "nhanes" / f"{name}_F.csv.xz" for name in ("OHXPER", "OHXDEN", "DEMO")
    ]
    ours = scored_table(Survey.of(read_exams(*files), NHANES_2009), shipped_person_model())
    page.goto(f"{server.url}/cohort")
    settle(page)
    page.get_by_role("radio", name="Your files").click()
    page.get_by_test_id("stExpander").locator("input[type=file]").set_input_files(files)
    see(page, "3,752 exams")
    open_tab(page, "Tables", "Table 1. People by class")
    page.get_by_role("radio", name="3 CDC/AAP and stage").click()
    see(page, "the paper's wider “mild”")
    table = page.get_by_role("table", name="Table 3")

    def cells(label):
        """Our first number in each class, and the paper's under it."""
        header = page.get_by_role("rowheader", name=f"{label} paper: NHANES 2009-2010")
        texts = table.get_by_role("row").filter(has=header).get_by_role("cell").all_inner_texts()
        return [[line.split()[0] for line in text.splitlines()] for text in texts[:7]]

    for label, *counts in zip(CDC_AAP_CATEGORIES, ours.people, NHANES_2009.people, strict=True):
        assert cells(label) == [[f"{a:,}", f"{b:,}"] for a, b in zip(*counts, strict=True)]
    page.get_by_role("button", name="Sampling").click()
    page.get_by_text("Use NHANES's survey design").click()
    see(page, "439 (8.5% ± 0.9)")
    page.keyboard.press("Escape")

    open_tab(page, "People", "3,752 listed")
    click_first_person(page)
    see(page, "From the cohort, 51624")
    page.go_back()
    see(page, "16 degrees of freedom")
    see(page, "3,752 listed")


def test_every_tab_of_the_simulated_cohort_and_its_downloads(server, page):
    page.goto(f"{server.url}/cohort")
    see(page, "2,000 simulated exams")
    open_tab(page, "Heatmaps", "per cent with each finding")
    open_tab(page, "Tooth classes", "Tooth classes within each class of people")
    open_tab(page, "Two groups", "(sex: female) minus (sex: male)")
    open_tab(page, "Robustness", "Without gingival index")
    page.get_by_role("radio", name="Teeth (TPC)").click()
    see(page, "Dropping 1 index: tooth classes")
    open_tab(page, "Over time", "Pairs of consecutive exams: 400")
    open_tab(page, "People", "overdue")
    page.get_by_role("button", name="Download").first.click()
    assert len(pd.read_parquet(saved(page, "Parquet"))) == 2_400
    report = saved(page, "Tables and figures as HTML")

    # The fixture fails the test if the report fetches anything, or its scripts throw.
    page.goto("about:blank")
    page.set_content(report.read_text("utf-8"))
    expect(page.locator("figure:has(.main-svg)")).to_have_count(3 + 3 * 7)
    expect(page.get_by_role("table", name="Two groups")).to_be_visible()


def test_derived_classes_are_saved_and_used_at_the_chair(server, page):
    page.goto(f"{server.url}/cohort")
    settle(page)
    open_tab(page, "Your own classes", "Fits a latent class model")
    page.get_by_role("button", name="Derive classes").click()
    # The fit runs at a low priority, and so is slow on a busy machine.
    expect(page.get_by_text("Your classes against the shipped")).to_be_visible(timeout=300_000)
    page.get_by_role("textbox", name="Name").fill("Elm Street")
    page.keyboard.press("Enter")
    see(page, "Model: Elm Street.")
    page.get_by_role("button", name="Use it on every page").click()
    see(page, "PPC model: Elm Street.")
    assert PersonModel.from_csv(saved(page, "Save the model")).name == "Elm Street"
    expect(page.get_by_text("This fit is from before")).to_have_count(0)
    page.get_by_role("button", name="Sampling").click()
    page.get_by_text("The first", exact=True).click()
    see(page, "This fit is from before")
    page.keyboard.press("Escape")
    open_tab(page, "People", "2,000 listed")
    assert read_table(named(saved(page, "This list as Excel").read_bytes(), "list.xlsx"))["Model"][
        0
    ].startswith("Elm Street")
    click_first_person(page)
    see(page, "From the cohort, simulated-1")
    see(page, "Model: Elm Street")


def test_the_records_list_who_is_overdue_and_open_their_visit(server, page, monkeypatch):
    monkeypatch.setenv("PERIOLENS_HOME", server.environment["PERIOLENS_HOME"])
    records = open_records()
    patient = add_patient(records, "cohort-1", "Longago Seen")
    start_visit(records, patient.id, dt.date(1901, 1, 1), "baseline", severe())
    page.goto(f"{server.url}/cohort")
    settle(page)
    page.get_by_role("radio", name="Patient records").click()
    expect(page.get_by_text("2,000 simulated exams")).to_have_count(0)
    open_tab(page, "People", "Click a person")
    page.get_by_text("Only the").click()
    see(page, "longest overdue first")
    click_first_person(page)
    page.wait_for_url(lambda url: "cohort" not in url.partition("?")[0])
    see(page, "Longago Seen")
    delete_patient(records, patient.id)
