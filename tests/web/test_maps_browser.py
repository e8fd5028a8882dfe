"""From a picture to a resolved turn, by pointing."""

import pytest
from playwright.sync_api import expect

from tests.formats.test_pictures import photograph
from tests.importing.samples import png
from tests.reports.test_alphabets import HAIFA
from tests.web.browser import running
from tests.web.test_browser import new_page, press, pytestmark  # noqa: F401 (a fixture, and the skip with no browser)


def test_a_club_makes_its_map_and_plays_on_it(new_page, tmp_path):  # noqa: F811
    with running("serve", "--port", "0") as (site,):
        page = new_page()
        page.goto(site)
        page.get_by_label("Your name").fill("Ann")
        page.get_by_label("Choose a password").fill("a long password")
        press(page, "Create my account", "Make a map of your own")
        page.get_by_label("The map's name").fill("Islands")
        picture = page.get_by_label("a picture")
        (tmp_path / "a.png").write_bytes(bytes(26 * 2**20))
        picture.set_input_files(tmp_path / "a.png")
        assert picture.evaluate("input => input.validationMessage") == "The files are above the limit of 25 MB."
        picture.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": png(400, 300)})
        press(page, "Begin")
        page.wait_for_selector("body[data-ready]")

        def spot(number):
            return page.locator(f".spot[data-region='{number}']")

        def pick(number):
            spot(number).click()
            expect(spot(number)).to_contain_class("selected")

        box = page.locator("#map").bounding_box()
        for number, owner in enumerate(("axis", "axis", "allies"), 1):
            page.locator("#brush").select_option(owner)
            page.mouse.click(box["x"] + box["width"] * number / 4, box["y"] + box["height"] / 2)
            expect(spot(number)).to_be_visible()
        press(page, "Borders")
        expect(page.locator("#panel .warnings")).to_contain_text("Cut off from the rest")
        pick(2)
        for number in (1, 3):
            with page.expect_response(lambda response: response.status == 200):
                spot(number).click()
            expect(page.locator("#map")).to_have_attribute("aria-busy", "false")
        press(page, "Select")
        for number, name in ((1, "Lemnos"), (3, "Naxos")):
            pick(number)
            page.get_by_label("Name", exact=True).fill(name)
            page.get_by_label("Officer").fill(f"Of {name}")
            expect(spot(number)).to_contain_text(name)
            press(page, "Place a formation")
            expect(page.locator("#panel .list")).to_contain_text(f"Of {name}")
        page.route(page.url, lambda route: route.fulfill(status=503), times=1)
        page.remove_listener("console", page.note_error)  # the browser logs that status
        page.get_by_label("Name", exact=True).fill("Paros")
        page.keyboard.press("Enter")
        expect(page.locator("#waiting")).to_contain_text("No connection")
        expect(page.get_by_label("Name", exact=True)).to_have_value("Paros")
        expect(spot(3)).to_contain_text("Paros", timeout=15000)
        page.on("console", page.note_error)
        press(page, "The whole map")
        expect(page.locator("#panel .notices")).to_contain_text("Every owned region can be reached")

        press(page, "Start a campaign on it", "Create the campaign", "Umpire", "Orders from a forum")
        page.locator("textarea").fill("1 – Heroic – A – 2 – Paros")
        page.get_by_label("Axis").check()
        press(page, "Show what is understood", "Apply it", "Publish the turn", "Publish the turn")
        page.wait_for_selector("body[data-ready]")
        expect(page.locator("aside")).to_contain_text("3 Paros")
        expect(page.locator("#map [data-formation='axis/1']")).to_be_attached()


def test_a_photograph_two_tabs_an_ended_session_and_a_dead_link(new_page):  # noqa: F811
    with running("serve", "--port", "0") as (site,):
        page = new_page()
        page.goto(site)
        page.get_by_label("Your name").fill("Ann")
        page.get_by_label("Choose a password").fill("a long password")
        press(page, "Create my account", "Make a map of your own")
        page.get_by_label("The map's name").fill("Islands")
        sideways = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photograph("JPEG", 6)}
        page.get_by_label("a picture").set_input_files(sideways)
        press(page, "Begin")
        page.wait_for_selector("body[data-ready]")
        box = page.locator("#map img").bounding_box()
        assert box["height"] / box["width"] == pytest.approx(2, abs=0.05)

        page.mouse.dblclick(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(page.locator("#panel .undoing")).to_have_text("Undo: addition of region 1")
        other = page.context.new_page()
        other.goto(page.url)
        other.wait_for_selector("body[data-ready]")
        other.get_by_label("Name", exact=True).fill(HAIFA)
        other.keyboard.press("Enter")
        expect(other.locator(".spot")).to_contain_text(HAIFA)
        press(page, "Undo")
        expect(page.locator("#panel .errors")).to_contain_text("came first")
        expect(page.locator("#panel .undoing")).to_have_text("Undo: change to region 1")

        page.remove_listener("console", page.note_error)  # the browser logs each refusal
        page.context.clear_cookies(name="sessionid")
        page.get_by_label("Name", exact=True).fill("Paros")
        page.keyboard.press("Enter")
        expect(page.locator("#cause")).to_contain_text("session")
        expect(page.get_by_label("Name", exact=True)).to_have_value("Paros")
        other.reload()
        other.get_by_label("Your name").fill("Ann")
        other.get_by_label("Password").fill("a long password")
        other.locator("main button").first.click()
        expect(page.locator(".spot")).to_contain_text("Paros", timeout=15000)

        other.goto(page.url.partition("?")[0] + "delete/")
        other.locator("main button").first.click()
        other.wait_for_url("**/maps/")
        press(page, "Place a formation")
        expect(page.locator("#cause")).to_contain_text("This link does not work")
