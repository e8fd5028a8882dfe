"""The umpire's changes to formations. Each returns a new position; the caller checks it as it would a file."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from etatmajor.campaign.model.battle import Battle
from etatmajor.campaign.model.map import NEUTRAL
from etatmajor.campaign.model.position import Formation, Position, key_order
from etatmajor.core import Message, refusal


def with_formations(position: Position, changed: Iterable[Formation], gone: Iterable[str] = ()) -> Position:
    """Add or replace some formations and remove others. A battle loses those who leave, and ends if a side is gone."""
    listed = {key: f for key, f in position.order_of_battle.items() if key not in gone} | {f.key: f for f in changed}
    ordered = [listed[key] for key in sorted(listed, key=key_order)]
    formations, arrivals = {f.key: f for f in ordered if not f.arrives}, {f.key: f for f in ordered if f.arrives}
    battles = (_without_leavers(battle, formations) for battle in position.battles)
    changed_position = replace(position, formations=formations, arrivals=arrivals, battles=tuple(filter(None, battles)))
    first, second = changed_position.occupied.values()
    return replace(changed_position, continued=position.continued & first & second)


def _without_leavers(battle: Battle, formations: Mapping[str, Formation]) -> Battle | None:
    sheet = battle.sheet
    left = {
        key: formations[key]
        for key in battle.precedence
        if key in formations and formations[key].region == sheet.region
    }
    forces = {side: [left[key] for key in sheet.keys(side) if key in left] for side in sheet.forces}
    if not all(forces.values()):
        return None

    def merit(formation: Formation) -> tuple[bool, bool, int, int]:
        leads = formation.number == sheet.commanders[formation.side]
        return not leads, formation.territorial, -formation.rank, battle.precedence[formation.key]

    sheet = replace(
        sheet,
        forces={side: tuple(f.number for f in force) for side, force in forces.items()},
        commanders={side: min(force, key=merit).number for side, force in forces.items()},
        points={side: sum(f.strength for f in force) for side, force in forces.items()},
        men={side: sum(f.men for f in forces[side]) for side in sheet.men},
        airborne=tuple(key for key in sheet.airborne if key in left),
    )
    precedence = {key: battle.precedence[key] for key in left}
    return Battle(sheet, precedence, tuple(key for key in battle.steadfast if key in left), battle.encircled)


def _vacate(position: Position, region: str | None) -> Position:
    """C10: a region that a formation gives up goes to the side that is left alone in it."""
    present = [side for side, regions in position.occupied.items() if region in regions]
    if region is None or len(present) != 1 or region in position.at_war:
        return position
    return replace(position, owners={**position.owners, region: present[0]})


def _enterable(position: Position, region: str) -> None:
    if position.owners[region] == NEUTRAL:
        raise refusal(Message("{region} is neutral; give it an owner first", region=region))


def _unused(position: Position, key: str) -> None:
    if key in position.order_of_battle:
        raise refusal(Message("its side already has a formation {number}", number=key_order(key)[1]), key)


def _free(position: Position, key: str) -> Formation:
    if battle := position.engaged.get(key):
        raise refusal(Message("{number} is engaged in battle {battle} until its result", number=key, battle=battle))
    return position.formations[key]


def move(position: Position, formation: str, region: str) -> Position:
    _enterable(position, region)
    old = position.formations[formation]
    if old.region == region:
        raise refusal(Message("it is already in {region}", region=region), formation)
    moved = replace(old, region=region, voyage=None, entrenched=False, still=0, caught=False)
    changed = with_formations(position, [moved])
    return _vacate(changed, old.region) if formation in position.engaged else changed


def evacuate(position: Position, formation: str, region: str) -> Position:
    """C22: to any safe region of its side, however far."""
    old = position.formations[formation]
    if position.owners[region] != old.side or region in position.occupied[position.enemy_of(old.side)]:
        raise refusal(Message("{region} must belong to its side, and hold no enemy", region=region), formation)
    return _vacate(move(position, formation, region), old.region)


def remove(position: Position, formation: str) -> Position:
    return _vacate(with_formations(position, [], [formation]), position.formations[formation].region)


def create(position: Position, formation: str, type: str, size: int, region: str) -> Position:
    _unused(position, formation)
    _enterable(position, region)
    men = position.settings.fresh_men(type, size)
    return with_formations(position, [Formation(*key_order(formation), type, size, men, size - men, region)])


def reinforce(position: Position, formation: str, points: int, size: int | None = None) -> Position:
    """New points go to men and to materiel by what each lacks. Negative points correct a loss upward."""
    old = position.formations[formation]
    size = size or old.size
    if not 0 < old.strength + points <= size:
        cause = Message(
            "its strength would be {strength}, and must be from 1 to its size, {size}",
            strength=old.strength + points,
            size=size,
        )
        raise refusal(cause, formation)
    fresh = position.settings.fresh_men(old.type, size)
    lacking = max(0, fresh - old.men), max(0, size - fresh - old.materiel)
    weights = lacking if points > 0 else (old.men, old.materiel)
    men = round(points * weights[0] / sum(weights))
    return with_formations(position, [replace(old, size=size, men=old.men + men, materiel=old.materiel + points - men)])


def merge(position: Position, formation: str, into: str) -> Position:
    """The second keeps its number, type and officer."""
    old, host = _free(position, formation), _free(position, into)
    if old is host or old.side != host.side or old.region != host.region or old.region is None:
        raise refusal(Message("a merger takes two formations of one side, in the same region"), formation)
    merged = replace(host, size=host.size + old.size, men=host.men + old.men, materiel=host.materiel + old.materiel)
    return with_formations(position, [replace(merged, entrenched=host.entrenched and old.entrenched)], [formation])


def split(position: Position, formation: str, number: int, size: int) -> Position:
    """The new formation takes its share of the men and of the materiel."""
    old = _free(position, formation)
    _unused(position, f"{old.side}/{number}")
    if size >= old.size:
        raise refusal(Message("the part must be smaller than its size, {size}", size=old.size), formation)
    men, materiel = old.men * size // old.size, old.materiel * size // old.size
    materiel += old.strength * size // old.size - men - materiel  # the point that two roundings may have lost
    part = replace(old, number=number, size=size, men=men, materiel=materiel, name="")
    rest = replace(old, size=old.size - size, men=old.men - men, materiel=old.materiel - materiel)
    return with_formations(position, [part, rest])


def give_name(position: Position, formation: str, name: str = "") -> Position:
    return with_formations(position, [replace(position.formations[formation], name=name)])


def rename(position: Position, formation: str, number: int) -> Position:
    old = position.formations[formation]
    new = replace(old, number=number)
    _unused(position, new.key)

    def keys(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(new.key if name == formation else name for name in names)

    def renamed(battle: Battle) -> Battle:
        sheet, side = battle.sheet, old.side
        force = tuple(sorted(number if each == old.number else each for each in sheet.forces[side]))
        leader = number if sheet.commanders[side] == old.number else sheet.commanders[side]
        sheet = replace(sheet, forces={**sheet.forces, side: force}, commanders={**sheet.commanders, side: leader})
        precedence = dict(zip(keys(battle.precedence), battle.precedence.values(), strict=True))
        return Battle(
            replace(sheet, airborne=keys(sheet.airborne)), precedence, keys(battle.steadfast), battle.encircled
        )

    return with_formations(replace(position, battles=tuple(map(renamed, position.battles))), [new], [formation])


def divert(position: Position, formation: str, region: str) -> Position:
    """C11: it lands there next turn."""
    old = position.formations[formation]
    if not old.voyage:
        raise refusal(Message("it is not at sea"), formation)
    _enterable(position, region)
    if not position.map.regions[region].seas:
        raise refusal(Message("{region} has no coast", region=region))
    return with_formations(position, [replace(old, voyage=replace(old.voyage, to=region))])
