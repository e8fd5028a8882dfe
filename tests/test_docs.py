"""The manual's examples run, and it names every command, option and setting."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import click
import pytest

from etatmajor.campaign import Settings
from etatmajor.cli.main import main
from etatmajor.formats.campaign import parse_position

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.S)
    assert found
    return found


def commands(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield from commands(command, (*path, name)) if isinstance(command, click.Group) else [((*path, name), command)]


def test_the_campaign_examples_run(cli, capsys):
    for line in "".join(blocks("campaign-commands.md", "sh")).splitlines():
        cli(*shlex.split(line)[1:])
    exec("\n".join(blocks("campaign-commands.md", "python")), {})
    assert "Bataille 131-1" in capsys.readouterr().out
    assert len(parse_position(blocks("campaign-files.md", "toml")[0]).formations) == 2


def test_the_stored_campaigns_examples_run(cli, capsys):
    for line in "".join(blocks("campaign-stored.md", "sh")).splitlines():
        cli(*shlex.split(line)[1:])
    exec("\n".join(blocks("campaign-stored.md", "python")), {})
    assert "1941-07-15" in capsys.readouterr().out


def test_every_command_and_option_is_documented():
    missing = []
    for path, command in commands(main):
        pages = "".join(text for name, text in PAGES.items() if name.startswith((path[0], "web", "hosting", "umpire")))
        names = [" ".join(path[-2:]), *(param.opts[0] for param in command.params if isinstance(param, click.Option))]
        missing += [(path, name) for name in names if not re.search(rf"{name}\b", pages)]
    assert missing == []


def test_every_campaign_setting_is_documented():
    assert [field.name for field in fields(Settings) if f"`{field.name}`" not in PAGES["campaign-files.md"]] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    links = re.findall(r"\]\((?!https?:)([^)#]+)", PAGES[page])
    assert [link for link in links if not (folder / link).exists()] == []
