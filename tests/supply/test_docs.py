"""The guide's commands and code run, and nothing is left out of it."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

from etatmajor.formats.supply import parse_position, read_position
from etatmajor.reports.supply import messages
from etatmajor.supply import Settings, Unit, trace

DOCS = Path(__file__).parents[2] / "docs"
GUIDE, FILES, LESSONS = (
    (DOCS / f"supply-{name}.md").read_text(encoding="utf-8") for name in ("commands", "files", "lessons")
)


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    assert found
    return found


def test_the_commands_and_the_code_run(cli):
    for line in "".join(blocks(GUIDE + LESSONS, "sh")).splitlines():
        cli(*shlex.split(re.sub(r" --(picture|report) \S+", "", line))[1:])  # pictures have their own tests
    exec(blocks(GUIDE, "python")[0], {})
    assert read_position("after.toml").sides["allies"].dumps["24.26"] == 0


def test_the_sample_file_traces():
    assert trace(parse_position(blocks(FILES, "toml")[0]), "allies").units["2/25"].railhead == "47.27"


def test_every_key_is_in_the_guide():
    keys = [field.name for field in (*fields(Settings), *fields(Unit)[1:])]
    assert [key for key in keys if f"`{key}" not in FILES] == []


def test_the_lessons_tell_what_happens(cli):
    cli("supply", "example", "lessons")
    first, second, third = (
        trace(read_position(f"{name}.toml"), "allies") for name in ("position", "throw", "formation")
    )
    assert (first.units["2/14"].route.cost, first.stretches[0][-1]) == (4, "28.20")
    assert re.search("> (.*)", LESSONS)[1] in messages(first)["2/16"]
    assert (second.units["2/14"].route.cost, second.stretches[0][-1]) == (8, "30.17")
    assert "falls 2 truck points short" in messages(second)["2/16"]
    assert ([unit.status for unit in third.units.values()], third.tokens) == (["draw", "draw", "eats"], {"21.20": 1})
