"""The three methods of paying for fuel (S18)."""

from collections.abc import Iterator, Sequence

from etatmajor.supply.logistics.spending.purchases import Purchase, Stage, undominated
from etatmajor.supply.position import Unit
from etatmajor.supply.search.suppliers import Survey


def needs_fuel(survey: Survey, unit: Unit) -> bool:
    """Not if it walks, or if a marker that is on the map covers it."""
    fueled = survey.side.fueled
    if unit.mobility == "leg" or unit.name in fueled:
        return False
    return "hq" not in fueled.values() or all(fueled.get(hq.name) != "hq" for hq in _fuelling_hqs(survey, unit))


def fuel_purchases(moves: Sequence[Stage]) -> Iterator[Purchase]:
    """For all the moves of a bill together, since a formation or an HQ stays fueled through the later ones."""
    for index, move in enumerate(moves):
        single = move.stores.survey.position.settings.single_fuel
        for unit in move.units:
            yield Purchase(move.number, "fuel", single, move.reach(unit), move.needs([unit]))
        for purchase in (*_by_formation(move, moves[index:]), *_by_hq(move, moves[index:])):
            later = any(need.stage != move.number for need in purchase.covers)
            if later or len(purchase.covers) * single >= purchase.cost:
                yield purchase


def _by_formation(move: Stage, moves: Sequence[Stage]) -> Iterator[Purchase]:
    """A formation that is split may pay once for each HQ or dump."""
    survey = move.stores.survey
    for formation in dict.fromkeys(unit.formation for unit in move.units if unit.formation):
        members = survey.parties[True, formation]
        yield from undominated(
            Purchase(
                move.number,
                "formation fuel",
                survey.position.settings.formation_fuel,
                move.stores.in_order(set.union(*served.values())),
                frozenset().union(*(each.needs(u for u in each.units if u.name in served) for each in moves)),
                ("formation", (formation, move.number, source)),
                source.hq,
                tuple(served),
            )
            for source, served in move.sources(members).items()
            if any(unit.name in served for unit in move.units)
        )


def _by_hq(move: Stage, moves: Sequence[Stage]) -> Iterator[Purchase]:
    def covered(hq: Unit, stage: Stage) -> list[Unit]:
        survey = stage.stores.survey
        return [unit for unit in stage.units if any(each.name == hq.name for each in _fuelling_hqs(survey, unit))]

    survey = move.stores.survey
    for hq in {hq.name: hq for unit in move.units for hq in _fuelling_hqs(survey, unit)}.values():
        # S7: it cannot pass on what another HQ throws to it. S19: organic trucks feed no independent unit.
        drawn = [access.store for access in move.stores.accesses(hq) if not access.hq]
        yield Purchase(
            move.number,
            "hq fuel",
            survey.position.settings.hq_fuel,
            move.stores.in_order(store for store in drawn if not move.stores.formation(store)),
            frozenset().union(*(each.needs(covered(hq, each)) for each in moves)),
            ("hq", hq.name),
            hq.name,
            (hq.name,),
        )


def _fuelling_hqs(survey: Survey, unit: Unit) -> list[Unit]:
    """The HQs whose marker would cover this unit where it stands."""
    independent = unit.formation is None and unit.printed_steps == 1
    return ([unit] if unit.hq else []) + ([hq for hq, _ in survey.throws(unit)] if independent else [])
