"""The odds in the order panel follow the move and the attitude that are picked."""

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from etatmajor.store.club.models import Person
from tests.web.browser import chromium, running
from tests.web.test_browser import SIZES
from tests.web.test_by_dice import playing
from tests.web.test_orders_browser import pytestmark, sign_in  # noqa: F401


@pytest.mark.slow
def test_the_odds_follow_the_order(empty_site):
    playing('by_dice = ["all"]').falke.send("map/text/", text="180 heroic C 2")
    Person.objects.update(password=PBKDF2PasswordHasher().encode("a long password", "a salt", iterations=1))
    with running("serve", "--port", "0") as (site,), chromium() as browser:
        page = browser.new_context(viewport=SIZES["phone"], locale="en-GB").new_page()
        sign_in(page, site)
        page.goto(f"{site}/c/1/map/?pick=12")
        page.wait_for_selector("body[data-ready]")
        shown = page.locator("[data-attack]:visible")
        expect(shown).to_have_count(0)
        page.locator("#move").select_option("land\t1\t2")
        expect(shown).to_contain_text("Axis 12 and 180")
        expect(shown).to_contain_text("Win 58%")
        expect(page.locator("#panel button.main")).to_be_in_viewport(ratio=0.95)
        page.locator("label:has([name=attitude][value=A])").click()  # it is then left with no opponent
        expect(shown).to_have_count(0)
