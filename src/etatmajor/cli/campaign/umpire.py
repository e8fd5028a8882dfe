"""The umpire's commands: undo, overrule, correct orders, and edit a stored campaign."""

from pathlib import Path

import click

from etatmajor import store
from etatmajor.campaign.model.verdicts import VERDICTS
from etatmajor.cli import common
from etatmajor.cli.campaign import options, output
from etatmajor.cli.campaign.files import warning_lines
from etatmajor.cli.campaign.output import journal_command
from etatmajor.cli.common import Group, command, say
from etatmajor.core.messages import translatable
from etatmajor.formats.campaign import arguments, parse_orders
from etatmajor.reports.campaign import keywords
from etatmajor.store import Journal
from etatmajor.store.orders import cautions
from etatmajor.store.powers import POWERS


def power_command(kind: str, name: str) -> click.Command:
    """A power's required values are arguments, and the others are options."""
    power = POWERS[kind]

    def run(campaign: str, reason: str, by: str, **typed: str | None) -> None:
        if kind == "setting":
            setting, dot, entry = str(typed["name"]).partition(".")
            typed["name"] = options.read_keyword(setting, keywords.SETTINGS, "") + dot + entry
        with store.writing(campaign, by) as journal:
            store.use_power(journal, kind, reason, **typed)
        output.confirm(journal)

    function = options.reason_option(options.by_option(run))
    for field in reversed(power.fields):
        metavar = {"name": "NEW_NAME" if kind != "setting" else "SETTING"}.get(field.name, field.name.upper())
        add = (
            click.argument(field.name, metavar=metavar)
            if field.required
            else click.option(f"--{field.name}", metavar=metavar)
        )
        function = add(function)
    made = command(power.help, name)(click.argument("campaign", metavar="NAME")(function))
    made.ignore_unknown_options = kind == "reinforce"  # so that -200 is a number
    return made


def _powers(prefix: str) -> list[click.Command]:
    return [power_command(kind, kind.removeprefix(prefix)) for kind in POWERS if kind.startswith(prefix)]


allot, end = power_command("allot", "allot"), power_command("end", "end")
officer = Group(
    "officer", _powers("officer-"), help=translatable("Add, promote, excuse, replace or remove an officer.")
)
battle_powers = _powers("battle-")
edit = Group(
    "edit",
    [power_command(kind, kind) for kind in POWERS if not kind.startswith(("officer-", "battle-", "allot", "end"))],
    help=translatable("Change a formation, an owner or a setting, with a reason."),
)


@journal_command(translatable("Reverse the latest turn, result or edit that is in force. Posted orders stay posted."))
@options.reason_option
def undo(journal: Journal, reason: str) -> None:
    store.undo(journal, reason)


@journal_command(translatable("Go back to the state just after an entry of the log."))
@click.argument("entry", type=int)
@options.reason_option
def rollback(journal: Journal, entry: int, reason: str) -> None:
    store.roll_back(journal, entry, reason)


@command(translatable("Enter or correct an order for someone, even after the lock."))
@options.name_argument
@options.own_side_option
@click.argument("text", metavar="ORDER")
@options.reason_option
@options.by_option
def order(name: str, side: str, text: str, reason: str, by: str) -> None:
    with store.writing(name, by) as journal:
        side = arguments.side(journal.position, side, "--side")
        given = parse_orders(text, side, journal.position, now=journal.next_time())
        warnings = cautions(journal, store.enter_orders(journal, side, given, reason))
    common.print_document(warning_lines(warnings, output.wording(journal)))
    output.confirm(journal)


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
def overrule(
    name: str,
    formation: str,
    verdict: str,
    to: str | None,
    ahead: bool,
    report: Path | None,
    as_json: bool,
    reason: str,
    by: str,
) -> None:
    output.check_report(report)
    with store.writing(name, by) as journal:
        # The formation may be one that the last turn removed.
        before = journal.position
        position = before if ahead else store.outcome_at(journal).before
        given = options.read_verdict(position, formation, verdict, to)
        if ahead:
            store.rule_ahead(journal, given, reason)
        outcome = None if ahead else store.overrule(journal, given, reason)
    if outcome:
        output.deliver(name, outcome, report, as_json)
        if outcome.position == before:
            common.complain(say("Warning: this verdict has changed nothing in the position."))
    if not as_json:
        output.confirm(journal)


@journal_command(translatable("Replace a side's secret for the open turn. Both sides are told, and get the old one."))
@click.argument("side")
@options.reason_option
def secret(journal: Journal, side: str, reason: str) -> None:
    store.replace_secret(journal, arguments.side(journal.position, side), reason)
