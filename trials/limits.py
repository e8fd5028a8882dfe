"""Files that are far past the limits, or not what they claim to be, given to each command that reads one."""

import os
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.memory import own_peak
from benchmarks.timing import Figure
from etatmajor.formats.examples import example_folder

COMMANDS = [
    "campaign resolve {}",
    "campaign create club --from {}",
    "campaign restore {}",
    "supply trace {} --side allies",
    "skirmish check {}",
    "import {} --out imported",
    "table import formations {} --into europe/position.toml",
    "restore {}",
]
ORDERS = "campaign resolve europe/position.toml --orders axis={}"  # a text with no order in it gets only a warning


def run() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        _command("campaign example europe-1941 --out europe", Path(folder))
        for name, path in _bad_files(Path(folder)):
            commands = [ORDERS] if path.suffix == ".txt" else COMMANDS
            tried = {command: _command(command.format(path.name), Path(folder)) for command in commands}
            unclear = [command for command, (status, said, *_) in tried.items() if status != 2 or path.name not in said]
            for command in unclear:
                print(f"  {command}: {tried[command][0]} {tried[command][1][:200]!r}")
            yield Figure(f"{name}: commands that do not refuse it by name", len(unclear), "", at_most=0)
            yield Figure(f"{name}: the slowest", max(seconds for *_, seconds, _ in tried.values()), "s", at_most=5)
            yield Figure(f"{name}: the most memory", max(peak for *_, peak in tried.values()), "MB", at_most=1000)


def _bad_files(folder: Path) -> Iterator[tuple[str, Path]]:
    def file(name: str, content: bytes) -> Path:
        (path := folder / name).write_bytes(content)
        return path

    yield "An empty file", file("empty.toml", b"")
    yield "A picture", file("picture.toml", (Path(__file__).parents[1] / "docs/images/web-orders.png").read_bytes())
    yield "Lists nested 100,000 deep", file("lists.toml", b"a = " + b"[" * 100_000 + b"]" * 100_000)
    yield "Keys nested 100,000 deep", file("keys.toml", b"a." * 100_000 + b"a = 1")
    yield "Inline keys nested 100,000 deep", file("inline.toml", b"a = { " + b"a." * 100_000 + b"a = 1 }")
    position = (example_folder("campaign", "europe-1941") / "position.toml").read_bytes()
    with (huge := folder / "huge.toml").open("wb") as growing:
        while growing.tell() < 270 * 2**20:
            growing.write(position)
    yield "A position of 270 MB", huge
    yield "1,900,000 tables", file("tables.toml", b"[[table]]\n" * 1_900_000)
    yield "100,000 unknown keys", file("unknown.toml", b"".join(b"k%d = 1\n" % number for number in range(100_000)))
    yield "19 MB of blank lines", file("blank.toml", b"a = [" + b" \n" * 9_500_000)
    yield "One line of open quotes", file("quotes.toml", b"a = " + "«\\".encode() * 500_000 + b'"\\' * 500_000)
    hexes = (example_folder("supply", "levant-1941") / "position.toml").read_text(encoding="utf-8")
    hexes, changes = re.subn(r"(?m)^last = .*", 'last = "900009.900009"', hexes)
    assert changes == 1
    yield "900,000 × 900,000 hexes", file("hexes.toml", hexes.encode())
    yield "700,000 lines of orders", file("orders.txt", b"1 - Prudante - C - Moscu\n" * 700_000)
    yield "50,000 orders", file("good.txt", b"1 - Prudente - C - Non\n" * 50_000)
    yield "50,000 bad orders", file("bad.txt", b"1 - Prudante - C - Moscu\n" * 50_000)
    yield "A zip that unpacks to 1.5 GB", _bomb(folder / "bomb.zip")


def _bomb(path: Path) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("journal.jsonl", "w") as member:
        for _ in range(1500):
            member.write(b"\n" * 2**20)
    return path


def _command(line: str, folder: Path) -> tuple[int, str, float, float]:
    """Its exit code, its complaint, its seconds and its peak memory in MB."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ETATMAJOR_")}
    environment |= {"ETATMAJOR_DATA": tempfile.mkdtemp(dir=folder), "ETATMAJOR_LANG": "en"}
    command, began, peak = [sys.executable, "-m", "etatmajor", *line.split()], time.perf_counter(), 0.0
    with tempfile.TemporaryFile("w+", encoding="utf-8") as said:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=said)
        while process.poll() is None:
            with suppress(ProcessLookupError):
                peak = max(peak, own_peak(process.pid))
            if time.perf_counter() > began + 60:
                process.kill()
            time.sleep(0.01)
        said.seek(0)
        return process.returncode, said.read(), time.perf_counter() - began, peak
