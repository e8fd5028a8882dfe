"""The supply board in a real browser."""

import math
import os
import tomllib
import zipfile

import pytest
from playwright.sync_api import expect

from etatmajor.formats.supply import parse_position
from tests.importing import samples
from tests.web.browser import CHROMIUM, chromium, press, running

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="NO BROWSER: install Chromium, or set ETATMAJOR_CHROMIUM to one"
)
ON_SCREEN = """async (where) => {
  const { scene, view } = await import(document.querySelector("script[src*='supply/board']").src);
  if (typeof where === "string") return view.onScreen(scene.map.named.get(where));
  const { box, size } = scene.map.scan;
  return view.onScreen({ x: box[0] + (where[0] / size[0]) * box[2], y: box[1] + (where[1] / size[1]) * box[3] });
}"""
WOODS = {(2, 2), (2, 3), (3, 3), (5, 1), (6, 4)}


def sign_up(page, site):
    page.goto(site)
    page.get_by_label("Your name").fill("Ann")
    page.get_by_label("Choose a password").fill("a long password")
    page.get_by_role("button", name="Create my account").click()
    page.wait_for_load_state()
    page.goto(site.split("/", 3)[0] + "//" + site.split("/", 3)[2] + "/supply/")


@pytest.fixture
def page():
    faults = []
    with running("serve", "--port", "0") as (site,), chromium() as browser:
        page = browser.new_context(viewport={"width": 1360, "height": 860}, locale="en-GB").new_page()
        page.on(
            "console",
            lambda message: (
                message.type == "error" and "status of 40" not in message.text and faults.append(message.text)
            ),
        )
        page.on("pageerror", lambda error: faults.append(str(error)))
        sign_up(page, site)
        yield page
    assert faults == []


def settle(page):
    page.wait_for_selector("body[data-ready] #board[aria-busy=false]")


def drag(page, *places):
    """Through hexes, or pixels of the scan. One place is a click."""
    settle(page)
    first, *others = (page.evaluate(ON_SCREEN, place) for place in places)
    page.mouse.move(**first)
    page.mouse.down()
    for point in others:
        page.mouse.move(**point, steps=2)
    page.mouse.up()
    settle(page)


def shoot(page, name):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("ETATMAJOR_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/board-{name}.png")


def test_a_line_is_cut_by_dragging_and_restored_then_the_phase_is_run_on_a_phone(page):
    press(page, "The example: the Levant in 1941")
    settle(page)
    cut, totals = page.locator("#failing [data-unit=Gentforce]"), page.locator("#totals").inner_text()
    expect(cut).to_have_count(0)
    page.get_by_label("Find a unit").fill("2/16 RTT")
    page.keyboard.press("Enter")
    home = page.locator("#picked > small").inner_text().split(" · ")[0].strip(")")[-5:]
    drag(page, home, "28.22")
    cut.click()
    expect(page.locator(".fix").first).to_be_visible()
    press(page, "Zones")
    shoot(page, "cut")
    drag(page, "28.22", home)
    expect(cut).to_have_count(0)
    expect(page.locator("#totals")).to_have_text(totals)
    press(page, "Undo")
    expect(cut).to_have_count(1)
    press(page, "Redo")
    expect(cut).to_have_count(0)
    page.locator("#failing [data-unit=Royals]").click()
    for name in ("Zones", "Reach", "Threats"):
        press(page, name)
    expect(page.locator("[data-advice=threats]")).to_contain_text("would cut supply")
    expect(page.locator("[data-advice=reach]")).to_contain_text("where Royals would be in supply")
    shoot(page, "advice")

    page.set_viewport_size({"width": 375, "height": 740})
    press(page, "Phase")
    for index in range(4):
        page.locator("#dice input").nth(index).fill("6")
    press(page, "Run the phase")
    expect(page.locator("#last")).to_contain_text("rolled 12")
    shoot(page, "phone")
    press(page, "Royals (1)")
    expect(page.locator("#steps")).to_have_text("Undo: step lost by Royals")
    expect(page.locator("#panel button", has_text="Royals")).to_have_count(0)


