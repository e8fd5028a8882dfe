"""`etatmajor supply`."""

from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import click

from etatmajor import supply as rules
from etatmajor.cli.common import (
    PATH,
    Group,
    complain,
    dice_option_saying,
    json_option,
    lang_option,
    language,
    print_document,
    print_json,
    print_written,
)
from etatmajor.core.dice import Dice
from etatmajor.core.errors import InputError, Problem
from etatmajor.core.messages import Message, translatable
from etatmajor.formats.examples import write_example
from etatmajor.formats.output import write_files
from etatmajor.formats.supply import position_to_toml, read_position
from etatmajor.formats.supply.arguments import Pairs, read_changes, read_pins
from etatmajor.reports import supply as reports
from etatmajor.reports.document import Document
from etatmajor.reports.markdown import to_markdown
from etatmajor.supply.memo import building

F = TypeVar("F", bound=Callable[..., Any])

_position = click.argument("path", metavar="POSITION", type=PATH)
_side = click.option("--side", metavar="SIDE", help=translatable("The side whose supply is checked."))
_area = click.option(
    "--area", nargs=2, metavar="HEX HEX", help=translatable("Draw only the part of the map between these two corners.")
)
_picture = click.option(
    "--picture", type=PATH, metavar="FILE", help=translatable("Draw it on the map, in this .png or .svg file.")
)


def _check(function: F) -> F:
    """What every command about one side's supply takes."""
    return _position(_side(json_option(lang_option(function))))


@click.group(cls=Group, help=translatable("Trace supply and rail control in the Operational Combat Series."))
def supply() -> None:
    pass


@supply.command(help=translatable("Write an example position to try, such as levant-1941."))
@click.argument("name")
@click.option("--out", type=PATH, metavar="DIR", default=".", help=translatable("The folder for position.toml."))
@lang_option
def example(name: str, out: Path) -> None:
    print_written(write_example("supply", name, out))


@supply.command(help=translatable("Run a side’s supply phase: who traces, who eats, who is out, and why."))
@_check
@click.option(
    "--pin",
    nargs=2,
    multiple=True,
    metavar="NAME CHOICE",
    help=translatable("Make a formation or a lone unit trace through this HQ or railhead, for this phase."),
)
@dice_option_saying(translatable("Attrition rolls made at the table: two dice a stack, from the lowest hex."))
@click.option("--roll", is_flag=True, help=translatable("Let etatmajor roll for attrition."))
@click.option("--out", type=PATH, metavar="FILE", help=translatable("Write the position after the phase."))
@click.option("--report", type=PATH, metavar="DIR", help=translatable("Write a full report and the board there."))
@_area
@building()
def trace(
    path: Path,
    side: str | None,
    as_json: bool,
    pin: Pairs,
    dice: Dice,
    roll: bool,
    out: Path | None,
    report: Path | None,
    area: reports.Area | None,
) -> None:
    position, side = _read(path, side)
    pinned = rules.apply(position, *read_pins(position, side, pin))
    result = rules.trace(pinned, side, dice if roll or dice.in_turn else None)
    files: dict[Path, str | bytes] = {}
    if report:
        board = reports.draw_trace(result, language(), area)
        files[report / "supply.md"] = to_markdown(reports.report_document(result, language(), "board.png"))
        files |= _picture_file(report / "board.png", lambda: board) | {report / "board.svg": board}
    if out:
        if any(stack.lost is None for stack in result.attrition.values()):
            complain(
                language().say(
                    "Warning: attrition is not rolled, so this position records no loss. Add --roll or --dice."
                )
            )
        after = rules.after_phase(result).with_side(side, pins=position.sides[side].pins)
        files[out] = position_to_toml(after, out.parent)
    _finish(files, reports.trace_json(result, language()) if as_json else reports.summary_document(result, language()))


@supply.command(help=translatable("Show the path of some units step by step, or why they have none."))
@_check
@click.argument("units", metavar="UNIT...", nargs=-1, required=True)
@_picture
@_area
def explain(
    path: Path, side: str | None, as_json: bool, units: list[str], picture: Path | None, area: reports.Area | None
) -> None:
    result, lang = rules.trace(*_read(path, side)), language()
    answer = reports.trace_json(result, lang, units) if as_json else reports.units_document(result, units, lang)
    _finish(_picture_file(picture, lambda: reports.draw_trace(result, lang, area, units)), answer)


@supply.command("what-if", help=translatable("Try some changes, to either side, and list whose supply changes."))
@_check
@click.option("--move", nargs=2, multiple=True, metavar="UNIT HEX", help=translatable("Move a unit."))
@click.option("--mode", nargs=2, multiple=True, metavar="UNIT MODE", help=translatable("Change a unit’s mode."))
@click.option(
    "--add",
    nargs=3,
    multiple=True,
    metavar="SIDE UNIT HEX",
    help=translatable('Add a unit. Its keys may follow the hex: "45.29 re=2, mode=move".'),
)
@click.option("--remove", multiple=True, metavar="UNIT", help=translatable("Remove a unit."))
@click.option("--out", type=PATH, metavar="FILE", help=translatable("Write the position with these changes."))
@_picture
@_area
def what_if(
    path: Path,
    side: str | None,
    as_json: bool,
    out: Path | None,
    picture: Path | None,
    area: reports.Area | None,
    **changes: Any,
) -> None:
    position, side = _read(path, side)
    trial, lang = rules.what_if(rules.trace(position, side), *read_changes(position, **changes)), language()
    files = _picture_file(picture, lambda: reports.draw_trace(trial.after, lang, area))
    if out:
        files[out] = position_to_toml(trial.after.position, out.parent)
    _finish(files, reports.what_if_json(trial, lang) if as_json else reports.what_if_document(trial, lang))


