"""C20, C35: all that it takes to set a battle up in the club's game, as rows for a page, a report or JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from etatmajor.campaign import Formation, Sheet, Sighting, quick_battle
from etatmajor.campaign.model.keys import name_of
from etatmajor.campaign.model.settings import SHEETS, TYPES
from etatmajor.core import Message
from etatmajor.core.names import upper_first
from etatmajor.reports.campaign import stand_ins, wording
from etatmajor.reports.campaign.wording import BATTLES, FRONTS, TERRAINS, Wording
from etatmajor.reports.document import Document, Heading, Paragraph, grid

GAMES = {"Tabletop": Message("A tabletop game")}
MISSIONS = {
    "meeting": Message("both sides advance to take the middle of the table"),
    "reconnaissance": Message("the attacker must take ground from a defender who is not dug in"),
    "attack": Message("the attacker must take ground from a defender who is dug in"),
}
STAND_IN = Message("† Our stand-in: the rules do not say. The two commanders may agree on something else.")
_MENU = {"meeting": "Meeting Engagement", "reconnaissance": "Probe", "attack": "Attack"}  # the game's own words


@dataclass(frozen=True)
class Row:
    """One thing to enter. Our stand-in may be the value, or only the note that says how to enter it."""

    label: str
    value: str
    note: str = ""
    stand_in: bool = False
    note_stands_in: bool = False


@dataclass(frozen=True)
class SideRow:
    label: str
    values: Mapping[str, str]  # by side; one that the reader may not know is missing
    stand_in: bool = False
    main: bool = False


def is_tabletop(sheet: Sheet) -> bool:
    return sheet.preset == "tabletop"


def feet(sheet: Sheet, words: Wording) -> str:
    return " × ".join(words.language.show(round(each / 30)) for each in sheet.map[::-1])


def game_rows(sheet: Sheet, words: Wording, hosted_by: str = "") -> list[Row]:
    """What is the same for both sides. `hosted_by` is a side, where the usual one has no player."""
    from babel.dates import format_skeleton  # slow to import

    say, show, region = words.say, words.language.show, words.view.map.regions[sheet.region]
    month = format_skeleton("yMMMM", sheet.date, locale=words.language.code)
    front = words.term(FRONTS, region.front) if sheet.preset == SHEETS[0] else ""
    terrain, scenery = upper_first(words.term(TERRAINS, region.terrain)), show(stand_ins.scenery(region))
    host = words.side(hosted_by or quick_battle.host(words.view, sheet))
    duty = say("Its commander lays out the table.") if is_tabletop(sheet) else say("Its commander creates the game.")
    rows = [
        Row(say("Game played"), words.term(GAMES, sheet.title)),
        Row(say("Date"), upper_first(month), front),
        *(_on_a_table if is_tabletop(sheet) else _in_combat_mission)(sheet, words),
        Row(say("Terrain"), terrain, "" if sheet.continued else scenery, note_stands_in=True),
        Row(say("Weather"), show(stand_ins.weather(region, sheet.date)), say("At midday"), stand_in=True),
        Row(say("Who hosts"), host, duty, stand_in=True),
    ]
    if is_tabletop(sheet):
        return rows
    rest = say("Each player buys his or her own force.")
    return [*rows, Row(say("All other options"), say("As the game offers them"), rest, stand_in=True)]


def kind_of_battle(sheet: Sheet, words: Wording) -> str:
    kind = upper_first(words.term(BATTLES, sheet.type))
    if sheet.attacker:
        return words.say("{type} by {side}", type=kind, side=words.the_side(sheet.attacker))
    return words.say("{type}, with no attacker", type=kind)


def _continued(label: str, words: Wording) -> Row:
    return Row(label, words.say("Continued on the last battle's map and positions (C24)"))


def _on_a_table(sheet: Sheet, words: Wording) -> Iterator[Row]:
    say, (depth, width) = words.say, sheet.map
    mission = say("{turns} turns; mission: {mission}", turns=sheet.turns, mission=sheet.mission or MISSIONS[sheet.type])
    yield Row(say("Type of battle"), kind_of_battle(sheet, words))
    yield Row(say("Length and mission"), mission, stand_in=not sheet.mission)
    size = say("{width} × {depth} cm, or about {feet} feet", width=width, depth=depth, feet=feet(sheet, words))
    yield Row(say("Size of the table"), size, stand_in=sheet.map == (120, 180))
    if sheet.continued:
        yield _continued(say("Deployment"), words)


def _in_combat_mission(sheet: Sheet, words: Wording) -> Iterator[Row]:
    say, (depth, width) = words.say, sheet.map
    menu = say("In the game's quick battle: {name}", name=_MENU[sheet.type if sheet.attacker else "meeting"])
    yield Row(say("Type of battle"), kind_of_battle(sheet, words), menu)
    yield _force_size(sheet, words) if sheet.preset == SHEETS[0] else _later_force_size(sheet, words)
    length = {"turns": sheet.turns, "setup": sheet.setup_turns}
    yield Row(
        say("Length"),
        say("{turns} turns, to be set up with {setup}", **length)
        if sheet.preset == SHEETS[0]
        else say("{turns} minutes, with the time limit set to {setup} or more", **length),
        say("A fixed length. Stop after turn {turns}, and send the umpire your file and password.", turns=sheet.turns)
        if sheet.setup_turns > sheet.turns
        else say("A fixed length, played to its end."),
    )
    if sheet.continued:
        yield _continued(say("Map"), words)
    else:
        other = say("Or one from the umpire, {depth} m deep and {width} m wide.", depth=depth, width=width)
        yield Row(say("Map"), say("The game's medium map"), other)


def _force_size(sheet: Sheet, words: Wording) -> Row:
    say, label = words.say, words.say("Force size to enter")
    if not (found := quick_battle.force_size(words.view, sheet)):
        note = say("Build it in the game's scenario editor, where each side buys up to its points.")
        return Row(label, say("No quick battle is large enough"), note, stand_in=True)
    value, percent = str(found.size), quick_battle.attacker_percent(words.view, sheet)
    if found.handicap:
        side, more = found.handicap
        value = say("{size}, with a handicap of +{more}% for: {side}", size=value, more=more, side=words.side(side))
    note = (
        say("That is the defender's. The game gives the attacker about {percent}% of it.", percent=percent)
        if percent != 100
        else say("The game starts both sides from that figure.")
    )
    return Row(label, value, note, stand_in=True)


def _later_force_size(sheet: Sheet, words: Wording) -> Row:
    """Those titles name their sizes, and each has its own figures for them."""
    wanted = [f"{words.side(side)} {points}" for side, points in quick_battle.needs(words.view, sheet).items()]
    value = words.say("The smallest that gives at least: {points}", points=wanted)
    note = words.say("The size is the defender's, and the game gives an attacker more.")
    return Row(words.say("Force size to enter"), value, note, stand_in=True)


def side_rows(sheet: Sheet, words: Wording) -> list[SideRow]:
    """What each side chooses and spends, as far as the sheet has its points."""
    say, view = words.say, words.view
    nations = {side: view.settings.nations.get(side) or stand_ins.nation(sheet, side, words) for side in view.sides}
    kinds = {side: _force_type(sheet, force, words) for side, force in quick_battle.forces(view, sheet).items()}
    rows = [
        SideRow(say("Nation"), nations, stand_in=not all(map(view.settings.nations.get, view.sides))),
        SideRow(say("Force type"), kinds, stand_in=True),
        SideRow(say("Points to spend"), _texts(sheet.points), main=True),
    ]
    if sheet.men:
        materiel = {side: sheet.points[side] - men for side, men in sheet.men.items()}
        rows.append(SideRow(say("Of which, on infantry"), _texts(sheet.men)))
        rows.append(SideRow(say("On support, vehicles, armour and artillery"), _texts(materiel)))
    rows += _unspent(sheet, words)
    if sheet.airborne:
        rows.append(SideRow(say("Airborne limits (C12)"), {side: _by_air(sheet, side, words) for side in view.sides}))
    return rows


def _texts(figures: Mapping[str, int]) -> dict[str, str]:
    return {side: str(figure) for side, figure in figures.items()}


def _unspent(sheet: Sheet, words: Wording) -> list[SideRow]:
    say, label = words.say, words.say("Leave unspent")
    if is_tabletop(sheet):
        return []
    if sheet.preset != SHEETS[0]:
        above = {side: say("All above {points}", points=points) for side, points in sheet.points.items()}
        return [SideRow(label, above)]
    if not (found := quick_battle.force_size(words.view, sheet)):
        return []
    left = {side: found.given[side] - points for side, points in sheet.points.items()}
    return [SideRow(say("The game offers"), _texts(found.given), True), SideRow(label, _texts(left), True, main=True)]


def _force_type(sheet: Sheet, force: list[Formation | Sighting], words: Wording) -> str:
    """The game caps each category by the type of force, which a mixed force or a budget of C32 would not fit."""
    kinds = dict.fromkeys("infantry" if each.type == "territorial" else each.type for each in force)
    names = upper_first(words.language.join(words.term(wording.TYPES, kind) for kind in kinds))
    if is_tabletop(sheet) or (len(kinds) == 1 and set(kinds) <= set(TYPES) and not sheet.men):
        return names
    return words.say("Unrestricted")


def _by_air(sheet: Sheet, side: str, words: Wording) -> str:
    if not (who := [name_of(key) for key in sheet.keys(side) if key in sheet.airborne]):
        return "—"
    if sheet.preset == SHEETS[0]:
        return words.say("For {who}: no off-map artillery, and no vehicles but jeeps or Kübelwagen", who=who)
    return words.say("For {who}: no heavy guns, and only light vehicles", who=who)


def setup_section(sheet: Sheet, words: Wording) -> Document:
    say, sides = words.say, words.view.sides

    def starred(text: str, stand_in: bool) -> str:
        return f"{text} †" if stand_in and text else text

    game = [
        [row.label, starred(row.value, row.stand_in), starred(row.note, row.note_stands_in)]
        for row in game_rows(sheet, words)
    ]
    forces = [
        [starred(row.label, row.stand_in), *(row.values.get(side, say("secret")) for side in sides)]
        for row in side_rows(sheet, words)
    ]
    return [
        Heading(say("Setting up"), 2),
        *grid([say("Option"), say("Value"), say("Note")], game),
        *grid([say("Option"), *map(words.side, sides)], forces),
        Paragraph(words.language.show(STAND_IN)),
    ]
