"""The commands of the ledger and its turns."""

from pathlib import Path

from etatmajor import supply
from etatmajor.cli.commands import command
from etatmajor.cli.common import number_option, path_option, repeated_option
from etatmajor.cli.language import language
from etatmajor.cli.output import finish
from etatmajor.cli.supply.options import position_argument, read_side, side_command, written
from etatmajor.core import translatable
from etatmajor.formats.supply import read_position
from etatmajor.reports.supply.logistics.ledger import ledger_document, ledger_json


@side_command(translatable("List every token that a side has spent or received, turn by turn."), "ledger")
@number_option("--turn", 1, None, None, translatable("List only this turn."))
def ledger(path: Path, side: str | None, as_json: bool, turn: int | None) -> None:
    position, side = read_side(path, side)
    finish({}, ledger_json(position, side, turn) if as_json else ledger_document(position, side, language(), turn))


@side_command(translatable("End a side’s own turn: remove its fuel markers."), "clean-up")
@path_option("--out", "FILE", translatable("Write the position without them."), required=True)
def clean_up(path: Path, side: str | None, as_json: bool, out: Path) -> None:
    position, side = read_side(path, side)
    after = supply.clean_up(position, side)
    finish(written(after, out), ledger_json(after, side, after.turn) if as_json else None)


@command(translatable("Start the next turn, with no fuel markers and with fresh transports and rail."), "next-turn")
@position_argument
@repeated_option("--keep-fuel", "SIDE", translatable("A side that has paid for fuel since its own clean-up."))
@path_option("--out", "FILE", translatable("Write the position of the next turn."), required=True)
def next_turn(path: Path, keep_fuel: tuple[str, ...], out: Path) -> None:
    finish(written(supply.next_turn(read_position(path), keep_fuel=keep_fuel), out))