def test_statuses_follow_a_dragged_counter_and_nothing_is_saved_before_the_drop(page):
    def hover(hex):
        page.mouse.move(**page.evaluate(ON_SCREEN, hex))

    press(page, "The example: the Levant in 1941")
    settle(page)
    page.get_by_label("Find a unit").fill("2/16 RTT")
    page.keyboard.press("Enter")
    home = page.locator("#picked > small").inner_text().split(" · ")[0].strip(")")[-5:]
    news, cut, held = page.locator("#preview"), page.locator("#failing [data-unit=Gentforce]"), []
    page.route("**/move-preview/*", lambda route: held.append(route))
    hover(home)
    page.mouse.down()
    with page.expect_request("**/move-preview/*"):
        hover("28.22")
    for hex in ("29.22", "30.22"):
        hover(hex)
    page.wait_for_timeout(200)
    assert len(held) == 1
    with page.expect_request("**/move-preview/*to=30.22"):
        held[0].continue_()
    expect(news).to_be_empty()  # that answer is for a hex that the counter has left
    hover("28.22")
    expect(news).to_contain_text("Would be out of supply")
    shoot(page, "drag")
    page.keyboard.press("Escape")
    page.mouse.up()
    expect(news).to_be_empty()
    expect(page.get_by_label("Undo")).to_be_disabled()
    page.unroute_all(behavior="ignoreErrors")
    drag(page, home, "28.22")
    expect(cut).to_have_count(1)
    expect(news).to_be_empty()


def centre(column, row):
    """On the scan, rows count downward and odd columns sit low: neither is the form's default."""
    return [30 + (column - 1) * 20 * math.sqrt(3), 30 + (row - 1) * 40 + 20 * (column % 2)]


def test_a_map_is_painted_over_a_scan(page, tmp_path):
    woods = [centre(*hex) for hex in WOODS]
    scan = samples.png(260, 240, lambda x, y: 90 if any(math.dist((x, y), at) < 19 for at in woods) else 225)
    press(page, "A new map")
    page.get_by_label("Name").fill("Steppe")
    page.get_by_label("A scan").set_input_files({"name": "scan.png", "mimeType": "image/png", "buffer": scan})
    page.get_by_label("Last hex").fill("06.05")
    press(page, "Save")
    press(page, "Fit the grid to the scan")
    for column, row in [(1, 1), (6, 1), (3, 5)]:
        drag(page, centre(column, row))
        page.keyboard.type(f"{column}.0{row}")
    shoot(page, "fit")
    press(page, "Apply")
    expect(page.locator("#fit")).to_be_hidden()
    for brush, *places in [
        ("woods", "02.02", "02.03"),
        ("open", "04.05"),
        ("road", "01.01", "01.04"),
        ("railway, narrow gauge", "04.01", "04.03"),
        ("river", [centre(5, 2)[0] - 5, 110], [centre(5, 2)[0] + 5, 110]),
    ]:
        press(page, brush)
        drag(page, *places)
    page.locator("#suggest").click()
    shoot(page, "paint")
    press(page, "Accept the suggestions")
    press(page, "Files")
    with page.expect_download() as download:
        press(page, "The position, with its map and scan")
    with zipfile.ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path)
    text = (tmp_path / "position.toml").read_text()
    map = parse_position(text, folder=tmp_path).map
    assert (map.grid.rows_down, map.grid.shifted) == (True, "odd")
    assert map.image.first == pytest.approx(centre(1, 1), abs=1.5)
    assert set(tomllib.loads(text)["map"]["hexes"]["woods"]) == {map.grid.write(hex) for hex in WOODS}
    assert [(line.kind, line.gauge, len(line.hexes)) for line in map.lines] == [
        ("road", "standard", 4),
        ("rail", "narrow", 3),
    ]
    assert [sorted(pair) for pair in map.hexsides["river"]] == [["05.02", "05.03"]]

    page.goto(page.url.rsplit("/", 3)[0] + "/import/")
    save = samples.vsav(samples.game(samples.piece(1, "Guards", at=("Main", *samples.centre(1, 1)))))
    samples.write(tmp_path, {"week.vsav": save, "buildFile.xml": samples.build_file()})
    page.locator("#id_file").set_input_files(tmp_path / "week.vsav")
    page.locator("#id_others").set_input_files(tmp_path / "buildFile.xml")
    press(page, "Show what is understood")
    page.locator("[data-row=Guards]").get_by_label("Side").fill("Reds")
    shoot(page, "kinds")
    press(page, "Apply it")
    expect(page.locator("#side")).to_have_value("Reds")


