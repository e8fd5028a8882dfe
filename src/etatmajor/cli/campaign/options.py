"""Options that several campaign commands share."""

import getpass
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from etatmajor.campaign import Position, Result, Verdict
from etatmajor.campaign.model.standings import MOST_TURNS, USUAL_TURNS
from etatmajor.cli.common import F, Words, converted_option, number_option, path_option, repeated_option
from etatmajor.cli.language import say
from etatmajor.cli.output import complain
from etatmajor.core import Message, is_number, refusal, translatable, with_hint
from etatmajor.formats import values
from etatmajor.formats.campaign import arguments, read_example
from etatmajor.formats.campaign import position as position_files
from etatmajor.formats.examples import example_names
from etatmajor.reports.campaign import keywords
from etatmajor.reports.campaign.map_choice import WHICH, MapChoice


def _user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "umpire"


name_argument = click.argument("name")
by_option = click.option("--by", default=_user, metavar="WHO", help=translatable("Who is doing this, for the journal."))
reason_option = click.option("--reason", default="", metavar="TEXT", help=translatable("Why, for the journal."))
side_option = click.option("--side", metavar="SIDE", help=translatable("Only what this side may see."))
own_side_option = click.option("--side", required=True, metavar="SIDE", help=translatable("The side that does this."))
turn_option = converted_option(
    "--turn",
    "DATE",
    lambda typed: typed and values.date(typed),
    translatable("A turn, by its first day, such as 1941-06-15."),
)
preview_option = click.option("--preview", is_flag=True, help=translatable("Show what would happen, and keep nothing."))


def _keep_choice(context: click.Context, option: click.Parameter, value: object) -> None:
    context.meta[option.name or ""] = value


def map_options(command: F) -> F:
    """For a command that writes a folder of reports. `map_choice` reads them."""
    kept: dict[str, Any] = {"expose_value": False, "callback": _keep_choice}
    which = translatable("Which maps the report has: all, whole (none for the fronts) or none. By default, all.")
    width = translatable("The greatest width of a PNG map, in pixels.")
    command = click.option("--map-width", type=click.IntRange(200, 20_000), metavar="PIXELS", help=width, **kept)(
        command
    )
    return click.option("--maps", type=click.Choice(WHICH), default="all", metavar="WHICH", help=which, **kept)(command)


def map_choice() -> MapChoice:
    typed = click.get_current_context().meta
    return MapChoice(typed["maps"], typed["map_width"])


def report_option(command: F) -> F:
    about = translatable("Write the reports and maps of the umpire and of each side.")
    return path_option("--report", "DIR", about)(map_options(command))


turns_option = number_option(
    "--turns", 1, MOST_TURNS, USUAL_TURNS, translatable("How long a scenario with no last day lasts. By default, 12.")
)
first_option = repeated_option("--first", "SIDE/NUMBER", translatable("Settle a tie in favour of this formation (C6)."))
retreat_option = repeated_option("--retreat", "SIDE/NUMBER=REGION", translatable("Where a formation falls back (C22)."))
hold_option = repeated_option("--hold", "SIDE/NUMBER", translatable("A beaten formation that holds on (C24)."))
pursue_option = repeated_option("--pursue", "SIDE/NUMBER", translatable("A winner that pursues (C23)."))


def result_options(function: F) -> F:
    """Add the options that `read_result` reads."""
    options = [
        click.option("--winner", metavar="SIDE", help=translatable("The side that won.")),
        click.option("--draw", is_flag=True, help=translatable("The battle was a draw.")),
        click.option("--abandoned", is_flag=True, help=translatable("The battle was abandoned (C21).")),
        click.option("--by-dice", is_flag=True, help=translatable("Roll for the result and the losses (C30).")),
        repeated_option("--lost", "SIDE=POINTS", translatable("A side's points lost, from the final screen.")),
        retreat_option,
        hold_option,
        pursue_option,
        first_option,
    ]
    for option in reversed(options):
        function = option(function)
    return function


