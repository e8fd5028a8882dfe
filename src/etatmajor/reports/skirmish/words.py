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
NATIONS = {
    "german": Term("nation", "Germany"),
    "us": Term("nation", "United States"),
    "british": Term("nation", "Britain"),
    "soviet": Term("nation", "Soviet Union"),
}
SIDES = {"axis": Term("skirmish side", "Axis"), "allies": Term("skirmish side", "Allies")}
SETTING_NAMES = {
    "highest_morale": Message("Highest morale of a figure (K1)"),
    "crew_size": Message("Least and most figures in a crew (K3)"),
    "half_squad_size": Message("Least and most figures in a half-squad (K3)"),
    "squad_size": Message("Least and most figures in a squad (K3)"),
    "fire_divisor": Message("What a unit’s fire is divided by (K4)"),
    "casualty_penalty": Message("Morale lost for each casualty (K5)"),
    "link_distance": Message("Metres within which two figures are always linked (K6)"),
    "enemy_distance": Message("Metres within which an enemy breaks a link of sight (K6)"),
    "separation_penalty": Message("Penalty on a test, for each comrade that a figure is cut off from (K8)"),
    "split_nations": Message("Nations whose squads may split (K11)"),
    "split_size": Message("Figures that a squad needs to split (K11)"),
    "morale_per_will": Message("A character’s morale for each point of will (K13)"),
    "highest_will": Message("Highest will of a character (K13)"),
    "wound_boxes": Message("Wound boxes"),
    "test_dice": Message("Dice in a morale test"),
    "die_faces": Message("Faces of a die"),
    "regular_skill": Message("Skill of a regular"),
    "veteran_skill": Message("Skill of a veteran"),
}

FIRE = Term("unit sheet", "Fire")
MORALE = Term("unit sheet", "Morale")


def side_name(side: str) -> Message | str:
    return SIDES.get(side, side)


def nation_name(nation: str) -> Message | str:
    return NATIONS.get(nation, nation)


def description(unit: Unit, language: Language) -> str:
    """As in "squad · Germany · Axis"."""
    parts = (KINDS[unit.kind], nation_name(unit.nation), side_name(unit.side))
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
    if value == int(value):  # as the corners of most walls are
        return signed(int(value))
    places = next(places for places in (2, 4, 6) if places == 6 or not 0 < abs(value - round(value)) < 10**-places)
    digits = short(round(value, places) + 0.0, places).replace("-", "−")
    return digits if language.code == "en" else digits.replace(".", ",")


def spot(point: Point, language: Language) -> str:
    return f"({(', ' if language.code == 'en' else '; ').join(decimal(value, language) for value in point)})"
