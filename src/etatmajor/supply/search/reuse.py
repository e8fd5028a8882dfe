"""What a change to a position cannot have touched, so that a what-if need not work it out again."""

from collections.abc import Set

from etatmajor.supply.grid import Cell
from etatmajor.supply.position import Unit
from etatmajor.supply.search.suppliers import Choice, PartyKey, Survey, party_key


def kept_choices(survey: Survey, earlier: Survey) -> dict[PartyKey, Choice]:
    """The choices of `earlier`, which `survey` was made from, for the parties whose counters and paths are the same."""
    side, old = survey.side, earlier.side
    taken = survey.field.held ^ earlier.field.held
    if side.dumps != old.dumps or side.transports != old.transports or not taken.isdisjoint(survey.piles.cell.values()):
        return {}
    hexes = set(survey.grid.labels(survey.keep_draws(earlier) | _keep_throws(survey, earlier)))
    units, old_units = side.units, old.units
    changed = [unit for unit in units.values() if unit.hex in hexes]
    if units is not old_units:
        changed += [unit for name, unit in units.items() if old_units.get(name) is not unit]
        changed += [unit for name, unit in old_units.items() if units.get(name) is not unit]
    pinned = {name for name, _ in side.pins.items() ^ old.pins.items()}
    keys = set(map(party_key, changed))
    return {key: choice for key, choice in earlier.choices.items() if key not in keys and key[1] not in pinned}


def _keep_throws(survey: Survey, earlier: Survey) -> set[Cell]:
    """Take over the throws that still hold. Gives the cells to which something else is thrown, or by another path."""
    grid, field, old_field = survey.grid, survey.field, earlier.field
    opened = (old_field.closed - field.closed) | (old_field.held - field.held)
    eased = {near for cell in opened | (survey.ground.bridges ^ earlier.ground.bridges) for near in grid.around[cell]}
    closed = (field.closed - old_field.closed) | (field.held - old_field.held)
    remade, narrowed, restocked = set[Cell](), set[Cell](), set[Cell]()
    for hq in earlier.hqs:
        throw = old_field.search(earlier.throw_key(hq))
        if survey.units.get(hq.name) is not hq:
            remade |= throw.served(grid)
        elif not throw.cost.keys().isdisjoint(eased):
            remade |= field.search(throw.key).served(grid) | throw.served(grid)
        elif not throw.cost.keys().isdisjoint(closed):
            narrowed |= throw.served(grid)
        else:
            field.searches[throw.key] = throw
        if survey.units.get(hq.name) is hq and _stores(earlier, hq) != _stores(survey, hq):
            restocked |= throw.served(grid)
    for hq in survey.hqs:
        if earlier.units.get(hq.name) is not hq:
            remade |= field.search(survey.throw_key(hq)).served(grid)

    known = earlier.throws_to
    survey.throws_to.update((cell, known[cell]) for cell in (known.keys() & survey.friends) - remade)
    cut = {cell for cell in narrowed & survey.throws_to.keys() if _mend_throws(survey, cell, closed)}
    return cut | (known.keys() & (remade | restocked))


def _mend_throws(survey: Survey, cell: Cell, closed: Set[Cell]) -> bool:
    """Search again for the throws to a cell that passed through the `closed` cells, and say whether there were any.

    Where cells only close, a path that avoids them is still the cheapest, and still wins its ties.
    """
    throws, around = survey.throws_to[cell], survey.grid.around[cell]
    if all(closed.isdisjoint(link.path) for _, link in throws):
        return False
    survey.throws_to[cell] = [
        (hq, link)
        for hq, old in throws
        if (link := old if closed.isdisjoint(old.path) else survey.field.search(old.search.key).link(around))
    ]
    return True


def _stores(survey: Survey, hq: Unit) -> object:
    return survey.feed(hq), survey.dumps(hq).keys()
