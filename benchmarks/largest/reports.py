"""The reports of the largest campaigns, with the address space capped at 1 GB. It needs Linux."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.large_maps import scan, write_campaign
from benchmarks.release import TODAY, Cost, cost
from benchmarks.timing import Figure

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
from etatmajor.cli.main import run
run()
"""


def run() -> Iterator[Figure]:
    small, large = (_report(regions, 40 * regions) for regions in (500, 5000))
    yield from _figures("5,000 regions", large)
    yield Figure("  against 500 regions: time", large.processor_seconds / small.processor_seconds, "×", at_most=12)
    yield Figure("  against 500 regions: memory", large.megabytes / small.megabytes, "×", at_most=12)
    yield from _figures("An atlas of 20 MB", _report(200, 1_450_000))
    yield from _figures("A JPEG of 150 megapixels", _report(300, 12_000, scan(150, quality=80)))
    yield from _figures("A PNG of 150 megapixels", _report(300, 12_000, scan(150, "PNG", "RGBA", compress_level=2)))


def _report(regions: int, points: int, image: bytes = b"") -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        position = write_campaign(Path(folder), regions, points, image)
        return cost(TODAY, "-c", CAPPED, "campaign", "report", position, "--out", Path(folder, "out"))


def _figures(name: str, spent: Cost) -> Iterator[Figure]:
    yield Figure(f"campaign report. {name}", spent.seconds, "s")
    yield Figure("  peak memory", spent.megabytes, "MB", at_most=1000)
