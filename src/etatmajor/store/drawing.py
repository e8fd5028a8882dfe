"""Drawing for the site, within its share of memory. What is large is drawn in a process of its own."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from etatmajor.campaign import View
from etatmajor.core import memory
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.core.time_limit import time_limit
from etatmajor.formats.campaign.atlas import make_atlas
from etatmajor.formats.pictures import decoding_megabytes
from etatmajor.reports import notes
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language

T = TypeVar("T")

_MAP_MEGABYTES = 170
_MOST_SMALL = 200  # megabytes; more work than this would also slow the orders, by holding Python's lock
_MOST_SECONDS = 150


def within_memory(make: Callable[[], T], megabytes: float) -> T:
    """`make` must be picklable. It may wait for its turn, so no lock may be held."""
    with memory.heavy(megabytes):
        if megabytes <= _MOST_SMALL:
            return make()
        made: tuple[T, notes.Notes] = in_subprocess(notes.with_notes, make, seconds=_MOST_SECONDS)
    return notes.passed_on(*made)


def within_time(make: Callable[[], T]) -> T:
    """For `within_memory` to call, so that the time limit begins only once the memory is free."""
    with time_limit():
        return make()


def draw(make: Callable[..., T], words: Wording, artwork: Mapping[str, bytes], *arguments: Any) -> T:
    """A picture of a campaign. `make` is given the words, the atlas and the arguments."""
    for_regions, for_atlas = min(len(words.view.map.regions) / 2, 200), 25 * len(artwork.get("atlas", "")) / 2**20
    for_picture = decoding_megabytes(artwork["image"]) if "image" in artwork else 0
    work = partial(_draw, make, words.view, words.language, artwork, arguments)
    return within_memory(work, _MAP_MEGABYTES + for_regions + for_atlas + for_picture)


def _draw(make: Callable[..., T], seen: View, language: Language, artwork: Mapping[str, bytes], more: Any) -> T:
    return make(Wording(seen, language), make_atlas(seen.map, artwork), *more)
