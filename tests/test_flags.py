"""Only `cli` names a flag. Lower layers name an argument, and a command shows its own flag for it."""

import ast
import re
from pathlib import Path

import click
import pytest

import etatmajor
from etatmajor.cli.main import main
from etatmajor.formats.values import dice_rolls
from etatmajor.reports.language import Language

PACKAGE = Path(etatmajor.__file__).parent
BELOW_CLI = {
    path: list(ast.walk(ast.parse(path.read_bytes())))
    for path in PACKAGE.rglob("*.py")
    if path.relative_to(PACKAGE).parts[0] != "cli"
}
# A site with no account tells its owner the whole command to type on the server.
QUOTED = "etatmajor account NAME --admin"


def test_no_flag_is_named_below_cli():
    named = [
        f"{path}:{node.lineno}"
        for path, nodes in BELOW_CLI.items()
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if re.search(r"""(^|[\s("'`])(?<!var\()--[a-z]""", node.value.replace(QUOTED, ""))
    ]
    assert named == []


def options(command):
    yield from (param.name for param in command.params if isinstance(param, click.Option))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from options(command.get_command(context, name))


def test_every_hint_is_an_option_of_some_command():
    hinted = {
        argument.value
        for nodes in BELOW_CLI.values()
        for node in nodes
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "argument_hint"
        for argument in node.args
    }
    assert "area" in hinted and hinted <= set(options(main))


@pytest.mark.parametrize("code", ["en", "fr", "es"])
def test_a_command_shows_the_flag_and_a_page_does_not(cli, code):
    with pytest.raises(etatmajor.InputError) as error:
        dice_rolls("six")
    said = Language(code).show(error.value.problems[0].message)
    assert said.endswith("six")
    cli("skirmish", "example", "us")
    assert cli("skirmish", "morale", "us.toml", "--dice", "six", "--lang", code, code=2).stderr == f"{said} (--dice)\n"


def test_the_flags_are_those_of_the_command_that_is_run(cli):
    cli("supply", "example", "levant-1941")
    said = " ".join(cli("supply", "trace", "position.toml", "--side", "allies").stdout.split())
    assert "or have them rolled (--dice, --roll)." in said
    cli("campaign", "create", "club", "--from", "europe-1941")
    assert cli("campaign", "secret", "club", "axis", code=2).stderr == "give a reason, for the journal (--reason)\n"
