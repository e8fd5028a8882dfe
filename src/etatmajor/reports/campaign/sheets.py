"""C20: a battle's sheet."""

from etatmajor.campaign import Sheet
from etatmajor.campaign.model.settings import SHEETS
from etatmajor.campaign.quick_battle import forces
from etatmajor.reports.campaign.setup import GAMES, MISSIONS, feet, is_tabletop, kind_of_battle, setup_section
from etatmajor.reports.campaign.wording import TERRAINS, Wording
from etatmajor.reports.document import Bullets, Document, Heading, Paragraph


def sheet_lines(sheet: Sheet, words: Wording) -> list[str]:
    """As much of the sheet as the view holds."""
    say = words.say
    lines = [
        kind_of_battle(sheet, words),
        *(_force(sheet, side, words) for side in words.view.sides),
        *_game(sheet, words),
    ]
    if sheet.airborne:
        who = words.language.join(map(words.formation, sheet.airborne))
        lines.append(
            say("By air, so no off-map artillery and no vehicles but jeeps or Kübelwagen: {who} (C12)", who=who)
            if sheet.preset == SHEETS[0]
            else say("By air, so with no heavy guns and only light vehicles: {who} (C12)", who=who)
        )
    if sheet.continued:
        lines.append(say("Continued on the last battle's map and positions (C24)"))
    return lines


def _game(sheet: Sheet, words: Wording) -> list[str]:
    """C35: how long it lasts and where, in the words of the game that it is played in."""
    say, (depth, width) = words.say, sheet.map
    terrain = words.term(TERRAINS, words.view.map.regions[sheet.region].terrain)
    ground = {"depth": depth, "width": width, "terrain": terrain}
    game = {"title": words.term(GAMES, sheet.title), "turns": sheet.turns, "setup": sheet.setup_turns}
    if is_tabletop(sheet):
        ground["feet"] = feet(sheet, words)
        return [
            say("{title}, {turns} turns; mission: {mission}", **game, mission=sheet.mission or MISSIONS[sheet.type]),
            say("A table of {width} × {depth} cm, or about {feet} feet; terrain: {terrain}", **ground),
        ]
    return [
        say("{title}, quick battle of {turns} turns, to be set up with {setup}", **game)
        if sheet.preset == SHEETS[0]
        else say("{title}, quick battle of {turns} minutes, with the time limit set to {setup} or more", **game),
        say("Map {depth} m deep and {width} m wide; terrain: {terrain}", **ground),
    ]


def _force(sheet: Sheet, side: str, words: Wording) -> str:
    view, say = words.view, words.say
    force = words.language.join(f"{each.number} ({words.kind(each)})" for each in forces(view, sheet)[side])
    leader = view.formations.get(f"{side}/{sheet.commanders[side]}")
    commander = f"{leader.officer} ({leader.number})" if leader and leader.officer else sheet.commanders[side]
    line = say("{side}: {force}; in command: {commander}", side=words.side(side), force=force, commander=commander)
    if side not in sheet.points:
        return line
    if side in sheet.men:
        budgets = {"men": sheet.men[side], "materiel": sheet.points[side] - sheet.men[side]}
        return say(
            "{force}; {men} points for infantry, and {materiel} for support, vehicles, armour and artillery (C32)",
            force=line,
            **budgets,
        )
    return say("{force}; {points} points to spend", force=line, points=sheet.points[side])


def sheet_title(sheet: Sheet, words: Wording) -> str:
    return words.battle(sheet.id)


def commanders_sheet(sheet: Sheet, words: Wording) -> Document:
    """C27: the whole sheet, which the umpire sends to the two commanders alone."""
    return [
        Heading(sheet_title(sheet, words), 1),
        Paragraph(
            words.say("{turn}. For the two commanders only: it shows both sides' points.", turn=words.turn(sheet.date))
        ),
        Bullets(sheet_lines(sheet, words)),
        *setup_section(sheet, words),
        Paragraph(
            words.say("After turn {turns}, both players report who won, and the points lost.", turns=sheet.turns)
            if is_tabletop(sheet)
            else words.say(
                "At turn {turns}, both players send the umpire their file and their password.", turns=sheet.turns
            )
        ),
    ]
