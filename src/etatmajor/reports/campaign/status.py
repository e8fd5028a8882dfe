"""The open turn of a stored campaign: its orders so far, its battles and their clocks, and the score."""

import datetime
from collections.abc import Mapping, Sequence

from etatmajor.campaign import Order, Sheet
from etatmajor.campaign.aftermath.clocks import answer_due, last_heard, may_call_from
from etatmajor.campaign.aftermath.dice_policy import may_be_played
from etatmajor.campaign.model.orders import doubts
from etatmajor.campaign.model.records import BattleFile, Status
from etatmajor.campaign.model.reinforcements import Pool
from etatmajor.core import translatable
from etatmajor.reports.campaign.briefing import sudden_end_lines
from etatmajor.reports.campaign.by_dice import dice_lines, waiting_sentence
from etatmajor.reports.campaign.report import orders_to_check, reasons, refused_orders
from etatmajor.reports.campaign.setup import setup_section
from etatmajor.reports.campaign.sheets import sheet_lines, sheet_title
from etatmajor.reports.campaign.standing_orders import computer_list, standing_list
from etatmajor.reports.campaign.wording import POOL_NAMES, SIDE_COLUMN, SOURCES, Wording
from etatmajor.reports.document import Bullets, Document, Heading, Paragraph, bullets, grid, section

PHASES = {
    "open": translatable("Orders are open for the turn of {turn}."),
    "locked": translatable("Orders are locked for the turn of {turn}."),
    "reopened": translatable("Orders are reopened for the turn of {turn}, with the same dice."),
    "reopened, new dice": translatable("Orders are reopened for the turn of {turn}, with new dice."),
    "over": translatable("The last turn has been played."),
    "ended": translatable("The campaign has ended."),
}


def phase_sentence(phase: str, new_dice: bool, words: Wording) -> str:
    return words.say(
        PHASES["reopened, new dice" if phase == "reopened" and new_dice else phase], turn=words.open_turn()
    )


def status_report(status: Status, words: Wording, now: datetime.datetime) -> Document:
    say = words.say
    missing = status.missing if status.phase not in ("over", "ended") else ()
    battles: Document = []
    for sheet, file in status.battles:
        battles += [Heading(sheet_title(sheet, words), 3), Bullets(file_lines(file, words, now))]
    return [
        Paragraph(phase_sentence(status.phase, status.new_dice, words)),
        *([Paragraph(waiting)] if (waiting := waiting_sentence(status.phase, words)) else []),
        *section(say("Orders posted"), orders_table(status.orders, words) + reasons(status.orders, words)),
        *section(say("Standing orders"), standing_list(status.standing, words)),
        *section(say("The computer"), computer_list(status.directives, words)),
        *refused_orders(words, status.refused),
        *orders_to_check(words, doubts(status.orders)),
        *section(say("Still without an order"), missing_table(missing, words)),
        *section(say("Battles being played"), battles),
        *standing(status, words),
    ]


def orders_table(orders: Sequence[Order], words: Wording) -> Document:
    officers = {key: formation.officer or "" for key, formation in words.view.formations.items()}
    rows = [
        [
            words.side(order.side),
            words.order(order),
            officers[order.key],
            words.when(order.time) if order.time else words.term(SOURCES, order.source),
        ]
        for order in sorted(orders, key=lambda order: order.side)
    ]
    return grid([words.language.show(SIDE_COLUMN), words.say("Order"), words.say("Officer"), words.say("Time")], rows)


def missing_table(keys: Sequence[str], words: Wording) -> Document:
    waiting: dict[tuple[str, str], list[int]] = {}
    for formation in (words.view.formations[key] for key in keys):
        waiting.setdefault((formation.side, formation.officer or words.say("the staff")), []).append(formation.number)
    rows = [
        [words.side(side), officer, words.language.show(numbers)]
        for (side, officer), numbers in sorted(waiting.items())
    ]
    return grid([words.language.show(SIDE_COLUMN), words.say("Officer"), words.say("Formations")], rows)


def battle_report(sheet: Sheet, file: BattleFile, words: Wording, now: datetime.datetime) -> Document:
    return [
        Heading(sheet_title(sheet, words), 1),
        Bullets(sheet_lines(sheet, words)),
        Bullets(file_lines(file, words, now)),
        *setup_section(sheet, words),
    ]


