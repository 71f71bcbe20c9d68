"""From a click on Next case to the new chart, in a real browser."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, expect

from benchmarks.bench_chart import TIME_PAINTS, TURNS, empty_rerun_s
from benchmarks.timing import Comparison
from periolens.profiles.classes import LETTERS
from periolens.teaching.links import PARAMETER, token_of
from periolens.teaching.sets import Recipe, simulated_set
from tests.browser.charting import button
from tests.browser.harness import Server, chromium, new_page, settle

# The case has appeared once new depths and the question have been painted.
AWAIT_CASE = """quiz => {
  const depths = () => [...quiz.querySelectorAll(".pd_mm")].map((row) => row.textContent).join();
  const before = depths();
  window.shown = new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (depths() === before || !quiz.textContent.includes("How sure")) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - lastInput)));
    });
    observer.observe(quiz, { subtree: true, childList: true, characterData: true });
  });
}"""


def next_case_s(page: Page, url: str) -> float:
    page.goto(url)
    times = []
    for _ in range(TURNS):
        page.get_by_text("PPC-A Health", exact=True).click()
        button(page, "Certain").click()
        expect(button(page, "Next case")).to_be_visible()
        settle(page)
        page.locator(".quiz").evaluate(AWAIT_CASE)
        button(page, "Next case").click()
        times.append(page.evaluate("shown") / 1000)
        settle(page)
    return median(times)


def comparisons() -> Iterator[Comparison]:
    token = token_of(simulated_set(Recipe("ppc", LETTERS, n_cases=TURNS + 1)))
    jobs = {"Next case": "", "Next case of a set": f"?{PARAMETER}={token}"}
    with TemporaryDirectory() as folder, chromium() as browser:
        page = new_page(browser)
        page.add_init_script(TIME_PAINTS)
        empty_s = empty_rerun_s(page, Path(folder))
        with Server(folder) as server:
            for job, query in jobs.items():
                ours_s = next_case_s(page, f"{server.url}/practice{query}")
                yield Comparison(job, ours_s, "An empty Streamlit rerun", empty_s, 1 / 2)
