"""Breakouts as a document, as JSON and as arrows on the map."""

from dataclasses import asdict
from typing import Any

from etatmajor.reports.document import Bullets, Document, Heading, Paragraph
from etatmajor.reports.language import Language
from etatmajor.reports.supply.map.routes import Arrow
from etatmajor.reports.supply.words import Words
from etatmajor.supply import Breakout
from etatmajor.supply.logistics.breakout import Attempt, reason


def breakout_document(breakout: Breakout, language: Language | None = None) -> Document:
    """Each unit's odds, and its fate if it has rolled."""
    words, lines = Words(breakout.position, language), []
    for own in breakout.attempts:
        rolled = [fate(own.roll, own.turns, breakout.position.turn, words)] if own.roll else []
        lines.append(words.say("{what}: {names}", what=own.unit, names=" ".join([odds(own, words), *rolled])))
    title = words.say("Breakout of {side} (S21)", side=words.side(breakout.side))
    return [Heading(title, 1), Bullets(lines) if lines else Paragraph(words.say("Every unit has trace supply."))]


def odds(attempt: Attempt, words: Words) -> str:
    if attempt.bars:
        return words.say(
            "It may not try: {causes}.", causes=words.join(reason(b, words.position) for b in attempt.bars)
        )
    chance = words.say(
        "It escapes on {roll} or more, a chance of {percent}%, or else is eliminated.",
        roll=max(attempt.needs, 1),
        percent=round(100 * attempt.chance),
    )
    if attempt.first:
        return f"{chance} {words.say('This is its first turn without trace.')}"
    distance = words.hexes(attempt.distance or 0)
    return f"{chance} {words.say('{name} is on trace {distance} away.', name=attempt.friend, distance=distance)}"


def fate(roll: int, turns: int | None, turn: int, words: Words) -> str:
    if turns is None:
        return words.say("It rolled {roll}, and is eliminated.", roll=roll)
    return words.say("It rolled {roll} and escapes; it returns in turn {turn}.", roll=roll, turn=turn + turns)


def breakout_routes(breakout: Breakout) -> list[Arrow]:
    paths = dict.fromkeys(own.path for own in breakout.attempts if len(own.path) > 1 and not own.bars)
    return [{"hexes": path, "label": "", "kind": "breakout"} for path in paths]


def breakout_json(breakout: Breakout) -> dict[str, Any]:
    """Breakouts as plain values, for JSON."""
    return {
        "units": {own.unit: asdict(own) | {"chance": float(own.chance)} for own in breakout.attempts},
        "away": {name: own.returns for name, own in breakout.position.sides[breakout.side].away.items()},
    }
