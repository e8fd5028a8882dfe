import os
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from etatmajor.core.shared_work import SharedWork


def meet(mine, other, folder):
    """It ends only if another job runs at the same time."""
    Path(folder, mine).touch()
    wait_until_begun(Path(folder, other))
    return os.getpid()


def die_unless_in(process):
    if os.getpid() != process:
        os._exit(1)
    return "done here"


def wait_until_begun(file):
    while not file.exists():
        time.sleep(0.01)


@pytest.mark.slow
def test_both_processes_work_at_once(tmp_path):
    with SharedWork(tmp_path) as shared:
        shared.add("first", partial(meet, "a", "b"))
        shared.add("second", partial(meet, "b", "a"))
        wait_until_begun(tmp_path / "a")
        done = dict(shared.results())
    assert done["first"] != done["second"] == os.getpid()


@pytest.mark.slow
def test_the_jobs_of_a_process_that_dies_are_done_here():
    with SharedWork(os.getpid()) as shared:
        for name in "abc":
            shared.add(name, die_unless_in)
        shared._child.result().wait()
        assert dict(shared.results()) == dict.fromkeys("abc", "done here")


@pytest.mark.parametrize("trouble", ["cannot start", "prints a greeting"])
def test_a_process_that_is_of_no_use_holds_nothing_up(trouble, tmp_path, monkeypatch):
    if trouble == "cannot start":
        monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    else:
        (tmp_path / "sitecustomize.py").write_text("print('Bienvenue', flush=True)", encoding="ascii")
        monkeypatch.syspath_prepend(tmp_path)
    with SharedWork("12") as shared:
        shared.add("long", partial(max, "0" * 10**6))
        shared.add("number", int)
        assert all(made.exception() for _, made in shared._jobs.values())
        assert dict(shared.results()) == {"long": "12", "number": 12}


def test_a_job_raises_its_own_error():
    with SharedWork("many") as shared:
        shared.add("count", int)
        with pytest.raises(ValueError, match="many"):
            shared.result("count")


@pytest.mark.slow
def test_leaving_ends_the_other_process_in_the_middle_of_a_job(tmp_path):
    with SharedWork(tmp_path) as shared:
        shared.add("endless", partial(meet, "a", "never"))
        wait_until_begun(tmp_path / "a")
    assert shared._child.result().returncode
