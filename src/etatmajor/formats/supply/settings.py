"""`[settings]`, in and out."""

from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from etatmajor.core import Message
from etatmajor.formats.supply.values import exact, mobility, points, size, written
from etatmajor.formats.validation import Table
from etatmajor.formats.values import BadValue, Convert, expected, list_of, whole
from etatmajor.supply.settings import MOST_HITS, Settings


def _rising(value: object, least: int = 0, most: int = 100) -> tuple[int, ...]:
    numbers = list_of(whole(least, most))(value)
    if any(one > other for one, other in pairwise(numbers)):
        raise BadValue(Message("these numbers must not go down"))
    return numbers


def _port_percent(value: object) -> tuple[int, ...]:
    numbers = list_of(whole(0, 100))(value)
    if len(numbers) != MOST_HITS:
        raise BadValue(Message("give {count} numbers, one for each hit", count=MOST_HITS))
    return numbers


def _percentages(value: object) -> tuple[int, ...]:
    if len(row := list_of(whole(0, 100))(value)) != 6:
        raise BadValue(Message("this row needs six percentages, one for each roll of a die"))
    return row


def _factor(value: object) -> Fraction:
    if (amount := exact(value)) is None or not 0 < amount <= 100 or amount.denominator > 100:
        raise expected(Message('a number above 0 and up to 100, such as 2 or "1/2"'), value)
    return amount


CONVERTERS: dict[str, Convert[Any]] = {
    "zones_stop": list_of(mobility),
    "draw_range": points,
    "draw_mobility": mobility,
    "re_per_token": size,
    "tokens_per_point": whole(1, 100),
    "plan_effort": whole(0, 10**8),
    "port_percent": _port_percent,
    "port_points": points,
    "refill_tokens": whole(1, 100),
    **dict.fromkeys(("handling_share", "truck_allowance", "wagon_allowance", "slow_allowance"), points),
    **dict.fromkeys(("truck_extender_range", "wagon_extender_range"), points),
    **dict.fromkeys(("slow_rail_factor", "multi_track_factor", "trainbusting_factor"), _factor),
    **dict.fromkeys(("capture_dump", "capture_trucks", "capture_wagons", "demolition"), _percentages),
    **dict.fromkeys(("extender_points", "truck_retreat", "wagon_retreat"), whole(1, 100)),
    "haul_effort": whole(100, 20_000),
    "large_stack": whole(1),
    "large_stack_modifier": whole(0, 100),
    "attrition_losses": _rising,
    **dict.fromkeys(("attack_tokens", "defence_tokens", "small_defence_tokens"), whole(1, 100)),
    "small_defence_re": size,
    **dict.fromkeys(("formation_fuel", "hq_fuel", "single_fuel"), whole(1, 100)),
    "disorganized_barrage": points,
    **dict.fromkeys(("barrage_strengths", "facility_strengths"), partial(_rising, most=10_000)),
    **dict.fromkeys(("barrage_tokens", "facility_tokens"), partial(_rising, least=1)),
    "breakout_range": whole(0, 1000),
    "breakout_roll": whole(1, 12),
    "breakout_bonus": whole(0, 6),
}


def read_settings(table: Table) -> Settings:
    usual = Settings()
    given = table.optional(vars(usual), **CONVERTERS)
    rows = table.table("attrition")
    attrition = {rating: rows.get(str(rating), _rising, row) for rating, row in usual.attrition.items()}
    columns = len(given["attrition_losses"])
    for rating, row in attrition.items():
        if len(row) != columns:
            cause = Message("this row needs {count} rolls, one for each column of steps lost", count=columns)
            rows.complain(str(rating), cause, "S12")
    for target in ("barrage", "facility"):
        if len(given[f"{target}_tokens"]) != (count := len(given[f"{target}_strengths"]) + 1):
            cause = Message("this row needs {count} costs: one for each strength, and one for any more", count=count)
            table.complain(f"{target}_tokens", cause, "S18")
    return Settings(**given, attrition=attrition)


def settings_entries(settings: Settings, every: bool = False) -> dict[str, object]:
    """What differs from the rules, or else every setting."""
    usual, entries = Settings(), dict[str, object]()
    for name, value in vars(settings).items():
        if value != getattr(usual, name) or every:
            entries[name] = written(value) if isinstance(value, Fraction) else value
    if "attrition" in entries:
        entries["attrition"] = {str(rating): row for rating, row in settings.attrition.items()}
    return entries