def test_a_hurried_player_loses_one_step_and_no_work(page):
    """The replies are held back, as on a slow phone."""
    held = []

    def twice(button):
        page.route("**/state/?*", lambda route: held.append(route))
        button.click()
        button.click()
        while not held:
            page.evaluate("0")  # lets the route's handler run
        held.pop().continue_()
        page.unroute("**/state/?*")
        settle(page)
        expect(page.locator("#errors")).to_be_hidden()

    press(page, "The example: the Levant in 1941")
    settle(page)
    board = page.url
    page.goto(f"{board}unit/?side=allies&unit=Royals")
    page.locator("#id_steps").fill("4")
    press(page, "Save")
    press(page, "Phase")
    boxes = page.locator("#dice input")
    expect(boxes).to_have_count(4)
    for box, die in zip(boxes.all(), ("11", "6", "6", "6"), strict=True):
        box.fill(die)
    press(page, "Run the phase")
    expect(page.locator("#errors")).to_contain_text("die 1: expected")
    expect(boxes.last).to_have_value("6")
    shoot(page, "dice")
    boxes.first.fill("6")
    twice(page.get_by_role("button", name="Run the phase"))
    shoot(page, "owed")
    twice(page.get_by_role("button", name="Royals (4)"))
    expect(page.get_by_role("button", name="Royals (3)")).to_be_visible()

    page.set_viewport_size({"width": 375, "height": 740})
    cookies = page.context.cookies()
    page.context.clear_cookies(name="sessionid")
    press(page, "Royals (3)")
    expect(page.locator("#cause")).to_contain_text("session")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    shoot(page, "signed-out")
    page.context.add_cookies(cookies)
    expect(page.get_by_role("button", name="Royals (2)")).to_be_visible(timeout=15000)
    expect(page.locator("#waiting")).to_be_hidden()

    partner = page.context.new_page()
    partner.goto(board)
    press(partner, "Royals (2)")
    expect(partner.get_by_role("button", name="Royals (1)")).to_be_visible()
    press(page, "Undo")
    expect(page.locator("#errors")).to_contain_text("came first")
    expect(page.get_by_role("button", name="Royals (1)")).to_be_visible()
    press(page, "Past phases")
    expect(page.locator("h1")).to_have_text("Phase 1: Allies")
    shoot(page, "past")


def test_an_offensive_is_planned_paid_for_and_undone_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    press(page, "The example: the Levant in 1941")
    settle(page)
    page.get_by_label("Find a unit").fill("4/6 Raj")
    page.keyboard.press("Enter")
    expect(page.locator("#in-reach")).to_contain_text("thrown by Gentforce")
    press(page, "Logistics")
    verdict = page.locator("#verdict")
    drag(page, "31.28", "31.29")
    expect(verdict).to_contain_text("it costs 2T")
    for kind, hexes in (("Barrage", ["30.28"]), ("Attack", ["31.29", "31.28", "30.29", "29.29"])):
        press(page, f"+ {kind}")
        for hex in hexes:
            drag(page, hex)
    expect(verdict).to_contain_text("it would cost 2 SP 1T, and the dumps pay 2 SP. Falling back on stocks: 3/1 Punj")
    shoot(page, "bill")
    page.get_by_role("button", name="Pay 2 SP").dblclick()
    expect(verdict).to_contain_text("The bill is paid")
    press(page, "Ledger")
    expect(page.locator("#ledger")).to_contain_text("Net change: −2 SP.")
    shoot(page, "ledger")
    press(page, "Undo")
    expect(page.locator("#ledger")).to_contain_text("Nothing was spent")
    press(page, "Bill")
    expect(verdict).to_contain_text("Pay 2 SP")
    page.set_viewport_size({"width": 1360, "height": 860})
    shoot(page, "bill-wide")
    press(page, "Breakout")
    press(page, "Royals")
    expect(page.locator("#attempts")).to_contain_text("a chance of 50%")
    shoot(page, "breakout")
    page.set_viewport_size({"width": 390, "height": 700})
    press(page, "Actions")
    page.get_by_label("Hex or place").fill("Acre")
    page.keyboard.press("Enter")
    press(page, "Blow the dump")
    page.get_by_role("button", name="Roll, and apply the result").dblclick()
    expect(page.locator("#panel [role=status]")).to_be_in_viewport(ratio=0.9)
