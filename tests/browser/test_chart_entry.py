import io

import numpy as np
import pandas as pd
from playwright.sync_api import Locator, expect

from tests.browser.charting import PATH, PATH_OF_28, button, cell, open_chart, readings
from tests.browser.harness import new_page

DEPTHS = np.random.default_rng(3).choice([2, 3, 3, 4, 5, 6, 7], 168).tolist()
WHOLE_MOUTH = dict(zip(PATH_OF_28, DEPTHS, strict=True))


def downloaded(page):
    with page.expect_download() as download:
        button(page, "Download").click()
    return download.value.path()


def table(page):
    return pd.read_csv(downloaded(page)).set_index("tooth")


def test_a_mouth_typed_at_20_keys_a_second_scores_as_on_the_command_line(page, server, cli):
    open_chart(page, server)
    button(page, "No third molars").click()
    keys = "".join(map(str, DEPTHS))
    page.keyboard.type(keys[:60], delay=50)
    # The server's answer to the first keys arrives while the rest are typed.
    page.keyboard.press("Tab")
    page.locator(".chart").focus()
    page.keyboard.type(keys[60:], delay=50)
    assert readings(page) == WHOLE_MOUTH

    file = downloaded(page)
    teeth = pd.read_csv(file).set_index("tooth")
    assert {place: teeth.loc[place[0], f"pd_{place[1]}"] for place in PATH_OF_28} == WHOLE_MOUTH
    assert not {"bop_b", "cal_b", "plaque_b", "crown"} & set(teeth)
    scored = pd.read_csv(io.StringIO(cli("score", file.rename(file.with_suffix(".csv"))).out))
    expect(page.get_by_label("Profile class")).to_contain_text(f"PPC-{scored.ppc[0]}Provisional")
    expect(page.get_by_test_id("cdc-aap")).to_have_text("at least moderate")
    expect(page.locator(".chart .badge:not(:empty)")).to_have_count(28)

    box = page.locator(".chart").bounding_box()
    assert box["y"] + box["height"] <= 768
    expect(page.get_by_test_id("ppc-name")).to_be_in_viewport()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")

    page.keyboard.press("Tab")
    page.locator(".chart").focus()
    page.keyboard.type("9")
    expect(page.locator(".message")).to_contain_text("last site")
    page.reload()
    expect(cell(page, "pd_mm", 31, "dl")).to_have_text(str(DEPTHS[-1]))
    assert readings(page) == WHOLE_MOUTH


def test_a_mouth_by_touch_alone(browser, server):
    page = new_page(browser, 1024, 768, has_touch=True)
    open_chart(page, server)
    button(page, "No third molars").tap()
    pad = page.locator(".pad")
    boxes = {
        name: button(pad, name).bounding_box() for name in [*map(str, set(DEPTHS)), "Bleeding"]
    }
    assert all(min(box["width"], box["height"]) >= 44 for box in boxes.values())
    button(pad, str(DEPTHS[0])).tap()
    for name in [*map(str, DEPTHS[1:]), "Bleeding"]:
        page.touchscreen.tap(boxes[name]["x"] + 22, boxes[name]["y"] + 22)
    assert readings(page) == WHOLE_MOUTH
    expect(cell(page, "bop", 31, "dl")).to_contain_class("yes")
    expect(page.get_by_label("Profile class")).to_contain_text("168 of 168 sites")

    # A finger on the small cells only chooses the tooth; its sites are then large keys.
    cell(page, "plaque", 9, "b").tap()
    expect(page.locator(".line.plaque .yes")).to_have_count(0)
    button(pad, "Tooth to the left").tap()
    sites = pad.locator(".side button")
    names = ("db", "b", "mb", "dl", "l", "ml")
    expect(sites).to_have_text([f"{site.upper()}{WHOLE_MOUTH[8, site]}" for site in names])
    assert all(
        min(box["width"], box["height"]) >= 44 for box in map(Locator.bounding_box, sites.all())
    )
    sites.last.tap()
    for name in ("Minus", "Minus", "+10", "1", "Pus"):
        button(pad, name).tap()
    assert readings(page) == WHOLE_MOUTH | {(8, "ml"): 11}
    expect(cell(page, "bop", 8, "ml")).to_contain_class("second")
    button(pad, "Tooth 8…").tap()
    expect(page.get_by_role("dialog")).to_contain_text("upper right central incisor")
    page.close()


