import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from etatmajor.core import memory


def test_work_never_exceeds_the_budget_and_what_is_larger_runs_alone():
    budget, running, seen, lock = memory.Budget(10), [], [], threading.Lock()

    def work(amount):
        budget.take(amount)
        with lock:
            running.append(amount)
            seen.append(list(running))
        time.sleep(0.002)
        with lock:
            running.remove(amount)
        budget.give_back(amount)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, [3, 4, 30, 5, 2, 9] * 5))
    assert len(seen) == 30
    assert all(sum(each) <= 10 or each == [30] for each in seen)


@pytest.mark.parametrize(("others", "asked", "left"), [(0, 380, [120, 200]), (200, 200, [120]), (0, 600, [])])
def test_caches_are_emptied_as_far_as_all_the_work_under_way_needs(monkeypatch, others, asked, left):
    held = [120, 200]
    caches = [memory.LargeCache(lambda size=size: size * (size in held), partial(held.remove, size)) for size in held]
    monkeypatch.setattr(memory, "large_caches", caches)
    monkeypatch.setattr(memory, "_shared", budget := memory.Budget(memory.SHARED_MEGABYTES))
    budget.take(others)
    with memory.heavy(asked):
        assert held == left


def test_work_that_asks_for_more_midway_cannot_block_another_that_does(monkeypatch):
    monkeypatch.setattr(memory, "_shared", budget := memory.Budget(10))
    both = threading.Barrier(2)

    def work(_):
        with memory.heavy(5):
            both.wait(30)
            with memory.heavy(5):
                return True

    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(work, range(2)))
    budget.take(10, patience=0)
    with pytest.raises(memory.Busy):
        budget.take(1, patience=0)
