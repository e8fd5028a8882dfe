import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from etatmajor.core import memory


def test_work_never_exceeds_the_budget_and_what_is_larger_runs_alone():
    budget, running, seen, lock = memory.Budget(10), [], [], threading.Lock()

    def work(amount):
        with budget.taking(amount):
            with lock:
                running.append(amount)
                seen.append(list(running))
            time.sleep(0.002)
            with lock:
                running.remove(amount)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, [3, 4, 30, 5, 2, 9] * 5))
    assert len(seen) == 30
    assert all(sum(each) <= 10 or each == [30] for each in seen)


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
