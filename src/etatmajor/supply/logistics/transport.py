"""What a truck or wagon can carry, where it may stand, and where it may unload (S19)."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import count

from etatmajor.core import Message, Problem, fold, refuse
from etatmajor.supply.position import Position, Side, Transport, Unit, rounded
from etatmajor.supply.settings import Settings

MOST_POINTS = 100  # in one piece
_PART = re.compile(r" #[0-9]+$")  # ends the name of a piece that was split from another


def capacity(transport: Transport, settings: Settings) -> int:
    """In tokens."""
    return transport.points * settings.tokens_per_point


def handling(transport: Transport, settings: Settings) -> int:
    """The movement points that it spends to load or unload any amount in a hex."""
    return rounded(transport.allowance * settings.handling_share)


def is_wagon(transport: Transport, settings: Settings) -> bool:
    return transport.allowance <= settings.wagon_allowance


def can_capture(unit: Unit) -> bool:
    return unit.can_attack and unit.hq is None


def unloading_hexes(side: Side) -> set[str]:
    return {*(unit.hex for unit in side.units.values()), *side.ports, *side.air_bases, *side.dumps}


def whole_name(name: str) -> str:
    """That of the piece that it was split from, or else its own."""
    return _PART.sub("", name)


def part_name(name: str, taken: Container[str]) -> str:
    """That name if it is free, or else "Trucks #2", "Trucks #3" and so on."""
    numbered = (f"{whole_name(name)} #{number}" for number in count(2))
    return next(each for each in numbered if each not in taken) if name in taken else name


def with_fresh_transports(side: Side) -> Side:
    """At the start of a turn. The empty parts of a piece that was split join it again, if they stand together."""
    transports: dict[str, Transport] = {}
    first: dict[Transport, str] = {}
    for name, each in side.transports.items():
        each = replace(each, spent=Fraction())
        whole = transports.get(first.setdefault(replace(each, name=whole_name(name), points=1, load=0), name))
        if whole and _PART.search(name) and not each.load and whole.points + each.points <= MOST_POINTS:
            each = replace(whole, points=whole.points + each.points)
        transports[each.name] = each
    return replace(side, transports=transports, rail_used=Fraction())


def transport_faults(position: Position) -> Iterator[tuple[str, str, Message, str]]:
    """The side and name of each transport that breaks a rule, with the cause and the rule."""
    for side, own in position.sides.items():
        if not own.transports:
            continue
        captors = {unit.hex: unit.name for unit in position.enemies(side) if unit.hex and can_capture(unit)}
        formations = {fold(unit.formation): unit.formation for unit in own.units.values() if unit.formation}
        for name, each in own.transports.items():
            if each.load > (most := capacity(each, position.settings)):
                cause = Message("it can carry {most} tokens at most, not {load}", most=most, load=each.load)
                yield side, name, cause, "S19"
            if each.points > MOST_POINTS:
                yield side, name, Message("a transport has at most {most} points", most=MOST_POINTS), ""
            if each.spent > each.allowance:
                yield side, name, Message("it has spent more movement points than its allowance"), "S19"
            if each.hex in captors:
                cause = Message(
                    "it shares {hex} with an enemy, {enemy}, which enters that hex only by a roll for capture",
                    hex=each.hex,
                    enemy=captors[each.hex],
                )
                yield side, name, cause, "S20"
            if (word := each.formation) and (first := formations.get(fold(word), word)) != word:
                cause = Message("{word} is spelled {first} elsewhere; spell them alike", word=word, first=first)
                yield side, name, cause, ""


def check_transports(position: Position) -> None:
    refuse([Problem(cause, name, rule) for _, name, cause, rule in transport_faults(position)])
