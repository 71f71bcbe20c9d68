"""The real dashboard in its own process, and a real browser to drive it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

PERIOLENS = shutil.which("periolens", path=Path(sys.executable).parent)
# The headless shell opens a page at a fraction of the whole browser's cost.
BROWSERS = ("chromium-headless-shell", "chromium", "google-chrome")
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`periolens serve` on a free loopback port, with its data in the folder `home`."""

    def __init__(self, home, *arguments, command=PERIOLENS, environment=None):
        self.home = Path(home)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = [command, "serve", "--no-browser", "--port", str(self.port), *arguments]
        self.environment = {"PERIOLENS_HOME": str(self.home / "data"), **(environment or {})}
        self.log = self.home / "server.log"

    def start(self):
        self.home.mkdir(parents=True, exist_ok=True)
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.home,
                env=os.environ | self.environment,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


@contextmanager
def chromium():
    """The system's Chromium or Chrome if there is one on PATH, else Playwright's own."""
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-quic"])


def new_page(browser, width=1366, height=768, **options):
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(PATIENCE_MS)
    return page


def settle(page):
    """Wait until the script has run to its end, without an exception."""
    expect(page.get_by_text("not a certified medical device")).to_be_attached()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1)


def see(page, text):
    """Wait until the text is in view and the script has run to its end."""
    expect(page.get_by_text(text).filter(visible=True).first).to_be_visible()
    settle(page)


def open_tab(page, name, shows=None):
    page.get_by_role("tab", name=name, exact=True).click()
    if shows is not None:
        see(page, shows)


def downloaded(page, control):
    """Click a control, and return the download that it starts."""
    with page.expect_download() as started:
        control.click()
    return started.value
