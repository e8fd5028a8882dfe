"""A VASSAL game's kinds of piece, between `pieces.toml` and the rows of a form."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from etatmajor.formats.toml import parse_toml, toml_table

Entry = dict[str, Any]
FACE_MODES = ("move", "strat", "reserve", "disorganized")
_NAMES, _NUMBERS = ("side", "formation", "division", "nation"), ("re", "steps", "rating", "tokens")
_PLAIN = (*_NAMES, *_NUMBERS, "mode")
COLUMNS = ("role", *_PLAIN, "range", "mobility", "hq.division", *FACE_MODES)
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
            checked[name] = _entry(entries[name], dict(zip(COLUMNS, map(str.strip, values), strict=True)))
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
        "role": entry.get("role", "extender" if "extender" in entry else "dump" if "tokens" in entry else "unit"),
        **{key: str(entry.get(key, "")) for key in _PLAIN},
        "range": str(reach.get("range", "")),
        "mobility": reach.get("mobility", "truck"),
        "hq.division": entry.get("hq", {}).get("division", ""),
        **{mode: _BETWEEN_FACES.join(f for f, own in faces.items() if own.get("mode") == mode) for mode in FACE_MODES},
    }


def _entry(old: Entry, cells: Mapping[str, str]) -> Entry:
    entry = {key: value for key, value in old.items() if key not in (*COLUMNS, "hq", "extender", "faces")}
    for key in ("role", *_PLAIN):
        if value := cells[key]:
            entry[key] = int(value) if key in _NUMBERS and value.isdecimal() and len(value) < 9 else value
    if cells["range"]:
        key = "extender" if cells["role"] == "extender" else "hq"
        entry[key] = old.get(key, {}) | {"range": cells["range"], "mobility": cells["mobility"]}
        if key == "hq":
            entry[key]["division"] = cells["hq.division"] or None
    faces = {
        face: {key: value for key, value in own.items() if key != "mode" or value not in FACE_MODES}
        for face, own in old.get("faces", {}).items()
    }
    for mode in FACE_MODES:
        for face in filter(None, map(str.strip, cells[mode].split(";"))):
            faces[face] = faces.get(face, {}) | {"mode": mode}
    return entry | {"faces": {face: own for face, own in faces.items() if own} or None}