def read_result(position: Position, battle: str, **typed: Any) -> tuple[Result, tuple[str, ...]]:
    """The result, and the formations that win any tie."""
    winner = typed["winner"]
    if (winner is not None) + typed["draw"] + typed["abandoned"] + typed["by_dice"] != 1:
        raise refusal(Message("give one of --winner, --draw, --abandoned and --by-dice"))
    if typed["by_dice"] and typed["lost"]:
        raise refusal(Message("the dice decide the losses, so leave this out"), "--lost", "C30")
    result = Result(
        battle,
        winner=None if winner is None else arguments.side(position, winner, "--winner"),
        abandoned=typed["abandoned"],
        lost=_points(position, typed["lost"], "--lost"),
        retreats=read_retreats(position, typed["retreat"]),
        hold=arguments.formations(position, typed["hold"], "--hold"),
        pursue=arguments.formations(position, typed["pursue"], "--pursue"),
    )
    return result, arguments.formations(position, typed["first"], "--first")


def is_example(typed: str) -> bool:
    """Otherwise it names a position file, which comes first if both exist."""
    examples = example_names("campaign")
    if not Path(typed).is_file() and typed not in examples and not Path(typed).suffix:
        raise refusal(with_hint(Message("there is no such file or example"), typed, examples), typed)
    return typed in examples and not Path(typed).is_file()


def read_scenario(typed: str) -> Position:
    return read_example(typed) if is_example(typed) else position_files.read_scenario(typed)


def warn_of_unused_turns(position: Position) -> None:
    end, source = position.settings.end_date, click.get_current_context().get_parameter_source("turns")
    if end and source != click.core.ParameterSource.DEFAULT:
        complain(say("This scenario lasts until its own last day, {date}, so --turns is not used.", date=end))


def read_keyword(typed: str, terms: keywords.Terms, place: str) -> str:
    if found := keywords.meaning(typed, terms):
        return found
    raise refusal(keywords.hinted(Message("unknown value {value}", value=typed), typed, terms), place)


def read_verdict(position: Position, formation: str, verdict: str, to: str | None, place: str = "") -> Verdict:
    key, region = arguments.formation(position, formation, place), arguments.region(position, to, place) if to else None
    return Verdict(key, read_keyword(verdict, keywords.VERDICTS, place), region)


def read_verdicts(position: Position, first: Words, commander: Words, overrule: Words) -> list[Verdict]:
    """Each of `overrule` is like "axis/180=fights" or "axis/180=withdraws:13"."""
    verdicts = [Verdict(key, "first") for key in arguments.formations(position, first, "--first")]
    verdicts += [Verdict(key, "commands") for key in arguments.formations(position, commander, "--commander")]
    for typed in overrule:
        formation, equals, rest = typed.partition("=")
        if not equals:
            raise arguments.unreadable(typed, f"{position.sides[0]}/180=fights", "--overrule")
        kind, _, to = rest.partition(":")
        verdicts.append(read_verdict(position, formation, kind, to, "--overrule"))
    return verdicts


def read_side(position: Position, typed: str | None) -> str | None:
    """The side that --side names, or None for the umpire."""
    return None if typed is None else arguments.side(position, typed, "--side")


def read_by_side(position: Position, typed: Iterable[str], option: str, example: str) -> dict[str, str]:
    return _pairs(typed, lambda name: arguments.side(position, name, option), option, example)


def _points(position: Position, typed: Iterable[str], option: str) -> dict[str, int]:
    example = f"{position.sides[0]}=750"
    given = {name: re.sub(r"\s", "", value) for name, value in read_by_side(position, typed, option, example).items()}
    for name, value in given.items():
        if not is_number(value):
            raise arguments.unreadable(f"{name}={value}", example, option)
    return {name: int(value) for name, value in given.items()}


def read_retreats(position: Position, typed: Iterable[str]) -> dict[str, str]:
    option, example = "--retreat", f"{position.sides[0]}/180=14"
    given = _pairs(typed, lambda name: arguments.formation(position, name, option), option, example)
    return {key: arguments.region(position, to, option) for key, to in given.items()}


def _pairs(typed: Iterable[str], read_name: Callable[[str], str], option: str, example: str) -> dict[str, str]:
    pairs = {}
    for each in typed:
        name, _, value = each.partition("=")
        if not value.strip():
            raise arguments.unreadable(each, example, option)
        if (key := read_name(name)) in pairs:
            raise refusal(Message("{name} is given twice", name=key), option)
        pairs[key] = value.strip()
    return pairs
