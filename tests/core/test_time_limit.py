from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from types import SimpleNamespace

import pytest

from etatmajor import InputError, skirmish, supply
from etatmajor.core import time_limit
from etatmajor.formats import skirmish as skirmish_files
from etatmajor.formats import supply as supply_files
from etatmajor.reports.supply import draw_position

FREE_GROUND = """
map = { first = "1.1", last = "60.60", low_columns = "even", terrain = "open" }
costs.open = { leg = 0, track = 0, truck = 0 }
sides.a = { sources = ["60.60"], units.U.hex = "1.1" }
"""


@pytest.fixture(autouse=True)
def a_second_passes_at_each_check(monkeypatch):
    monkeypatch.setattr(time_limit, "time", SimpleNamespace(monotonic=partial(next, count(1))))


def works():
    position = supply_files.read_example("levant-1941")
    side = next(iter(position.sides))
    cut_off = position.with_side(side, sources=())
    unit = next(iter(position.sides[side].units))
    free = supply_files.parse_position(FREE_GROUND)
    return {
        "trace": lambda: partial(supply.trace, position, side),
        "one search over free ground": lambda: partial(supply.trace, free, "a"),
        "what if": lambda: partial(supply.what_if, supply.trace(position, side), supply.Remove(side, unit)),
        "threats": lambda: partial(supply.threats, supply.trace(position, side)),
        "reach": lambda: partial(supply.reach, supply.trace(position, side), unit),
        "fixes": lambda: partial(supply.fixes, supply.trace(cut_off, side), unit),
        "explain": lambda: partial(supply.explain, supply.trace(cut_off, side)),
        "drawing": lambda: partial(draw_position, position),
        "formation": lambda: partial(skirmish.check, skirmish_files.read_example("village")),
    }


@pytest.mark.parametrize("prepare", [pytest.param(prepare, id=name) for name, prepare in works().items()])
def test_long_work_stops_at_the_first_check_after_the_deadline(prepare, monkeypatch):
    monkeypatch.setattr(time_limit, "MOST_SECONDS", 5)
    work = prepare()
    with pytest.raises(InputError, match="gives up on this after 5 seconds"), time_limit.time_limit():
        work()
    assert time_limit.time.monotonic() == 8  # one reading set the deadline, five passed, and one stopped the work


def test_a_limit_holds_only_in_its_own_block_and_thread(monkeypatch):
    monkeypatch.setattr(time_limit, "MOST_SECONDS", 0)
    with pytest.raises(InputError), time_limit.time_limit(), ThreadPoolExecutor(1) as pool:
        assert pool.submit(time_limit.check_deadline).exception() is None
        time_limit.check_deadline()
    assert supply.trace(supply_files.parse_position(FREE_GROUND), "a").units["U"].status == "draw"
