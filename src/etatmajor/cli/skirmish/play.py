"""The commands of a turn."""

import click

from etatmajor import skirmish
from etatmajor.cli.common import Words, repeated_option
from etatmajor.cli.output import warn_of_spare_dice
from etatmajor.cli.skirmish.options import figure_ids, play_command, point
from etatmajor.core import GivenDice, Message, Problem, RandomDice, refuse, translatable
from etatmajor.formats.values import dice_rolls
from etatmajor.skirmish import Outcome, Roster
from etatmajor.skirmish.outcome import place
from etatmajor.skirmish.roster import Point

unit_argument = click.argument("unit")


@play_command(translatable("Move figures, then check every unit's formation (K6, K7)."), "move")
@repeated_option("--to", "UNIT FIGURE X Y", translatable("Put a figure there."))
@repeated_option("--by", "UNIT DX DY", translatable("Shift a unit's figures in formation."))
@click.option("--more", is_flag=True, help=translatable("More moves follow: do not check formation yet."))
def move(roster: Roster, to: list[Words], by: list[Words], more: bool) -> Outcome:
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
    return skirmish.move(roster, to=points, by=steps, ends=not more)


@play_command(translatable("Say who is dispersed, in a unit without positions (K7)."), "mark")
@unit_argument
@repeated_option("--dispersed", "A,B", translatable("Figures that have lost touch."))
@repeated_option("--formed", "A,B", translatable("Figures that are back in formation."))
def mark(roster: Roster, unit: str, dispersed: Words, formed: Words) -> Outcome:
    leaving, back = figure_ids(dispersed, roster, unit), figure_ids(formed, roster, unit)
    if not leaving and not back:
        refuse([Problem(Message("name some figures with --dispersed or --formed"))])
    return skirmish.mark(roster, unit, dispersed=leaving, formed=back)


@play_command(translatable("Tick wound boxes; a figure with all of them ticked is a casualty (K10)."), "wound")
@unit_argument
@click.argument("figures", nargs=-1, required=True)
@click.option(
    "--boxes", default=1, metavar="N", help=translatable("How many for each figure: 1 by default, -1 to undo one.")
)
def wound(roster: Roster, unit: str, figures: Words, boxes: int) -> Outcome:
    return skirmish.wound(roster, unit, *figure_ids(figures, roster, unit), boxes=boxes)


@play_command(translatable("Take casualties from a unit, its dispersed figures first (K10)."), "casualties")
@unit_argument
@click.argument("count", type=int)
@repeated_option("--pick", "A,B", translatable("Who falls. By default, the last listed."))
@click.option("--part", is_flag=True, help=translatable("The attack reaches only part of the unit: pick who falls."))
def casualties(roster: Roster, unit: str, count: int, pick: Words, part: bool) -> Outcome:
    picked = figure_ids(pick, roster, unit)
    return skirmish.take_casualties(roster, unit, count, pick=picked, whole_unit=not part)


@play_command(translatable("Play the morale phase: write the sheets, and test the dispersed (K4, K5, K8)."), "morale")
@click.option(
    "--dice",
    metavar="2,9,4",
    help=translatable("The rolls made at the table, for each dispersed figure in turn. By default, etatmajor rolls."),
)
def morale(roster: Roster, dice: str | None) -> Outcome:
    rolling = RandomDice() if dice is None else GivenDice(dice_rolls(dice))
    outcome = skirmish.morale_phase(roster, rolling)
    warn_of_spare_dice(rolling)
    return outcome


@play_command(
    translatable("Split a veteran squad in two (K11). FIGURES go in the first half: by default, those listed first."),
    "split",
)
@unit_argument
@click.argument("figures", nargs=-1)
@click.option("--names", nargs=2, metavar="ID ID", help=translatable("The halves' ids. By default, UNIT-a and UNIT-b."))
def split(roster: Roster, unit: str, figures: Words, names: tuple[str, str] | None) -> Outcome:
    return skirmish.split(roster, unit, first=figure_ids(figures, roster, unit), names=names)


@play_command(translatable("Join the halves of a split squad (K11). UNIT is the squad, or either half."), "join")
@unit_argument
def join(roster: Roster, unit: str) -> Outcome:
    return skirmish.join(roster, unit)
