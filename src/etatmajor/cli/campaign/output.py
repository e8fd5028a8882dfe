"""What the commands of a stored campaign print and write. They do so once the change is safely kept."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from etatmajor import store
from etatmajor.campaign import Outcome, view
from etatmajor.cli.campaign import options
from etatmajor.cli.commands import Command, command
from etatmajor.cli.language import lang_option, language, say
from etatmajor.cli.output import complain, finish, note_kept, print_written, uninterrupted, write
from etatmajor.cli.progress import echo, progress
from etatmajor.core import Dice
from etatmajor.formats.output import check_folder
from etatmajor.reports.campaign import view_json
from etatmajor.reports.campaign.journal import notice_sentence
from etatmajor.reports.campaign.report import summary
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Document, printable
from etatmajor.store.reporting import bannered, report_files
from etatmajor.store.visibility import notice

Change = Callable[..., Document | None]


def wording(journal: store.Journal, side: str | None = None) -> Wording:
    return Wording(view(journal.position, side), language())


def by_hand(dice: Dice) -> Dice | None:
    """The rolls given with --dice. With None, a stored campaign rolls from its own secrets."""
    return dice if dice.in_turn else None


@contextmanager
def writing(name: str, by: str, report: Path | None = None) -> Iterator[store.Journal]:
    """As `store.writing`. However the command stops afterwards, it says what was kept, and how to get the `report`."""
    with ExitStack() as committing:
        with store.writing(name, by) as journal:
            yield journal
            lines = list(_added(journal))
            if lines and report:
                again = ["etatmajor", "campaign", "show", journal.name, "--report", str(report), *_map_flags()]
                lines.append(say("To write its reports, run: {command}", command=_for_the_shell(again)))
            committing.enter_context(uninterrupted())
        note_kept(*lines)


def _map_flags() -> list[str]:
    choice = options.map_choice()
    return [f"--maps={choice.which}"] * (choice.which != "all") + [f"--map-width={choice.width}"] * bool(choice.width)


def _for_the_shell(words: list[str]) -> str:
    import shlex
    import subprocess

    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def confirm(journal: store.Journal) -> None:
    """Say what the command has added to the journal."""
    for line in _added(journal):
        echo(line)


def _added(journal: store.Journal) -> Iterator[str]:
    words = wording(journal)
    for entry in journal.written:
        if entry.kind not in ("secrets", "to_dice") and (told := notice(entry, None)):
            said = notice_sentence(told, words)
            yield printable(words.say("Entry {number}: {said}", number=entry.number, said=said))


def journal_command(help: str, name: str | None = None, argument: str = "name") -> Callable[[Change], click.Command]:
    """A command that passes the campaign NAME, open for writing, to its function, and prints what that returns."""

    def make(change: Change) -> click.Command:
        @wraps(change)
        def run(by: str, **typed: Any) -> None:
            with writing(typed.pop(argument), by) as journal:
                answer = change(journal, **typed)
            finish({}, answer)
            confirm(journal)

        made = click.command(name, cls=Command, help=help)(click.argument(argument, metavar="NAME")(run))
        return lang_option(options.by_option(made))

    return make


def reading_command(help: str) -> Callable[[Callable[..., None]], click.Command]:
    """A command that passes the campaign NAME, open for reading, to its function, with the wording for --side."""

    def make(show: Callable[..., None]) -> click.Command:
        @wraps(show)
        def run(name: str, side: str | None, **typed: object) -> None:
            with store.reading(name) as journal:
                show(journal, wording(journal, options.read_side(journal.position, side)), **typed)

        return command(help)(options.name_argument(options.side_option(run)))

    return make


def check_report(folder: Path | None) -> None:
    """Refuse a report folder that cannot be written, before anything changes."""
    if folder:
        check_folder(folder)


def write_report(name: str, outcome: Outcome, folder: Path, side: str | None = None, banner: str = "") -> None:
    with store.reading(name) as journal, progress(say("Drawing the maps")) as done:
        files = report_files(journal, outcome, language(), side, banner, done, options.map_choice())
        write((folder / file, content) for file, content in files)
    print_written([folder])


def deliver(
    name: str,
    outcome: Outcome,
    report: Path | None,
    as_json: bool,
    banner: str = "",
    rolled: Sequence[Outcome] = (),
    **more: object,
) -> None:
    """Print an outcome and the battles `rolled` after it, and write its reports. With a banner it is a preview."""
    seen, spoken = bannered(view(outcome), banner), language()
    if as_json and rolled:
        more["rolled"] = {each.settled.id: view_json(view(each), language=spoken) for each in rolled if each.settled}
    if as_json:
        finish({}, view_json(seen, language=spoken) | more)
    else:
        finish({}, [*summary(seen, spoken), *rolled_battles(rolled)])
    if banner:
        complain(banner)
    if report:  # its map and its order form must show the battles' fighters where they now are
        write_report(name, replace(outcome, position=rolled[-1].position) if rolled else outcome, report, banner=banner)


def rolled_battles(outcomes: Iterable[Outcome]) -> Document:
    return [block for outcome in outcomes for block in summary(view(outcome), language())]


def preview_banner(dummy: bool) -> str:
    return say("Preview, with dummy dice") if dummy else say("Preview, not kept")
