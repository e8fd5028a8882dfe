"""The options that the commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from etatmajor.core import Dice, GivenDice, RandomDice, translatable
from etatmajor.formats.values import Convert, converted, dice_rolls

F = TypeVar("F", bound=Callable[..., Any])
Words = tuple[str, ...]  # the values of a repeated option

# Our own readers and writers say what is wrong with a path, in the user's language.
PATH = click.Path(path_type=Path, readable=False)


def _read_dice(_context: click.Context, _: click.Parameter, rolls: str | None) -> Dice:
    return RandomDice() if rolls is None else GivenDice(dice_rolls(rolls))


json_option = click.option("--json", "as_json", is_flag=True, help=translatable("Print JSON in place of the summary."))
dice_option = click.option(
    "--dice",
    metavar="6,5",
    callback=_read_dice,
    help=translatable("Rolls made at the table, used in turn. By default, etatmajor rolls."),
)


def number_option(name: str, least: int, most: int | None, default: int | None, help: str) -> Callable[[F], F]:
    return click.option(name, type=click.IntRange(least, most), default=default, metavar="N", help=help)


def converted_option(name: str, metavar: str, convert: Convert[Any], help: str) -> Callable[[F], F]:
    """Its value is read as it would be in a file."""

    def read(_context: click.Context, _: click.Parameter, typed: str | None) -> object:
        return None if typed is None else converted(convert, typed, name)

    return click.option(name, metavar=metavar, callback=read, help=help)


def path_option(name: str, metavar: str, help: str, **settings: Any) -> Callable[[F], F]:
    return click.option(name, type=PATH, metavar=metavar, help=help, **settings)


def repeated_option(name: str, metavar: str, help: str) -> Callable[[F], F]:
    """It takes a value for each word of `metavar`."""
    return click.option(name, nargs=len(metavar.split()), multiple=True, metavar=metavar, help=help)
