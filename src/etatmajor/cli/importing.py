"""`etatmajor import`."""

from pathlib import Path

import click

from etatmajor.cli import common
from etatmajor.cli.commands import command
from etatmajor.cli.common import path_option
from etatmajor.cli.language import language
from etatmajor.cli.output import finish, print_written
from etatmajor.cli.progress import progress
from etatmajor.core import Message, refusal, translatable
from etatmajor.formats.importing import read_import, write_import
from etatmajor.reports.importing import import_document, import_json


@command(translatable("Import a TripleA map, a Tiled hex map, or a VASSAL save or log."), "import")
@click.argument("path", type=common.PATH)
@path_option("--module", "FILE", translatable("The module (.vmod) or build file of a VASSAL save."))
@click.option("--file", metavar="NAME", help=translatable("The game, map or save to take, if PATH holds several."))
@click.option(
    "--side",
    "sides",
    metavar="SIDE=PLAYER,…",
    multiple=True,
    help=translatable("A side of a TripleA map, with its players or alliances. Give it once for each side."),
)
@path_option("--out", "DIR", translatable("The folder to write to."))
@click.option("--preview", is_flag=True, help=translatable("Show what was understood, and write nothing."))
@common.json_option
def import_(
    path: Path,
    module: Path | None,
    file: str | None,
    sides: tuple[str, ...],
    out: Path | None,
    preview: bool,
    as_json: bool,
) -> None:
    spoken = language()
    if out is None and not preview:
        raise refusal(Message("give the folder to write to, or look first with --preview"), "--out")
    with progress(spoken.say("Importing {path}", path=path)):
        found = read_import(path, module=module, file=file, folder=out, say=spoken.show, sides=_chosen(sides))
    written = write_import(found, out) if out and not preview else []
    finish({}, import_json(found, spoken) if as_json else import_document(found, spoken))
    print_written(written)


def _chosen(sides: tuple[str, ...]) -> dict[str, list[str]]:
    """A lone name is that of a player or an alliance, and of its side."""
    chosen: dict[str, list[str]] = {}
    for given in sides:
        side, equals, names = (part.strip() for part in given.partition("="))
        chosen.setdefault(side, []).extend(filter(None, map(str.strip, (names if equals else side).split(","))))
    return chosen
