"""The commands of a turn."""

from pathlib import Path

import click

from etatmajor import skirmish
from etatmajor.cli.common import complain, language
from etatmajor.cli.skirmish.options import figure_ids, finish, play_command, point
from etatmajor.core.dice import GivenDice, RandomDice
from etatmajor.core.errors import Problem
from etatmajor.core.messages import Message, translatable
from etatmajor.formats.skirmish import read_roster
from etatmajor.formats.values import dice_rolls
from etatmajor.skirmish.outcome import place, refuse
from etatmajor.skirmish.roster import Point

Words = tuple[str, ...]
unit_argument = click.argument("unit")


@play_command(translatable("Move figures, then check every unit's formation (K6, K7)."), "move")
@click.option("--to", nargs=4, multiple=True, metavar="UNIT FIGURE X Y", help=translatable("Put a figure there."))
@click.option(
    "--by", nargs=3, multiple=True, metavar="UNIT DX DY", help=translatable("Shift a unit's figures in formation.")
)
@click.option("--more", is_flag=True, help=translatable("More moves follow: do not check formation yet."))
def move(
    roster: Path, rules: Path | None, out: Path | None, as_json: bool, to: list[Words], by: list[Words], more: bool
) -> None:
    problems: list[Problem] = []
    points: dict[str, dict[str, Point]] = {}
    for unit, figure, x, y in to:
        if figure in points.setdefault(unit, {}):
            problems.append(Problem(Message("this figure is named twice"), place(unit, figure), "K1"))
        points[unit][figure] = point(x, y, "--to", problems)
    steps: dict[str, Point] = {}
    for unit, x, y in by:
        (east, north), (dx, dy) = steps.get(unit, (0, 0)), point(x, y, "--by", problems)
        steps[unit] = east + dx, north + dy
    refuse(problems)
    finish(skirmish.move(read_roster(roster, rules=rules), to=points, by=steps, ends=not more), out, as_json)


@play_command(translatable("Say who is dispersed, in a unit without positions (K7)."), "mark")
@unit_argument
@click.option("--dispersed", multiple=True, metavar="A,B", help=translatable("Figures that have lost touch."))
@click.option("--formed", multiple=True, metavar="A,B", help=translatable("Figures that are back in formation."))
def mark(
    roster: Path, rules: Path | None, out: Path | None, as_json: bool, unit: str, dispersed: Words, formed: Words
) -> None:
    before = read_roster(roster, rules=rules)
    leaving, back = figure_ids(dispersed, before, unit), figure_ids(formed, before, unit)
    if not leaving and not back:
        refuse([Problem(Message("name some figures with --dispersed or --formed"))])
    finish(skirmish.mark(before, unit, dispersed=leaving, formed=back), out, as_json)


@play_command(translatable("Tick wound boxes; a figure with all of them ticked is a casualty (K10)."), "wound")
@unit_argument
@click.argument("figures", nargs=-1, required=True)
@click.option(
    "--boxes", default=1, metavar="N", help=translatable("How many for each figure: 1 by default, -1 to undo one.")
)
def wound(
    roster: Path, rules: Path | None, out: Path | None, as_json: bool, unit: str, figures: Words, boxes: int
) -> None:
    before = read_roster(roster, rules=rules)
    finish(skirmish.wound(before, unit, *figure_ids(figures, before, unit), boxes=boxes), out, as_json)


@play_command(translatable("Take casualties from a unit, its dispersed figures first (K10)."), "casualties")
@unit_argument
@click.argument("count", type=int)
@click.option("--pick", multiple=True, metavar="A,B", help=translatable("Who falls. By default, the last listed."))
@click.option("--part", is_flag=True, help=translatable("The attack reaches only part of the unit: pick who falls."))
def casualties(
    roster: Path, rules: Path | None, out: Path | None, as_json: bool, unit: str, count: int, pick: Words, part: bool
) -> None:
    before = read_roster(roster, rules=rules)
    picked = figure_ids(pick, before, unit)
    finish(skirmish.take_casualties(before, unit, count, pick=picked, whole_unit=not part), out, as_json)


@play_command(translatable("Play the morale phase: write the sheets, and test the dispersed (K4, K5, K8)."), "morale")
@click.option(
    "--dice",
    metavar="2,9,4",
    help=translatable("The rolls made at the table, for each dispersed figure in turn. By default, etatmajor rolls."),
)
def morale(roster: Path, rules: Path | None, out: Path | None, as_json: bool, dice: str | None) -> None:
    rolls = dice_rolls(dice or "")
    outcome = skirmish.morale_phase(
        read_roster(roster, rules=rules), RandomDice() if dice is None else GivenDice(rolls)
    )
    finish(outcome, out, as_json)
    if len(rolls) > (used := sum(len(ruling.facts.get("rolls", ())) for ruling in outcome.rulings)):
        complain(
            language().say("Warning: more dice than needed. Given: {given}; used: {used}.", given=len(rolls), used=used)
        )


@play_command(
    translatable("Split a veteran squad in two (K11). FIGURES go in the first half: by default, those listed first."),
    "split",
)
@unit_argument
@click.argument("figures", nargs=-1)
@click.option("--names", nargs=2, metavar="ID ID", help=translatable("The halves' ids. By default, UNIT-a and UNIT-b."))
def split(
    roster: Path,
    rules: Path | None,
    out: Path | None,
    as_json: bool,
    unit: str,
    figures: Words,
    names: tuple[str, str] | None,
) -> None:
    before = read_roster(roster, rules=rules)
    finish(skirmish.split(before, unit, first=figure_ids(figures, before, unit), names=names), out, as_json)


@play_command(translatable("Join the halves of a split squad (K11). UNIT is the squad, or either half."), "join")
@unit_argument
def join(roster: Path, rules: Path | None, out: Path | None, as_json: bool, unit: str) -> None:
    finish(skirmish.join(read_roster(roster, rules=rules), unit), out, as_json)


COMMANDS = (move, mark, wound, casualties, morale, split, join)
