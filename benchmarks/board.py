"""The supply board on 190 × 140 hexes with 3,000 counters, in the system's Chromium over loopback."""

import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from typing import Any
from unittest import mock

from benchmarks.supply import monster
from benchmarks.timing import Figure
from etatmajor.formats.supply import position_to_toml
from etatmajor.supply import Position
from tests.web.browser import CHROMIUM, chromium, running
from tests.web.test_supply_browser import press, settle, sign_up

_PAGE = """const { act, view, scene } = await import(document.querySelector("script[src*='supply/board']").src);"""
_MOVE = f"""async ([side, unit, to]) => {{
  {_PAGE}
  const start = performance.now();
  if (!(await act({{ do: "move", owner: side, unit, to }}))) throw new Error("the move was refused");
  await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}}"""
_WHOLE = f"async () => {{ {_PAGE} view.fit(scene.map.box); view.redraw(); }}"
_PAN = f"""async () => {{
  {_PAGE}
  const start = await new Promise(requestAnimationFrame);
  for (let frame = 0; frame < 90; frame++) {{
    view.y += 4 / view.scale;
    view.zoom(1);
    await new Promise(requestAnimationFrame);
  }}
  return 90_000 / (performance.now() - start);
}}"""


def run() -> Iterator[Figure]:
    if not CHROMIUM:
        print("  skipped: there is no Chromium")
        return
    position = monster()
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, ETATMAJOR_DATA=folder, ETATMAJOR_DATABASE_URL=""),
        running("serve", "--port", "0") as (site,),
        chromium() as browser,
    ):
        page = browser.new_context(viewport={"width": 1360, "height": 860}, locale="en-GB").new_page()
        sign_up(page, site)
        yield Figure("From applying the upload to a usable board", _upload(page, position), "s")
        times = [page.evaluate(_MOVE, move) for move in _moves(position)]
        yield Figure(
            f"A move shows its result: the median of {len(times)}", statistics.median(times), "ms", at_most=300
        )
        yield Figure("The slowest of them", max(times), "ms")
        yield Figure("Panning over the front", page.evaluate(_PAN), "frames/s", at_least=30)
        page.evaluate(_WHOLE)
        yield Figure("Panning with the whole map in sight", page.evaluate(_PAN), "frames/s", at_least=30)


def _upload(page: Any, position: Position) -> float:
    press(page, "From a file")
    content = position_to_toml(position).encode()
    page.locator("#id_file").set_input_files({"name": "monster.toml", "mimeType": "text/plain", "buffer": content})
    press(page, "Show what is understood")
    page.wait_for_selector("#understood h2")
    start = time.perf_counter()
    press(page, "Apply it")
    settle(page)
    return time.perf_counter() - start


def _moves(position: Position) -> Iterator[list[str]]:
    """Units of both sides, each to a free hex beside it."""
    grid = position.map.grid
    taken = {unit.hex for side in position.sides.values() for unit in side.units.values()}
    for side, pieces in position.sides.items():
        for unit in list(pieces.units.values())[::187]:
            if free := [hex for hex in grid.labels(grid.around[grid.cell[unit.hex]]) if hex not in taken]:
                taken.add(free[0])
                yield [side, unit.name, free[0]]
