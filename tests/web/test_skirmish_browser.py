"""The skirmish pages in a real browser."""

import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.web.browser import CHROMIUM, chromium, press, running

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="NO BROWSER: install Chromium, or set ETATMAJOR_CHROMIUM to one"
)


@pytest.fixture
def faults():
    found = []
    yield found
    assert found == []


@pytest.fixture
def page(faults):
    """Signed in, on the list of rosters. Any error, or any request to another host, fails the test."""
    with running("serve", "--port", "0") as (site,), chromium() as browser:
        page = browser.new_context(viewport={"width": 1360, "height": 860}, locale="en-GB").new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda sent: urlsplit(sent.url).hostname != "127.0.0.1" and faults.append(sent.url))
        page.goto(site)
        page.get_by_label("Your name").fill("Ann")
        page.locator("input[type=password]").first.fill("a long password")
        page.locator("main button").first.click()
        page.wait_for_load_state()
        page.goto(f"http://{urlsplit(site).netloc}/skirmish/")
        yield page


def settled(page):
    expect(page.locator("#live")).to_have_attribute("aria-busy", "false", timeout=15000)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def forgive(faults, text):
    """The browser logs the failures that a test asks for."""
    assert any(text in fault for fault in faults)
    faults[:] = [fault for fault in faults if text not in fault]


def test_build_and_print_a_squad(page):
    press(page, "From scratch")
    unit = page.locator(".squad")
    unit.get_by_label("How many").fill("7")
    press(unit, "Add figures")
    expect(unit.locator(".values")).to_have_text("Fire 12/11/4 Morale 17")  # (9 + 28, 6 + 28, 14) ÷ 3

    gunner = page.get_by_role("form", name="unit B")
    gunner.get_by_label("Weapon").select_option("hmg")
    expect(page.get_by_role("alert")).to_contain_text("New unit B: heavy machine gun is a heavy weapon")
    gunner.get_by_label("Weapon").select_option("lmg")
    expect(gunner.locator(".fire")).to_have_text("8/8/6")

    unit.get_by_text("Add a role-playing character").click()
    for label, value in {"Character's name": "<b>Léa", "Will": "9", "Skill with it": "19"}.items():
        unit.get_by_label(label).fill(value)
    press(unit, "Convert and add")
    expect(unit.locator(".notes")).to_contain_text("<b>Léa is of type 3* (veteran)")
    expect(unit.locator(".values")).to_have_text("Fire 15/14/7 Morale 18")
    with page.expect_download() as printing:
        press(page, "Print this unit")
    assert printing.value.path().read_bytes().startswith(b"%PDF")

    press(page, "Undo", "Undo")
    expect(gunner.get_by_label("Weapon")).to_have_value("rifle")
    expect(unit.locator(".values")).to_have_text("Fire 12/11/4 Morale 17")


def test_a_morale_phase_on_a_phone_across_a_lost_connection(page, faults):
    page.set_viewport_size({"width": 375, "height": 740})
    press(page, "Grenadier-Zug, 1944")
    settled(page)
    press(page, "Play sheet")
    page.wait_for_selector("body[data-kept]")
    leader, last = (page.get_by_role("form", name=f"1. Gruppe {name}", exact=True) for name in ("Uffz", "I"))
    press(leader, "Tick a wound")
    settled(page)

    # The server gets this tap, but its reply is lost.
    page.route("**/play/", lambda route: (route.fetch(), route.abort("internetdisconnected")))
    press(leader, "Tick a wound")
    expect(page.get_by_text("No connection")).to_be_visible()
    page.context.set_offline(True)
    page.unroute_all(behavior="wait")
    press(last, "Dispersed")
    page.get_by_label("Your own rolls").fill("9, 9, 9")
    press(page, "Run the phase")
    page.reload()
    expect(page.get_by_text("Waiting to be sent: 3")).to_be_visible()
    expect(last.get_by_role("button", name="Dispersed")).to_have_attribute("aria-pressed", "true")

    page.context.set_offline(False)
    settled(page)
    forgive(faults, "ERR_INTERNET_DISCONNECTED")
    expect(leader.locator(".ticked")).to_have_count(2)
    expect(page.locator("#phase")).to_contain_text("I fails: 9 + 9 + 9 = 27*, more than 9")
    expect(last).to_contain_text("must return")

    page.get_by_text("Split the squad").click()
    press(page, "Split")
    expect(page.locator(".squad")).to_have_count(7)
    press(page, "Join the halves")
    expect(page.locator(".squad")).to_have_count(6)
    press(page, "Undo")
    expect(page.locator(".squad")).to_have_count(7)

    copies = "async () => (await caches.keys()).length"
    page.goto(page.url.split("/skirmish/")[0])
    assert page.evaluate(copies) == 1
    page.locator(".menu summary").click()
    press(page, "Sign out")
    expect(page.locator("main").get_by_role("link", name="Sign in")).to_be_visible()
    assert page.evaluate(copies) == 0


