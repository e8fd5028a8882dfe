"""`etatmajor campaign battle`: a stored battle, from its sheet to its result."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from etatmajor import store
from etatmajor.campaign import view
from etatmajor.campaign.aftermath.dice_policy import PREFERENCES, force
from etatmajor.cli import common
from etatmajor.cli.campaign import options, output
from etatmajor.cli.campaign.odds import odds_for, print_odds
from etatmajor.cli.campaign.output import journal_command, reading_command
from etatmajor.cli.campaign.umpire import battle_powers
from etatmajor.cli.commands import Group, command
from etatmajor.cli.common import Words
from etatmajor.cli.language import say
from etatmajor.cli.output import print_document
from etatmajor.core import Dice, Message, refusal, translatable
from etatmajor.formats.campaign import arguments
from etatmajor.reports.campaign.by_dice import dice_lines, odds_report
from etatmajor.reports.campaign.report import summary
from etatmajor.reports.campaign.sheets import sheet_title
from etatmajor.reports.campaign.status import battle_report
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Bullets, Document, Heading, Paragraph
from etatmajor.store import Journal
from etatmajor.store import journal as journals
from etatmajor.store.battles import battle_file, settled_outcome, sheet_of
from etatmajor.store.by_dice import finish_choices, set_preference

battle_argument = click.argument("battle")


@reading_command(translatable("Show a battle's sheet and clocks or, once it is settled, its result and losses."))
@battle_argument
@options.report_option
def show(journal: Journal, words: Wording, battle: str, report: Path | None) -> None:
    side, sheets = words.view.side, {sheet.id: sheet for sheet in words.view.battles}
    if battle not in sheets and (outcome := settled_outcome(journal, battle)):
        print_document(summary(view(outcome, side), words.language))
    else:
        sheet, outcome = sheets[sheet_of(journal, battle).id], store.outcome_at(journal)
        told = battle_report(sheet, battle_file(journal, sheet, side), words, journals.now())
        if journal.position.settings.by_dice:
            told += odds_report(sheet, odds_for(journal.position, battle, side), words)
        print_document(told)
    if report:
        output.write_report(journal.name, outcome, report, side)


@reading_command(translatable("Show a battle's odds if it is settled by dice. A side gets an estimate (C30)."))
@battle_argument
@common.json_option
def odds(journal: Journal, words: Wording, battle: str, as_json: bool) -> None:
    print_odds(journal.position, battle, words.view.side, as_json)


def _roll_due(journal: Journal, at_once: bool = False) -> Document:
    return output.rolled_battles(store.roll_due_battles(journal, at_once=at_once))


@journal_command(translatable("Roll the battles that the campaign's policy sends to the dice, and that are due (C30)."))
@click.option("--now", is_flag=True, help=translatable("Wait no longer for the players' choices and picks."))
def roll(journal: Journal, now: bool) -> Document:
    if not journal.position.settings.by_dice and not now:
        raise refusal(
            Message("this campaign sends no battle to the dice; first change its setting by_dice"), journal.name, "C30"
        )
    rolled, words = _roll_due(journal, now), output.wording(journal)
    waiting = [
        block
        for sheet, file in store.status(journal).battles
        if file.due or file.sent
        for block in (Heading(sheet_title(sheet, words), 3), Bullets(dice_lines(file, words)))
    ]
    return [*rolled, *waiting] or [Paragraph(say("No battle is due to be rolled."))]


@journal_command(translatable("Record what formations do in a battle by dice when they are given no choices (C30)."))
@click.argument("side")
@click.argument("preference", type=click.Choice(PREFERENCES))
@click.option("--officer", metavar="NAME", help=translatable("Only for this officer's formations."))
def prefer(journal: Journal, side: str, preference: str, officer: str | None) -> Document:
    set_preference(journal, arguments.side(journal.position, side), officer, preference)
    return _roll_due(journal)


def _of_a_side(
    verb: str, help: str, act: Callable[[store.Journal, str, str], None], rolls: bool = False
) -> click.Command:
    @journal_command(help, verb)
    @battle_argument
    @click.argument("side")
    def run(journal: Journal, battle: str, side: str) -> Document:
        act(journal, battle, arguments.side(journal.position, side))
        return _roll_due(journal) if rolls else []

    return run


@journal_command(translatable("Record a side's choices ahead of the result. A pursuit cannot be taken back."))
@battle_argument
@click.argument("side")
@options.retreat_option
@options.hold_option
@options.pursue_option
@click.option(
    "--rest",
    type=click.Choice(["computer", "rules"]),
    help=translatable("If it is rolled, who decides for the side's other formations. By default, the computer."),
)
def choose(
    journal: Journal, battle: str, side: str, retreat: Words, hold: Words, pursue: Words, rest: str | None
) -> Document:
    position = journal.position
    side = arguments.side(position, side)
    if retreat or hold or not pursue:
        retreats = options.read_retreats(position, retreat)
        store.choose(journal, battle, side, retreats, arguments.formations(position, hold, "--hold"))
    store.declare_pursuit(journal, battle, side, arguments.formations(position, pursue, "--pursue"))
    if not rest and not position.settings.by_dice:
        return []
    sheet = sheet_of(journal, battle)
    file, fighters = battle_file(journal, sheet, side), force(position, sheet, side)
    given = {*file.retreats, *file.hold, *file.pursue}
    others = [
        f.key for f in fighters if not f.territorial and f.key not in given and (rest or f.key not in file.answers)
    ]
    finish_choices(journal, battle, side, others, computer=rest != "rules")
    return _roll_due(journal)


@command(translatable("Enter a battle's result."))
@options.name_argument
@battle_argument
@options.result_options
@options.preview_option
@common.dice_option
@options.report_option
@common.json_option
@options.reason_option
@options.by_option
def result(
    name: str, preview: bool, dice: Dice, report: Path | None, as_json: bool, reason: str, by: str, **typed: Any
) -> None:
    output.check_report(report)
    if preview and dice.in_turn:
        raise refusal(Message("the preview of a result always has a dummy die"), "--dice")
    with store.reading(name) if preview else output.writing(name, by, report) as journal:
        given, first = options.read_result(journal.position, **typed)
        if preview:
            outcome = (store.preview_by_dice if typed["by_dice"] else store.preview_result)(journal, given, first=first)
        else:
            enter = store.settle_by_dice if typed["by_dice"] else store.enter_result
            outcome = enter(journal, given, dice=output.by_hand(dice), reason=reason, first=first)
    output.deliver(name, outcome, report, as_json, output.preview_banner(dummy=True) if preview else "")
    if not as_json:
        output.confirm(journal)


_CLOCKS = [
    _of_a_side("alive", translatable("Record a sign of life from a side (C21)."), store.sign_of_life),
    _of_a_side(
        "call", translatable("Record that a side calls the umpire, after a week of silence (C21)."), store.call_umpire
    ),
    _of_a_side("step-in", translatable("Ask the silent side to answer, which starts its clock (C21)."), store.step_in),
    _of_a_side("ceasefire", translatable("Record a side's offer of a ceasefire (C21)."), store.offer_ceasefire),
    _of_a_side(
        "fight-on",
        translatable("Take back a side's offer of a ceasefire."),
        partial(store.offer_ceasefire, offered=False),
    ),
]
_DICE = [
    _of_a_side(
        "offer-dice", translatable("Record a commander's offer to settle it by dice (C30)."), store.offer_dice, True
    ),
    _of_a_side(
        "no-dice",
        translatable("Take back a commander's offer to settle it by dice."),
        partial(store.offer_dice, offered=False),
        True,
    ),
    _of_a_side("pick", translatable("Record that a staff picks it to play (C30)."), store.pick_battle, True),
    _of_a_side(
        "no-pick",
        translatable("Record that a staff does not pick it to play."),
        partial(store.pick_battle, picked=False),
        True,
    ),
]
battle = Group(
    "battle",
    [show, *battle_powers, *_CLOCKS, choose, result, odds, *_DICE, prefer, roll],
    help=translatable("Follow a stored battle from its sheet to its result."),
)
