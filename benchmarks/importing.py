"""Importing the public sets, if ETATMAJOR_PUBLIC_SETS names their folder, and large made-up files."""

import os
import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import Figure, command_seconds, seconds
from etatmajor.formats.importing import read_import
from tests.importing import samples

SETS = "ETATMAJOR_PUBLIC_SETS"


def run() -> Iterator[Figure | str]:
    with tempfile.TemporaryDirectory() as scratch:
        if folder := os.environ.get(SETS):
            yield from _public(Path(folder), Path(scratch))
        else:
            yield f"Skipped the public sets: {SETS} does not name their folder."
        for name, make, size in (("VASSAL pieces", vassal_save, 500), ("Tiled hexes", _tiled, 10_000)):
            small, large = (partial(read_import, make(Path(scratch, f"{name} {n}"), n)) for n in (size, 10 * size))
            few, many = seconds(small, large, repeats=5)
            yield Figure(f"{10 * size:,} {name}, read", many, "s")
            yield Figure("  against a tenth of them", many / few, "times", at_most=12)


def _public(folder: Path, scratch: Path) -> Iterator[Figure | str]:
    sources: dict[str, list[object]] = {path.name: [path] for path in sorted(folder.glob("triplea/*"))}
    sources |= {path.parent.name: [path] for path in sorted(folder.glob("vassal/*/*.vsav"))}
    for each in sorted(folder.glob("tiled/*")):
        if maps := [*each.rglob("*.tmx"), *each.rglob("map.json")]:
            largest = max(maps, key=lambda path: path.stat().st_size)
            sources[f"{each.name}, its largest map"] = [each, "--file", largest.name]
    if not sources:
        yield f"Skipped the public sets: there are none in {folder}."
    for name, arguments in sources.items():
        # A preview, as a second import into one folder has less to do.
        taken = command_seconds("import", *arguments, "--out", scratch / "out", "--preview", "--json")
        yield Figure(f"{name}: the whole command", taken, "s", at_most=2)


def vassal_save(folder: Path, count: int) -> Path:
    """Each piece has 20 traits, and stands in a stack of its own."""
    layers = [samples.faces(1, "Combat", "Move", layer=f"Layer {n}") for n in range(19)]
    commands = []
    for n in range(count):
        side = samples.mark(Side="Axis" if n % 2 else "Soviet")
        commands += [
            samples.piece(n, f"Inf {n}", *layers, side),
            samples.stack(-n - 1, *samples.centre(*divmod(n, 70)), n),
        ]
    board = samples.board(width=30 * (count // 70 + 1), height=34 * 71)
    return samples.write(
        folder, {"a.vsav": samples.vsav(samples.game(*commands)), "buildFile": samples.build_file(board)}
    )


def _tiled(folder: Path, count: int) -> Path:
    chance = random.Random(1)
    rows = [chance.choices(range(1, 6), k=100) for _ in range(count // 100)]
    return samples.write(folder, {"a.tmx": samples.tmx(samples.layer(rows))})
