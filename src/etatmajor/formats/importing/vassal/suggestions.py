"""Guessing what a piece is from its name and its markers, for the user to check."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from etatmajor.formats.importing.result import MOST_NAMED, comment
from etatmajor.formats.importing.terrain import words
from etatmajor.formats.importing.vassal.kinds import SIDE_MARKS, Entry, face_names, general, label, marked
from etatmajor.formats.importing.vassal.layers import Face
from etatmajor.formats.importing.vassal.traits import Piece
from etatmajor.formats.supply.values import mobility, points, size, written
from etatmajor.formats.toml import toml_table
from etatmajor.formats.values import BadValue, Convert, text, whole

_NATIONS = {
    "Axis": "axis axe eje ge ger german ss it ita italian ro rom rum romanian hu hun hungarian fi fin finn finnish bul "
    "bulgarian jp jap japanese",
    "Allies": "allies allied aliados ru rus russian sov soviet uk br british cw us usa american fr french pol polish "
    "aus australian nz can canadian",
}
_SIDE_OF = {word: side for side, known in _NATIONS.items() for word in known.split()}
_HQ = {"hq", "qg", "headquarters"}
_ENGINEERS = {"eng", "engr", "engineer", "engineers", "pio", "pioneer", "pionier", "sapper", "genie", "ingenieros"}
_NOT_UNITS = set(
    "air aircraft fighter bomber stuka airbase airfield naval ship fleet submarine truck trucks wagon wagons turn year "  # noqa: SIM905
    "weather marker info control hedgehog fort fortress bridgehead factory industrial worker brp".split()
)
_NOT_DUMPS = {"art", "arty", "artillery", "at", "inf", "air", "naval"}  # SP is also self-propelled, or Spanish
_MOST_SIDES = 50
_STATES: dict[str, Entry] = {
    "oos|out of supply|unsupplied": {"out_of_supply": True},
    "dg|disorganized|disorganised": {"mode": "disorganized"},
    "strat|strategic": {"mode": "strat"},
    "reserve": {"mode": "reserve"},
    "exploit|exploitation": {"mode": "exploit"},
    "^low$|low (internals?|stocks?|ammo)": {"stocks": "low"},
    "exhausted": {"stocks": "exhausted"},
    "move|mouvement|movimiento": {"mode": "move"},
    "combat|combate": {"mode": "combat"},
    "kia|killed|eliminated|dead": {"role": "ignore"},
}
_SIZES = {"co|coy|company": 0.25, "bn|btn|battalion": 0.5, "div|division": 3}
_MARKED: dict[str, tuple[tuple[str, ...], Convert[Any]]] = {
    "nation": (("nation", "nationality", "country"), text),
    "formation": (("formation",), text),
    "division": (("division",), text),
    "re": (("re", "res"), lambda value: written(size(value))),
    "steps": (("steps",), whole(1, 100)),
    "rating": (("ar", "rating", "actionrating", "action rating"), whole(0, 5)),
}
# What a later piece with another number is unlikely to share.
_PERSONAL = {"formation", "division", "rating", "steps", "tokens", "hq"}


def suggest(new: Iterable[Piece], everyone: list[Piece], roster: tuple[str, ...]) -> str:
    """A table of the kinds of the `new` pieces. Numbers are left out of a name where they make no difference."""
    if not (wanted := {label(piece): piece for piece in new}):
        return ""
    sides = sorted({marked(piece, SIDE_MARKS) for piece in everyone} - {""} or roster)[:_MOST_SIDES]
    families = set(map(general, wanted))
    kin = {name: piece for piece in everyone if general(name := label(piece)) in families} | wanted
    guesses = {name: _guess(piece, _side(piece, sides)) for name, piece in kin.items()}
    usual = {general(name): entry for name, entry in guesses.items()}
    varied = {
        general(name) for name, entry in guesses.items() if entry != usual[general(name)] or _PERSONAL & set(entry)
    }
    kinds = {name if general(name) in varied else general(name): name for name in wanted}
    lines, last = ["\n[[suggested]]\n"], list[str]()
    for kind, name in sorted(kinds.items()):
        faces = list(dict.fromkeys(each for face in wanted[name].faces for each in face_names(face)[:1]))
        if faces and faces != last and "role" not in guesses[name]:
            lines.append(comment("faces = " + ", ".join(faces[: 2 * MOST_NAMED])))
            last = faces
        lines.append(toml_table((), {kind: guesses[name]}))
    return "".join(lines)


def _side(piece: Piece, sides: list[str]) -> str | None:
    """By its marker, else by one of the module's `sides` in its name, else by its nation."""
    if side := marked(piece, SIDE_MARKS):
        return side
    own = set(words(f"{piece.name} {piece.image}"))
    if len(named := [side for side in sides if words(side) and own.issuperset(words(side))]) == 1:
        return named[0]
    names = (marked(piece, _MARKED["nation"][0]), piece.name, piece.image)
    side = next((_SIDE_OF[word] for name in names for word in words(name)[:1] if word in _SIDE_OF), "")
    alike = [name for name in sides if side in map(_SIDE_OF.get, words(name))]
    return alike[0] if len(alike) == 1 else side or None


