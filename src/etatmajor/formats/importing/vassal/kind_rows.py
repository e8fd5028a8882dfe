"""A VASSAL game's kinds of piece, between `pieces.toml` and the rows of a form."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from etatmajor.formats.importing.vassal.kinds import usual_role
from etatmajor.formats.toml import parse_toml, toml_table

Entry = dict[str, Any]
FACE_MODES = ("move", "strat", "reserve", "disorganized", "exploit")
FACE_STOCKS = ("low", "exhausted")
_FACE_KEYS = dict.fromkeys(FACE_MODES, "mode") | dict.fromkeys(FACE_STOCKS, "stocks")  # by column
_NAMES, _NUMBERS = ("side", "formation", "division", "nation"), ("re", "steps", "rating", "tokens")
_PLAIN = (*_NAMES, *_NUMBERS, "mode")
_LATER = ("stocks", "steps_lost", "engineer", "hq.move_range", "unit.mobility", "barrage")
COLUMNS = ("role", *_PLAIN, "range", "mobility", "hq.division", *_FACE_KEYS, *_LATER)
FEWEST_COLUMNS = COLUMNS.index("exploit")  # release 1.0 had no more
_OWN_KEYS = {key: key for key in ("role", *_PLAIN, "stocks", "steps_lost", "barrage")} | {"unit.mobility": "mobility"}
_ENGINEER = {"yes": True, "no": False}
_BETWEEN_FACES = "; "


def kind_rows(text: str, placed: Iterable[Mapping[str, Any]]) -> list[Entry]:
    """The kinds that are on the map, each with its cells, its count and the faces that it was seen to show."""
    pieces = defaultdict(list)
    for piece in placed:
        pieces[piece["kind"]].append(piece)
    return [
        {"name": name, "count": len(own), "cells": _cells(entry), "seen": sorted({f for p in own for f in p["faces"]})}
        for name, entry in _entries(parse_toml(text)).items()
        if (own := pieces[name])
    ]


def revised(text: str, typed: Iterable[tuple[str, ...]]) -> str:
    """Each row is a kind's name, then its `COLUMNS`. The keys that have no column are kept."""
    file = parse_toml(text)
    entries, checked = _entries(file), _entries({"kinds": file.get("kinds", [])})
    for name, *values in typed:
        if name in entries:
            cells = _cells(entries[name]) | dict(zip(COLUMNS, map(str.strip, values), strict=False))
            checked[name] = _entry(entries[name], cells)
    suggested = {name: entry for name, entry in entries.items() if name not in checked}
    top = {key: value for key, value in file.items() if key not in ("kinds", "suggested")}
    return f"{toml_table((), top)}[[kinds]]\n{toml_table((), checked)}[[suggested]]\n{toml_table((), suggested)}"


def _entries(file: Entry) -> dict[str, Entry]:
    return {
        name: entry for key in ("suggested", "kinds") for block in file.get(key, []) for name, entry in block.items()
    }


def _cells(entry: Entry) -> dict[str, str]:
    reach, faces = entry.get("extender") or entry.get("hq") or {}, entry.get("faces", {})
    return {
        "role": entry.get("role", usual_role(entry)),
        **{column: str(entry.get(key, "")) for column, key in _OWN_KEYS.items() if key != "role"},
        "engineer": next((word for word, value in _ENGINEER.items() if entry.get("engineer") is value), ""),
        "hq.move_range": str(entry.get("hq", {}).get("move_range", "")),
        "range": str(reach.get("range", "")),
        "mobility": reach.get("mobility", "truck"),
        "hq.division": entry.get("hq", {}).get("division", ""),
        **{
            value: _BETWEEN_FACES.join(face for face, own in faces.items() if own.get(key) == value)
            for value, key in _FACE_KEYS.items()
        },
    }


def _entry(old: Entry, cells: Mapping[str, str]) -> Entry:
    entry = {key: value for key, value in old.items() if key not in (*COLUMNS, "hq", "extender", "faces")}
    for column, key in _OWN_KEYS.items():
        if value := cells[column]:
            entry[key] = (
                int(value) if key in (*_NUMBERS, "steps_lost") and value.isdecimal() and len(value) < 9 else value
            )
    if cells["engineer"]:
        entry["engineer"] = _ENGINEER.get(cells["engineer"], cells["engineer"])
    if cells["range"]:
        key = "extender" if cells["role"] == "extender" else "hq"
        entry[key] = old.get(key, {}) | {"range": cells["range"], "mobility": cells["mobility"]}
        if key == "hq":
            entry[key] |= {"division": cells["hq.division"] or None, "move_range": cells["hq.move_range"] or None}
    faces = {
        face: {key: value for key, value in own.items() if _FACE_KEYS.get(str(value)) != key}
        for face, own in old.get("faces", {}).items()
    }
    for value, key in _FACE_KEYS.items():
        for face in filter(None, map(str.strip, cells[value].split(";"))):
            faces[face] = faces.get(face, {}) | {key: value}
    return entry | {"faces": {face: own for face, own in faces.items() if own} or None}
