"""C31 on the map: a march's route, and the computer's suggestions."""

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from etatmajor.store.club.models import Person
from tests.campaign.test_standing_orders import ROAD
from tests.web.browser import chromium, running
from tests.web.table import Table
from tests.web.test_browser import SIZES, press
from tests.web.test_orders_browser import pytestmark as needs_a_browser
from tests.web.test_orders_browser import sign_in, tap

pytestmark = needs_a_browser


def test_a_march_is_picked_on_the_map_and_ended_and_a_suggestion_is_taken(empty_site):
    Table(ROAD)
    Person.objects.update(password=PBKDF2PasswordHasher().encode("a long password", "a salt", iterations=1))
    with running("serve", "--port", "0") as (site,), chromium() as browser:
        page, faults = browser.new_context(viewport=SIZES["desktop"], locale="en-GB").new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        sign_in(page, site)
        page.goto(f"{site}/c/1/map/?pick=12")
        page.wait_for_selector("body[data-ready]")
        panel, routes = page.locator("#panel"), page.locator("#map g.standing")

        page.locator("[data-way=standing]").click()
        expect(page.locator("#move")).to_have_value("standing")
        tap(page, "3")
        expect(page.locator("#move")).to_have_value("standing\t3")
        expect(routes).to_have_count(1)
        press(page, "Give the order")
        expect(panel).to_contain_text("Route: 9 → 4 → 3.")
        expect(routes).to_have_count(1)

        page.locator("a[data-pick='axis/12']").click()
        press(page, "End the standing order")
        expect(panel).to_contain_text("No order")
        expect(routes).to_have_count(0)

        panel.get_by_text("Suggest orders").click()
        expect(panel.locator("[name=take]")).to_be_checked(timeout=60_000)
        press(page, "Take the ticked orders")
        expect(panel).to_contain_text("Order received: 12")
    assert faults == []
