"""Drives, trains, extenders, captures and demolitions, and their odds, as documents and as JSON."""

from dataclasses import asdict
from fractions import Fraction
from typing import Any

from etatmajor.core import Ruling, Term
from etatmajor.core.numbers import figure
from etatmajor.reports.document import Document, Grid, Heading, Paragraph
from etatmajor.reports.language import Language
from etatmajor.reports.supply.logistics.haul import journeys, legs_json, rulings_json, train_sentence
from etatmajor.reports.supply.words import Words
from etatmajor.supply import Act, Odds, Stake

STAKES = {
    "dump": Term("at stake", "Dump"),
    "trucks": Term("at stake", "Trucks"),
    "wagons": Term("at stake", "Wagons"),
    "demolition": Term("at stake", "Demolition"),
}


def act_document(act: Act, language: Language | None = None) -> Document:
    words = Words(act.position, language)
    drives = journeys([leg for leg in act.legs if leg.transport], act.side, words)
    return [*drives, *(Paragraph(_sentence(ruling, act, words)) for ruling in act.rulings)]


def act_json(act: Act, language: Language | None = None) -> dict[str, Any]:
    words = Words(act.position, language)
    rulings = rulings_json(act.rulings, lambda ruling: _sentence(ruling, act, words))
    return {"side": act.side, "legs": legs_json(act.legs), "rulings": rulings}


def odds_document(odds: Odds, language: Language | None = None) -> Document:
    words = Words(odds.position, language)
    document: Document = [Paragraph(_overrun(ruling, words)) for ruling in odds.rulings]
    for stake in odds.stakes:
        title = words.say(
            "{where}: {cause}", where=STAKES[stake.kind], cause=_amount(stake.points, stake.tokens, words)
        )
        outcome = words.say("Destroyed") if stake.kind == "demolition" else words.say("Captured")
        rolls: dict[tuple[int, int], list[int]] = {}
        for roll, loss in enumerate(stake.losses, 1):
            rolls.setdefault((loss.points, loss.tokens), []).append(roll)
        rows = [[", ".join(map(str, own)), f"{len(own)}/6", _amount(*lost, words)] for lost, own in rolls.items()]
        header = [words.say("Die"), words.say("Chance"), outcome]
        document += [Heading(title), Grid(header, rows), Paragraph(_rest(stake, words))]
    return document


def odds_json(odds: Odds, language: Language | None = None) -> dict[str, Any]:
    words = Words(odds.position, language)
    return {
        "side": odds.side,
        "hex": odds.hex,
        "stakes": [asdict(stake) | {"losses": [loss._asdict() for loss in stake.losses]} for stake in odds.stakes],
        "rulings": rulings_json(odds.rulings, lambda ruling: _overrun(ruling, words)),
    }


def _sentence(ruling: Ruling, act: Act, words: Words) -> str:
    facts = ruling.facts
    match ruling.code:
        case "rail":
            return _train(ruling, act, words)
        case "no allowance":
            return words.say(
                "These count in full, as their allowance is not given; a slow leg unit would count less: {names}.",
                names=words.some(facts["units"]),
            )
        case "extender made":
            reach = words.points(Fraction(facts["range"]), facts["mobility"])
            said = words.say(
                "The extender at {hex} has a range of {range} (S19).", hex=words.place(facts["hex"]), range=reach
            )
            idle = words.say("It does not work there: it is in a zone, or reaches no railhead or railway (S8).")
            return said if facts["works"] else f"{said} {idle}"
        case "extender collapsed":
            return words.say(
                "The extender at {hex} becomes {name}, with {points} (S19).",
                hex=words.place(facts["hex"]),
                name=ruling.about,
                points=_amount(facts["points"], 0, words),
            )
        case "extender overrun":
            return _overrun(ruling, words)
        case _:
            return _roll(ruling, words)


def _train(ruling: Ruling, act: Act, words: Words) -> str:
    (leg,), facts, own = act.legs, ruling.facts, act.position.sides[act.side]
    parts = [train_sentence(leg, words, facts["riders"])]
    if facts["multi_track"]:
        parts.append(words.say("The route is all multi-track, which lowers the cost."))
    if facts["busted"]:
        parts.append(words.say("It crosses a trainbusting zone, which raises the cost."))
    left = figure(own.rail_capacity - own.rail_used)
    return " ".join([*parts, words.say("Left for this turn: {left} (S19).", left=left)])


def _overrun(ruling: Ruling, words: Words) -> str:
    points = _amount(ruling.facts["points"], 0, words)
    if hex := ruling.facts["retreat"]:
        return words.say(
            "The extender is overrun, and becomes {points} at {hex} (S20).", points=points, hex=words.place(hex)
        )
    return words.say(
        "The extender has no hex on trace within its range, so its {points} roll for capture (S20).", points=points
    )


def _roll(ruling: Ruling, words: Words) -> str:
    facts = ruling.facts
    values = {
        "what": STAKES[ruling.code],
        "roll": facts["roll"],
        "percent": facts["percent"],
        "lost": _amount(facts["points"], facts["tokens"], words),
    }
    if ruling.code == "demolition":
        left = words.sp(words.position.sides[ruling.about or ""].dumps[facts["hex"]])
        return words.say(
            "{what}, die {roll}, {percent}% (S20). Destroyed: {lost}. Left in the dump: {left}.", left=left, **values
        )
    said = words.say("{what}, die {roll}, {percent}% (S20). Captured: {lost}.", **values)
    if not facts["points_left"] and not facts["tokens_left"]:
        return said
    rest = _amount(facts["points_left"], facts["tokens_left"], words)
    if hex := facts["retreat"]:
        return f"{said} {words.say('Escaped to {hex}: {rest}.', hex=words.place(hex), rest=rest)}"
    return f"{said} {words.say('Destroyed: {rest}.', rest=rest)}"


def _rest(stake: Stake, words: Words) -> str:
    if stake.kind == "demolition":
        return words.say("The rest stays (S20).")
    if stake.retreat:
        return words.say("The rest escapes to {hex} (S20).", hex=words.place(stake.retreat))
    return words.say("The rest is destroyed (S20).")


def _amount(points: int, tokens: int, words: Words) -> str:
    parts = [words.transport_points(points)] if points else []
    return words.join([*parts, *([words.sp(tokens)] if tokens else [])]) or words.say("nothing")
