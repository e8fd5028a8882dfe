"""The commands that create a stored campaign, take its orders and resolve its turns."""

import datetime
from pathlib import Path

import click

from etatmajor import store
from etatmajor.campaign import view
from etatmajor.cli import common
from etatmajor.cli.campaign import options, output
from etatmajor.cli.campaign.output import journal_command, reading_command
from etatmajor.cli.commands import command
from etatmajor.cli.common import PATH
from etatmajor.cli.language import language, say
from etatmajor.cli.output import note_kept, print_document, print_json
from etatmajor.cli.progress import echo
from etatmajor.core import Dice, translatable
from etatmajor.formats import campaign as files
from etatmajor.formats.campaign import arguments
from etatmajor.reports.campaign.report import orders_to_check, refused_orders, whole_report
from etatmajor.reports.campaign.status import orders_table, status_report
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Document, Heading, Paragraph, grid
from etatmajor.store import Journal
from etatmajor.store import journal as journals
from etatmajor.store.database import database_settings
from etatmajor.store.orders import cautions
from etatmajor.store.reporting import annex, show_json


@command(translatable("Store a new campaign, from a position file or an example."))
@options.name_argument
@click.option(
    "--from",
    "source",
    required=True,
    metavar="POSITION",
    help=translatable("A position file, or an example such as desert-1942."),
)
@options.by_option
def create(name: str, source: str, by: str) -> None:
    store.create(name, options.read_scenario(source), by)
    note_kept(say("{name} is created.", name=name))
    with store.reading(name) as journal:
        turn = output.wording(journal).open_turn()
    echo(say("{name} is created. Orders are open for the turn of {turn}.", name=journal.name, turn=turn))


@command(translatable("List the stored campaigns."), "list")
def list_() -> None:
    rows = []
    for name in store.campaign_names():
        with store.reading(name) as journal:
            rows.append([name, output.wording(journal).open_turn(), journal.last.number])
    where = say("Stored campaigns: {count}, in {database}", count=len(rows), database=database_settings()["NAME"])
    print_document([*grid([say("The campaign"), say("Game turn"), say("Entries")], rows), Paragraph(where)])


@journal_command(translatable("Post a file of orders for a side. They are checked at once."))
@options.own_side_option
@click.argument("file", type=PATH)
def post(journal: Journal, side: str, file: Path) -> Document:
    side = arguments.side(journal.position, side, "--side")
    accepted, refused = store.post(journal, side, files.read_orders(file, side, journal.position))
    words, warnings = output.wording(journal, side), cautions(journal, accepted)
    return [*orders_table(accepted, words), *refused_orders(words, refused), *orders_to_check(words, warnings)]


@journal_command(translatable("Lock the orders. From then on, a preview has the real dice."))
def lock(journal: Journal) -> None:
    store.lock(journal)


@journal_command(translatable("Take orders again after a lock. Changes are flagged to both sides."))
@options.reason_option
def reopen(journal: Journal, reason: str) -> None:
    store.reopen(journal, reason)


@command(translatable("Resolve the open turn of a stored campaign."))
@options.name_argument
@options.preview_option
@options.turn_option
@common.dice_option
@options.report_option
@common.json_option
@options.by_option
def advance(
    name: str, preview: bool, turn: datetime.date | None, dice: Dice, report: Path | None, as_json: bool, by: str
) -> None:
    asked = journals.now()
    output.check_report(report)
    if preview:
        with store.reading(name) as journal:
            outcome, dummy = store.preview(journal, dice=output.by_hand(dice))
        output.deliver(name, outcome, report, as_json, output.preview_banner(dummy), preview=True, dummy_dice=dummy)
        return
    store.prepare(name, apart=False)
    with output.writing(name, by, report) as journal:
        outcome = store.advance(journal, dice=output.by_hand(dice), turn=turn, asked=asked)
        rolled = store.roll_due_battles(journal)
    output.deliver(name, outcome, report, as_json, rolled=rolled)
    if not as_json:
        output.confirm(journal)


@command(translatable("Show the campaign as its last change left it, or a past turn as it was resolved."))
@options.name_argument
@options.side_option
@options.turn_option
@options.report_option
@common.json_option
def show(name: str, side: str | None, turn: datetime.date | None, report: Path | None, as_json: bool) -> None:
    spoken = language()
    with store.reading(name) as journal:
        outcome = store.outcome_at(journal, turn)
        seen = view(outcome, side := options.read_side(journal.position, side))
        if as_json:
            print_json(show_json(journal, seen, spoken))
        elif not report:
            print_document(whole_report(seen, spoken, annex=annex(journal, Wording(seen, spoken))))
    if report:
        output.write_report(name, outcome, report, side)


@reading_command(translatable("Show who has ordered, the battles' clocks and the score."))
def status(journal: Journal, words: Wording) -> None:
    told = status_report(store.status(journal, words.view.side), words, journals.now())
    print_document([Heading(f"{journal.name} — {words.reader()}", 1), *told])
