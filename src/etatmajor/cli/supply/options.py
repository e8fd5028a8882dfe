"""What the supply commands share."""

import gc
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from etatmajor.cli.commands import command
from etatmajor.cli.common import PATH, json_option, path_option
from etatmajor.cli.language import say
from etatmajor.cli.progress import progress
from etatmajor.core import Dice, GivenDice, Message, Problem, RandomDice, refusal, refuse, translatable
from etatmajor.core.memory import share_heap
from etatmajor.formats import supply as formats
from etatmajor.formats.text import file_error
from etatmajor.formats.values import dice_rolls
from etatmajor.reports import supply as reports
from etatmajor.supply import Position

Files = dict[Path, str | bytes]
Area = tuple[str, str]


def picture_name(_context: click.Context, _: click.Parameter, path: Path | None) -> Path | None:
    """Checked before the work begins. It also keeps a slip of the hand from drawing over the position."""
    if path and path.suffix.lower() not in (".png", ".svg"):
        raise file_error(path, Message("the name of a picture must end in .png or .svg"))
    return path


position_argument = click.argument("path", metavar="POSITION", type=PATH)
area_option = click.option(
    "--area", nargs=2, metavar="HEX HEX", help=translatable("Draw only the part of the map between these two corners.")
)
picture_option = path_option(
    "--picture", "FILE", translatable("Draw it on the map, in this .png or .svg file."), callback=picture_name
)


def side_command(help: str, name: str) -> Callable[[Callable[..., None]], click.Command]:
    """A command about the supply of one side."""
    side_option = click.option("--side", metavar="SIDE", help=translatable("The side whose supply is checked."))
    return lambda callback: command(help, name)(position_argument(side_option(json_option(callback))))


def read_side(path: Path, side: str | None) -> tuple[Position, str]:
    """The position, and the side as it spells it."""
    position = formats.read_position(path)
    if not position.sides:
        raise file_error(path, Message("this file has a map but no side to check"))
    if side is None and len(position.sides) != 1:
        cause = Message("{cause}; the choices are {choices}", cause=Message("name a side"), choices=(*position.sides,))
        raise refusal(cause, "--side")
    return position, position.side_name(next(iter(position.sides)) if side is None else side)


def dice_asked(typed: str | None, roll: bool) -> Dice | None:
    """From --dice and --roll."""
    if roll and typed is not None:
        raise refusal(Message("give --dice or --roll, not both"))
    return GivenDice(dice_rolls(typed)) if typed is not None else RandomDice() if roll else None


def by_name(pairs: Sequence[tuple[str, str]], option: str) -> dict[str, str]:
    """The values of a repeated option that takes a name and a value."""
    counts = Counter(name for name, _ in pairs)
    refuse([Problem(Message("{name} is given twice", name=name), option) for name in counts if counts[name] > 1])
    return dict(pairs)


def written(position: Position, path: Path | None) -> Files:
    """The file of a position, if one was asked for."""
    return {path: formats.position_to_toml(position, folder=path.parent)} if path else {}


def sketched(draw: Callable[[], str]) -> str:
    """The SVG alone. The largest traces leave room for it only without their searches, and none for a PNG."""
    with progress(say("Drawing the map")):
        gc.collect()  # searches that are done with are held by their own cycles
        return draw()


def drawn(path: Path | None, draw: Callable[[], str]) -> Files:
    """The file of a picture, if one was asked for."""
    if path is None:
        return {}
    with progress(say("Drawing the map")):
        picture = draw()
        if path.suffix.lower() == ".svg":
            return {path: picture}
        gc.collect()  # a trace that is done with is held by its own cycles
        share_heap()
        return {path: reports.to_png(picture)}
