"""A haul as a document, as JSON and as arrows on the map."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict
from itertools import groupby
from typing import Any

from etatmajor.core import Ruling, translatable
from etatmajor.core.numbers import figure
from etatmajor.reports.document import Document, Grid, Heading, Paragraph, section
from etatmajor.reports.language import Language
from etatmajor.reports.supply.map.routes import Arrow
from etatmajor.reports.supply.words import Words
from etatmajor.supply import Haul, Leg
from etatmajor.supply.advice.shortfalls import plain

_NOTES = {
    "no transport": translatable("This side has no transport that can still move, and no train that can run (S19)."),
    "out of reach": translatable("No transport and no train can get there this phase (S19)."),
    "nothing in reach": translatable("There is no other supply that its transport or its trains can get to (S19)."),
    "all brought": translatable("That is all the supply that its transport and its trains can get to."),
    "no unloading": translatable(
        "Transport cannot unload there, for want of a friendly unit, a port, an air base or a dump (S19)."
    ),
    "rail used up": translatable("The rail capacity of this turn is used up (S19)."),
    "no open rail": translatable("No train can run: no place on a controlled railway is clear of zones (S13, S19)."),
}


def haul_document(plan: Haul, language: Language | None = None) -> Document:
    words = Words(plan.position, language)
    notes = [Paragraph(_note(ruling, words)) for ruling in plan.rulings]
    heading = Heading(words.say("Haul to {hex}", hex=words.place(plan.to)), 1)
    steps = section(words.say("In this order"), journeys(plan.legs, plan.side, words))
    return [heading, Paragraph(headline(plan, words)), *notes, *steps]


def headline(plan: Haul, words: Words) -> str:
    if not plan.tokens:
        return words.say("Nothing more can be brought to {hex} this phase.", hex=words.place(plan.to))
    said = words.say(
        "{amount} can be brought to {hex} this phase.", amount=words.sp(plan.tokens), hex=words.place(plan.to)
    )
    if (aboard := _aboard(plan)) > 0:
        said += " " + words.say("Of that, {amount} stays aboard, where it can be spent.", amount=words.sp(aboard))
    return said


def journeys(legs: Iterable[Leg], side: str, words: Words) -> Document:
    """A sentence for each train, and a table for each run of one transport's legs. `words` has the position after."""
    document, header = Document(), [words.say("Hex"), words.say("What it does there"), words.say("Points")]
    for name, run in groupby(legs, lambda leg: leg.transport):
        if name is None:
            document += [Paragraph(train_sentence(leg, words)) for leg in run]
            continue
        own, piece = list(run), words.position.sides[side].transports[name]
        said = words.say(
            "{name} ({points}) starts at {hex}, and spends {cost} of its {allowance} movement points:",
            name=name,
            points=words.transport_points(piece.points),
            hex=words.place(own[0].hexes[0]),
            cost=figure(sum(leg.cost + leg.handling for leg in own)),
            allowance=figure(piece.allowance),
        )
        document += [Paragraph(said), Grid(header, [_row(leg, words) for leg in own])]
    return document


def arrows(legs: Iterable[Leg], words: Words) -> list[Arrow]:
    """Trips along the same way share an arrow. The empty way back along one has none."""
    tokens, trips = Counter[tuple[str, tuple[str, ...]]](), Counter[tuple[str, tuple[str, ...]]]()
    for leg in legs:
        if len(leg.hexes) > 1:
            way = ("trip" if leg.transport else "rail", leg.hexes)
            tokens[way] += leg.carried
            trips[way] += bool(leg.carried)
    loaded = {(hexes[-1], hexes[0]) for (kind, hexes), count in tokens.items() if count and kind == "trip"}
    return [
        {
            "hexes": hexes,
            "kind": kind if count or kind == "rail" else "empty",
            "label": _label(count, trips[kind, hexes], words),
        }
        for (kind, hexes), count in sorted(tokens.items(), key=lambda each: each[1])
        if count or kind == "rail" or (hexes[0], hexes[-1]) not in loaded
    ]


def haul_json(plan: Haul, language: Language | None = None) -> dict[str, Any]:
    words = Words(plan.position, language)
    return {
        "side": plan.side,
        "to": plan.to,
        "tokens": plan.tokens,
        "aboard": max(_aboard(plan), 0),
        "exact": plan.exact,
        "legs": legs_json(plan.legs),
        "rulings": rulings_json(plan.rulings, lambda ruling: _note(ruling, words)),
        "entries": list(map(asdict, plan.entries)),
    }


def legs_json(legs: Iterable[Leg]) -> list[dict[str, Any]]:
    return [asdict(leg) | {"cost": plain(leg.cost)} for leg in legs]


def rulings_json(rulings: Iterable[Ruling], sentence: Callable[[Ruling], str]) -> list[dict[str, Any]]:
    return [
        {"rule": each.rule, "code": each.code, "about": each.about, "facts": each.facts, "message": sentence(each)}
        for each in rulings
    ]


def _aboard(plan: Haul) -> int:
    return plan.tokens - sum(entry.tokens for entry in plan.entries if entry.dump == plan.to)


def _label(tokens: int, trips: int, words: Words) -> str:
    if trips > 1:
        return words.say("{amount} in {count} trips", amount=words.sp(tokens), count=trips)
    return words.sp(tokens) if tokens else ""


def _note(ruling: Ruling, words: Words) -> str:
    if ruling.code == "idle":
        return words.say("Not used: {names}.", names=words.some(ruling.facts["transports"]))
    if ruling.code != "not proved":
        return words.say(_NOTES[ruling.code])
    said = words.say("This plan is not proved best: there are too many possible trips to try them all.")
    if (direct := ruling.facts["direct"]) is not None:
        said += " " + words.say("Without relays, the most is {amount}, which is proved.", amount=words.sp(direct))
    return said


def train_sentence(leg: Leg, words: Words, riders: Iterable[str] = ()) -> str:
    return words.say(
        "By rail from {start} to {end}: {amount}. Rail capacity used: {cost}.",
        start=words.place(leg.hexes[0]),
        end=words.place(leg.hexes[-1]),
        amount=words.join([*riders, *([words.sp(leg.carried)] if leg.carried else [])]),
        cost=figure(leg.cost),
    )


def _row(leg: Leg, words: Words) -> list[str]:
    amount, parts = words.sp(abs(leg.loaded)), [words.say("stops in the enemy’s zone")] if leg.stopped else []
    if leg.loaded > 0:
        parts.append(words.say("loads {amount}", amount=amount))
    elif leg.loaded:
        parts.append(words.say("unloads {amount}", amount=amount))
    elif leg.carried:
        parts.append(words.say("keeps {amount} aboard", amount=words.sp(leg.carried)))
    costs = [figure(cost) for cost in (leg.cost, leg.handling) if cost]
    return [words.place(leg.hexes[-1]), words.join(parts) or "—", " + ".join(costs) or "0"]
