"""All that depends on the turn, so that going back to an entry brings all of it back."""

import json
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache, cached

from etatmajor.campaign import Map, Position, Verdict
from etatmajor.campaign.model.standings import Books
from etatmajor.formats.campaign.position import position_from_data
from etatmajor.formats.campaign.stored import (
    MAP_TABLES,
    Loaded,
    map_from_stored,
    position_on,
    position_to_stored,
    usual_terrain,
)
from etatmajor.formats.campaign.writing import position_to_plain
from etatmajor.formats.canonical_json import canonical
from etatmajor.formats.format_1 import CAMPAIGN


@dataclass(frozen=True)
class State:
    position: Position
    books: Books
    artwork: Mapping[str, str] = field(default_factory=dict)  # the blobs of the map's atlas and image
    verdicts: tuple[Verdict, ...] = ()  # given ahead, for the open turn
    edits: tuple[int, ...] = ()  # the umpire's entries of the open turn that are in force


def save_state(state: State, put: Callable[[bytes], str]) -> str:
    """The map goes in a blob of its own, since it seldom changes."""
    position = position_to_stored(state.position)
    game_map = {name: position.pop(name) for name in MAP_TABLES}
    owners = {name: region.pop("owner") for name, region in game_map["regions"].items()}
    rest = {"books": state.books, "artwork": state.artwork, "verdicts": state.verdicts, "edits": state.edits}
    return put(canonical({"map": put(canonical(game_map)), "owners": owners, "position": position, **rest}))


@cached(LRUCache(32), key=lambda name, get: name, lock=threading.Lock())  # a name is the hash of its content
def load_state(name: str, get: Callable[[str], bytes]) -> State:
    data = json.loads(get(name))
    return State(
        stored_position(data, get),
        CAMPAIGN.load(Books, data["books"]),
        data["artwork"],
        tuple(CAMPAIGN.load(Verdict, verdict) for verdict in data["verdicts"]),
        tuple(data["edits"]),
    )


@cached(LRUCache(8), key=lambda name, terrain, get: (name, terrain), lock=threading.Lock())
def _load_map(name: str, terrain: str, get: Callable[[str], bytes]) -> Map:
    return map_from_stored(json.loads(get(name)), terrain)


def shared_blobs(state: Mapping[str, Any]) -> set[str]:
    """Those that a stored state names."""
    return {state["map"], *state["artwork"].values()}


def stored_position(state: Mapping[str, Any], get: Callable[[str], bytes], earlier: Loaded | None = None) -> Position:
    game_map = _load_map(state["map"], usual_terrain(state["position"]), get)
    return position_on(game_map, state["owners"], state["position"], earlier)


def checked(position: Position, before: Position | None = None) -> Position:
    """The position as its file would be read, or `InputError`. The settings that it had `before` stay as they are."""
    old = vars(before.settings) if before else {}
    kept = {name: value for name, value in old.items() if value == getattr(position.settings, name)}
    return position_from_data(position_to_plain(position), kept)
