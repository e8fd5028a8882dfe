"""The wait for the campaign's map, with an empty cache, in the system's Chromium over loopback."""

import math
import random
import re
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import shapely

from benchmarks.release import both_sources
from benchmarks.timing import Figure
from etatmajor.campaign import Position
from etatmajor.formats.campaign import write_position
from tests.campaign.generators import random_position
from tests.web.browser import CHROMIUM, chromium, running

USABLE = """async () => {
  const drawn = () => document.body.dataset.ready && [...document.images].every((image) => image.complete);
  while (!drawn()) await new Promise(requestAnimationFrame);
  // The next frame's script may run before this one's pixels are drawn, so the browser is asked when it showed them.
  const mark = Object.assign(document.createElement("span"), { textContent: ".", style: "position: fixed; top: 0" });
  mark.setAttribute("elementtiming", "");
  document.body.append(mark);
  const shown = await new Promise((resolve) => new PerformanceObserver(resolve).observe({ type: "element" }));
  return shown.getEntries()[0].renderTime;
}"""
# Chromium goes on setting up a new profile for a second or so, on the same cores.
_PAUSES = {"at once": 0, "after 2 s": 2000}


def large_position(count: int, outlined: bool) -> Position:
    """1.6 formations for each region. A region is a disc, or has a ragged outline of some 50 corners."""
    chance, across = random.Random(1941), math.ceil(math.sqrt(count))
    position = random_position(chance, count, count * 8 // 5)
    places = [(100 * (n % across), 100 * (n // across)) for n in range(count)]
    shapes = [()] * count
    if outlined:
        places = [(x + chance.randint(-25, 25), y + chance.randint(-25, 25)) for x, y in places]
        towns = shapely.MultiPoint(places)
        cells = shapely.intersection(shapely.voronoi_polygons(towns, ordered=True).geoms, towns.convex_hull.buffer(50))
        shapes = [tuple(map(_ragged, cell.segmentize(8).exterior.coords[:-1])) for cell in cells]
    regions = {
        name: replace(region, at=at, shape=shape)
        for (name, region), at, shape in zip(position.map.regions.items(), places, shapes, strict=True)
    }
    return replace(position, map=replace(position.map, regions=regions))


def _ragged(corner: tuple[float, float]) -> tuple[float, float]:
    x, y = corner
    return round(x + 2 * math.sin(y / 4), 1), round(y + 2 * math.sin(x / 5), 1)


def upload(browser: Any, link: str, file: Path) -> str:
    """Start a campaign whose umpire plays the Axis, and give the address of its map."""
    with browser.new_context() as context:
        context.set_default_timeout(300_000)
        context.route("**/*.svg", lambda route: route.abort())  # the scenarios' pictures would keep the server busy
        page = context.new_page()
        page.goto(link)
        page.goto(urljoin(link, "/campaigns/new/"))
        page.fill("[name=name]", file.stem)
        page.fill("[name=side]", "axis")
        page.set_input_files("[name=file]", file)
        page.click("main form button.main")
        page.wait_for_url("**/c/**")
        return re.sub(r"(/c/\d+/).*", r"\1map/", page.url)


def usable_after(browser: Any, link: str, address: str, pause: float) -> float:
    """Milliseconds, in a new browser profile that has seen only the page which the link leads to, `pause` ms ago."""
    with browser.new_context(viewport={"width": 1360, "height": 860}) as context:
        context.set_default_timeout(300_000)
        page = context.new_page()
        page.goto(link)
        page.wait_for_timeout(pause)
        page.goto(address, wait_until="commit")
        page.wait_for_selector("body", state="attached")
        return float(page.evaluate(USABLE))


def _waits(name: str, browser: Any, sites: list[tuple[str, str]], repeats: int, aim: float) -> Iterator[Figure]:
    """The first visit, which may find the server still drawing, is left out."""
    for when, pause in _PAUSES.items():
        rounds = [[usable_after(browser, *site, pause) for site in sites] for _ in range(repeats + 1)]
        now, then = map(statistics.median, zip(*rounds[1:], strict=True))
        yield Figure(f"The map is usable, with an empty cache: {name}, {when}", now, "ms", at_most=aim)
        yield Figure("  by release 1.0.0", then, "ms")
        yield Figure("  times as fast", then / now, "×")


def run() -> Iterator[Figure]:
    if not CHROMIUM:
        print("  skipped: there is no Chromium")
        return
    with ExitStack() as stack:
        demos = [
            stack.enter_context(running("demo", "--no-browser", "--lang", "en", addresses=3, source=source))
            for source in stack.enter_context(both_sources())
        ]
        browser, folder = stack.enter_context(chromium()), stack.enter_context(tempfile.TemporaryDirectory())
        yield from _waits("Europe 1941", browser, [(axis, urljoin(axis, "/c/1/map/")) for _, axis, _ in demos], 7, 500)
        for name, outlined in (("1,000 regions", True), ("1,000 discs", False)):
            write_position(large_position(1000, outlined), file := Path(folder, f"{name}.toml"))
            yield from _waits(name, browser, [(link, upload(browser, link, file)) for link, _, _ in demos], 3, 1500)
