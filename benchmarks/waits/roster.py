"""`skirmish check` on a roster at every limit at once."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.large_rosters import LAYOUTS, large_roster
from benchmarks.release import TODAY, compare, cost, figures
from benchmarks.timing import Figure


def run() -> Iterator[Figure]:
    """Release 1.0.0 is given one layout, since it takes many minutes over some."""
    with tempfile.TemporaryDirectory() as folder:
        check = "-m", "etatmajor", "skirmish", "check", (file := Path(folder, "roster.toml"))
        file.write_text(large_roster("spread"), "utf-8")
        now, then = compare(*check, "--json", repeats=1)
        assert json.loads(now.output)["units"] == json.loads(then.output)["units"]
        yield from figures("skirmish check --json, a roster at every limit", now, then, seconds=5, megabytes=1000)
        for layout in LAYOUTS:
            file.write_text(large_roster(layout), "utf-8")
            yield Figure(f"skirmish check, as text: {layout}", cost(TODAY, *check).seconds, "s", at_most=5)
