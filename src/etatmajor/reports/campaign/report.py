"""The report of a turn or of a result, and its short form for the terminal."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from etatmajor.campaign import Code, Formation, Move, MoveKind, Order, Refusal, Sheet, View
from etatmajor.campaign.model.orders import Caution, doubts
from etatmajor.campaign.model.position import key_order
from etatmajor.campaign.model.rulings import is_loss
from etatmajor.campaign.turn.absence import computer_plays, turns_left
from etatmajor.campaign.turn.standing import as_order
from etatmajor.core import Message, Term, fold
from etatmajor.reports.campaign.briefing import arrivals_table, briefing_texts
from etatmajor.reports.campaign.order_form import order_form
from etatmajor.reports.campaign.rulings import tell_rulings
from etatmajor.reports.campaign.sheets import sheet_lines, sheet_title
from etatmajor.reports.campaign.wording import Wording, capital
from etatmajor.reports.document import (
    Block,
    Bullets,
    Document,
    Heading,
    Paragraph,
    Picture,
    Verbatim,
    bullets,
    grid,
    section,
)
from etatmajor.reports.language import Language

_UNORDERED = {
    MoveKind.WITHDRAWAL: Message("withdrawal"),
    MoveKind.PURSUIT: Message("pursuit"),
    MoveKind.REDEPLOYMENT: Message("redeployment"),
}


@dataclass(frozen=True)
class Annex:
    """What a stored campaign adds to a report."""

    earlier: Sequence[Block] = ()  # the battles settled since the turn before
    later: Sequence[Block] = ()  # and those settled since this one
    records: Sequence[Block] = ()  # the score, the announcements and the dice


def report_document(view: View, *, language: Language | None = None) -> Document:
    """All that the view holds, ready to post: moves, rulings, battles, losses, formations and the next order form."""
    return whole_report(view, language or Language())


def whole_report(view: View, language: Language, maps: Sequence[Picture] = (), annex: Annex | None = None) -> Document:
    """With its maps, the whole one first, and with what a stored campaign adds."""
    words, annex = Wording(view, language), annex or Annex()
    say, warnings = words.say, dissolution_warning(view.formations.values(), words)
    return [
        *_head(words),
        *maps[:1],
        *section(say("Warnings of dissolution"), bullets(warnings)),
        *(briefing_texts(words) if not view.resolved and not view.settled else []),
        *annex.earlier,
        *refused_orders(words, view.refused),
        *orders_to_check(words, doubts(view.orders)),
        *section(say("Moves"), _by_side(words, _moves)),
        *section(say("Rulings"), tell_rulings(words)),
        *section(say("Regions at war"), _battles(words, view.battles)),
        *section(say("Losses"), _losses(words)),
        *annex.later,
        *attendance_section(words),
        *section(say("Formations"), _by_side(words, _formations)),
        *section(say("Formations to come"), arrivals_table(words)),
        *section(say("Enemy in sight"), _sightings(words)),
        *section(say("Orders for {turn}", turn=words.open_turn()), _by_side(words, _form)),
        *annex.records,
        *section(say("Maps of the fronts"), list(maps[1:])),
    ]


def summary(view: View, language: Language, warnings: Sequence[Caution] = ()) -> Document:
    """What happened. Refusals and warnings come last, where they are seen as the text scrolls by."""
    words = Wording(view, language)
    say = words.say
    return [
        *_head(words),
        *section(say("Moves"), _by_side(words, _moves)),
        *section(say("Rulings"), tell_rulings(words)),
        *section(say("Regions at war"), _battles(words, [s for s in view.battles if s.date == view.resolved])),
        *section(say("Losses"), _losses(words)),
        *attendance_section(words),
        *refused_orders(words, view.refused),
        *orders_to_check(words, warnings or doubts(view.orders)),
    ]


def _by_side(words: Wording, part: Callable[[Wording, str], Document]) -> Document:
    if words.view.side:
        return part(words, words.view.side)
    return [block for side in words.view.sides for block in section(words.side(side), part(words, side), 3)]


def _head(words: Wording) -> Document:
    title = " — ".join(filter(None, (words.title(), words.occasion(), words.reader())))
    return [Heading(title, 1), *([Paragraph(headline(words))] if words.view.resolved else [])]


def headline(words: Wording) -> str:
    """A resolved turn in one line."""
    view, count = words.view, words.language.count
    figures = [
        count("{n} order", "{n} orders", len(view.orders)),
        count("{n} refused", "{n} refused", len(view.refused)),
        count("{n} new battle", "{n} new battles", sum(sheet.date == view.resolved for sheet in view.battles)),
        count("{n} region taken", "{n} regions taken", sum(ruling.code == Code.TAKEN for ruling in view.rulings)),
    ]
    return words.say("{figures}. Next turn: {turn}.", figures=figures, turn=words.open_turn())


def refused_orders(words: Wording, refused: Sequence[Refusal]) -> Document:
    lines = [
        words.say(
            "{side}, line {line}, “{text}”: {cause} ({rule})",
            side=words.side(refusal.side),
            line=refusal.line,
            text=refusal.text[:120],
            cause=refusal.cause,
            rule=refusal.rule,
        )
        for refusal in refused
    ]
    return section(words.say("Refused orders"), bullets(lines))


def orders_to_check(words: Wording, warnings: Sequence[Caution]) -> Document:
    lines = [
        words.say(
            "{side}, line {line}, “{text}”: {cause}",
            side=words.side(warning.side),
            line=warning.line,
            text=warning.text[:120],
            cause=warning.cause,
        )
        for warning in warnings
    ]
    return section(words.say("Orders to check"), bullets(lines))


def _moves(words: Wording, side: str) -> Document:
    view, say = words.view, words.say
    orders = {order.key: order for order in view.orders}
    moves: defaultdict[str, list[Move]] = defaultdict(list)
    for move in view.moves:
        moves[move.formation].append(move)
    rows = [
        _move_row(words, formation, orders.get(key), moves[key])
        for key, formation in view.formations.items()
        if formation.side == side and (key in orders or key in moves)
    ]
    if view.settled:
        return grid([say("Formation"), say("Officer"), say("Route")], [[*row[:2], row[3]] for row in rows])
    table = grid([say("Formation"), say("Officer"), say("Order"), say("Route")], rows)
    return table + reasons([order for order in view.orders if order.side == side], words)


def reasons(orders: Sequence[Order], words: Wording) -> Document:
    """C31: why the computer gave those that are its own."""
    own = sorted((order for order in orders if order.reason), key=lambda order: (order.side, order.number))
    lines = [words.labelled(words.formation(order.key), words.reason(order)) for order in own]
    return [Paragraph(words.say("The computer's reasons:")), Bullets(lines)] if lines else []


def _move_row(words: Wording, formation: Formation, order: Order | None, moves: list[Move]) -> list[str]:
    stages = [words.region(moves[0].route[0] if moves else formation.region)]
    for move in moves:
        stages += map(words.region, move.route[1:])
        if note := (Message("at sea") if formation.voyage else _UNORDERED.get(move.kind)):
            stages[-1] += f" ({words.language.show(note)})"
    given = words.order_body(order) if order else ""
    return [str(formation.number), formation.officer or "", given, " → ".join(stages)]


def _battles(words: Wording, sheets: Sequence[Sheet]) -> Document:
    blocks: list[Block] = []
    for sheet in sheets:
        title = sheet_title(sheet, words)
        if sheet.date != words.view.resolved:
            title = words.say("{battle}, since {turn}", battle=title, turn=words.turn(sheet.date))
        blocks += [Heading(title, 3), Bullets(sheet_lines(sheet, words))]
    return blocks


def _losses(words: Wording) -> Document:
    view, say = words.view, words.say
    rows = []
    for ruling in view.rulings:
        if ruling.about and is_loss(ruling) and (facts := ruling.facts)["total"]:
            formation = view.formations.get(ruling.about) or view.removed[ruling.about]
            figures = facts["men"], facts["materiel"], facts["total"], facts["left"]
            rows.append([words.formation(ruling.about), formation.officer or "", *figures, ruling.rule])
    columns = [say("Men (H)"), say("Materiel (M)"), say("Total lost"), say("Strength left")]
    return grid([say("Formation"), say("Officer"), *columns, say("Rule")], rows)


def dissolution_warning(formations: Iterable[Formation], words: Wording) -> list[str]:
    """C5: for those that have begun to miss turns, the most pressing first."""
    doomed: dict[int, list[str]] = {}
    for formation in formations:
        if formation.idle and (left := turns_left(formation, words.view.settings)):
            doomed.setdefault(left, []).append(formation.key)
    lines = []
    for left, keys in sorted(doomed.items()):
        who = words.language.join(
            words.subject(key) if at == 0 or key_order(key)[0] != key_order(keys[at - 1])[0] else key_order(key)[1]
            for at, key in enumerate(keys)
        )
        said = words.language.count(
            "{who} will be dissolved after {turns} without an order (C5).",
            "{who} will each be dissolved after {turns} without an order (C5).",
            len(keys),
            who=who,
            turns=words.language.count("{n} more turn", "{n} more turns", left),
        )
        lines.append(capital(said))
    return lines


def attendance_section(words: Wording) -> Document:
    return section(words.say("Participation and absences"), _by_side(words, _attendance))


def _attendance(words: Wording, side: str) -> Document:
    view, say = words.view, words.say
    blocks: list[Block] = []
    if earned := view.participation.get(side):
        blocks.append(Paragraph(say("A participation point (C5) for {officers}.", officers=sorted(earned, key=fold))))
    absent = [f for key in view.absent if (f := view.formations.get(key) or view.removed[key]).side == side]
    rows = [[str(f.number), f.officer or say("the staff"), absence(words, f)] for f in absent]
    return blocks + grid([say("No order"), say("Officer"), say("Absence")], rows)


def absence(words: Wording, formation: Formation) -> str:
    if formation.excused or not formation.officer:
        return words.say("excused")
    if formation.key in words.view.removed:
        return words.say("dissolved")
    return words.say(
        "turn {idle} of {limit} before it is dissolved", idle=formation.idle, limit=words.view.settings.absence_turns
    )


def _formations(words: Wording, side: str) -> Document:
    say = words.say
    rows = [
        [f.number, f.officer or "", words.kind(f), f.strength, words.region(f.region), situation(words, f)]
        for f in words.view.formations.values()
        if f.side == side
    ]
    return grid(
        [say("Formation"), say("Officer"), say("Type and size"), say("Strength"), say("Region"), say("Situation")], rows
    )


def situation(words: Wording, formation: Formation) -> str:
    battle = next((each.id for each in words.view.battles if formation.number in each.forces[formation.side]), None)
    standing = formation.standing if words.view.settings.standing_orders else None
    states = [
        battle and Message("in battle {battle}", battle=battle),
        formation.voyage and Message("bound for {region}", region=words.region(formation.voyage.to)),
        formation.entrenched and Term("stance", "entrenched"),
        formation.caught and Message("caught up in a pursuit"),
        formation.key in (words.view.unsupplied or ()) and Term("formation", "out of supply"),
        standing and Message("standing order: {order}", order=words.order_body(as_order(formation, standing))),
        computer_plays(formation, words.view.settings) and Message("played by the computer"),
    ]
    return words.language.show([state for state in states if state])


def _sightings(words: Wording) -> Document:
    rows = [[str(seen.number), words.kind(seen), words.region(seen.region)] for seen in words.view.sightings]
    return grid([words.say("Formation"), words.say("Type and size"), words.say("Region")], rows)


def _form(words: Wording, side: str) -> Document:
    if not (lines := order_form(side, words)):
        return []
    guide = words.say(
        "Number, posture (Discreet, Cautious, Regular, Brave, Heroic), attitude (A autonomous, C concerted), "
        "then the regions entered, or Hold, or Sea or Air and one region."
    )
    if words.view.settings.standing_orders:
        guide += " " + words.say("For a standing order, write “Hold until further notice”, or “March to” and a region.")
    return [Paragraph(guide), Verbatim(lines)]
