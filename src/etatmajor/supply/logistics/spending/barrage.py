"""The cost of a barrage, and the ways to pay for one (S18)."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.logistics.spending.purchases import Purchase, Stage, undominated
from etatmajor.supply.position import Unit, rounded
from etatmajor.supply.settings import Settings

_HALF = Fraction(1, 2)


def strength(units: Iterable[Unit], settings: Settings) -> int:
    return rounded(sum((_strength(unit, settings) for unit in units), Fraction()))


def barrage_cost(stage: Stage, units: Sequence[Unit]) -> int:
    tops, tokens = _table(stage)
    return tokens[bisect_left(tops, strength(units, stage.stores.survey.position.settings))] if units else 0


def barrage_purchases(stage: Stage) -> list[Purchase]:
    return undominated(_purchases(stage))


def _purchases(stage: Stage) -> Iterator[Purchase]:
    """For each source and each column of the table, the most units that can fire."""
    settings, stores = stage.stores.survey.position.settings, stage.stores
    for source, served in stage.sources(stage.units).items():
        offered = set.union(*served.values())
        for formation in dict.fromkeys([None, *map(stores.formation, stores.in_order(offered))]):
            # An organic truck helps only if none but its own formation fires.
            reach = stores.in_order(store for store in offered if stores.formation(store) in (None, formation))
            able = [unit for unit in stage.units if unit.name in served and formation in (None, unit.formation)]
            for top in (*_table(stage)[0], math.inf):
                if firing := _most_within(able, top, settings):
                    cost, group = barrage_cost(stage, firing), ("barrage", stage.number)
                    yield Purchase(stage.number, "barrage", cost, reach, stage.needs(firing), group, source.hq)
                if len(firing) == len(able):
                    break


def _most_within(units: Sequence[Unit], top: float, settings: Settings) -> list[Unit]:
    """The most units whose strength rounds to `top` or less, and then those named first."""
    strengths = [_strength(unit, settings) for unit in units]
    room, waiting, taken = top + _HALF, sorted(strengths), list[Unit]()
    count = sum(total < room for total in accumulate(waiting))
    for unit, own in zip(units, strengths, strict=True):
        check_deadline()
        waiting.remove(own)
        if len(taken) < count and own + sum(waiting[: count - len(taken) - 1]) < room:
            taken.append(unit)
            room -= own
    return taken


def _strength(unit: Unit, settings: Settings) -> Fraction:
    return unit.barrage * (settings.disorganized_barrage if unit.mode == "disorganized" else 1)


def _table(stage: Stage) -> tuple[Sequence[int], Sequence[int]]:
    settings = stage.stores.survey.position.settings
    if stage.kind == "facility":
        return settings.facility_strengths, settings.facility_tokens
    return settings.barrage_strengths, settings.barrage_tokens