def test_keys(page, server):
    open_chart(page, server)
    page.keyboard.type("4c5r3")
    assert readings(page) == {(1, "db"): 4, (1, "b"): 5, (1, "mb"): 3}
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_label("Profile class")).to_contain_text("Say which teeth are there")
    expect(page.locator(".chart .badge:not(:empty)")).to_contain_text("?")

    page.keyboard.type("++5")
    expect(page.locator(".message")).to_contain_text("Tooth 2 DB: 25 was not entered")
    page.keyboard.type("+2*39")
    page.keyboard.press("Backspace")
    page.keyboard.type("7x6")
    assert list(readings(page).values()) == [4, 5, 3, 12, 3, 7, 6]
    expect(cell(page, "pd_mm", 4, "db")).to_have_text("6")
    expect(cell(page, "pd_mm", 4, "db")).to_contain_class("deep")

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("5")
    expect(page.locator(".message")).to_contain_text("Tooth 3 is marked missing")

    cell(page, "rec_mm", 1, "db").click()
    page.keyboard.type("-21")
    assert readings(page, "cal_mm") == {(1, "db"): 2, (1, "b"): 6}
    page.keyboard.press("Control+z")
    assert readings(page, "rec_mm") == {(1, "db"): -2}
    page.keyboard.press("Control+y")
    page.keyboard.type("m2f13")
    page.keyboard.type("i2")
    expect(page.locator(".message")).to_contain_text("Tooth 2 is marked implant")
    page.keyboard.press("Control+z")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_be_visible()

    teeth = table(page)
    assert teeth.status[:5].tolist() == ["present", "present", "missing", "present", "unexamined"]
    assert teeth.loc[1, ["calculus_db", "calculus_b", "bop_db", "mobility"]].tolist() == [
        1,
        0,
        0,
        2,
    ]
    assert teeth.loc[2, ["bop_db", "furcation_b", "furcation_m"]].tolist() == [1, 1, 3]
    # Bleeding is recorded, but only where the probe has been; plaque is not recorded at all.
    assert teeth.loc[4, "bop_db"] == 0
    assert np.isnan(teeth.loc[4, "bop_b"])
    assert "plaque_b" not in teeth


def test_a_slip_that_is_cleared_leaves_nothing_behind(page, server):
    open_chart(page, server)
    page.keyboard.type("3")
    page.keyboard.press("Backspace")
    page.keyboard.type("bb")
    button(page, "No third molars").click()
    page.keyboard.type("4b")
    expect(page.locator(".detail")).to_have_text("Bleeding: recorded, so no mark means none.")
    page.keyboard.type("b5kkp6pp")
    expect(page.locator(".line.plaque .label").first).to_have_text("Plaque")
    button(page, "All the rest are present").dblclick()
    teeth = table(page)
    assert teeth.status[1] == "missing"
    assert teeth.loc[2, ["plaque_db", "plaque_b", "plaque_mb"]].tolist() == [0, 1, 0]
    assert not {"bop_db", "crown"} & set(teeth)

    # The keys went elsewhere with that click, and the chart says so.
    page.get_by_text("Click here to type").click()
    button(page, "No bleeding").click()
    page.keyboard.type("bb7c")
    expect(page.locator(".line.plaque .label").first).to_have_text("Plaque, calculus")
    assert table(page).loc[2, ["bop_db", "bop_mb"]].tolist() == [0, 0]


