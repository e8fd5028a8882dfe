"""What a stored campaign has on record: its journal, dice and ledger, and its exports."""

import datetime
from functools import partial
from pathlib import Path

import click

from etatmajor import store
from etatmajor.cli import common
from etatmajor.cli.campaign import options, output
from etatmajor.cli.campaign.output import reading_command
from etatmajor.cli.commands import command
from etatmajor.cli.common import PATH, path_option
from etatmajor.cli.language import language, say
from etatmajor.cli.output import finish, print_document, print_json, print_written
from etatmajor.cli.progress import echo, progress
from etatmajor.core import Message, refusal, translatable
from etatmajor.formats.campaign import arguments
from etatmajor.formats.canonical_json import plain
from etatmajor.formats.output import check_folder, write_files
from etatmajor.formats.spreadsheets.writing import Rows, spreadsheet
from etatmajor.reports.campaign.journal import dice_section, log_table
from etatmajor.reports.campaign.ledger import history_rows, officer_rows
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Paragraph, grid
from etatmajor.store import Journal
from etatmajor.store.journal.archive import holds_other_export
from etatmajor.store.journal.exports import announce_export, export_position, pack_export
from etatmajor.store.reporting import dice_book

table_option = path_option("--out", "FILE", translatable("Write it as a .csv or .xlsx file."))


@reading_command(translatable("List the entries of the journal."))
@options.turn_option
@common.json_option
def log(journal: Journal, words: Wording, turn: datetime.date | None, as_json: bool) -> None:
    notices = [notice for notice in store.log(journal, words.view.side) if turn in (None, notice.turn)]
    if as_json:
        print_json(plain(notices))
    else:
        print_document(log_table(notices, words))


@reading_command(translatable("List the dice: hashes, the secrets that may be known, and the rolls."))
@options.turn_option
@common.json_option
def dice(journal: Journal, words: Wording, turn: datetime.date | None, as_json: bool) -> None:
    secrets, rolls = dice_book(journal, words.view.side, turn)
    if as_json:
        dated = [{"turn": plain(day)} | plain(roll) for day, roll in rolls]
        print_json({"secrets": plain(secrets), "rolls": dated})
    else:
        print_document(dice_section(secrets, rolls, words))


@reading_command(translatable("Show each officer's participation, battles, results and losses."))
@table_option
def ledger(journal: Journal, words: Wording, out: Path | None) -> None:
    _table(officer_rows(store.services(journal, words.view.side), words), out, words.say("Officers"))


@reading_command(translatable("Show the history of each formation, or of one."))
@click.argument("formation", required=False)
@table_option
def history(journal: Journal, words: Wording, formation: str | None, out: Path | None) -> None:
    key = formation and arguments.formation_key(journal.position, formation)
    events = store.formation_history(journal, words.view.side, key)
    if key and not events and key not in words.view.formations:
        raise refusal(Message("there is no formation {key}", key=key))
    _table(history_rows(events, words, for_file=bool(out)), out, words.say("Formations"))


def _table(rows: Rows, out: Path | None, title: str) -> None:
    if out:
        finish({out: spreadsheet(out, rows, title, language().code)})
    else:
        print_document(grid(rows[0], rows[1:]) or [Paragraph(say("Nothing has happened yet."))])


@command(translatable("Write the campaign as a .zip, or its position as a .toml. A full export is announced."))
@options.name_argument
@path_option("--out", "FILE", translatable("The file to write."), required=True)
@options.side_option
@options.by_option
def export(name: str, out: Path, side: str | None, by: str) -> None:
    kind = out.suffix.lower()
    if kind not in (".zip", ".toml") or (side is not None and kind != ".zip"):
        raise refusal(Message("the name must end in .zip, or in .toml for the umpire's position"), str(out))
    with store.reading(name) as journal:
        side = options.read_side(journal.position, side)
        if holds_other_export(out, journal.name, side) if kind == ".zip" else out.exists():
            raise refusal(Message("another file is already there; choose a new name, or remove it"), str(out))
        check_folder(out.parent)  # if the file cannot be written, nothing is announced
        if side is None:
            with store.writing(name, by) as journal:
                announce_export(journal)
            output.confirm(journal)
        with progress(say("Exporting the campaign")):
            write_files(
                {out: partial(pack_export, journal, side=side)} if kind == ".zip" else export_position(journal, out)
            )
    print_written([out])


@command(translatable("Store a campaign from its full export. It never replaces one."))
@click.argument("file", type=PATH)
@click.option("--as", "name", metavar="NEW_NAME", help=translatable("Store it under another name."))
def restore(file: Path, name: str | None) -> None:
    with progress(say("Checking the export")):
        name = store.restore(file, name=name)
    echo(say("{name} is restored.", name=name))


@command(translatable("Check an export's journal and rolls, with no database."))
@click.argument("file", type=PATH)
@path_option("--against", "FILE", translatable("A full export, to check a side's against."))
def verify(file: Path, against: Path | None) -> None:
    with progress(say("Checking the export")):
        found = store.verify(file, against=against)
    intact = say(
        "{file} is intact. Entries: {entries}. The last one's hash: {hash}",
        file=file,
        entries=found.entries,
        hash=found.hash,
    )
    rolls = say(
        "Rolls that follow from their secret: {checked}. Entered by hand: {by_hand}. "
        "Waiting for their secret: {waiting}.",
        checked=found.checked,
        by_hand=found.by_hand,
        waiting=found.waiting,
    )
    print_document([Paragraph(intact), Paragraph(rolls)])
