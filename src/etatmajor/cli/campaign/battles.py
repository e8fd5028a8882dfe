"""`etatmajor campaign battle`: a stored battle, from its sheet to its result."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from etatmajor import store
from etatmajor.campaign import view
from etatmajor.cli import common
from etatmajor.cli.campaign import options, output
from etatmajor.cli.campaign.output import journal_command, reading_command
from etatmajor.cli.campaign.umpire import battle_powers
from etatmajor.cli.common import Group, Words, command
from etatmajor.core import Dice, Message, refusal, translatable
from etatmajor.formats.campaign import arguments
from etatmajor.reports.campaign.report import summary
from etatmajor.reports.campaign.status import battle_report
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store import Journal
from etatmajor.store import journal as journals
from etatmajor.store.battles import battle_file, settled_outcome, sheet_of

battle_argument = click.argument("battle")


@reading_command(translatable("Show a battle's sheet and clocks or, once it is settled, its result and losses."))
@battle_argument
@options.report_option
def show(journal: Journal, words: Wording, battle: str, report: Path | None) -> None:
    side, sheets = words.view.side, {sheet.id: sheet for sheet in words.view.battles}
    if battle not in sheets and (outcome := settled_outcome(journal, battle)):
        common.print_document(summary(view(outcome, side), words.language))
    else:
        sheet, outcome = sheets[sheet_of(journal, battle).id], store.outcome_at(journal)
        common.print_document(battle_report(sheet, battle_file(journal, sheet, side), words, journals.now()))
    if report:
        output.write_report(journal.name, outcome, report, side)


def _of_a_side(verb: str, help: str, act: Callable[[store.Journal, str, str], None]) -> click.Command:
    @journal_command(help, verb)
    @battle_argument
    @click.argument("side")
    def run(journal: Journal, battle: str, side: str) -> None:
        act(journal, battle, arguments.side(journal.position, side))

    return run


@journal_command(translatable("Record a side's choices ahead of the result. A pursuit cannot be taken back."))
@battle_argument
@click.argument("side")
@options.retreat_option
@options.hold_option
@options.pursue_option
def choose(journal: Journal, battle: str, side: str, retreat: Words, hold: Words, pursue: Words) -> None:
    position = journal.position
    side = arguments.side(position, side)
    if retreat or hold or not pursue:
        retreats = options.read_retreats(position, retreat)
        store.choose(journal, battle, side, retreats, arguments.formations(position, hold, "--hold"))
    store.declare_pursuit(journal, battle, side, arguments.formations(position, pursue, "--pursue"))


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
            outcome = store.preview_result(journal, given, first=first)
        else:
            outcome = store.enter_result(journal, given, dice=output.by_hand(dice), reason=reason, first=first)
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
battle = Group(
    "battle",
    [show, *battle_powers, *_CLOCKS, choose, result],
    help=translatable("Follow a stored battle from its sheet to its result."),
)
