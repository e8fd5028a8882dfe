"""The order panel beside the map, on a phone."""

import os

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.store.club.models import Person, Seat
from tests.campaign.front import edited
from tests.web.browser import CHROMIUM, chromium, running
from tests.web.table import Table
from tests.web.test_browser import SIZES, click_on_map, press

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="NO BROWSER: install Chromium, or set ETATMAJOR_CHROMIUM to one"
)

# How much wider than the list it would have to be to show this label whole.
CLIPPED = """(list, label) => {
    const fitted = list.cloneNode();
    fitted.add(new Option(label));
    fitted.style.width = "auto";
    list.after(fitted);
    const excess = fitted.offsetWidth - list.offsetWidth;
    fitted.remove();
    return excess;
}"""


def sign_in(page, site):
    page.goto(f"{site}/sign-in/")
    page.locator("[name=username]").fill("graf")
    page.locator("[name=password]").fill("a long password")
    page.locator("main button.main").click()
    page.wait_for_url(lambda url: "sign-in" not in url)


def tap(page, region):
    click_on_map(page, f"text:text-is('{region}')")


def test_the_panel_sends_the_order_that_it_shows(empty_site):
    """Formation 12 is in the port 6. It can reach 7 by land, by sea, and through 1, which is inland."""
    Table(edited(('"Le Havre"', '"Le Havre", borders = [1, 6]')))
    Person.objects.update(password=PBKDF2PasswordHasher().encode("a long password", "a salt", iterations=1))
    with running("serve", "--port", "0") as (site,), chromium() as browser:
        context = browser.new_context(viewport=SIZES["phone"], locale="en-GB")
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        sign_in(page, site)
        page.goto(f"{site}/c/1/map/")
        page.wait_for_selector("body[data-ready]")
        move = page.locator("#move")

        def open_panel():
            page.locator("a[data-pick='axis/12']").click()
            expect(page.locator("[data-region='7']")).to_contain_class("reach")

        def give(order):
            press(page, "Give the order")
            expect(page.locator(".notices")).to_have_text(f"Order received: {order}")
            page.wait_for_url("**/map/")

        open_panel()
        for control in [*page.locator(".pills label").all(), page.locator("#panel button.main")]:
            expect(control).to_be_in_viewport(ratio=0.95)
        tap(page, 7)
        press(page, "By sea")
        give("12 – Regular – C – Sea 7")

        open_panel()
        press(page, "By land")
        tap(page, 1)
        press(page, "By sea")  # 1 is inland
        expect(page.locator("#unreachable")).to_be_visible()
        assert not move.evaluate("list => list.form.checkValidity()")
        press(page, "By land")
        give("12 – Regular – C – 1")

        open_panel()
        tap(page, 7)
        expect(move).to_have_value("land\t7")
        tap(page, 1)
        expect(move).to_have_value("land\t7\t1")
        page.go_back()
        expect(page.locator("a[data-pick='axis/12']")).to_contain_text("Regular – C – 1")

        open_panel()
        page.locator(".pills label", has_text="Heroic").click()
        context.clear_cookies(name="sessionid")
        press(page, "Give the order")
        expect(page.locator("#panel .errors")).to_contain_text("Your session has ended")
        sign_in(context.new_page(), site)
        give("12 – Heroic – C – 1")
        assert faults == []


def test_the_staff_draws_by_taps_and_hides_the_plan(empty_site):
    Table()
    Person.objects.update(password=PBKDF2PasswordHasher().encode("a long password", "a salt", iterations=1))
    Seat.objects.filter(person__key="graf").update(role="staff")
    with running("serve", "--port", "0") as (site,), chromium() as browser:
        page, faults = browser.new_context(viewport=SIZES["phone"], locale="en-GB").new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        sign_in(page, site)
        page.goto(f"{site}/c/1/map/")
        page.wait_for_selector("body[data-ready]")
        for code in LANGUAGES:
            assert page.locator(".finder").evaluate(CLIPPED, Language(code).say("Find a region")) <= 0, code
        press(page, "Draw a plan")
        expect(page.get_by_role("button", name="Draw it")).to_be_in_viewport(ratio=0.95)
        for region in (6, 6, 1):
            tap(page, region)
        expect(page.locator("[name=route]")).to_have_value("6 → 1")
        press(page, "Remove the last region")
        expect(page.locator("[name=route]")).to_have_value("6")
        tap(page, 1)
        page.locator("[name=note]").fill("<b>At dawn")
        page.get_by_role("button", name="Draw it").dblclick()
        expect(page.locator(".plan-marks li")).to_have_count(1)
        page.go_back()
        expect(page.locator("a[data-pick='axis/12']")).to_be_attached()
        arrow = page.locator(".plan-layer .attack:not(.draft) .body")
        expect(arrow).to_have_count(1)
        expect(page.locator(".plan-layer text").first).to_have_text("<b>At dawn")

        page.locator(".plan-switch").click()
        page.reload()
        page.wait_for_selector("body[data-ready]")
        expect(arrow).to_have_count(0)
        press(page, "The staff's plan", "Change mark A", "Save")  # a changed plan is shown again
        expect(page.locator(".notices")).to_contain_text("Mark A")
        press(page, "Back to the orders")
        page.wait_for_url("**/map/")
        page.reload()
        expect(arrow).to_have_count(1)
        assert faults == []
