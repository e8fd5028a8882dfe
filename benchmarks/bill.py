"""A bill for 40 units on the monster map, with supply to spare and with too little, in processor time."""

import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from benchmarks.supply import monster
from benchmarks.timing import Figure, command_seconds, seconds
from etatmajor import supply
from etatmajor.formats.supply import write_position
from etatmajor.supply import Expense, Position

CORPS = (6, 7, 8)  # neighbours, which share their dumps


def offensive(tokens: int) -> tuple[Position, list[Expense]]:
    """Forty motorized units move, and then fire or attack, corps by corps. Each dump holds this many tokens."""
    position = monster()
    own = position.sides["allies"]
    names = [f"{corps}-{member}" for corps in CORPS for member in range(14)][:40]
    guns = [name for name in names if name.endswith(("-8", "-9"))]
    units = [replace(own.units[name], mobility="track", barrage=Fraction(12 * (name in guns))) for name in names]
    expenses = [Expense("fuel", names)]
    for corps in CORPS:
        members = [name for name in names if name.startswith(f"{corps}-")]
        expenses.append(Expense("barrage", [name for name in members if name in guns]))
        expenses.append(Expense("attack", [name for name in members if name not in guns]))
    # More dumps along this front, so that the units have a choice of them.
    dumps = [*own.dumps, *(own.units[f"{corps}-14"].hex for corps in CORPS)]
    return position.with_units("allies", units).with_side("allies", dumps=dict.fromkeys(dumps, tokens)), expenses


def run() -> Iterator[Figure]:
    for what, tokens in (("with supply to spare", 100), ("that empties some dumps", 24), ("with too little", 8)):
        position, expenses = offensive(tokens)
        found = supply.bill(position, "allies", expenses)
        if not found.exact:
            raise AssertionError("the bill is not proved best")
        (taken,) = seconds(partial(supply.bill, position, "allies", expenses), repeats=5, clock=time.process_time)
        paid = f"{sum(found.spent.values())}T of {found.cost()}T paid"
        yield Figure(f"a bill for 40 units, {what} ({paid})", taken * 1000, "ms", at_most=200)

    with tempfile.TemporaryDirectory() as folder:
        write_position(position, path := Path(folder, "position.toml"))
        flags = [word for expense in expenses for name in expense.units for word in (f"--{expense.kind}", name)]
        command = ("supply", "bill", path, "--side", "allies", *flags, "--json")
        yield Figure("the whole command, with too little", command_seconds(*command), "s")
