"""Key to paint, and last key to class, in a real browser."""

import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, expect

from benchmarks.timing import Comparison
from tests.browser.charting import button, cell, open_chart, wait_until_saved
from tests.browser.harness import Server, chromium, new_page, settle

DEBOUNCE_S = 0.25
FRAME_S = 1 / 60
TURNS = 11

# A task posted from a frame's callback runs once that frame has been painted.
TIME_PAINTS = """
window.paints = [];
addEventListener("keydown", ({ timeStamp }) => {
  window.lastInput = timeStamp;
  requestAnimationFrame(() => setTimeout(() => paints.push(performance.now() - timeStamp)));
}, true);
// A tab switches as the button goes down.
addEventListener("pointerdown", ({ timeStamp }) => (window.lastInput = timeStamp), true);
"""
AWAIT_TEXT = """text => {
  window.shown = new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (!document.body.textContent.includes(text)) return;
      observer.disconnect();
      done(performance.now() - lastInput);
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
}"""
EMPTY_APP = """
import streamlit as st
st.session_state["runs"] = st.session_state.get("runs", 0) + st.button("Again")
st.text(f"Run {st.session_state['runs']}.")
"""


def empty_server(folder: Path) -> Server:
    (folder / "empty.py").write_text(EMPTY_APP)
    server = Server(folder)
    server.command = [sys.executable, "-m", "streamlit", "run", "empty.py"]
    server.command += [f"--server.port={server.port}", "--server.address=127.0.0.1"]
    server.command += ["--server.headless=true", "--browser.gatherUsageStats=false"]
    server.command += ["--runner.postScriptGC=false", "--server.fileWatcherType=none"]
    return server


def empty_rerun_s(page: Page, folder: Path) -> float:
    """From a click to new text, in an app that does nothing else."""
    times = []
    with empty_server(folder) as server:
        page.goto(server.url)
        for turn in range(1, TURNS + 1):
            expect(page.get_by_text(f"Run {turn - 1}.")).to_be_visible()
            page.evaluate(AWAIT_TEXT, f"Run {turn}.")
            button(page, "Again").click()
            times.append(page.evaluate("shown") / 1000)
    return median(times)


def key_to_class_s(page: Page, depths: str) -> float:
    times = []
    for turn in range(TURNS):
        depth = depths[turn % 2]
        cell(page, "pd_mm", 3, "b").click()
        page.evaluate(AWAIT_TEXT, f"{depth} mm at 3 B")
        page.keyboard.type(depth)
        times.append(page.evaluate("shown") / 1000)
        settle(page)
    return median(times)


def comparisons() -> Iterator[Comparison]:
    with TemporaryDirectory() as folder, chromium() as browser:
        page = new_page(browser)
        page.add_init_script(TIME_PAINTS)
        floor_s = DEBOUNCE_S + empty_rerun_s(page, Path(folder))
        with Server(folder) as server:
            open_chart(page, server)
            page.keyboard.type("323" * 64 + "g" + "101" * 64, delay=50)
            paints = [ms / 1000 for ms in page.evaluate("paints")]
            slow = f"95th percentile {1000 * quantiles(paints, n=20)[-1]:.0f} ms"
            yield Comparison("Key to paint", median(paints), "Two frames", 2 * FRAME_S, 1, slow)

            peer = "Debounce and an empty rerun"
            yield Comparison(
                "Last key to class", key_to_class_s(page, "67"), peer, floor_s, 1 / 1.5
            )
            button(page, "Save…").click()
            page.get_by_label("Chart number").fill("1")
            button(page, "Save").click()
            wait_until_saved(page)
            saving_s = key_to_class_s(page, "89")
            yield Comparison("Last key to class, saved", saving_s, peer, floor_s, 1 / 1.5)
