"""The wheel holds all that the product needs, away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from playwright.sync_api import expect

from tests.browser.harness import PERIOLENS, Server, settle

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """An environment in which the unpacked wheel comes before the checkout."""
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    environment = {"PYTHONPATH": str(folder)}
    where = [sys.executable, "-c", "import periolens_dashboard as found; print(found.__file__)"]
    assert str(folder) in output(where, environment, folder.parent)
    return environment


def output(command, environment, folder):
    return subprocess.check_output(command, env=os.environ | environment, cwd=folder, text=True)


def test_the_wheel_scores_and_prints(installed, tmp_path):
    mouth = ROOT / "assets" / "examples" / "mouth.csv"
    assert output([PERIOLENS, "score", mouth], installed, tmp_path).startswith("patient,date,ppc")
    output([PERIOLENS, "report", mouth, "-o", "visit.pdf"], installed, tmp_path)
    assert (tmp_path / "visit.pdf").read_bytes().startswith(b"%PDF")


def test_the_wheel_serves_the_chart_and_calls_nothing_outside(installed, tmp_path, page):
    with Server(tmp_path, environment=installed) as server:
        page.goto(server.url)
        page.get_by_role("button", name="PPC-E Posterior Disease").click()
        expect(page.get_by_text("mainly on the back teeth")).to_be_visible()
        expect(page.get_by_text("Palatal", exact=True)).to_be_visible()
        settle(page)
