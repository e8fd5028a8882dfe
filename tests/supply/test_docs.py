"""The manual's sample and lessons are true, and no key is left out of it."""

import re
from dataclasses import fields

import pytest

from etatmajor.formats.supply import parse_position, read_plan, read_position
from etatmajor.reports.supply import bill_document, messages
from etatmajor.supply import Settings, Unit, bill, trace
from tests.manual import PAGES, blocks

FILES, LESSONS = PAGES["supply-files.md"], PAGES["supply-lessons.md"]


def test_the_sample_file_traces():
    assert trace(parse_position(blocks("supply-files.md", "toml")[0]), "allies").units["2/25"].railhead == "47.27"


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


@pytest.mark.slow
def test_the_lesson_on_the_offensive_tells_what_happens(cli):
    cli("supply", "example", "levant-1941")
    position = read_position("position.toml")
    plan = read_plan("offensive.toml", position, "allies")
    found = bill(position, "allies", plan)
    table = [(int(cost), int(spent)) for cost, spent in re.findall(r"\| (\d+)T \| (\d+)T \|", LESSONS)]
    assert [(charge.cost, charge.spent) for charge in found.charges] == table
    assert f"> {bill_document(found)[1].text}" in LESSONS
    assert {(entry.dump, entry.hq) for entry in found.entries} == {("28.20", "Gentforce")}
    without = bill(position, "allies", [expense for expense in plan if expense.kind != "barrage"])
    assert (without.cost(), without.stocks) == (8, {})
