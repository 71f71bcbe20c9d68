"""Clicks on each page, in a real browser beside an empty Streamlit app."""

import datetime as dt
import os
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from playwright.sync_api import Locator, Page

from benchmarks.bench_chart import TIME_PAINTS, empty_rerun_s
from benchmarks.timing import Comparison
from periolens.profiles.simulate import simulate
from periolens.records.database import open_records
from periolens.records.patients import add_patient
from periolens.records.visits import start_visit
from tests.browser.charting import button, open_chart
from tests.browser.harness import Server, chromium, new_page, settle

# On each page, these are clicked in order, several times over. A number is a tooth on the chart.
CLICKS = {
    "": ("Open", "Simulated PPC-B Mild Disease", "Open", "Simulated PPC-E Posterior Disease"),
    "summary": ("Why this class", "Add or override", "Summary"),
    "prognosis": (18, 3, "Explore the tree", "This patient"),
    "diagnosis": ("Half mouth", "CPI teeth", "Any test, no gold standard", "From part of the exam"),
    "patients": ("Simulated One · 1 born 1960-05-01", "Simulated Two · 2 born 1960-05-01"),
    "classes": ("One class", "One index"),
    "lesson": (3, 4, "Next step", "Back"),
    "practice": ("PPC-A Health", "Certain", "Next case"),
    "budget": (22, "Count the teeth (2)", "New mouth"),
    "sandbox": (8, "Type on the chart", "Reset"),
    "lecturer": ("Clear", "Mixed", "Results", "Make a set"),
    "cohort": ("Tables", "Heatmaps", "People", "Class shares"),
    "trees": ("Groups", "Tree", "Validate a tree", "Fit your own"),
    "counts": ("Does it fit?", "Four effects"),
    "compare": ("Whom to treat", "Scores"),
}
ROUNDS = 4
# The answer is there at the last change of the page's content before it falls still.
AWAIT_STILL = """body => {
  window.shown = new Promise((done) => {
    let timer = setTimeout(done, 10000, NaN);
    const observer = new MutationObserver(() => {
      const took = performance.now() - lastInput;
      clearTimeout(timer);
      timer = setTimeout(() => (observer.disconnect(), done(took)), 500);
    });
    const attributeFilter = ["aria-selected", "aria-checked", "disabled"];
    const changes = { subtree: true, childList: true, characterData: true, attributeFilter };
    const widgets = [...body.querySelectorAll(".stBidiComponent *")].map((each) => each.shadowRoot);
    for (const root of [body, ...widgets.filter(Boolean)]) observer.observe(root, changes);
  });
}"""


def control(page: Page, name: str | int) -> Locator:
    if isinstance(name, int):
        return page.locator(f'.numbers [data-tooth="{name}"]').first
    return page.get_by_text(name, exact=True).filter(visible=True).first


def click_s(page: Page, name: str | int) -> float:
    page.locator("body").evaluate(AWAIT_STILL)
    control(page, name).click()
    took = page.evaluate("shown") / 1000
    settle(page)
    return took


def page_clicks(page: Page, path: str, empty_s: float) -> Comparison:
    """The slowest control's median, after a first round that loads the page's libraries."""
    names = CLICKS[path]
    control(page, names[0]).wait_for()
    rounds = [[click_s(page, name) for name in names] for _ in range(ROUNDS)]
    times = [median(each) for each in zip(*rounds[1:], strict=True)]
    labels = [name.partition(" · ")[0] if isinstance(name, str) else "A tooth" for name in names]
    remark = "; ".join(f"{label} {1000 * s:.0f}" for label, s in zip(labels, times, strict=True))
    job = page.title().removesuffix(" · Periolens")
    return Comparison(job, max(times), "An empty rerun", empty_s, 1 / 3, remark)


def add_patients(server: Server) -> None:
    with patch.dict(os.environ, server.environment):
        records = open_records()
    for number, name in enumerate(("One", "Two"), 1):
        patient = add_patient(records, str(number), f"Simulated {name}", dt.date(1960, 5, 1))
        for year in (2024, 2025, 2026):
            start_visit(records, patient.id, dt.date(year, 1, 12), "maintenance", simulate(1))


def comparisons() -> Iterator[Comparison]:
    with TemporaryDirectory() as name, chromium() as browser:
        page = new_page(browser)
        page.add_init_script(TIME_PAINTS)
        empty_s = empty_rerun_s(page, Path(name))
        with Server(name) as server:
            add_patients(server)
            open_chart(page, server)
            button(page, "PPC-E Posterior Disease").click()
            page.get_by_test_id("ppc-name").get_by_text("Posterior Disease").wait_for()
            for path in CLICKS:
                settle(page)
                page.goto(f"{server.url}/{path}")
                settle(page)
                page.wait_for_timeout(1000)  # A fresh load runs again, to bring back the chart.
                yield page_clicks(page, path, empty_s)
