"""A click on each page, in a real browser beside an empty Streamlit app."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from benchmarks.bench_chart import TIME_PAINTS, empty_rerun_s
from benchmarks.timing import Comparison
from tests.browser.charting import button, open_chart
from tests.browser.harness import Server, chromium, new_page, settle

# Each page's two controls are clicked in turn.
CLICKS = {
    "summary": ("Why this class", "Summary"),
    "prognosis": ("Explore the tree", "This patient"),
    "diagnosis": ("Half mouth", "CPI teeth"),
    "classes": ("One class", "One index"),
    "lesson": ("Next step", "Back"),
    "budget": ("Count the teeth (2)", "New mouth"),
    "sandbox": ("Type on the chart", "Type on the chart"),
    "lecturer": ("Results", "Make a set"),
    "cohort": ("Tables", "Class shares"),
    "trees": ("Groups", "Tree"),
    "counts": ("Does it fit?", "Four effects"),
}
# The answer is there at the last change of the page's content before it falls still.
AWAIT_STILL = """main => {
  window.shown = new Promise((done) => {
    let timer = setTimeout(done, 10000, NaN);
    const observer = new MutationObserver(() => {
      const took = performance.now() - lastInput;
      clearTimeout(timer);
      timer = setTimeout(() => (observer.disconnect(), done(took)), 600);
    });
    observer.observe(main, { subtree: true, childList: true, characterData: true });
  });
}"""


def click_s(page: Page, controls: tuple[str, str]) -> float:
    """The slower control's median, after a first round that loads the page's libraries."""
    times: list[list[float]] = [[], []]
    for turn in range(6):
        page.get_by_test_id("stMainBlockContainer").evaluate(AWAIT_STILL)
        page.get_by_text(controls[turn % 2], exact=True).locator("visible=true").first.click()
        times[turn % 2].append(page.evaluate("shown") / 1000)
        settle(page)
    return max(median(each[1:]) for each in times)


def comparisons() -> Iterator[Comparison]:
    with TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        page = new_page(browser)
        page.add_init_script(TIME_PAINTS)
        empty = empty_rerun_s(page, folder)
        with Server(folder) as server:
            open_chart(page, server)
            button(page, "PPC-E Posterior Disease").click()
            page.get_by_test_id("ppc-name").get_by_text("Posterior Disease").wait_for()
            for path, controls in CLICKS.items():
                settle(page)
                page.goto(f"{server.url}/{path}")
                settle(page)
                page.wait_for_timeout(1000)  # A fresh load runs again, to bring back the chart.
                ours = click_s(page, controls)
                yield Comparison(f"A click on /{path}", ours, "An empty rerun", empty, 1 / 3)
