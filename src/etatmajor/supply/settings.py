"""Every number and table of the rules. A position file overrides them under `[settings]`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, get_args

Mobility = Literal["leg", "track", "truck"]
MOBILITIES: tuple[Mobility, ...] = get_args(Mobility)
MOST_HITS = 4  # on a port

_ATTRITION = {
    5: (8, 10, 11, 12),
    4: (7, 9, 10, 11),
    3: (5, 7, 9, 11),
    2: (3, 5, 7, 9),
    1: (2, 4, 6, 8),
    0: (0, 3, 5, 7),
}


@dataclass(frozen=True)
class Settings:
    """The numbers of the rules, each with the game's value as its default."""

    zones_stop: tuple[Mobility, ...] = ("truck",)  # S2
    draw_range: Fraction = Fraction(5)  # S6
    draw_mobility: Mobility = "truck"
    re_per_token: Fraction = Fraction(2)  # S10
    tokens_per_point: int = 4
    plan_effort: int = 30_000  # S11: the work allowed on one contest that is too large to be sure of
    large_stack: int = 5  # S12: from this many steps...
    large_stack_modifier: int = 3  # ...add this to the roll
    attrition_losses: tuple[int, ...] = (0, 1, 2, 4)
    # By action rating, the highest roll for each of those losses.
    attrition: Mapping[int, tuple[int, ...]] = field(default_factory=_ATTRITION.copy)
    port_percent: tuple[int, ...] = (80, 60, 40, 20)  # S16: of its capacity, after one to four hits
    port_points: Fraction = Fraction(1)  # the capacity that a source needs
    refill_tokens: int = 2  # S17: for a level of stocks, or for each RE of a multi-step unit
    handling_share: Fraction = Fraction(1, 10)  # S19: of its allowance, for a transport to load or unload
    truck_allowance: Fraction = Fraction(45)
    wagon_allowance: Fraction = Fraction(10)  # and the most that a wagon has (S20)
    extender_points: int = 5
    truck_extender_range: Fraction = Fraction(20)
    wagon_extender_range: Fraction = Fraction(10)
    slow_allowance: Fraction = Fraction(6)  # a leg unit with from 1 to this many points...
    slow_rail_factor: Fraction = Fraction(1, 2)  # ...costs this much by rail
    multi_track_factor: Fraction = Fraction(1, 2)
    trainbusting_factor: Fraction = Fraction(2)
    haul_effort: int = 1500  # the trips that one step of a haul's search may weigh
    capture_dump: tuple[int, ...] = (0, 25, 25, 50, 50, 75)  # S20: percentages, by die
    capture_trucks: tuple[int, ...] = (0, 0, 25, 50, 50, 75)
    capture_wagons: tuple[int, ...] = (0, 0, 25, 50, 75, 100)
    demolition: tuple[int, ...] = (25, 50, 50, 75, 75, 100)
    truck_retreat: int = 10  # hexes
    wagon_retreat: int = 5
    attack_tokens: int = 1  # S18: for each step
    defence_tokens: int = 2
    small_defence_re: Fraction = Fraction(1)  # defenders of up to this size...
    small_defence_tokens: int = 1  # ...pay this instead
    formation_fuel: int = 4
    hq_fuel: int = 4
    single_fuel: int = 1
    disorganized_barrage: Fraction = Fraction(1, 2)  # what is left of a unit's strength
    # The highest strength of each column but the last, and the tokens of every column.
    barrage_strengths: tuple[int, ...] = (2, 11, 24, 40, 68, 116)
    barrage_tokens: tuple[int, ...] = (1, 2, 3, 4, 6, 8, 10)
    facility_strengths: tuple[int, ...] = (10, 20, 40, 80)
    facility_tokens: tuple[int, ...] = (1, 2, 4, 6, 8)
    breakout_range: int = 15  # S21: in hexes
    breakout_roll: int = 5  # the lowest that escapes
    breakout_bonus: int = 1  # on the first turn without trace
