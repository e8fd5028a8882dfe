"""The campaign's pages, on the demo's Europe 1941, in the system's Chromium over loopback."""

import statistics
from collections.abc import Iterator
from typing import Any

from benchmarks.timing import Figure
from tests.web.browser import CHROMIUM, chromium, running

_CONFIRMED = """async () => {
  const start = performance.now();
  document.querySelector("#panel form").requestSubmit();
  while (!document.querySelector(".notices")) await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}"""
_FRAMES = """() => {
  window.frames_ = [];
  const tick = (time) => (frames_.push(time), requestAnimationFrame(tick));
  requestAnimationFrame(tick);
}"""


def run() -> Iterator[Figure]:
    if not CHROMIUM:
        print("  skipped: there is no Chromium")
        return
    with running("demo", "--no-browser", "--lang", "en", addresses=3) as links, chromium() as browser:
        page = browser.new_context(viewport={"width": 1360, "height": 860}).new_page()
        page.goto(links[1])
        page.goto(page.url + "map/")
        page.wait_for_selector("body[data-ready]")
        yield Figure("Dragging the map", _frame_rate(page), "frames/s", at_least=30)
        yield Figure("An order is confirmed on the page", _confirmation(page), "ms", at_most=100)
        _supply_by_rail(browser.new_context().new_page(), links[0])
        page.reload()
        page.wait_for_selector("body[data-ready]")
        yield Figure("The same, with supply by rail", _confirmation(page), "ms", at_most=100)


def _confirmation(page: Any) -> float:
    times = []
    for _ in range(15):
        page.locator("a[data-pick^=axis]").first.click()
        page.wait_for_selector("#move")
        page.wait_for_timeout(600)  # the map glides to the formation
        times.append(page.evaluate(_CONFIRMED))
    return float(statistics.median(times))


def _supply_by_rail(umpire: Any, link: str) -> None:
    umpire.goto(link)
    umpire.goto(umpire.url + "desk/options/")
    umpire.check("[value=rail]")
    umpire.fill("[name=reason]", "a benchmark")
    umpire.click("main form button")
    umpire.wait_for_selector(".notices")


def _frame_rate(page: Any) -> float:
    page.mouse.move(700, 500)
    page.mouse.down()
    page.evaluate(_FRAMES)
    for x, y in ((100, 200), (800, 700), (100, 700), (700, 500)):
        page.mouse.move(x, y, steps=30)
    frames = page.evaluate("frames_")
    page.mouse.up()
    return 1000 * (len(frames) - 1) / (frames[-1] - frames[0])
