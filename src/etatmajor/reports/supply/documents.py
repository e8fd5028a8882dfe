"""The supply phase as a document: a summary for the terminal, the full report, and some units in detail."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate

from etatmajor.core import Ruling, argument_hint, terms
from etatmajor.core.numbers import figure
from etatmajor.reports.document import Block, Bullets, Document, Grid, Heading, Paragraph, Picture
from etatmajor.reports.language import Language
from etatmajor.reports.supply.sentences import message, sentence
from etatmajor.reports.supply.words import STOCKS, Words
from etatmajor.supply import Position, Route, Supply, Trace, explain
from etatmajor.supply.advice.explain import Step, explainer, steps
from etatmajor.supply.advice.notes import notes

MOST_LISTED, MOST_EXPLAINED = 100, 50  # in a summary: the units on trace, and those out or eating

_FULL = argument_hint("report", "as_json")
_PATH_COLUMNS = terms("supply column", ("Unit", "Supply", "Cost", "Path"))
_STEP_COLUMNS = terms("supply column", ("Hex", "Pays for", "Cost", "Total"))
_DUMP_COLUMNS = terms("supply column", ("Dump", "Spent", "Left"))
_REFILL_COLUMNS = terms("supply column", ("Unit", "Before", "After", "Spent"))
_ATTRITION_COLUMNS = terms("supply column", ("Hex", "Units", "Rating", "Steps", "Roll", "Steps lost"))


def summary_document(result: Trace, language: Language | None = None) -> Document:
    words = Words(result.position, language)
    return [*_opening(result, words), *_traced(result, words, in_full=False), *_closing(result, words, in_full=False)]


def report_document(result: Trace, *, language: Language | None = None, picture: str | None = None) -> Document:
    """Everything, with each path step by step. `picture` is the file of the board, beside the report."""
    words = Words(result.position, language)
    board = [Picture(picture, title(result, words))] if picture else []
    traced = _traced(result, words, in_full=True)
    return [*_opening(result, words), *board, *_closing(result, words, in_full=True), *traced]


def units_document(result: Trace, names: Iterable[str], language: Language | None = None) -> Document:
    words, document = Words(result.position, language), list[Block]()
    for name, rulings in explain(result, units=names).items():
        supply = result.units[name]
        heading = words.say("{where}: {cause}", where=located(result, name), cause=words.status(supply.status))
        document += [Heading(heading), Bullets([sentence(ruling, words) for ruling in rulings])]
        document += [_step_table(route, words) for route in _routes(supply) if len(route.hexes) > 1]
    return document


def losses_document(position: Position, side: str, language: Language | None = None) -> Document:
    words = Words(position, language)
    return _owed(position.sides[side].losses, words) or [Paragraph(words.say("No more steps are owed."))]


def title(result: Trace, words: Words) -> str:
    return words.say("Supply phase: {side}", side=words.side(result.side))


def located(result: Trace, name: str) -> str:
    return f"{name} ({result.position.sides[result.side].units[name].hex})"


def causes(result: Trace, names: Iterable[str], words: Words) -> Bullets:
    """Units of one hex that fail alike share a line. Why an HQ cannot draw is told once, on its own line."""
    alike = defaultdict(list)
    told, rulings = {unit.name: unit for unit in result.position.units(result.side, names)}, explainer(result)
    of_hqs = {name: rulings(unit) for name, unit in told.items() if unit.hq}  # those of all would fill the memory

    def shortened(ruling: Ruling) -> Ruling:
        if ruling.code == "hq_cannot_draw":
            hq, why = ruling.facts["hq"], ruling.facts["cause"]["facts"]
            if any(own.facts == why for own in of_hqs.get(hq, ())):
                return replace(ruling, code="hq_told", facts={"hq": hq})
        return ruling

    for name, unit in told.items():
        alike[unit.hex, message(map(shortened, of_hqs.get(name) or rulings(unit)), words)].append(name)
    return Bullets([f"{words.join(own)} ({hex}) — {said}" for (hex, said), own in alike.items()])


def totals(result: Trace, words: Words) -> str:
    return words.say(
        "On trace: {traced}. Eating off the map: {eating}. Out of supply: {out}.",
        traced=words.re(result.re("draw", "throw")),
        eating=words.re(result.re("eats")),
        out=words.re(result.re("out")),
    )


def inexact(words: Words) -> Paragraph:
    return Paragraph(
        words.say(
            "Too many units compete for the dumps to prove this plan the best. It is legal, and the best found (S11)."
        )
    )


def _owed(losses: Mapping[str, int], words: Words) -> Document:
    stacks = [f"{words.place(hex)} −{count}" for hex, count in losses.items()]
    said = words.say("Steps still to remove, with the command “supply lose”: {stacks} (S12).", stacks=stacks)
    return [Paragraph(said)] if stacks else []


def _opening(result: Trace, words: Words) -> Iterator[Block]:
    position = result.position
    yield Heading(title(result, words), 1)
    if about := ". ".join(filter(None, [words.title(), words.note()])):
        yield Paragraph(about)
    yield Paragraph(totals(result, words))
    if not result.exact:
        yield inexact(words)
    yield from _owed(position.sides[result.side].losses, words)
    if found := notes(result):
        yield Bullets([sentence(note, words) for note in found])


def _closing(result: Trace, words: Words, in_full: bool) -> Iterator[Block]:
    for status, heading in (("out", words.say("Out of supply")), ("eats", words.say("Eating off the map"))):
        if names := [name for name, supply in result.units.items() if supply.status == status]:
            told = names if in_full else names[:MOST_EXPLAINED]
            yield Heading(heading)
            yield causes(result, told, words)
            if rest := names[len(told) :]:
                also = words.join(rest)
                yield Paragraph(
                    words.say("Also {units}. The full report{hint} gives every cause.", units=also, hint=_FULL)
                )
    yield from _pins(result, words)
    yield from _refills(result, words, in_full)
    yield from _dumps(result, words)
    yield from _attrition(result, words)
    yield from _railway(result, words)


def _traced(result: Trace, words: Words, in_full: bool) -> Iterator[Block]:
    listed = {name: supply for name, supply in result.units.items() if supply.traces or (in_full and supply.shares)}
    if not listed:
        return
    yield Heading(words.say("Paths") if in_full else words.say("On trace"))
    if len(listed) > MOST_LISTED and not in_full:
        count = words.units(len(listed))
        yield Paragraph(words.say("{units}. The full report{hint} gives every path.", units=count, hint=_FULL))
        return
    rows = [
        [located(result, name), supplier(supply, words), *_path_cells(_routes(supply), words, in_full)]
        for name, supply in listed.items()
    ]
    yield Grid(words.header(_PATH_COLUMNS), rows)


def supplier(supply: Supply, words: Words) -> str:
    """A status in a few words, with where the supply comes from."""
    if supply.hq:
        return words.say("thrown by {hq}", hq=supply.hq)
    if supply.railhead:
        return words.say("draws from {railhead}", railhead=words.place(supply.railhead))
    if supply.shares:
        return words.say("eats from {dumps}", dumps=words.places(share.dump for share in supply.shares))
    return words.status("out")


def _routes(supply: Supply) -> list[Route]:
    return [supply.route] if supply.route else list(dict.fromkeys(share.route for share in supply.shares))


def _path_cells(routes: list[Route], words: Words, in_full: bool) -> list[str]:
    def path(route: Route) -> str:
        if not in_full:
            return " ".join(route.hexes)
        walked = steps(words.position.map, route)
        return " → ".join([route.hexes[0], *(f"{s.hex} ({_paid(s, words)} {figure(s.cost)})" for s in walked)])

    return ["; ".join(words.points(route.cost, route.mobility) for route in routes), "; ".join(map(path, routes))]


def _paid(step: Step, words: Words) -> str:
    if not step.bridged:
        return words.kinds(step.kinds)
    return words.say("{kinds}, {bridged} bridged", kinds=words.kinds(step.kinds), bridged=words.kinds(step.bridged))


def _step_table(route: Route, words: Words) -> Grid:
    walked = steps(words.position.map, route)
    rows = [
        [words.place(step.hex), _paid(step, words), figure(step.cost), figure(total)]
        for step, total in zip(walked, accumulate(step.cost for step in walked), strict=True)
    ]
    return Grid(words.header(_STEP_COLUMNS), [[words.place(route.hexes[0]), "", "", "0"], *rows])


def _pins(result: Trace, words: Words) -> Iterator[Block]:
    side = result.position.sides[result.side]
    members = {unit.name: party for unit in side.units.values() if (party := unit.formation or unit.name) in side.pins}
    said = {
        members[name]: sentence(ruling, words)
        for name, rulings in explain(result, units=members).items()
        for ruling in rulings
        if ruling.code in ("pinned", "pin_set_aside")
    }
    if said:
        yield Heading(words.say("Pinned choices"))
        yield Bullets([f"{party} — {text}" for party, text in said.items()])


def _refills(result: Trace, words: Words, in_full: bool) -> Iterator[Block]:
    if not result.refills:
        return
    rows = [
        [
            located(result, name),
            *(words.show(STOCKS[level]) for level in (refill.before, refill.after)),
            _spent(refill.paid, words) or ("—" if refill.dumps else words.say("no dump in reach")),
        ]
        for name, refill in result.refills.items()
    ]
    yield Heading(words.say("Internal stocks (S17)"))
    yield Grid(words.header(_REFILL_COLUMNS), rows if in_full else rows[:MOST_LISTED])
    if not in_full and (rest := list(result.refills)[MOST_LISTED:]):
        yield Paragraph(
            words.say("Also {units}. The full report{hint} gives every cause.", units=words.join(rest), hint=_FULL)
        )
    if result.wasted:
        yield Paragraph(
            words.say("Spent all the same, though too few for a level: {tokens}.", tokens=_spent(result.wasted, words))
        )


def _spent(tokens: Mapping[str, int], words: Words) -> str:
    return words.join(
        words.say("{tokens} at {hex}", tokens=words.stock(n), hex=words.place(hex)) for hex, n in tokens.items()
    )


def _dumps(result: Trace, words: Words) -> Iterator[Block]:
    side = result.position.sides[result.side]
    spent = [(words.place(hex), n, side.dumps[hex]) for hex, n in result.tokens.items()]
    spent += [
        (f"{name} ({side.transports[name].hex})", n, side.transports[name].load) for name, n in result.loads.items()
    ]
    if spent:
        yield Heading(words.say("Tokens spent (S10, S17)") if result.refills else words.say("Tokens spent (S10)"))
        yield Grid(
            words.header(_DUMP_COLUMNS), [[store, words.tokens(n), words.stock(held - n)] for store, n, held in spent]
        )


def _attrition(result: Trace, words: Words) -> Iterator[Block]:
    if not result.attrition:
        return
    rows = [
        [
            words.place(hex),
            ", ".join(check.units),
            str(check.rating),
            str(check.steps),
            str(check.roll or "?") + (f" + {check.modifier}" if check.modifier else ""),
            "?" if check.lost is None else str(check.lost),
        ]
        for hex, check in result.attrition.items()
    ]
    yield Heading(words.say("Attrition (S12)"))
    yield Grid(words.header(_ATTRITION_COLUMNS), rows)
    if any(check.roll is None for check in result.attrition.values()):
        hint = argument_hint("dice", "roll")
        yield Paragraph(
            words.say("Not rolled yet. Give two dice a stack, in this order, or have them rolled{hint}.", hint=hint)
        )


def _railway(result: Trace, words: Words) -> Iterator[Block]:
    lines = [words.say("Railheads: {hexes} (S5).", hexes=words.some(map(words.place, result.railheads), 30) or "—")]
    for hex, supply in result.extenders.items():
        if supply.rail:
            said = words.say(
                "The extender at {hex} works from the railway at {rail} (S8).",
                hex=words.place(hex),
                rail=words.place(supply.rail),
            )
            lines.append(said)
        if supply.route and supply.railhead:
            cost = words.points(supply.route.cost, supply.route.mobility)
            values = {"hex": words.place(hex), "railhead": words.place(supply.railhead), "cost": cost}
            lines.append(words.say("The extender at {hex} reaches {railhead} for {cost} (S8).", **values))
        elif supply.status == "out":
            lines.append(words.say("The extender at {hex} does not work (S8).", hex=words.place(hex)))
    runs = [" – ".join(map(words.place, dict.fromkeys([run[0], run[-1]]))) for run in result.stretches]
    lines.append(words.say("Controlled rail: {runs} (S13).", runs=words.some(runs, 30) or "—"))
    if in_zones := [hex for hex in result.controlled_rail if hex not in result.open_rail]:
        lines.append(words.say("No unit may ride through the zones at {hexes} (S13).", hexes=words.some(in_zones, 30)))
    yield Heading(words.say("Railheads and rail control"))
    yield Bullets(lines)