def drag(page, start, end):
    """From one point of the table to another, in metres."""
    script = """([x, y]) => {
        const table = document.getElementById("table"), { left, top, scale } = JSON.parse(table.dataset.projection);
        const point = new DOMPoint(left + x * scale, top - y * scale).matrixTransform(table.getScreenCTM());
        return [point.x, point.y];
    }"""
    page.mouse.move(*page.evaluate(script, start))
    page.mouse.down()
    page.mouse.move(*page.evaluate(script, end), steps=3)
    page.mouse.up()
    settled(page)


def test_a_building_breaks_a_link_and_another_player_sees_it(page):
    press(page, "Grenadier-Zug, 1944", "Table view")
    press(page.get_by_role("form", name="Zugtrupp"), "Put on the table")
    expect(page.locator(".handle")).to_have_count(6)
    other = page.context.new_page()
    other.goto(page.url)
    page.bring_to_front()  # behind another, a page takes its mouse events slowly
    drag(page, [2, 2], [10, 30])
    expect(page.locator("#breaks")).to_contain_text("all in formation")

    press(page, "Draw a building")
    page.get_by_label("Its name").fill("Barn")
    drag(page, [1, 12], [25, 20])
    for viewer in (page, other):
        expect(viewer.locator("#breaks")).to_contain_text("Barn (building 1) blocks sight", timeout=15000)
    other.close()

    press(page, "Draw a wood")
    for corner in ([40, 10], [60, 12], [50, 30], [40, 10]):
        drag(page, corner, corner)
    expect(page.locator(".outline")).to_have_count(2)
    press(page, "Erase")
    drag(page, [10, 15], [10, 15])
    expect(page.locator("#breaks")).to_contain_text("all in formation")


def test_ones_own_quick_changes_are_no_conflict_and_anothers_is(page):
    press(page, "From scratch")
    settled(page)
    row, held = page.get_by_role("form", name="unit A"), []
    page.route(page.url, lambda route: held.append(route) if not held else route.continue_())
    row.get_by_label("Weapon").select_option("hmg")  # it will be refused
    row.get_by_label("Weapon").select_option("rifle")
    for morale in ("17", "18"):
        row.get_by_label("Morale").fill(morale)
        page.keyboard.press("Enter")
    held[0].continue_()
    settled(page)
    expect(page.get_by_role("alert")).to_have_count(1)
    expect(page.get_by_role("alert")).to_contain_text("heavy weapon")
    expect(page.locator(".values")).to_have_text("Fire 2/2/1 Morale 18")

    other = page.context.new_page()
    other.goto(page.url)
    page.bring_to_front()
    page.get_by_label("Title on the sheets").fill("Mine")
    other.get_by_label("Title on the sheets").fill("Theirs")
    other.keyboard.press("Enter")
    expect(page.locator("[name=title]")).to_have_attribute("value", "Theirs", timeout=15000)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("to “Theirs”, so your “Mine” was not saved")
    expect(page.get_by_label("Title on the sheets")).to_have_value("Theirs")
    page.get_by_label("Scenario's morale").fill("12")
    page.keyboard.press("Enter")
    expect(other.get_by_label("Scenario's morale")).to_have_value("12", timeout=15000)
    expect(other.get_by_label("Title on the sheets")).to_have_value("Theirs")


def test_a_field_follows_the_roster_after_another_tab_has_sent_its_change(page, faults):
    press(page, "From scratch")
    settled(page)
    other, title = page.context.new_page(), page.get_by_label("Title on the sheets")
    other.goto(page.url)
    page.route("**/*", lambda route: route.abort())
    title.fill("Mine")
    title.press("Tab")
    expect(other.get_by_label("Title on the sheets")).to_have_value("Mine", timeout=15000)
    page.unroute("**/*")
    expect(title).to_have_value("Mine", timeout=15000)
    press(other, "Undo")
    expect(title).to_have_value("", timeout=15000)
    forgive(faults, "ERR_FAILED")