def file_lines(file: BattleFile, words: Wording, now: datetime.datetime, routine: bool = True) -> list[str]:
    """Without `routine`, a side's clock is left out until something follows from it."""
    say = words.say
    lines = dice_lines(file, words)
    if may_be_played(file, file.ground):
        lines += filter(None, (_clock(file, side, words, now, routine) for side in words.view.sides))
    if len(file.ceasefire) == 2:
        lines.append(say("A ceasefire is agreed: the result can be entered (C21)."))
    elif file.ceasefire:
        lines.append(say("{side} offers a ceasefire (C21).", side=words.side(file.ceasefire[0])))
    return lines + choice_lines(file, words)


def choice_lines(file: BattleFile, words: Wording) -> list[str]:
    say, lines = words.say, []
    for key, to in file.retreats.items():
        who, region = words.formation(key), words.region(to)
        lines.append(say("Unless it wins, {who} falls back to {region} (C22).", who=who, region=region))
    lines += [say("If it is beaten, {who} holds on (C24).", who=words.formation(key)) for key in file.hold]
    return lines + [say("If it wins, {who} pursues (C23).", who=words.formation(key)) for key in file.pursue]


def _clock(file: BattleFile, side: str, words: Wording, now: datetime.datetime, routine: bool) -> str:
    say, settings, heard = words.say, words.view.settings, last_heard(file, side)
    said = say("{side}: last sign of life {time}.", side=words.side(side), time=words.when(heard))
    if due := answer_due(file, side, settings):
        values = {"said": said, "due": words.when(due)}
        if due <= now:
            return say("{said} It did not answer the umpire by {due}: the battle is to be abandoned (C21).", **values)
        return say("{said} It must answer the umpire by {due} (C21).", **values)
    if side in file.called and file.called[side] > heard:
        return say("{said} Its opponent has called the umpire (C21).", said=said)
    if may_call_from(file, side, settings) <= now:
        return say("{said} Its opponent may call the umpire (C21).", said=said)
    return said if routine else ""


def standing(status: Status, words: Wording) -> Document:
    """The score and the replacements, where the campaign has them."""
    say, view = words.say, words.view
    lines = []
    if view.settings.ends_by_itself and not view.settings.objectives:
        for side, score in status.score.items():
            lines.append(say("{side}: score {score}, in regions gained.", side=words.side(side), score=score))
    elif view.settings.objectives or any(status.score.values()):
        for side, score in status.score.items():
            held = [words.region(name) for name in view.settings.objectives if view.owners[name] == side]
            values = {"side": words.side(side), "score": score, "held": held or "0"}
            lines.append(say("{side}: score {score}; objectives held: {held}.", **values))
    lines += _to_allot(status, words)
    if status.winner:
        lines.append(say("Winner of the campaign: {side}.", side=words.side(status.winner)))
    elif view.settings.end_date and status.phase != "ended":
        lines.append(say("The last day of the campaign is {date}.", date=view.settings.end_date))
        if view.settings.ends_by_itself:
            lines.append(say("It ends by itself once the battles of its last turn are settled (C34)."))
    lines += sudden_end_lines(words) if status.phase != "ended" else []
    return section(say("Score and replacements"), bullets(lines))


def _to_allot(status: Status, words: Wording) -> list[str]:
    say, view, lines = words.say, words.view, []
    if view.settings.replacements or any(status.reserve.values()):
        for side, points in status.reserve.items():
            lines.append(say("{side}: {points} replacement points to allot.", side=words.side(side), points=points))
    for side in status.reserve if view.settings.has_yields or any({**status.men, **status.materiel}.values()) else ():
        pools = pools_text({"men": status.men.get(side, 0), "materiel": status.materiel.get(side, 0)}, words)
        lines.append(say("{side}: {pools} to allot (C32).", side=words.side(side), pools=pools))
    return lines


def pools_text(pools: Mapping[Pool, int], words: Wording) -> str:
    return words.language.join(
        words.say("{points} replacement points", points=points)
        if pool == "points"
        else words.say("{points} points of {of}", points=points, of=POOL_NAMES[pool])
        for pool, points in pools.items()
    )
