"""Building a supply position from a VASSAL save and its module."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from etatmajor.core import Message, tidy
from etatmajor.core.imports import Import
from etatmajor.formats.importing.archives import Bundle
from etatmajor.formats.importing.result import MAP, MOST_NAMED, POSITION, Say, Warnings, stem
from etatmajor.formats.importing.supply_files import position_text
from etatmajor.formats.importing.terrain import blank_map
from etatmajor.formats.importing.vassal.boards import lay_out
from etatmajor.formats.importing.vassal.commands import read_save
from etatmajor.formats.importing.vassal.forces import PieceOnHex, make_sides
from etatmajor.formats.importing.vassal.kinds import KINDS, Kinds, face_names
from etatmajor.formats.importing.vassal.lattice import Lattice, Spot
from etatmajor.formats.importing.vassal.map_choice import check_module, choose_window
from etatmajor.formats.importing.vassal.module import Window, read_module
from etatmajor.formats.importing.vassal.picture import make_picture
from etatmajor.formats.importing.vassal.replay import MOST_PIECES, InPlay, Place, Played, play
from etatmajor.formats.importing.vassal.suggestions import suggest
from etatmajor.formats.importing.vassal.traits import Piece
from etatmajor.formats.importing.vassal.user_files import kept_map, new_kinds_text, new_map_text
from etatmajor.formats.importing.xml_and_json import parse_xml
from etatmajor.formats.supply.sides import excesses
from etatmajor.supply import Map, Position
from etatmajor.supply.grid import Grid
from etatmajor.supply.stations import settle_stations


@dataclass(frozen=True)
class Located:
    piece: Piece
    place: Place
    height: int
    spot: Spot
    hex: str | None


def import_vassal(
    bundle: Bundle, name: str, module_bundle: Bundle, build_file: str, remembered: Mapping[str, str], say: Say
) -> Import:
    warnings, file = Warnings(), module_bundle.shown(build_file)
    save = read_save(bundle, name, warnings)
    module = read_module(parse_xml(module_bundle.read(build_file), file), file)
    played = play(save, {f"Map{index}": window.name for index, window in enumerate(module.windows)}, module.properties)
    kinds = Kinds(text := remembered.get(KINDS, ""))
    check_module(save, module, kinds, warnings)
    window, slots = choose_window(module, played, kinds.map, file)
    here = [each.place for each in played.pieces if each.place and each.place.map == window.name]
    visible = [each for each in played.pieces if kinds.concealed or not each.piece.concealed]
    shown = [(each, each.place) for each in visible if each.place and each.place.map == window.name]
    seen = [(each, place) for each, place in shown if not each.in_deck]

    boards = lay_out(window, slots, module_bundle, build_file, warnings)
    lattice = Lattice(boards, [place[1:] for _, place in seen], file, warnings)
    files, grid = _map_files(lattice, remembered.get(MAP), say, warnings)
    locate = cache(lattice.locate)
    located = [
        Located(
            each.piece, place, _height(each, window), spot, None if spot.cell is None else grid.label.get(spot.cell)
        )
        for each, place in seen
        for spot in [locate(place[1:])]
    ]
    _warn_of_places(located, warnings)
    stocked = (each.piece.name for each, _ in shown if each.in_deck)
    warnings.about(Message("the pieces in decks are on no hex, and are left out"), stocked)
    unsure = (layer for each in located if each.hex for layer in each.piece.unsure)
    warnings.about(Message("these layers follow properties that only VASSAL can work out; check their faces"), unsure)
    _warn_of_the_rest(played, window, len(here) - len(shown), warnings)

    new = (each.piece for each in located if each.hex and not kinds.find(each.piece))
    text = text if text.strip() else new_kinds_text(module.name, tidy(window.name), say)
    text += suggest(new, [each.piece for each in visible], module.sides)
    title = stem(save.file) or module.name or "VASSAL"
    position, placed = _position(Kinds(text), located, blank_map(grid), title, warnings)
    counts = {
        "pieces": len(played.pieces) + played.unreadable,
        "on_map": len(here),
        "stacks": len(set(here)),
        "on_hexes": sum(bool(each.hex) for each in located),
        "units": sum(len(side.units) for side in position.sides.values()),
        "steps": played.steps,
    }
    details = {"module": module.name, "map": tidy(window.name), "sides": list(position.sides), "placed": placed}
    for cause, place in excesses(position):
        warnings.too_large(cause, place)
    files = {POSITION: position_text(position), KINDS: text, **files}
    return Import("vassal", title, files, counts, tuple(warnings), details, remembered)


def _height(each: InPlay, window: Window) -> int:
    """A map's Game Piece Layers put some pieces above others, and those that name none of them on top."""
    level = each.piece.values.get(window.level_property) or each.piece.marks.get(window.level_property)
    return each.height + MOST_PIECES * (window.levels.index(level) if level in window.levels else len(window.levels))


