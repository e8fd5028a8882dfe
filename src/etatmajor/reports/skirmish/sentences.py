"""Each ruling as a sentence, with its sum and its rule."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from etatmajor.core import Message, Ruling, translatable
from etatmajor.reports.language import Language
from etatmajor.reports.skirmish.words import (
    KINDS,
    NATIONS,
    OBSTACLES,
    STAND_IN,
    TYPES,
    WEAPONS,
    decimal,
    nation_name,
    side_name,
    signed,
    slashed,
    spot,
)
from etatmajor.skirmish import Roster
from etatmajor.skirmish.half_squads import why_not_split

Facts = Mapping[str, Any]

_LENGTHS = ("distance", "gap")  # the facts that are in metres
_SENTENCES = {
    "size": translatable("This {kind} starts with {figures}, where {least} to {most} figures are usual"),
    "misspelt": translatable('"{word}" is not read as {guess}; correct it if that was meant'),
    "third-side": translatable('"{word}" is a third side, the enemy of both the others; check how the sides are spelt'),
    "enlisted": translatable("{figure} joins the unit, as its figure number {figures}"),
    "fire": translatable("Fire {fire}: {sum}"),
    "morale": translatable("Morale {morale}: {sum}"),
    "moved": translatable("{figure} moves {distance} m, to {to}"),
    "whole": translatable("Every living figure is in formation"),
    "wall": translatable("{cut_off}, and {obstacle} blocks sight at its edge from {start} to {end}"),
    "inside": translatable("{cut_off}, and it has no sight from inside {obstacle}"),
    "enemy": translatable("{cut_off}, and the line passes {gap} m from the enemy {first} of {enemy}"),
    "screen": translatable(
        "{cut_off}, and the line passes between the enemies {first} and {last} of {enemy}, who are {gap} m apart"
    ),
    "wiped-out": translatable("No figure is left"),
    "by-marks": translatable("In formation, by the player's marks: {formed}"),
    "marked": translatable("{figure} is marked as dispersed"),
    "rejoined": translatable("{figure} is back in formation"),
    "most-formed": translatable(
        "In formation: {formed}, the group with most of the former formation, {count} against {against}"
    ),
    "largest": translatable("In formation: {formed}, the largest group, {count} against {against}"),
    "kept": translatable("In formation: {formed}; groups are tied, and the player keeps that of {keep}"),
    "listed-first": translatable("In formation: {formed}; groups are tied, and this one is listed first"),
    "target": translatable(
        "{figure} tests at {target}: morale {morale} − {penalty} for the original figures outside its group"
    ),
    "passed": translatable("{figure} passes: {rolls} = {total}{star}, no more than {target}"),
    "failed": translatable(
        "{figure} fails: {rolls} = {total}{star}, more than {target}; it must move toward its unit next turn"
    ),
    "must-return": translatable("{figure} failed its morale test, and has yet to move toward its unit"),
    "fire-group": translatable("Fire {fire} for {figures}, apart from the unit: {sum}"),
    "wounded": translatable("{figure} has {wounds} of {boxes}{star} wound boxes ticked"),
    "fell": translatable("{figure} is a casualty, with {wounds} of {boxes}{star} wound boxes ticked"),
    "taken-dispersed": translatable("{figure} is a casualty, since the dispersed are taken first: {chosen}"),
    "taken-formed": translatable("{figure} is a casualty, with no dispersed figure left to take: {chosen}"),
    "taken-in-reach": translatable("{figure} is a casualty of an attack on part of the unit: {chosen}"),
    "may-split": translatable("It may split, with {veterans} veterans among {living} living figures"),
    "split": translatable("Split from {squad}, with {figures}"),
    "joined": translatable("{halves} join; casualties before the split and in each half: {casualties} = {total}"),
    "character": translatable("{figure} is of type {type}: {basis}; morale {factor} × {will} will = {morale}"),
}


def sentence(ruling: Ruling, roster: Roster, *, language: Language | None = None) -> str:
    """A ruling on this roster, with its sum and its rule."""
    language = language or Language()
    facts = dict(ruling.facts)
    facts |= {name: decimal(facts[name], language) for name in _LENGTHS if name in facts}
    if ruling.code in _SENTENCES:
        shown = _SHOWN[ruling.code](facts, language) if ruling.code in _SHOWN else {}
        if "enemy" in facts:
            shown["enemy"] = roster.units[facts["enemy"]].title
        said = Message(_SENTENCES[ruling.code], **{**facts, "star": _star(facts), **shown})
    else:
        named = replace(ruling, facts={**ruling.facts, "nations": tuple(map(nation_name, facts["nations"]))})
        said = Message("It may not split: {why}", why=why_not_split(named))
    return language.say("{cause} ({rule})", cause=said, rule=ruling.rule)


def uses_stand_in(ruling: Ruling) -> bool:
    return bool(ruling.facts.get("stand_in")) or any(term[-1] for term in ruling.facts.get("terms", ()))


def _star(facts: Facts) -> str:
    return STAND_IN if facts.get("stand_in") else ""


def _fire(facts: Facts, language: Language) -> dict[str, object]:
    terms = " + ".join(
        f"{count} × " * (count > 1) + f"({type_} × {slashed(power)}{STAND_IN * stand_in})"
        for count, type_, power, stand_in in facts["terms"]
    )
    worked = Message(
        "{terms} = {total}, ÷ {divisor}", terms=terms, total=slashed(facts["total"]), divisor=facts["divisor"]
    )
    return {"fire": slashed(facts["fire"]), "sum": worked if terms else Message("no armed figure counts")}


def _morale(facts: Facts, language: Language) -> dict[str, object]:
    steps = [Message("{total} ÷ {figures} gives {mean}", **facts)]
    if facts["earlier"]:
        steps.append(Message("less {earlier} from before the split", **facts))
    if facts["loss"]:
        steps.append(Message("less {loss} for casualties", **facts))
    if facts["earlier"] + facts["loss"] > facts["mean"]:
        steps.append(Message("and never below 0"))
    return {"sum": steps}


def _cut_off(facts: Facts, language: Language) -> dict[str, object]:
    cut_off = Message("{figure} is dispersed: {other}, the nearest in formation, is {distance} m away", **facts)
    shown: dict[str, object] = {"cut_off": cut_off}
    if "obstacle" in facts:
        numbered = f"{language.show(OBSTACLES[facts['kind']])} {facts['obstacle']}"
        shown["obstacle"] = f"{facts['name']} ({numbered})" if facts["name"] else numbered
    if "wall" in facts:
        shown["start"], shown["end"] = (spot(corner, language) for corner in facts["wall"])
    if "enemies" in facts:
        shown |= {"first": facts["enemies"][0], "last": facts["enemies"][-1]}
    return shown


def _test(facts: Facts, language: Language) -> dict[str, object]:
    return {"target": signed(facts["target"]), "rolls": " + ".join(map(str, facts.get("rolls", ())))}


def _taken(facts: Facts, language: Language) -> dict[str, object]:
    return {"chosen": Message("the player's pick") if facts["picked"] else Message("the last listed")}


def _joined(facts: Facts, language: Language) -> dict[str, object]:
    losses = facts["casualties"]
    return {"halves": language.join(facts["halves"]), "casualties": " + ".join(map(str, losses)), "total": sum(losses)}


def _character(facts: Facts, language: Language) -> dict[str, object]:
    skill = {"skill": WEAPONS.get(facts["skill"], facts["skill"]), "level": facts["level"]}
    if facts["skill"] is None:
        basis = Message("no combat skill")
    elif facts["with_weapon"]:
        basis = Message("skill {level} with the weapon carried, {skill}", **skill)
    else:
        basis = Message("best skill {level}, {skill}", **skill)
    return {"type": f"{facts['type']}{_star(facts)} ({language.show(TYPES[facts['type']])})", "basis": basis}


# The facts that are not shown as they are.
_SHOWN: dict[str, Callable[[Facts, Language], dict[str, object]]] = {
    "size": lambda facts, _: {"kind": KINDS[facts["kind"]]},
    "misspelt": lambda facts, _: {
        "guess": (WEAPONS if facts["figure"] else NATIONS).get(facts["guess"], facts["guess"])
    },
    "third-side": lambda facts, _: {"word": side_name(facts["word"])},
    "morale": _morale,
    "moved": lambda facts, language: {"to": spot(facts["to"], language)},
    "by-marks": lambda facts, _: {"formed": facts["formed"] or "—"},
    "joined": _joined,
    "character": _character,
    **dict.fromkeys(("fire", "fire-group"), _fire),
    **dict.fromkeys(("wall", "inside", "enemy", "screen"), _cut_off),
    **dict.fromkeys(("target", "passed", "failed"), _test),
    **dict.fromkeys(("taken-dispersed", "taken-formed", "taken-in-reach"), _taken),
}
