"""`etatmajor import`."""

from pathlib import Path

import click

from etatmajor.cli import common
from etatmajor.core.messages import translatable
from etatmajor.formats.importing import apply, read_remembered, understand
from etatmajor.reports.importing import import_data, import_document


@common.command(translatable("Import a TripleA map, a Tiled hex map, or a VASSAL save or log."), "import")
@click.argument("path", type=common.PATH)
@click.option(
    "--module",
    type=common.PATH,
    metavar="FILE",
    help=translatable("The module (.vmod) or build file of a VASSAL save."),
)
@click.option("--file", metavar="NAME", help=translatable("The game, map or save to take, if PATH holds several."))
@click.option("--out", type=common.PATH, required=True, metavar="DIR", help=translatable("The folder to write to."))
@click.option("--preview", is_flag=True, help=translatable("Show what was understood, and write nothing."))
@common.json_option
def import_(path: Path, module: Path | None, file: str | None, out: Path, preview: bool, as_json: bool) -> None:
    language = common.language()
    found = understand(path, module, file=file, remembered=read_remembered(out), say=language.show)
    written = [] if preview else apply(found, out)
    if as_json:
        common.print_json(import_data(found, language))
    else:
        common.print_document(import_document(found, language))
    common.print_written(written)