def _map_files(lattice: Lattice, kept: str | None, say: Say, warnings: Warnings) -> tuple[dict[str, str | bytes], Grid]:
    if kept is not None:
        text, grid = kept_map(kept, lattice, warnings)
        return {MAP: text}, grid
    image = make_picture(lattice, warnings)
    text = new_map_text(blank_map(lattice.grid, image), lattice, say, warnings)
    return {MAP: text, **({image.file: image.data} if image else {})}, lattice.grid


def _position(
    kinds: Kinds, located: list[Located], board: Map, title: str, warnings: Warnings
) -> tuple[Position, list[dict[str, object]]]:
    """And what became of each piece of the map."""
    on_hexes, placed, suggested = [], [], []
    for each in located:
        known: dict[str, object] = dict.fromkeys(("kind", "suggested", "role", "side"))
        if kind := kinds.find(each.piece):
            meaning = kinds.meaning(each.piece, kind)
            known = {"kind": kind.name, "suggested": kind.suggested, "role": meaning.role, "side": meaning.side}
            if each.hex:
                on_hexes.append(PieceOnHex(each.piece.name, kind.name, each.hex, each.place, each.height, meaning))
            if each.hex and kind.suggested:
                suggested.append(kind.name)
        placed.append(_entry(each) | known)
    warnings.about(Message("these kinds are only suggestions; check them in {file}", file=KINDS), sorted(suggested))
    position = kinds.position(board, title)
    sides = make_sides(on_hexes, position.sides, warnings)
    cause = Message("these sides have no source of supply; list their sources in {file}", file=KINDS)
    warnings.about(cause, (name for name, side in sides.items() if not side.sources))
    return settle_stations(replace(position, sides=sides)), placed


def _entry(each: Located) -> dict[str, object]:
    return {
        "name": each.piece.name,
        "hex": each.hex,
        "raw": each.spot.raw,
        "printed": each.spot.printed,
        "zone": each.spot.zone or None,
        "faces": [name for face in each.piece.shown for name in face_names(face)[:1]],
        "marks": dict(each.piece.marks),
    }


def _warn_of_places(located: list[Located], warnings: Warnings) -> None:
    renamed: dict[tuple[str, str], Message] = {}  # an example for each zone and sheet
    for each in located:
        printed, hex = each.spot.printed, each.hex
        if printed and hex and re.sub(r"\W", "", printed) not in (re.sub(r"\D", "", hex), hex.replace(".", "")):
            cause = Message("hexes are written column.row in numbers: VASSAL's {old} is {new}", old=printed, new=hex)
            renamed.setdefault((each.spot.zone, hex.rstrip("0123456789.")), cause)
    warnings += list(renamed.values())[:MOST_NAMED]
    boxed = (each.spot.zone for each in located if each.spot.zone and not each.spot.raw)
    warnings.about(Message("the pieces in these zones are on no hex, and are left out"), boxed)
    off = (each.piece.name for each in located if not each.hex and (each.spot.raw or not each.spot.zone))
    warnings.about(Message("these pieces are off the grid of {file}, and are left out", file=MAP), off)
    off_centre = (f"{each.piece.name} ({each.hex})" for each in located if each.hex and each.spot.off_centre)
    warnings.about(Message("these pieces are far from the centre of their hex; check them"), off_centre)


def _warn_of_the_rest(played: Played, window: Window, concealed: int, warnings: Warnings) -> None:
    if not played.pieces and not played.unreadable:
        warnings.append(Message("the save holds no piece"))
    if not played.boards.get(window.name):
        warnings.append(Message("the save names no board, so the module's usual one is taken"))
    if window.private:
        cause = Message("{name} is a private window in VASSAL, but its pieces are imported", name=tidy(window.name))
        warnings.append(cause)
    warnings.about(Message("the save uses extensions, whose boards and zones are not read"), played.extensions)
    elsewhere = Counter(each.place.map for each in played.pieces if each.place and each.place.map != window.name)
    listed = (f"{tidy(name)} ({count})" for name, count in elsewhere.most_common())
    warnings.about(Message("the pieces on other maps are left out"), listed)
    if nowhere := sum(each.place is None for each in played.pieces):
        warnings.append(Message("pieces that are on no map are left out: {count}", count=nowhere))
    if played.unreadable:
        warnings.append(Message("pieces that cannot be read are left out: {count}", count=played.unreadable))
    if concealed:
        cause = Message(
            "concealed pieces are left out, unless {file} has concealed = true: {count}", file=KINDS, count=concealed
        )
        warnings.append(cause)
