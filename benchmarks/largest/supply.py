"""Supply at the limits of a position file and of a board, with commands capped at 1 GB. It needs Linux."""

import random
import tempfile
import time
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from benchmarks.largest.reports import CAPPED
from benchmarks.memory import own_peak
from benchmarks.release import TODAY, Cost, cost
from benchmarks.supply import COSTS
from benchmarks.timing import Figure
from etatmajor.formats.supply import parse_position, write_position
from etatmajor.supply import HQ, Map, Position, Side, Transport, Unit
from etatmajor.supply.grid import Grid, Sheet
from etatmajor.supply.map import Line
from trials import site
from trials.browser import Browser


def crowded(columns: int, rows: int, units: int) -> Position:
    """So many units a side, each in a hex of its own. One of the Allies in fifty is an HQ, with a dump and a truck."""
    rng, grid = random.Random(1), Grid((Sheet((1, 1), (columns, rows)),))
    rails = [tuple(grid.write((column, row)) for row in range(1, rows + 1)) for column in range(8, columns, 16)]
    hexes = grid.labels(grid.cells)
    terrain = {hex: rng.choice(["woods", "woods", "rough"]) for hex in rng.sample(hexes, len(hexes) // 3)}
    places = {f"Town {hex}": hex for rail in rails for hex in rail[5::16]}
    lines = tuple(Line("rail", rail) for rail in rails)
    west, east = rng.sample(hexes[: len(hexes) * 3 // 4], units), rng.sample(hexes[len(hexes) * 3 // 4 :], units)
    allies = Side(
        {f"A{n}": Unit(f"A{n}", hex, hq=None if n % 50 else HQ(Fraction(8), "truck")) for n, hex in enumerate(west)},
        tuple(rail[0] for rail in rails),
        dumps=dict.fromkeys(west[::50], 8),
        transports={f"T{n}": Transport(f"T{n}", hex) for n, hex in enumerate(west[::50])},
    )
    axis = Side({f"X{n}": Unit(f"X{n}", hex) for n, hex in enumerate(east)})
    board = Map(grid, "open", parse_position(COSTS).map.costs, terrain, {}, lines, places)
    return Position(board, {"allies": allies, "axis": axis})


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder, largest = Path(name), crowded(1000, 500, 50_000)
        write_position(largest, large := folder / "large.toml")
        write_position(crowded(316, 158, 5000), small := folder / "small.toml")
        phase = ("--roll", "--json", "--out", folder / "after.toml")
        tenth, whole = _command("trace", small, *phase), _command("trace", large, *phase)
        yield from _figures("500,000 hexes, 50,000 units a side: a phase, with --json", whole)
        yield Figure("  against a tenth: time", whole.processor_seconds / tenth.processor_seconds, "×", at_most=12)
        yield Figure("  against a tenth: memory", whole.megabytes / tenth.megabytes, "×", at_most=12)
        report = _command("trace", large, "--report", folder / "report", "--area", "600.001", "899.200")
        yield from _figures("  its report, with a picture of 60,000 hexes", report)
        attacks = [word for number in range(1, 41) for word in ("--attack", f"A{number}")]
        yield from _figures("  a bill for 40 of them", _command("bill", large, *attacks))
        trucks = [word for number in range(20) for word in ("--transport", f"T{number}")]
        target = largest.sides["allies"].units["A0"].hex
        yield from _figures("  a haul with 20 trucks", _command("haul", large, "--to", target, *trucks))
    yield from _boards()


def _command(name: str, path: Path, *more: object) -> Cost:
    return cost(TODAY, "-c", CAPPED, "supply", name, path, "--side", "allies", *more)


def _figures(name: str, spent: Cost) -> Iterator[Figure]:
    yield Figure(name, spent.seconds, "s")
    yield Figure("    peak memory", spent.megabytes, "MB", at_most=1000)


def _boards(count: int = 5) -> Iterator[Figure]:
    with site.empty_site(site.SQLITE):
        from etatmajor.store.club import accounts
        from etatmajor.store.documents import storage
        from etatmajor.store.documents.boards import Board

        position, owner = crowded(300, 200, 5000), accounts.create_person("owner", None)
        works = [storage.create(owner, "large", Board.new(position)) for _ in range(count)]
        with site.Server() as server:
            began, failed = time.monotonic(), 0
            for work in works:
                storage.share(work, True)
                browser = Browser(server.port, f"/supply/{work.read_token}/")
                for page in ("state/", *["files/board.svg", "files/supply.md"] * (work is works[-1])):
                    failed += browser.get(f"{page}?side=allies") != 200
            peak = own_peak(server.process.pid)
            yield Figure(f"opening {count} boards of 60,000 hexes and 10,000 units", time.monotonic() - began, "s")
    yield Figure("    requests that failed", failed, "", at_most=0)
    yield Figure("    peak memory of the server", peak, "MB", at_most=1000)
