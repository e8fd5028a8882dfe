"""The sides of an imported TripleA map, and an order across the seam of a world."""

from django.contrib.auth.hashers import PBKDF2PasswordHasher
from playwright.sync_api import expect

from etatmajor.store.club.models import Person, Work
from etatmajor.store.documents import storage
from etatmajor.store.documents.maps import DraftMap
from tests.campaign.test_seams import WORLD
from tests.importing.samples import GAME
from tests.web.browser import chromium, running
from tests.web.table import Table
from tests.web.test_browser import SIZES, press, pytestmark  # noqa: F401 (the skip with no browser)
from tests.web.test_orders_browser import sign_in


def test_sides_are_chosen_and_an_arrow_crosses_the_seam(empty_site):
    Table(WORLD.replace("1 = { type", '12 = { officer = "Graf", type'))
    Person.objects.update(password=PBKDF2PasswordHasher().encode("a long password", "a salt", iterations=1))
    with running("serve", "--port", "0") as (site,), chromium() as browser:
        page = browser.new_context(viewport=SIZES["phone"], locale="en-GB").new_page()
        sign_in(page, site)
        page.goto(f"{site}/c/1/map/?pick=12")
        page.wait_for_selector("body[data-ready]")
        page.locator("#move").select_option("land\t3")
        heads = page.locator("path[fill='#007a59']")
        expect(heads).to_have_count(2)
        shafts = page.locator("path[stroke='#007a59']").evaluate_all("paths => paths.map(p => p.getTotalLength())")
        assert sum(shafts) < 200

        page.goto(f"{site}/maps/import/")
        page.get_by_label("A file").set_input_files({"name": "a.xml", "mimeType": "text/xml", "buffer": GAME.encode()})
        press(page, "Show what is understood")
        page.get_by_label("First side").fill("West")
        page.get_by_label("Greys").select_option("entente")
        page.get_by_label("Pinks").select_option("Neutral")
        with page.expect_response(lambda reply: reply.status == 204):
            page.get_by_role("button", name="Apply it").click()  # without showing it again
    seen = storage.read(DraftMap, Work.objects.get()).view
    owners = {region.country: seen.owners[id] for id, region in seen.map.regions.items() if region.name != "Peak"}
    assert owners == {"Reds": "central-powers", "Pinks": "neutral", "Blues": "West", "Greys": "West"}
