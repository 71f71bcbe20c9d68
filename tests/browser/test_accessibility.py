"""Every page, reached by keyboard, under axe-core in light and dark."""

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.browser.charting import button, open_chart
from tests.browser.harness import settle

GROUPS = ("Clinic", "Learn", "Research")
MOST_TABS = 20
SERIOUS_FINDINGS = """async ([context, options]) => {
  const isFading = (change) => change instanceof CSSTransition;
  await Promise.allSettled(document.getAnimations().filter(isFading).map((fade) => fade.finished));
  const { violations } = await axe.run(context, { ...options, resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""
PANELS = {"fromShadowDom": [".st-key-chart-column *", ".panel, .pad"]}


def findings(page, place, context="html", **options):
    texts = page.evaluate(SERIOUS_FINDINGS, [context, options])
    return [f"{place}: {text}" for text in texts]


def findings_in_both_themes(page, place, context="html"):
    """Only contrast can differ between the themes, so the other rules run once."""
    found = findings(page, place, context)
    is_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    other = "light" if is_dark else "dark"
    page.emulate_media(color_scheme=other)
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", other)
    settle(page)
    return found + findings(page, place, context, runOnly=["color-contrast"])


def tab_into(page, target):
    for _ in range(MOST_TABS):
        page.keyboard.press("Tab")
        if target.evaluate("target => target.matches(':focus-within')"):
            return
    raise AssertionError(f"On {page.url}, Tab does not reach {target}")


def open_menu(page, group):
    page.get_by_test_id("stHeader").get_by_role("button", name=group).press("Enter")
    links = page.get_by_test_id("stTopNavDropdownLink")
    expect(links.first).to_be_visible()
    return links


def visit_pages(page):
    """Go to each page in the navigation, and give its title."""
    for group in GROUPS:
        titles = open_menu(page, group).all_inner_texts()
        page.keyboard.press("Escape")
        for title in titles:
            open_menu(page, group).filter(has=page.get_by_text(title, exact=True)).press("Enter")
            expect(page.get_by_test_id("stTopNavPopover")).to_have_count(0)
            expect(page).to_have_title(f"{title} · Periolens")
            settle(page)
            yield title


def test_every_page_by_keyboard_without_a_serious_finding(page, server):
    page.add_init_script(AXE_SCRIPT)
    open_chart(page, server)
    tab_into(page, button(page, "PPC-G Severe Disease"))
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("ppc-name")).to_have_text("Severe Disease")

    button(page, "Pad").press("Enter")
    page.keyboard.press("t")
    found = findings_in_both_themes(page, "Tooth", PANELS)
    for name in ("Risk factors", "Fill", "View", "Keys and symbols"):
        button(page, name).press("Enter")
        found += findings(page, name, PANELS)
    page.keyboard.press("Escape")
    button(page, "Pad").press("Enter")

    visited = []
    for title in visit_pages(page):
        tab_into(page, page.get_by_test_id("stMainBlockContainer"))
        found += findings_in_both_themes(page, title)
        visited.append(title)
    assert {"Chart", "Lesson", "Cohort"} < set(visited)
    assert not found, "\n".join(found)