def test_panels_fills_and_remembered_views(page, server):
    open_chart(page, server)
    button(page, "View").click()
    for choice in ("FDI", "All buccal sides first", "Mobility"):
        button(page, choice).click()
    page.keyboard.type("3" * 48 + "5")
    assert readings(page) == dict.fromkeys(PATH[:48], 3) | {(17, "db"): 5}
    button(page, "No bleeding").click()

    cell(page, "rec_mm", 2, "b").click()
    page.keyboard.type("2")
    button(page, "Fill").click()
    button(page, "This arch").click()
    button(page.get_by_role("group", name="Plaque"), "Everywhere").click()
    button(page, "0 mm").click()
    expect(cell(page, "cal_mm", 2, "mb")).to_contain_class("assumed")
    page.keyboard.press("Escape")

    cell(page, "numbers", 4).click()
    button(page, "Bridge pontic").click()
    expect(page.locator(".message")).to_contain_text("Tooth 15 had readings")
    button(page, "Periodontitis").click()
    cell(page, "numbers", 3).click()
    button(page, "Crown").click()
    button(page, "Bridge").click()
    page.get_by_role("textbox", name="Bone loss, %").fill("40")
    page.get_by_role("textbox", name="Note").press_sequentially("<b>crack</b>")
    button(page, "Risk factors").click()
    page.get_by_role("textbox", name="Age").fill("58")
    button(page, "Current").click()

    page.reload()
    expect(cell(page, "numbers", 3)).to_have_text("16")
    expect(page.locator(".chart.editable")).to_be_visible()
    expect(page.locator(".line.mobility")).to_have_count(0)
    teeth = table(page)
    wanted = ["crown", "abutment", "bone_loss", "note", "age", "smoking"]
    assert teeth.loc[16, wanted].tolist() == [1, "fixed", 40, "<b>crack</b>", 58, "current"]
    assert teeth.loc[15, ["status", "loss_reason"]].tolist() == ["pontic", "periodontitis"]
    assert np.isnan(teeth.loc[15, "pd_b"])
    assert teeth.loc[17, ["crown", "bop_b", "plaque_b", "rec_b"]].tolist() == [0, 0, 1, 2]
    assert teeth.loc[17, ["rec_mb", "rec_assumed_mb"]].tolist() == [0, 1]
    assert teeth.loc[17, "rec_assumed_b"] != 1
    assert teeth.loc[38, "plaque_db"] == 0


def test_examples_and_files_do_not_lose_what_was_typed(page, server):
    open_chart(page, server)
    page.keyboard.type("876")

    def choose(item):
        page.get_by_role("button", name="Open").click()
        page.get_by_role("menuitem", name=item).click()

    choose("Simulated PPC-G")
    expect(page.get_by_test_id("ppc-name")).to_have_text("Severe Disease")
    choose("A file…")
    picker = page.locator("input[type=file]")
    picker.set_input_files(_file_with("007,3,25,,,"))
    expect(page.get_by_role("dialog")).to_contain_text("Correct 1 fault")
    page.get_by_test_id("stFileUploader").get_by_role("button", name="a.csv").click()
    picker.set_input_files(_file_with("007,3,9,2,0,3"))
    button(page, "Open on the chart").click()
    expect(cell(page, "pd_mm", 3, "b")).to_have_text("9")
    # What is given for a whole tooth is scored, so it shows, and not as if at some site.
    expect(cell(page, "tooth_plaque", 3)).to_have_text("3")
    expect(page.locator(".line.plaque .yes")).to_have_count(0)
    expect(page.locator('[data-tooth="3"] .furcation.grade-2')).to_be_visible()
    choose("The chart I was typing")
    expect(cell(page, "pd_mm", 1, "db")).to_have_text("8")
    assert list(readings(page).values()) == [8, 7, 6]


def _file_with(third_tooth):
    others = [f"007,{tooth},2,,," for tooth in range(1, 33) if tooth != 3]
    lines = ["patient,tooth,pd_b,furcation,furcation_b,plaque", third_tooth, *others]
    return {"name": "a.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
