"""`etatmajor play`, from its link to the end of a game, on a phone."""

from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

from etatmajor.store.database import data_folder
from tests.web.browser import running
from tests.web.solo import TOML
from tests.web.test_browser import new_page, press, pytestmark  # noqa: F401


def ask(address, **headers):
    """As a program that has no cookie would."""
    try:
        return build_opener(ProxyHandler({})).open(Request(address, headers=headers)).read().decode()
    except HTTPError as error:
        return error.code


@pytest.mark.parametrize("new_page", ["phone"], indirect=True)
def test_a_stranger_plays_a_small_campaign_to_its_end(new_page, monkeypatch, tmp_path):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    Path("front.toml").write_text(TOML, encoding="utf-8")
    page = new_page()
    with running("play", "front.toml", "--turns", "2", "--no-browser") as (link,):
        page.goto(link)
        page.get_by_text("Easy").click()
        press(page, "Play: Axis")
        page.wait_for_selector("body[data-ready]")
        page.locator('a[data-pick="axis/180"]').click()
        page.select_option("#move", label="2 Saint-Lô")
        press(page, "Give the order")
        page.get_by_label("Stop before the dice").check()
        # The page is held back, to see it at work.
        page.evaluate("addEventListener('submit', (event) => event.preventDefault(), { once: true })")
        page.get_by_role("button", name="Next turn").click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        page.reload()
        page.get_by_label("Stop before the dice").check()
        page.get_by_role("button", name="Next turn").dblclick()
        expect(page.locator(".battles")).to_contain_text("Win 100%", timeout=30_000)
        press(page, "Roll those that I do not keep")
        expect(page.locator('#map path.won.gained[data-region="2"]')).to_be_attached()
        # Only that link opens it, and only under this computer's own name.
        assert "Open the link" in ask(urljoin(link, "/c/1/"))
        assert (ask(urljoin(link, "/set-up/")), ask(urljoin(link, "/play/guess/"))) == (404, 404)
        assert ask(link, Host="another.example") == 400
        page.goto("about:blank")
    with running("play", "--no-browser") as (link,):
        page.goto(link)
        press(page, "Play on")
        expect(page.locator(".solo-bar")).to_contain_text("Turn 2 of 2")
        page.get_by_label("Stop before the dice").uncheck()
        page.get_by_role("button", name="Next turn").click()
        expect(page.locator(".ending")).to_contain_text("The score by turn", timeout=30_000)
        page.wait_for_selector("#replay-map > svg")
    assert not (data_folder() / "etatmajor.sqlite3").exists()  # a club's site can still be set up here


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["europe-1942"], "did you mean europe-1941"),
        (["--level", "hrad"], "did you mean hard"),
        (["--side", "axis"], "name a scenario"),
        (["europe-1941", "--side", "swiss"], "unknown side"),
    ],
)
def test_bad_input_is_refused_before_anything_is_made(cli, arguments, said):
    assert said in cli("play", *arguments, code=2).output
    assert not (data_folder() / "solo").exists()
