"""The commands that start and check a roster."""

from pathlib import Path

import click

from etatmajor import skirmish
from etatmajor.cli.commands import command
from etatmajor.cli.common import PATH, json_option, path_option
from etatmajor.cli.language import language, say
from etatmajor.cli.output import print_document, print_json, print_written
from etatmajor.cli.progress import echo
from etatmajor.cli.skirmish.options import deliver, point, roster_argument, rules_option, save_option
from etatmajor.core import Message, Problem, refuse, translatable
from etatmajor.formats.examples import write_example
from etatmajor.formats.output import write_new_files
from etatmajor.formats.skirmish import read_roster
from etatmajor.formats.skirmish.reading import read_character, read_rules
from etatmajor.formats.skirmish.settings import rules_template
from etatmajor.formats.skirmish.writing import figure_to_toml
from etatmajor.reports.document import printable
from etatmajor.reports.skirmish import check_document, check_json
from etatmajor.reports.skirmish.data import ruling_json
from etatmajor.reports.skirmish.documents import character_document
from etatmajor.skirmish.characters import conversion

_RULES_HEAD = (
    translatable("These values stand in for tables of CeM that etatmajor does not have."),
    translatable("Put in those of your rulebook, and give this file to any command with --rules."),
    translatable("Delete the lines that you cannot confirm: their values stay marked as stand-ins."),
)


@command(translatable("Check formation, and give fire and morale as of the morale phase. Changes nothing."), "check")
@roster_argument
@rules_option
@json_option
def check(roster: Path, rules: Path | None, as_json: bool) -> None:
    read = read_roster(roster, rules=rules)
    if as_json:
        print_json(check_json(read, skirmish.check(read), language=language()))
    else:
        print_document(check_document(read, skirmish.check(read), language=language()))


@command(translatable("Write a ready roster: village, german, us, british or soviet."), "example")
@click.argument("name")
@click.option("--out", type=PATH, default=".", metavar="DIR", help=translatable("The folder for the roster."))
def example(name: str, out: Path) -> None:
    print_written(write_example("skirmish", name.lower(), out))


@command(
    translatable("Write the stand-in values to a file, to correct from your rulebook and give to --rules."), "rules"
)
@path_option("--out", "FILE", translatable("The rules file to write."), required=True)
def rules(out: Path) -> None:
    head = "".join(f"# {say(line)}\n" for line in _RULES_HEAD)
    write_new_files({out: head + rules_template(say)})
    print_written([out])


@command(translatable("Turn a role-playing character into a figure (K13)."), "character")
@click.argument("name")
@click.option("--will", type=int, required=True, metavar="N", help=translatable("The character's will."))
@click.option("--weapon", metavar="WEAPON", help=translatable("The weapon carried, such as smg or rifle."))
@click.option(
    "--skill", "skills", nargs=2, multiple=True, metavar="NAME N", help=translatable("A combat skill and its level.")
)
@click.option("--best", is_flag=True, help=translatable("Use the best skill, even if the weapon has one."))
@click.option("--into", type=(PATH, str), metavar="ROSTER UNIT", help=translatable("Add the figure to this unit."))
@click.option("--at", nargs=2, metavar="X Y", help=translatable("Its position, if the unit has positions."))
@save_option
@rules_option
@json_option
def character(
    name: str,
    will: int,
    weapon: str | None,
    skills: list[tuple[str, str]],
    best: bool,
    into: tuple[Path, str] | None,
    at: tuple[str, str] | None,
    out: Path | None,
    rules: Path | None,
    as_json: bool,
) -> None:
    problems = [Problem(Message("say which roster and unit with --into"), "--out")] if out and not into else []
    if len(dict(skills)) < len(skills):
        problems.append(Problem(Message("this name is given twice"), "--skill", "K13"))
    position = at and list(point(*at, "--at", problems))
    refuse(problems)
    roster = read_roster(into[0], rules=rules) if into else skirmish.Roster({}, settings=read_rules(rules))
    row = {"id": name, "weapon": weapon, "will": will, "skills": dict(skills), "use_best": best, "at": position}
    figure = read_character(row, roster.settings)
    if into:
        deliver(skirmish.enlist(roster, into[1], figure), out, as_json)
        return
    told = conversion("", figure, roster.settings)
    if as_json:
        values = {"id": figure.id, "type": figure.type, "weapon": figure.weapon, "morale": figure.morale}
        print_json({"figure": values, "rulings": [ruling_json(told, roster, language())]})
    else:
        print_document(character_document(told, language()))
        echo("\n" + say("Its line in a unit's figures:"))
        echo(printable(figure_to_toml(figure)))  # not in the document, which would wrap it
