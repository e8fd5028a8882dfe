import os
import pickle
import re
import signal
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from etatmajor import InputError, supply
from etatmajor.core import time_limit
from etatmajor.core.dice import GivenDice, TooFewDice
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.formats import campaign as campaign_files
from etatmajor.formats import skirmish as skirmish_files
from etatmajor.formats import supply as supply_files


@pytest.fixture(autouse=True)
def no_temporary_file_is_left(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    assert not list(folder.iterdir())


@pytest.mark.parametrize(
    ("files", "example"), [(campaign_files, "europe-1941"), (supply_files, "levant-1941"), (skirmish_files, "village")]
)
@pytest.mark.slow
def test_the_values_of_each_game_come_back_whole(files, example):
    assert in_subprocess(files.read_example, example) == files.read_example(example)


def test_a_board_is_pickled_without_the_tables_of_its_searches():
    position = supply_files.read_example("lessons")
    side, before = next(iter(position.sides)), pickle.dumps(position)
    result = supply.trace(position, side)
    assert pickle.dumps(position) == before
    assert supply.trace(pickle.loads(before), side) == result


def test_bad_input_comes_back_with_every_problem():
    text = 'titel = "x"\n[map]\nfirst = "one"\n'
    with pytest.raises(InputError) as here:
        supply_files.parse_position(text)
    with pytest.raises(InputError) as there:
        in_subprocess(supply_files.parse_position, text)
    assert there.value.problems == here.value.problems and len(here.value.problems) > 1


def test_an_error_of_a_narrower_kind_keeps_its_values():
    with pytest.raises(TooFewDice, match="0 given, and one more is needed for pursuit") as error:
        in_subprocess(GivenDice([]).roll, "pursuit")
    assert error.value.given == 0


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(in_subprocess, [abs] * 3, [-1, -2, -3])) == [1, 2, 3]


def test_what_the_child_prints_is_not_taken_for_its_answer():
    assert in_subprocess(print, "noise") is None


def test_the_child_needs_neither_django_nor_the_main_module(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "from etatmajor.core.subprocesses import in_subprocess\n"
        "print(in_subprocess(eval, \"'django' in __import__('sys').modules\"))\n",
        encoding="utf-8",
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "False\n"


def test_a_child_inside_c_code_is_ended(monkeypatch):
    children = []

    class Recorded(subprocess.Popen):
        def __enter__(self):
            children.append(self)
            return self

    monkeypatch.setattr(subprocess, "Popen", Recorded)
    monkeypatch.setattr(time_limit, "MOST_SECONDS", 0.3)
    with pytest.raises(InputError, match="gives up"):
        in_subprocess(re.fullmatch, "(a+)+b", "a" * 100)
    assert [bool(child.returncode) for child in children] == [True]


def test_the_temporary_folders_of_a_child_go_with_it():
    assert not Path(in_subprocess(tempfile.mkdtemp)).exists()


@pytest.mark.parametrize("call", [(os._exit, 3), (signal.raise_signal, signal.SIGTERM), (int, "a secret")])
def test_a_child_that_dies_gives_a_clear_error_and_logs_no_input(call, capfd):
    with pytest.raises(InputError, match="stopped unexpectedly"):
        in_subprocess(*call)
    assert "secret" not in capfd.readouterr().err
