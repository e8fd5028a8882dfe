import pytest

from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from trials import random_turns


def figures(turns):
    return {figure.name: figure.value for figure in random_turns.run(turns)}


@pytest.mark.slow
def test_a_few_random_turns_reach_battles_and_no_fault(monkeypatch):
    monkeypatch.setattr(random_turns, "LONGEST_CAMPAIGN", 4)
    found = figures(12)
    assert (found["Turns played"], found["Crashes"], found["Positions that cannot go on"]) == (12, 0, 0)
    assert (found["of which on Europe 1941"], found["of which in a stored campaign"]) == (4, 4)
    assert found["Battles won"] > 0


def test_a_crash_and_a_dead_end_are_counted(monkeypatch, capsys):
    errors = [ZeroDivisionError(), refusal(Message("no"))]

    def fail(*_, **__):
        raise errors.pop()

    monkeypatch.setattr(random_turns, "resolve", fail)
    found = figures(2)
    assert (found["Crashes"], found["Positions that cannot go on"]) == (1, 1)
    assert "Seed 1: Traceback" in capsys.readouterr().err
