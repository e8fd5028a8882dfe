"""A command that stops after its change is stored says so, and says how to get what is missing."""

import shlex
import signal
from pathlib import Path

import pytest
from django.db import connections

from etatmajor import store
from etatmajor.cli.campaign import output
from etatmajor.reports.campaign.map import files

KEPT = "The change itself is kept, so do not run this command again."


def press_ctrl_c(*_, **__):
    signal.raise_signal(signal.SIGINT)


@pytest.fixture(autouse=True)
def as_in_a_terminal():
    """A process that is started in the background inherits a deaf ear."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def entries(club):
    with store.reading(club.name) as journal:
        return journal.last.number


def test_ctrl_c_while_drawing_gives_the_command_for_the_same_reports(new_club, cli, monkeypatch):
    club = new_club("our club")
    monkeypatch.setattr(files, "paint", lambda series, _: [b""] * len(series.pictures))
    with monkeypatch.context() as pressing:
        pressing.setattr(output, "report_files", press_ctrl_c)
        said = club("advance", "--report", "my reports", code=1)
    assert f"Interrupted.\n{KEPT}\nEntry " in said
    cli(*shlex.split(said.rpartition("run: etatmajor ")[2]))
    club.edit("undo")
    club("advance", "--report", "whole")
    assert Path("my reports/axis/order-form.txt").read_bytes() == Path("whole/axis/order-form.txt").read_bytes()
    assert {path.name for path in Path("my reports").rglob("*")} == {path.name for path in Path("whole").rglob("*")}


def test_ctrl_c_during_the_commit_still_says_what_was_kept(club, monkeypatch):
    before, commit = entries(club), connections["default"].commit
    monkeypatch.setattr(connections["default"], "commit", lambda: (commit(), press_ctrl_c()))
    assert KEPT in club("advance", code=1)
    assert entries(club) > before


def test_ctrl_c_before_the_commit_keeps_nothing_and_claims_nothing(club, monkeypatch):
    before, advance = entries(club), store.advance
    monkeypatch.setattr(store, "advance", lambda *given, **named: (advance(*given, **named), press_ctrl_c()))
    assert club("advance", code=1) == "Interrupted.\n"
    assert entries(club) == before


@pytest.mark.parametrize(
    "line",
    [
        "lock",
        "edit reinforce|axis/180|-200|--reason|a test",
        "battle result|2-1|--winner|axis",
        "overrule|axis/180|commands|--reason|a test",
    ],
)
def test_a_closed_pipe_does_not_hide_a_change(club, monkeypatch, line):
    def closed(*_):
        raise BrokenPipeError(32, "Broken pipe")

    club.fight()
    before = entries(club)
    monkeypatch.setattr(output, "finish", closed)
    assert KEPT in club(*line.split("|"), code=1)
    assert entries(club) > before
