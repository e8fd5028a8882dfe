"""The umpire's commands: undo, overrule, correct orders, and edit a stored campaign."""

from pathlib import Path
from typing import Any

import click

from etatmajor import store
from etatmajor.campaign.model.verdicts import VERDICTS
from etatmajor.cli import common
from etatmajor.cli.campaign import options, output
from etatmajor.cli.campaign.output import journal_command
from etatmajor.cli.commands import Group, command
from etatmajor.cli.language import say
from etatmajor.cli.output import complain
from etatmajor.core import translatable
from etatmajor.formats.campaign import arguments, parse_orders
from etatmajor.reports.campaign import keywords
from etatmajor.reports.campaign.report import orders_to_check
from etatmajor.reports.campaign.rollback import rollback_report
from etatmajor.reports.document import Document
from etatmajor.store import Journal
from etatmajor.store.orders import cautions
from etatmajor.store.powers import POWERS
from etatmajor.store.visibility import rollback_plan


def power_command(kind: str, name: str) -> click.Command:
    """A power's required values are arguments, and the others are options."""
    power = POWERS[kind]

    def run(journal: Journal, reason: str, **typed: str | None) -> None:
        if kind == "setting":
            setting, dot, entry = str(typed["name"]).partition(".")
            typed["name"] = options.read_keyword(setting, keywords.SETTINGS, "") + dot + entry
        store.use_power(journal, kind, reason, **typed)

    function = options.reason_option(run)
    for field in reversed(power.fields):
        metavar = {"name": "NEW_NAME" if kind != "setting" else "SETTING"}.get(field.name, field.name.upper())
        if field.required:
            function = click.argument(field.name, metavar=metavar)(function)
        else:
            function = click.option(f"--{field.name}", metavar=metavar)(function)
    made = journal_command(power.help, name, argument="campaign")(function)  # a power may have a "name" of its own
    made.ignore_unknown_options = kind == "reinforce"  # so that -200 is a number
    return made


def _powers(prefix: str) -> list[click.Command]:
    return [power_command(kind, kind.removeprefix(prefix)) for kind in POWERS if kind.startswith(prefix)]


allot, end = power_command("allot", "allot"), power_command("end", "end")
officer = Group(
    "officer", _powers("officer-"), help=translatable("Add, promote, excuse, replace or remove an officer.")
)
computer = Group(
    "computer", _powers("computer-"), help=translatable("Hand formations to the computer and back, and direct it.")
)
battle_powers = _powers("battle-")
_ELSEWHERE = ("officer-", "computer-", "battle-", "allot", "end")
edit = Group(
    "edit",
    [power_command(kind, kind) for kind in POWERS if not kind.startswith(_ELSEWHERE)],
    help=translatable("Change a formation, an owner or a setting, with a reason."),
)


@journal_command(translatable("Reverse the latest turn, result or edit that is in force. Posted orders stay posted."))
@options.reason_option
def undo(journal: Journal, reason: str) -> None:
    store.undo(journal, reason)


@journal_command(translatable("Go back to the state just after an entry of the log."))
@click.argument("entry", type=int)
@options.reason_option
def rollback(journal: Journal, entry: int, reason: str) -> Document:
    report = rollback_report(rollback_plan(journal, None, entry), output.wording(journal))
    store.roll_back(journal, entry, reason)
    return report


@journal_command(translatable("Enter or correct an order for someone, even after the lock."))
@options.own_side_option
@click.argument("text", metavar="ORDER")
@options.reason_option
def order(journal: Journal, side: str, text: str, reason: str) -> Document:
    side = arguments.side(journal.position, side, "--side")
    given = parse_orders(text, side, journal.position, now=journal.next_time())
    taken = store.enter_orders(journal, side, given, reason)
    return orders_to_check(output.wording(journal), cautions(journal, taken))


@journal_command(translatable("Strike out a post of the open turn, by its number in the log."))
@click.argument("entry", type=int)
@options.reason_option
def withdraw(journal: Journal, entry: int, reason: str) -> None:
    store.withdraw_post(journal, entry, reason)


@command(translatable("Overrule a ruling or settle a tie, and resolve the last turn again with the same dice."))
@options.name_argument
@click.argument("formation")
@click.argument("verdict", metavar="|".join(VERDICTS))
@click.option("--to", metavar="REGION", help=translatable("Where it withdraws."))
@click.option("--ahead", is_flag=True, help=translatable("Keep the verdict for the open turn instead."))
@options.report_option
@common.json_option
@options.reason_option
@options.by_option
def overrule(name: str, ahead: bool, report: Path | None, as_json: bool, reason: str, by: str, **typed: Any) -> None:
    output.check_report(report)
    with output.writing(name, by, None if ahead else report) as journal:
        # The formation may be one that the last turn removed.
        before = journal.position
        position = before if ahead else store.outcome_at(journal).before
        given = options.read_verdict(position, **typed)
        if ahead:
            store.rule_ahead(journal, given, reason)
        outcome = None if ahead else store.overrule(journal, given, reason)
    if outcome:
        output.deliver(name, outcome, report, as_json)
        if outcome.position == before:
            complain(say("Warning: this verdict has changed nothing in the position."))
    if not as_json:
        output.confirm(journal)


@journal_command(translatable("Replace a side's secret for the open turn. Both sides are told, and get the old one."))
@click.argument("side")
@options.reason_option
def secret(journal: Journal, side: str, reason: str) -> None:
    store.replace_secret(journal, arguments.side(journal.position, side), reason)