@supply.command(help=translatable("Find the smallest changes that would feed some units, or all that are out."))
@_check
@click.argument("units", metavar="[UNIT]...", nargs=-1)
@click.option(
    "--within",
    type=click.IntRange(0, 100),
    default=8,
    metavar="8",
    help=translatable("The most hexes that a piece may be moved."),
)
def fixes(path: Path, side: str | None, as_json: bool, units: list[str], within: int) -> None:
    result, lang = rules.trace(*_read(path, side)), language()
    out = [name for name, supply in result.units.items() if supply.status == "out"]
    names = [unit.name for unit in result.position.units(result.side, units or out)]
    found = {name: rules.fixes(result, name, within) for name in names}
    _finish({}, reports.fixes_json(result, found, lang) if as_json else reports.fixes_document(result, found, lang))


@supply.command(help=translatable("List the hexes where one enemy unit would cut supply, the worst first."))
@_check
@click.option(
    "--within",
    type=click.IntRange(0, 10_000),
    metavar="N",
    help=translatable("Only hexes this near to an enemy unit. By default, the whole map."),
)
@click.option(
    "--top", type=click.IntRange(1), default=20, metavar="20", help=translatable("The rows that the summary shows.")
)
@_picture
@_area
def threats(
    path: Path,
    side: str | None,
    as_json: bool,
    within: int | None,
    top: int,
    picture: Path | None,
    area: reports.Area | None,
) -> None:
    result, lang = rules.trace(*_read(path, side)), language()
    found = rules.threats(result, within)
    files = _picture_file(picture, lambda: reports.draw_threats(result, found, lang, area))
    _finish(files, reports.threats_json(found) if as_json else reports.threats_document(result, found, lang, top))


@supply.command(help=translatable("List every hex where a unit would be in supply."))
@_check
@click.argument("unit")
@click.option(
    "--within",
    type=click.IntRange(0, 10_000),
    metavar="N",
    help=translatable("Only hexes this near to the unit. By default, the whole map."),
)
@_picture
@_area
def reach(
    path: Path,
    side: str | None,
    as_json: bool,
    unit: str,
    within: int | None,
    picture: Path | None,
    area: reports.Area | None,
) -> None:
    result, lang = rules.trace(*_read(path, side)), language()
    name = result.position.unit(result.side, unit).name
    hexes = rules.reach(result, name, within)
    files = _picture_file(picture, lambda: reports.draw_reach(result, name, hexes, lang, area))
    _finish(files, reports.reach_json(name, hexes) if as_json else reports.reach_document(result, name, hexes, lang))


@supply.command(help=translatable("Remove the steps lost to attrition. Name a unit once for each step that it loses."))
@_check
@click.argument("units", metavar="UNIT...", nargs=-1, required=True)
@click.option("--out", type=PATH, metavar="FILE", required=True, help=translatable("Write the position without them."))
def lose(path: Path, side: str | None, as_json: bool, units: list[str], out: Path) -> None:
    position, side = _read(path, side)
    after = rules.take_losses(position, side, Counter(unit.name for unit in position.units(side, units)))
    answer = {"losses": after.sides[side].losses} if as_json else reports.losses_document(after, side, language())
    _finish({out: position_to_toml(after, out.parent)}, answer)


@supply.command(help=translatable("Draw the map and the pieces in a .png or .svg file, with no supply check."))
@_position
@click.argument("picture", metavar="FILE", type=PATH)
@_area
@lang_option
def draw(path: Path, picture: Path, area: reports.Area | None) -> None:
    position = read_position(path)
    _finish(_picture_file(picture, lambda: reports.draw_position(position, language(), area)), None)


def _read(path: Path, side: str | None) -> tuple[rules.Position, str]:
    position = read_position(path)
    if not position.sides:
        raise InputError(Problem(Message("this file has a map but no side to check"), file=str(path)))
    if side is None and len(position.sides) != 1:
        cause = Message("{cause}; the choices are {choices}", cause=Message("name a side"), choices=(*position.sides,))
        raise InputError(Problem(cause, "--side"))
    return position, position.side_name(next(iter(position.sides)) if side is None else side)


def _picture_file(path: Path | None, draw: Callable[[], str]) -> dict[Path, str | bytes]:
    if path is None:
        return {}
    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError(Problem(Message("the name of a picture must end in .png or .svg"), file=str(path)))
    return {path: draw() if path.suffix.lower() == ".svg" else reports.to_png(draw())}


def _finish(files: Mapping[Path, str | bytes], answer: Document | Mapping[str, object] | None) -> None:
    """Nothing is written or printed until everything is worked out."""
    write_files(files)
    if isinstance(answer, list):
        print_document(answer)
    elif answer is not None:
        print_json(answer)
    print_written(files)
