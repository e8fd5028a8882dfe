"""Double clicks and ended sessions, in a real browser."""

from playwright.sync_api import expect

from tests.web.test_skirmish_browser import faults, forgive, page, press, pytestmark  # noqa: F401 (fixtures, and a skip)


def sign_in(page):  # noqa: F811
    page.get_by_label("Your name").fill("Ann")
    page.get_by_label("Password").fill("a long password")
    page.locator("main button").click()


def test_a_form_outlives_its_session_and_a_double_click_acts_once(page, faults):  # noqa: F811
    listing = page.url
    page.get_by_role("button", name="From scratch").dblclick()
    page.wait_for_selector("#live")
    roster = page.url
    page.goto(f"{roster}manage/")
    page.get_by_label("Name").fill("Dawn patrol")
    page.context.clear_cookies()
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Your session has ended")
    sign_in(page)
    press(page, "Send it now")
    page.wait_for_selector("#live")

    page.context.clear_cookies(name="sessionid")
    page.get_by_label("Scenario's morale").fill("12")
    page.keyboard.press("Enter")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again in another tab").click()
    sign_in(other := opened.value)
    other.wait_for_url(lambda url: "sign-in" not in url)
    expect(page.get_by_label("Scenario's morale")).to_have_attribute("value", "12", timeout=15000)
    expect(page.locator("#session-ended")).to_be_hidden()
    page.goto(listing)
    expect(page.locator("main li")).to_have_count(1)
    expect(page.locator("main li")).to_contain_text("Dawn patrol")
    forgive(faults, "403")
