"""The order panel beside the map, on a phone."""

import os

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from etatmajor import store
from etatmajor.formats.campaign import read_example
from etatmajor.store.club import accounts, seats
from etatmajor.store.club.models import Person
from tests.web.browser import CHROMIUM, chromium, running
from tests.web.test_browser import SIZES, click_on_map, press

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="NO BROWSER: install Chromium, or set ETATMAJOR_CHROMIUM to one"
)


def sign_in(page, site):
    page.goto(f"{site}/sign-in/")
    page.locator("[name=username]").fill("ann")
    page.locator("[name=password]").fill("a long password")
    page.locator("main button.main").click()
    page.wait_for_url(lambda url: "sign-in" not in url)


def tap(page, region):
    click_on_map(page, f"text:text-is('{region}')")


def test_the_panel_sends_the_order_that_it_shows(empty_site):
    """Formation 27 is in the port 239. It can reach 238 by land, by sea, and through 237."""
    store.create("club", read_example("europe-1941"))
    with store.writing("club") as journal:
        seats.take_charge(journal, accounts.create_person("ann", None), "allies")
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
            page.locator("a[data-pick='allies/27']").click()
            expect(page.locator("[data-region='237']")).to_contain_class("reach")

        def give(order):
            press(page, "Give the order")
            expect(page.locator(".notices")).to_have_text(f"Order received: {order}")
            page.wait_for_url("**/map/")

        open_panel()
        for control in [*page.locator(".pills label").all(), page.locator("#panel button.main")]:
            expect(control).to_be_in_viewport(ratio=0.95)
        tap(page, 238)
        press(page, "By sea")
        give("27 – Regular – C – Sea 238")

        open_panel()
        press(page, "By land")
        tap(page, 237)
        press(page, "By sea")  # 237 is inland
        expect(page.locator("#unreachable")).to_be_visible()
        assert not move.evaluate("list => list.form.checkValidity()")
        press(page, "By land")
        give("27 – Regular – C – 237")

        open_panel()
        tap(page, 238)
        expect(move).to_have_value("land\t238")
        tap(page, 237)
        expect(move).to_have_value("land\t238\t237")
        page.go_back()
        expect(page.locator("a[data-pick='allies/27']")).to_contain_text("Regular – C – 237")

        open_panel()
        page.locator(".pills label", has_text="Heroic").click()
        context.clear_cookies(name="sessionid")
        press(page, "Give the order")
        expect(page.locator("#panel .errors")).to_contain_text("Your session has ended")
        sign_in(context.new_page(), site)
        give("27 – Heroic – C – 237")
        assert faults == []
