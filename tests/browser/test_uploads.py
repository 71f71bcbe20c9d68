from playwright.sync_api import expect

from tests.browser.harness import downloaded, settle

THEIRS = "Subject;Zahn;PPD_MB;bop_mb\n007;14;5;1\n007;15;99;0\n008;14;25;1\n"


def add_file(dialog, content):
    file = {"name": "theirs.csv", "mimeType": "text/csv", "buffer": content.encode()}
    dialog.locator("input[type=file]").set_input_files(file)


def upload(page, server, content):
    page.goto(server.url)
    settle(page)
    page.get_by_role("button", name="Open").first.click()
    page.get_by_text("A file…").click()
    add_file(page.get_by_role("dialog"), content)
    return page.get_by_role("dialog")


def test_a_file_with_other_names_codes_and_faults_is_read_step_by_step(page, server):
    dialog = upload(page, server, THEIRS)
    expect(dialog).to_contain_text("no column called tooth")
    dialog.get_by_role("button", name="Use the 3 suggested column names").click()
    expect(dialog).to_contain_text("Row 4, PPD_MB")
    dialog.get_by_role("button", name="99: read as not recorded").click()
    expect(dialog).to_contain_text("1 fault")
    saved = downloaded(page, dialog.get_by_role("button", name="Download the bad rows"))
    assert "theirs.csv,4,PPD_MB" in saved.path().read_text()

    add_file(dialog, THEIRS.replace("008;", "009;14;2;1\n008;"))
    expect(dialog).to_contain_text("theirs.csv replaces the earlier theirs.csv")
    expect(dialog).to_contain_text("Row 5, PPD_MB")
    settle(page)
    dialog.get_by_role("button", name="Leave out these exams").click()
    dialog.get_by_text("FDI (11 to 48)").click()
    dialog.get_by_text("They were not examined").click()
    expect(dialog).to_contain_text("Left out 1 exam")
    expect(dialog.get_by_role("button", name="Open on the chart")).to_be_visible()


def test_a_column_is_mapped_by_hand(page, server):
    dialog = upload(page, server, "tooth,Tiefe\n3,5\n")
    grid = dialog.get_by_test_id("data-grid-canvas")
    expect(grid).to_contain_text("Tiefe")
    box = grid.bounding_box()
    page.mouse.click(box["x"] + box["width"] - 40, box["y"] + box["height"] - 15)
    expect(grid.get_by_test_id("glide-cell-2-1")).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Enter")
    page.get_by_role("option", name="pd_mb", exact=True).click()
    expect(dialog).to_contain_text("Are such teeth missing")
