"""Next turn in `etatmajor play`, from the press until the map shows what happened, with the computer on both sides."""

import os
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from benchmarks.timing import Figure
from etatmajor.formats.campaign import position_to_toml
from tests.computer.fronts import mirrored_front
from tests.web.browser import CHROMIUM, chromium, running

TURNS = 5


def run() -> Iterator[Figure]:
    if not CHROMIUM:
        print("  skipped: there is no Chromium")
        return
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, ETATMAJOR_DATA=folder):
        front = Path(folder, "front.toml")
        front.write_text(position_to_toml(mirrored_front(1, width=10, formations=20)), encoding="utf-8")
        for name, scenario, aim in (("20 formations a side", str(front), 3), ("Europe", "europe-1941", 8)):
            times = _turns(scenario)
            yield Figure(f"{name}: the median of {TURNS} turns", statistics.median(times), "s")
            yield Figure(f"{name}: the slowest", max(times), "s", at_most=aim)


def _turns(scenario: str) -> list[float]:
    with running("play", scenario, "--side", "axis", "--no-browser") as (link,), chromium() as browser:
        page, times = browser.new_page(), []
        page.goto(link)
        page.wait_for_selector("body[data-ready]")
        for _ in range(TURNS):
            page.wait_for_timeout(3000)  # the player looks at the map
            began = time.perf_counter()
            with page.expect_navigation():
                page.click(".solo-bar button")
            page.wait_for_selector("body[data-ready]")
            times.append(time.perf_counter() - began)
        return times
