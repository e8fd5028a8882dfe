"""The end of an order: where it goes. Names may hold spaces and hyphens, so there may be several readings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from etatmajor.campaign import Map, Way
from etatmajor.core import Message, closest, is_number
from etatmajor.formats.campaign.words import HOLD, WAYS, Word, split_words

MOST_WORDS = 24
MOST_READINGS = 200
MOST_GUESSES = 50  # for one file: each searches all the names


@dataclass(frozen=True)
class Reading:
    by: Way
    to: tuple[str, ...]
    natural: bool  # it divides the words exactly where the writer put separators


def ambiguous(readings: Sequence[str]) -> Message:
    return Message("this could mean {one} or {other}; give the regions by number", one=readings[0], other=readings[1])


class Gazetteer:
    """Every way to name each region: its id, its name in any language, or the two side by side."""

    def __init__(self, game_map: Map) -> None:
        self._ids: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
        self._written: list[str] = []
        for region in game_map.regions.values():
            own = _key(split_words(region.id))
            names = [name for name in dict.fromkeys([region.name, *region.names.values()]) if name]
            self._written += names if is_number(region.id) else [*names, region.id]
            keys = [_key(split_words(name)) for name in names]
            for key in dict.fromkeys([own, *keys, *(own + key for key in keys), *(key + own for key in keys)]):
                self._ids[key].append(region.id)
        self._regions = game_map.regions
        self._seas = {
            _key(split_words(name)) for sea in game_map.seas.values() for name in (sea.name, *sea.names.values())
        }
        self.words = {word for key in self._ids for word in key}
        self._guesses = 0
        self._longest = max(map(len, self._ids))

    def find(self, words: list[Word]) -> list[str]:
        if len(words) == 1 and words[0].written in self._regions:
            return [words[0].written]  # an id comes before any name that looks like it
        return self._ids.get(_key(words), [])

    def readings(self, words: list[Word]) -> list[Reading]:
        """Every way to read the words, those with fewest regions first."""
        if not words or len(words) > MOST_WORDS:
            return []
        found = [Reading(Way.LAND, to, natural) for to, natural in self._routes(words)]
        for way, rest in ((words[0], words[1:]), (words[-1], words[:-1])):
            if way.folded in WAYS and rest:
                found += [Reading(WAYS[way.folded], to, natural) for to, natural in self._routes(rest) if to]
        return sorted(found, key=lambda reading: len(reading.to))

    def _routes(self, words: list[Word]) -> Iterator[tuple[tuple[str, ...], bool]]:
        return islice(self._divide(words), MOST_READINGS)

    def _divide(self, words: list[Word]) -> Iterator[tuple[tuple[str, ...], bool]]:
        if all(word.folded in HOLD for word in words):  # "14 – Non" leaves the second point unused
            yield (), True
            return
        for end in range(min(len(words), self._longest), 0, -1):
            names = self.find(words[:end])
            natural = not any(word.separated for word in words[1:end]) and (end == len(words) or words[end].separated)
            for rest, rest_natural in self._routes(words[end:]) if names else ():
                for name in names:
                    yield (name, *rest), natural and rest_natural

    def complaint(self, words: list[Word]) -> Message:
        """Why there is no reading."""
        if not words:
            return Message("the destination is missing: give a region, or write hold")
        if len(words) > 1 and words[0].folded in HOLD:
            return Message("nothing may follow {word}; put any comment in brackets", word=words[0].written)
        if any(word.folded in WAYS for word in words[1:-1]):
            return Message("a move by sea or air takes the whole turn, and names one region")
        way, rest = (words[0].written, words[1:]) if words[0].folded in WAYS else ("", words)
        if not rest:
            return Message("after {way}, name the region where it lands, as in {way} 45", way=way)
        if _key(words) in self._seas or _key(rest) in self._seas:
            return Message("a sea is not a destination: name the region where it lands, as in Sea 45")
        return self._unknown(rest)

    def _unknown(self, words: list[Word]) -> Message:
        unknown = next((part for part in _parts(words[:MOST_WORDS]) if not self.readings(part)), words)
        written = "".join(word.gap + word.written for word in unknown)[len(unknown[0].gap) :][:80]
        cause = Message("unknown region {region}", region=written)
        self._guesses += 1
        if self._guesses <= MOST_GUESSES and (guess := closest(written, [*self._written, "Non", "hold"])):
            return Message("{cause}: did you mean {guess}?", cause=cause, guess=guess)
        if len(unknown) > 1 and self.find(unknown[:1]):
            return Message("{cause}; put any comment in brackets", cause=cause)
        return cause


def _key(words: list[Word]) -> tuple[str, ...]:
    return tuple(_plain(word.folded) for word in words)


def _plain(word: str) -> str:
    return str(int(word)) if is_number(word) else {"st": "saint", "ste": "sainte"}.get(word, word)


def _parts(words: list[Word]) -> list[list[Word]]:
    parts: list[list[Word]] = []
    for word in words:
        if word.separated or not parts:
            parts.append([])
        parts[-1].append(word)
    return parts