def _guess(piece: Piece, side: str | None) -> Entry:
    said = words(f"{piece.name} {piece.image} {marked(piece, ('type', 'class', 'unittype'))}")
    own, entry = set(said), dict[str, Any]({"side": side} if side else {})
    state = _state(piece.name)
    if "extender" in own:
        reach, by = (10, "leg") if "wagon" in own else (20, "truck")
        return entry | {"extender": {"range": reach, "mobility": by}}
    if "source" in own:
        return entry | {"role": "source"}
    if (tokens := _tokens(piece.name)) and not own & _NOT_DUMPS:
        faces = {face_names(face)[0]: {"tokens": n} for face in piece.faces if (n := _tokens(face.name or face.image))}
        return entry | {"tokens": tokens} | ({"faces": faces} if faces else {})
    if state and "role" not in state and (not side or own & {"marker", "mode"}):
        return {"role": "marker", **state}
    if own & _NOT_UNITS and not own & _HQ:
        return {"role": "ignore"}
    states = _face_states(piece.faces, piece.image if state else "")
    return entry | _unit(piece, said) | ({"faces": states} if states else {})


def _unit(piece: Piece, said: list[str]) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    if _HQ.intersection(said):
        entry["hq"] = {"range": 5, "mobility": "truck"}
        with contextlib.suppress(BadValue):
            entry["hq"]["range"] = written(points(marked(piece, ("throw", "range", "throwrange"))))
        with contextlib.suppress(BadValue):
            entry["hq"]["mobility"] = mobility(marked(piece, ("mobility",)))
    else:
        entry |= next(
            ({"re": usual} for known, usual in _SIZES.items() if set(known.split("|")).intersection(said)), {}
        )
        entry |= {"engineer": True} if _ENGINEERS.intersection(said) else {}
    for key, (marks, convert) in _MARKED.items():
        if value := marked(piece, marks):
            with contextlib.suppress(BadValue):
                entry[key] = convert(value)
    return entry


def _tokens(name: str) -> int | None:
    """Those of "2 SP", "3T" or "dump"."""
    said = " ".join(words(name))
    if found := re.search(r"\b([0-9]{1,2}) (sp|t|tokens?)$", said):
        return int(found[1]) * (4 if found[2] == "sp" else 1)
    return 4 if re.search(r"^(\w+ )?(sp|supply dump|dump|depot)$", said) else None


@lru_cache(maxsize=4096)
def _face_states(faces: tuple[Face, ...], own_image: str) -> Entry:
    """A word of the piece's own name says nothing of one face, nor does the name of a layer that has several."""
    levels, states = Counter(face.layer for face in faces), {}
    for face in faces:
        image = general(face.image) if face.image != own_image else ""
        for name in (face.name, image, f"{face.layer}:{face.level}" if levels[face.layer] == 1 else ""):
            if state := _state(name):
                states[name] = state
                break
    return states


@lru_cache(maxsize=4096)
def _state(name: str) -> Entry | None:
    said = " ".join(words(name))
    return next((state for known, state in _STATES.items() if re.search(rf"\b({known})\b", said)), None)
