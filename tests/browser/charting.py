"""What the browser tests and benchmarks do on the Chart and Patients pages."""

from playwright.sync_api import expect

from tests.browser.harness import settle

THIRD_MOLARS = (1, 16, 17, 32)


def _run(teeth, side):
    """Sites in the order met along a row: towards the midline distal first, then mesial first."""
    sites = [f"d{side}", side, f"m{side}"]
    return [
        (tooth, site)
        for place, tooth in enumerate(teeth)
        for site in (sites if place < 8 else sites[::-1])
    ]


# Open Dental's default path: 1→16 facial, 16→1 lingual, 32→17 facial, 17→32 lingual.
PATH = [
    *_run(range(1, 17), "b"),
    *_run(range(16, 0, -1), "l"),
    *_run(range(32, 16, -1), "b"),
    *_run(range(17, 33), "l"),
]
PATH_OF_28 = [(tooth, site) for tooth, site in PATH if tooth not in THIRD_MOLARS]


def open_chart(page, server):
    page.goto(server.url)
    expect(page.locator(".chart.editable")).to_be_focused()
    settle(page)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def cell(page, row, tooth, site=None):
    within = f' [data-site="{site}"]' if site else " .cell"
    return page.locator(f'.line.{row} [data-tooth="{tooth}"]{within}')


def readings(page, row="pd_mm"):
    """What a row shows, by (tooth, site), without its blanks."""
    cells = page.locator(f".line.{row} .cell").evaluate_all(
        "cells => cells.map(c => [c.parentNode.dataset.tooth, c.dataset.site, c.textContent])"
    )
    return {(int(tooth), site): int(text.replace("−", "-")) for tooth, site, text in cells if text}


def go_to(page, title):
    page.get_by_text("Clinic", exact=True).click()
    page.locator("a[href]", has_text=title).click()


def choose_visit(page, patient_title):
    page.get_by_label("Find a patient").fill(patient_title)
    page.get_by_role("button", name=patient_title).click()
    expect(page.get_by_role("heading", name=patient_title)).to_be_visible()
    settle(page)
    button(page, "Open chart").first.click()
    expect(page.locator(".chart .title")).to_contain_text(patient_title)
    settle(page)


def wait_until_saved(page):
    expect(page.locator(".saving")).to_have_text("✓ Saved")
