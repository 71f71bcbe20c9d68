import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.harness import downloaded, settle


def test_heatmaps_say_what_is_not_measured_on_the_page_and_in_exports(server, page):
    page.goto(f"{server.url}/classes")
    settle(page)
    expect(page.get_by_text("Probing depth ≥ 4 mm: per cent of teeth present")).to_be_visible()
    page.get_by_text("One class", exact=True).click()
    figure = page.locator(".js-plotly-plot")
    expect(figure).to_contain_text("pattern along the arch")
    settle(page)

    table = pd.read_csv(downloaded(page, page.get_by_role("button", name="Data as CSV")).path())
    assert len(table) == 7 * 32
    assert table[table.panel == "Gingival index ≥ 1"].note.str.contains("assumed|borrowed").all()
    assert table.source.notna().all()

    camera = figure.locator(".modebar-btn").first
    figure.hover()
    assert downloaded(page, camera).path().read_bytes().startswith(b"\x89PNG")
    page.get_by_role("button", name="Colours and image").click()
    page.get_by_text("SVG", exact=True).click()
    page.keyboard.press("Escape")
    page.wait_for_function(
        "document.querySelector('.js-plotly-plot')._context.toImageButtonOptions.format == 'svg'"
    )
    settle(page)
    figure.hover()
    image = downloaded(page, camera).path().read_text("utf-8")
    assert "pattern along the arch" in image
    assert "Reconstructed from Morelli" in image


@pytest.mark.parametrize(
    ("control", "shown"),
    [("Two classes", "PPC-A Health minus PPC-B"), ("Tooth profile classes (TPC)", "Root filling")],
)
def test_other_views(server, page, control, shown):
    page.goto(f"{server.url}/classes")
    settle(page)
    page.get_by_text(control, exact=True).click()
    expect(page.locator(".js-plotly-plot").first).to_contain_text(shown)
    settle(page)
