"""The skirmish pages on a phone, over plain HTTP as on a club's Wi-Fi: no service worker, and a poor connection."""

import socket
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.web import test_skirmish_browser
from tests.web.browser import chromium, running
from tests.web.test_skirmish_browser import drag, press, settled

pytestmark = test_skirmish_browser.pytestmark
HOST = "club.test"  # unlike 127.0.0.1, a browser does not count this host as secure
SLOWLY = 20000


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """The browser, the site's address, and the cookies of its owner."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = f"http://{HOST}:{port}"
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ETATMAJOR_DATABASE_URL", raising=False)
        patch.setenv("ETATMAJOR_DATA", str(tmp_path_factory.mktemp("club")))
        patch.setenv("ETATMAJOR_URL", site)
        arguments = "--no-proxy-server", f"--host-resolver-rules=MAP {HOST} 127.0.0.1"
        with running("serve", "--port", str(port)) as (local,), chromium(*arguments) as browser:
            page = browser.new_page(locale="en-GB")
            page.goto(local)  # the first account is made at the server itself
            page.get_by_label("Your name").fill("Ann")
            page.locator("input[type=password]").first.fill("a long password")
            with page.expect_navigation():
                page.locator("main button").first.click()
            cookies = [cookie | {"domain": HOST} for cookie in page.context.cookies()]
            page.close()
            yield browser, site, {"cookies": cookies}


@pytest.fixture
def phones(club):
    """Gives a function that opens an address on another phone."""
    browser, site, owner = club
    contexts, faults = [], []

    def phone(address, signed_in=True):
        size = {"width": 375, "height": 740}
        contexts.append(
            browser.new_context(
                viewport=size, has_touch=True, locale="en-GB", storage_state=owner if signed_in else None
            )
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(site + urlsplit(address).path)
        return page

    expect.set_options(timeout=SLOWLY)
    yield phone
    expect.set_options(timeout=None)
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(phones):
    """The roster of a blank unit, and a crew of four."""
    page = phones("/skirmish/")
    press(page, "From scratch")
    settled(page)
    page.get_by_label("Ready units").select_option("german/mg42")
    press(page, "Add to the roster")
    settled(page)
    return page


def go(page, tab):
    with page.expect_navigation():
        press(page, tab)
    settled(page)


def row(page, figure, unit="MG 42"):
    return page.get_by_role("form", name=f"{unit} {figure}", exact=True)


def crew(page):
    return page.get_by_role("region", name="MG 42")


def fallen(page):
    return crew(page).locator(".soldier.fallen .who b")


def offline(page):
    page.context.set_offline(True)
    expect(page.get_by_text("Keep this page open")).to_be_visible()


def online(page):
    page.context.set_offline(False)
    settled(page)


def test_the_sheet_shows_and_keeps_a_turn_played_offline(page):
    go(page, "Play sheet")
    assert page.evaluate("[isSecureContext, 'serviceWorker' in navigator]") == [False, False]
    for name in "BCD":
        press(row(page, name), "Dispersed")
    press(row(page, "A"), "Tick a wound")
    settled(page)
    offline(page)
    expect(page.locator("#undo-text")).to_have_text("Undo: wound of MG 42 A")
    press(page, "Undo")
    expect(page.locator(".ticked")).to_have_count(0)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()

    crew(page).get_by_text("Take casualties").click()
    crew(page).get_by_role("checkbox", name="B", exact=True).check()
    crew(page).get_by_role("button", name="Remove them").dblclick()
    expect(fallen(page)).to_have_text(["B"])
    press(row(page, "C"), "Tick a wound")
    expect(page.locator("#undo-text")).to_have_text("Undo: MG 42 C · Tick a wound")
    press(page, "Undo")
    expect(page.locator("#tested")).to_contain_text("each: MG 42 C, MG 42 D.")
    page.get_by_label("Your own rolls").fill("0 0 0 1 1 1")
    press(page, "Run the phase")
    expect(page.get_by_text("Waiting to be sent: 5")).to_be_visible()

    address = page.url
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(address)
    settled(page)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator("#phase")).to_contain_text("C fails: 10 + 10 + 10")
    expect(page.locator("#phase")).to_contain_text("D passes: 1 + 1 + 1")
    expect(fallen(page)).to_have_text(["B"])
    expect(page.locator(".ticked")).to_have_count(0)


def test_undo_takes_back_only_what_it_named(page, phones):
    go(page, "Play sheet")
    other = phones(page.url)
    press(row(page, "A"), "Tick a wound")
    settled(page)
    offline(page)
    press(page, "Undo")
    press(row(other, "B"), "Tick a wound")
    settled(other)
    online(page)
    expect(page.get_by_role("alert")).to_contain_text("Undo: wound of MG 42 A")
    expect(page.locator(".ticked")).to_have_count(2)

    # A tap that changes nothing, since the other player did the same, takes its Undo with it.
    offline(page)
    press(row(page, "C"), "Dispersed")
    press(page, "Undo")
    press(row(other, "C"), "Dispersed")
    settled(other)
    other.close()
    online(page)
    expect(page.locator("#undo-text")).to_have_text("Undo: dispersal of MG 42 C")

    # The first of these is answered before the reload, and the others after it.
    offline(page)
    for name in "AB":
        press(row(page, name), "Tick a wound")
    press(page, "Undo")
    press(row(page, "D"), "Tick a wound")
    page.route(page.url, lambda route: route.continue_() if "figure=A" in route.request.post_data else route.abort())
    page.context.set_offline(False)
    expect(page.get_by_text("Waiting to be sent: 3")).to_be_visible()
    address = page.url
    page.goto("about:blank")
    page.unroute_all()
    page.goto(address)
    settled(page)
    assert [row(page, name).locator(".ticked").count() for name in "ABCD"] == [2, 1, 0, 1]


def test_a_tick_and_typed_dice_keep_to_their_figures(page, phones):
    go(page, "Play sheet")
    other = phones(page.url)
    press(row(page, "B"), "Dispersed")
    settled(page)
    crew(page).get_by_text("Take casualties").click()
    crew(page).get_by_role("checkbox", name="C", exact=True).check()
    page.get_by_label("Your own rolls").fill("1 2 3")
    expect(row(other, "B").get_by_role("button", name="Dispersed")).to_have_attribute("aria-pressed", "true")
    crew(other).get_by_text("Take casualties").click()
    press(crew(other), "Remove them")
    press(row(other, "D"), "Dispersed")
    settled(other)
    go(other, "Roster")
    press(row(other, "A"), "Remove this figure")
    expect(row(page, "A")).to_have_count(0)
    expect(crew(page).locator(".picks label:has(:checked)")).to_have_text(["C"])
    press(page, "Run the phase")
    expect(page.get_by_role("alert")).to_contain_text("are now: MG 42 D")
    expect(page.get_by_label("Your own rolls")).to_have_value("1 2 3")
    press(page, "Run the phase")
    expect(page.locator("#phase")).to_contain_text("D passes")


def test_the_roster_shows_what_is_saved(page, phones):
    other = phones(page.url)
    offline(page)
    row(page, "C").get_by_label("Figure", exact=True).fill("Karl")
    page.keyboard.press("Tab")
    row(page, "C").get_by_label("Type").select_option("novice")
    row(page, "A", "New unit").get_by_label("Weapon").select_option("hmg")
    page.get_by_text("Name, side, kind and morale").first.click()
    page.get_by_label("Unit kind").first.select_option("crew")
    row(other, "C").get_by_label("Weapon").select_option("lmg")
    settled(other)
    online(page)
    expect(page.get_by_role("alert")).to_contain_text("heavy machine gun is a heavy weapon")
    expect(row(page, "A", "New unit").get_by_label("Weapon")).to_have_value("smg")
    for player in (page, other):
        expect(row(player, "Karl").get_by_label("Type")).to_have_value("novice")
        expect(row(player, "Karl").get_by_label("Weapon")).to_have_value("lmg")


def share(page, home, shared):
    page.goto(home + "manage/")
    page.get_by_label("Share it by link").set_checked(shared)
    with page.expect_navigation():
        page.locator("main form button:not([type=button])").first.click()
    return shared and page.get_by_label("A link to change it").input_value() + "play/"


def test_taps_outlast_an_ended_session_and_a_revoked_link(page, phones):
    home = page.url
    guest = phones(share(page, home, True), signed_in=False)
    settled(guest)
    share(page, home, False)
    press(row(guest, "A"), "Tick a wound")
    expect(guest.locator("#waiting")).to_contain_text("This link does not work, or no longer does")
    guest.goto(share(page, home, True))
    settled(guest)
    expect(guest.locator(".ticked")).to_have_count(1)
    guest.close()

    page.goto(home + "play/")
    cookies = page.context.cookies()
    page.context.clear_cookies(name="sessionid")
    press(row(page, "A"), "Tick a wound")
    expect(page.locator("#cause")).to_contain_text("session")
    expect(page.get_by_text("Waiting to be sent: 1")).to_be_visible()
    page.context.add_cookies(cookies)
    settled(page)
    expect(page.locator(".ticked")).to_have_count(2)


def test_the_table_fits_a_phone_and_a_scroll_erases_nothing(page):
    go(page, "Table view")
    press(page.get_by_role("form", name="MG 42"), "Put on the table")
    settled(page)
    assert page.locator("#table").bounding_box()["width"] <= 375
    assert page.locator(".handle").first.bounding_box()["width"] >= 43.9
    page.locator("#table").scroll_into_view_if_needed()
    drag(page, [5, 2], [5, 10])  # under the handles of C and D
    expect(page.locator("#undo-text")).to_have_text("Undo: move of MG 42 B")

    press(page, "Draw a building")
    drag(page, [30, 15], [60, 35])
    press(page, "Erase")
    box, touch = page.locator(".outline").bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, points in (("touchStart", [y]), ("touchMove", [y - 30]), ("touchMove", [y - 60]), ("touchEnd", [])):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": at} for at in points]})
    settled(page)
    expect(page.locator(".outline")).to_have_count(1)
    page.locator(".outline").tap()
    expect(page.locator(".outline")).to_have_count(0)
