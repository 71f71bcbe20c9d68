"""From starting the server to the first chart, in a real browser with an empty cache."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser

from benchmarks.bench_chart import empty_server
from benchmarks.timing import Comparison
from tests.browser.harness import Server, chromium, new_page

TURNS = 9
# A locator would be asked only twice a second.
IS_SHOWN = """text => {
  const widgets = [...document.querySelectorAll(".stBidiComponent, .stBidiComponent *")];
  const roots = [document.body, ...widgets.map((each) => each.shadowRoot)];
  return roots.some((root) => root?.textContent.includes(text));
}"""


def start_s(browser: Browser, server: Server, text: str) -> float:
    page = new_page(browser)
    begun = time.perf_counter()
    with server:
        page.goto(server.url, wait_until="commit")
        page.wait_for_function(IS_SHOWN, arg=text)
        took = time.perf_counter() - begun
    page.close()
    return took


def comparisons() -> Iterator[Comparison]:
    with TemporaryDirectory() as name, chromium() as browser:
        apps = ((Server, "Palatal"), (empty_server, "Run 0."))
        times = [
            [start_s(browser, server(Path(name)), text) for server, text in apps]
            for _ in range(TURNS)
        ]
    ours, empty = np.median(times, axis=0)
    yield Comparison("Start to first chart", ours, "An empty Streamlit app", empty, 1 / 1.5)
