"""The game's terms, and its numbers as each language writes them."""

from collections.abc import Iterable

from etatmajor.core import Message, Term, terms
from etatmajor.reports.language import Language
from etatmajor.reports.svg import short
from etatmajor.skirmish import Roster, Unit, settings
from etatmajor.skirmish.roster import Point

STAND_IN = "*"

TYPES = (
    Term("figure type", "non-combatant"),
    Term("figure type", "novice"),
    Term("figure type", "regular"),
    Term("figure type", "veteran"),
)
KINDS = terms("unit kind", settings.KINDS)
OBSTACLES = {"building": Term("obstacle", "building"), "wood": Term("obstacle", "wood")}
WEAPONS = terms("weapon", settings.WEAPONS) | {
    "smg": Term("weapon", "submachine gun"),
    "lmg": Term("weapon", "light machine gun"),
    "hmg": Term("weapon", "heavy machine gun"),
}
SHORT_WEAPONS = {
    "pistol": Term("weapon, in 7 letters", "pistol"),
    "smg": Term("weapon, in 7 letters", "SMG"),
    "rifle": Term("weapon, in 7 letters", "rifle"),
    "lmg": Term("weapon, in 7 letters", "LMG"),
    "hmg": Term("weapon, in 7 letters", "HMG"),
    "mortar": Term("weapon, in 7 letters", "mortar"),
    "launcher": Term("weapon, in 7 letters", "launch."),
}
_NATIONS = {
    "german": Term("nation", "Germany"),
    "us": Term("nation", "United States"),
    "british": Term("nation", "Britain"),
    "soviet": Term("nation", "Soviet Union"),
}
_SIDES = {"axis": Term("skirmish side", "Axis"), "allies": Term("skirmish side", "Allies")}

FIRE = Term("unit sheet", "Fire")
MORALE = Term("unit sheet", "Morale")


def side_name(side: str) -> Message | str:
    return _SIDES.get(side, side)


def description(unit: Unit, language: Language) -> str:
    """As in "squad · Germany · Axis"."""
    parts = (KINDS[unit.kind], _NATIONS.get(unit.nation, unit.nation), side_name(unit.side))
    return " · ".join(language.show(part) for part in parts if part)


def stage(roster: Roster) -> Message:
    if roster.in_action:
        return Message("Turn {turn}, before its morale phase", turn=roster.turn + 1)
    return (
        Message("After the morale phase of turn {turn}", turn=roster.turn) if roster.turn else Message("At the start")
    )


def slashed(values: Iterable[int]) -> str:
    return "/".join(map(str, values))


def signed(value: int) -> str:
    return str(value).replace("-", "−")


def decimal(value: float, language: Language) -> str:
    """To the centimetre, or closer where that would make 5.004 m look like 5."""
    places = next(places for places in (2, 4, 6) if places == 6 or not 0 < abs(value - round(value)) < 10**-places)
    digits = short(round(value, places) + 0.0, places).replace("-", "−")
    return digits if language.code == "en" else digits.replace(".", ",")


def spot(point: Point, language: Language) -> str:
    return f"({(', ' if language.code == 'en' else '; ').join(decimal(value, language) for value in point)})"
