"""The terms in which a bill is chosen: what each unit needs, and the purchases that would meet those needs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from etatmajor.supply.logistics.ledger import Store
from etatmajor.supply.logistics.spending.expenses import Kind
from etatmajor.supply.logistics.stores import Stores
from etatmajor.supply.position import Purpose, Unit

Reach = tuple[Store, ...]  # from the lowest hex


class Need(NamedTuple):
    stage: int  # the number of its expense, from 0
    unit: str


class Source(NamedTuple):
    """One HQ, or the stores in one hex, drawn from directly."""

    hq: str | None = None
    hex: str | None = None


@dataclass(frozen=True, eq=False)
class Purchase:
    """One way to pay for some needs. It is paid whole, from any mix of its stores."""

    stage: int
    purpose: Purpose
    cost: int
    stores: Reach
    covers: frozenset[Need]
    group: tuple[str, object] | None = None  # at most one purchase of a group is made
    hq: str | None = None  # that all of it must go through
    marks: tuple[str, ...] = ()  # the units that get a fuel marker


class Stage(NamedTuple):
    """One expense, with the position as it then stands."""

    number: int
    kind: Kind
    units: Sequence[Unit]  # less those that need nothing, or hold their fire
    stores: Stores
    barred: frozenset[str] = frozenset()  # the units that are known to go without

    def needs(self, units: Iterable[Unit]) -> frozenset[Need]:
        return frozenset(Need(self.number, unit.name) for unit in units)

    def reach(self, *units: Unit) -> Reach:
        return self.stores.in_order(access.store for unit in units for access in self.stores.accesses(unit))

    def sources(self, units: Iterable[Unit]) -> dict[Source, dict[str, set[Store]]]:
        """The stores that each source offers each of these units. Draws come first. An HQ is served by itself."""
        found: dict[Source, dict[str, set[Store]]] = {}
        for unit in units:
            for access in self.stores.accesses(unit):
                sources = [Source(hq=access.hq) if access.hq else Source(hex=self.stores.hex(access.store))]
                if unit.hq and not access.hq:
                    sources.append(Source(hq=unit.name))
                for source in sources:
                    found.setdefault(source, {}).setdefault(unit.name, set()).add(access.store)
        return dict(sorted(found.items(), key=lambda item: item[0].hq is not None))


class Market(NamedTuple):
    """Needs and purchases that compete for the same stores."""

    needs: Mapping[Need, Reach]  # in order of priority, each with the stores in its unit's reach
    purchases: Sequence[Purchase]
    tokens: Mapping[Store, int]  # from the lowest hex


class Choice(NamedTuple):
    purchases: Sequence[Purchase]
    exact: bool
    # What the purchases with the same stage and stores take from each. They take the lowest first if it is not given.
    shares: Mapping[tuple[int, Reach], Mapping[Store, int]] = {}


def combat_purchases(stage: Stage) -> Iterator[Purchase]:
    settings = stage.stores.survey.position.settings
    if stage.kind == "attack":
        for unit in stage.units:
            cost = unit.steps * settings.attack_tokens
            yield Purchase(stage.number, "attack", cost, stage.reach(unit), stage.needs([unit]))
    elif stage.units:
        small = sum(unit.re for unit in stage.units) <= settings.small_defence_re
        cost = settings.small_defence_tokens if small else settings.defence_tokens
        yield Purchase(stage.number, "defence", cost, stage.reach(*stage.units), stage.needs(stage.units))


def undominated(purchases: Iterable[Purchase]) -> list[Purchase]:
    """Of one group and stage, those that no other equals or beats in every way. The first of equals stays."""

    def beats(one: Purchase, other: Purchase) -> bool:
        no_worse = one.cost <= other.cost and len(one.marks) >= len(other.marks)
        return no_worse and one.covers >= other.covers and set(one.stores).issuperset(other.stores)

    kept: list[Purchase] = []
    for purchase in purchases:
        if not any(beats(other, purchase) for other in kept):
            kept = [*(other for other in kept if not beats(purchase, other)), purchase]
    return kept


def connected(links: Sequence[Iterable[object]]) -> list[list[int]]:
    """The indexes of these sets, in groups that share no member with one another."""
    holders: dict[object, list[int]] = {}
    members = list(map(list, links))
    for index, own in enumerate(members):
        for member in own:
            holders.setdefault(member, []).append(index)
    groups, seen = [], set[int]()
    for first in range(len(members)):
        if first not in seen:
            seen.add(first)
            group = [first]
            for index in group:
                joined = {other for member in members[index] for other in holders.pop(member, ())} - seen
                seen |= joined
                group += joined
            groups.append(sorted(group))
    return groups
