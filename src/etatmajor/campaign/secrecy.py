"""C27: what each side may know. Every report and picture is made from a `View`, never from a position.

A side's view is built from an allow-list: what is added to a position stays hidden until it is named here.
"""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from etatmajor.campaign.model.battle import Sheet
from etatmajor.campaign.model.map import NEUTRAL, Map
from etatmajor.campaign.model.orders import Order, Refusal
from etatmajor.campaign.model.outcome import Move, Outcome
from etatmajor.campaign.model.position import PUBLIC, Formation, Position, key_order, unknown_side
from etatmajor.campaign.model.rulings import CampaignRuling
from etatmajor.campaign.model.settings import Settings
from etatmajor.campaign.turn.supply import unsupplied
from etatmajor.core import Ruling, id_order, refusal
from etatmajor.core.drawable import Drawable


@dataclass(frozen=True, slots=True)
class Sighting:
    """All that a side knows of an enemy formation."""

    side: str
    number: int
    type: str
    size: int
    region: str


@dataclass(frozen=True, repr=False)
class View(Drawable):
    """What one reader may know. Reports and maps are made from it."""

    side: str | None  # None for the umpire, who sees everything
    # Known to all
    title: str
    sides: tuple[str, str]
    map: Map
    settings: Settings
    supply: str | None
    date: datetime.date  # of the open turn
    turn_name: str
    owners: Mapping[str, str]
    # Its own, and what it sees of the enemy
    formations: Mapping[str, Formation]
    sightings: tuple[Sighting, ...]
    ready: tuple[str, ...]  # the formations that can take an order
    unsupplied: frozenset[str] | None  # None unless C28 is played
    battles: tuple[Sheet, ...]
    # What the last command did: nothing, in the view of a bare position
    resolved: datetime.date | None  # the turn that it resolved
    resolved_name: str
    settled: Sheet | None  # the battle that it settled
    removed: Mapping[str, Formation]  # as they were before it
    rulings: tuple[CampaignRuling, ...]
    moves: tuple[Move, ...]
    orders: tuple[Order, ...]
    refused: tuple[Refusal, ...]
    participation: Mapping[str, tuple[str, ...]]
    absent: tuple[str, ...]
    caught_enemies: frozenset[str] = frozenset()  # C23: those in a pursuit with its own formations
    arrivals: Mapping[str, Formation] = field(default_factory=dict)  # C34: its own, that are yet to come
    briefings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # the public one, and its own

    def __repr__(self) -> str:
        return f"<View of {self.date} for {self.side or 'the umpire'}>"

    @property
    def order_of_battle(self) -> Mapping[str, Formation]:
        """Its formations, with those that are yet to come."""
        return {**self.formations, **self.arrivals}


def view(seen: Position | Outcome, side: str | None = None) -> View:
    """What a side may know of a position, or of an outcome and its position. With no side, the umpire's view."""
    outcome = seen if isinstance(seen, Outcome) else Outcome(seen, seen)
    position, before = outcome.position, outcome.before
    if side is not None and side not in position.sides:
        raise refusal(unknown_side(side, position.sides))

    prefix = "" if side is None else f"{side}/"

    def own(key: str) -> bool:
        return key.startswith(prefix)

    def in_order(keys: Iterable[str]) -> list[str]:
        return sorted([key for key in keys if key.startswith(prefix)], key=key_order)

    formations = {key: position.formations[key] for key in in_order(position.formations)}
    return View(
        side=side,
        title=position.title,
        sides=position.sides,
        map=position.map,
        settings=position.settings,
        supply=position.supply,
        date=position.date,
        turn_name=position.turn_name,
        owners={region: position.owners[region] for region in position.map.regions},
        formations=formations,
        sightings=_sightings(position, side) if side else (),
        ready=tuple(key for key, formation in formations.items() if position.takes_orders(formation)),
        unsupplied=unsupplied(position, side) if position.supply else None,
        battles=tuple(_sheet(battle.sheet, side) for battle in position.battles),
        resolved=before.date if before.date != position.date else None,
        resolved_name=before.turn_name,
        settled=_sheet(outcome.settled, side) if outcome.settled else None,
        removed={key: before.formations[key] for key in in_order(outcome.removed)},
        rulings=told_rulings(outcome.rulings, side),
        moves=tuple(sorted((m for m in outcome.moves if own(m.formation)), key=lambda m: key_order(m.formation))),
        orders=tuple(order for order in outcome.orders if own(order.key)),
        refused=tuple(refusal for refusal in outcome.refused if side in (None, refusal.side)),
        participation={name: officers for name, officers in outcome.participation.items() if side in (None, name)},
        absent=tuple(in_order(outcome.absent)),
        caught_enemies=_caught_enemies(position, side) if side else frozenset(),
        arrivals={key: position.arrivals[key] for key in in_order(position.arrivals)},
        briefings={name: texts for name, texts in position.briefings.items() if side in (None, name) or name == PUBLIC},
    )


def public_view(position: Position) -> View:
    """What anyone may know: the owners, and where the battles are."""
    public = {name: texts for name, texts in position.briefings.items() if name == PUBLIC}
    empty = view(replace(position, formations={}, battles=(), arrivals={}, briefings=public), position.sides[0])
    sheets = (battle.sheet for battle in position.battles)
    blanks = (Sheet(s.region, s.number, s.date, "", None, {}, {}, {}, (), 0, 0, (0, 0), "", False) for s in sheets)
    return replace(empty, side=NEUTRAL, battles=tuple(blanks))


def watched_regions(position: Position, side: str) -> frozenset[str]:
    """Where a side sees the enemy."""
    held = position.occupied[side].union([region for region, owner in position.owners.items() if owner == side])
    regions = position.map.regions
    return held.union(*[regions[region].borders for region in held])


def _sightings(position: Position, side: str) -> tuple[Sighting, ...]:
    watched = watched_regions(position, side)
    enemies = sorted((f for f in position.formations.values() if f.side != side), key=lambda f: f.number)
    return tuple(Sighting(f.side, f.number, f.type, f.size, f.region) for f in enemies if f.region in watched)


def _caught_enemies(position: Position, side: str) -> frozenset[str]:
    """No secret: the side has just fought them, and sees them in the region where the pursuit ended."""
    caught = [formation for formation in position.formations.values() if formation.caught]
    regions = {formation.region for formation in caught if formation.side == side}
    return frozenset(formation.key for formation in caught if formation.side != side and formation.region in regions)


def _sheet(sheet: Sheet, side: str | None) -> Sheet:
    """A sheet holds only what its two commanders share, so all but the enemy's points may pass."""
    if not side:
        return sheet
    return replace(sheet, points={side: sheet.points[side]}, men={side: sheet.men[side]} if sheet.men else {})


def told_rulings(rulings: tuple[CampaignRuling, ...], side: str | None) -> tuple[CampaignRuling, ...]:
    """Those that a side may read. They are sorted anew: the order in which they were made depends on enemy orders."""
    if side is None:
        return rulings

    def order(ruling: CampaignRuling) -> tuple[object, ...]:
        about = key_order(ruling.about) if ruling.about else ("", 0)
        return id_order(ruling.rule[1:]), about, ruling.code, id_order(ruling.facts.get("region") or "")

    told = [Ruling(r.rule, r.code, r.about, r.facts, (side,)) for r in rulings if side in r.seen_by]
    return tuple(sorted(told, key=order))
