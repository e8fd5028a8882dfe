"""The `[formations.SIDE]` and `[arrivals.SIDE]` tables of a position."""

from collections import defaultdict
from collections.abc import Collection

from etatmajor.campaign import Formation, Position, Settings, Voyage
from etatmajor.campaign.model.calendar import turn_date
from etatmajor.campaign.model.orders import ATTITUDES, POSTURES
from etatmajor.campaign.model.position import StandingOrder, key_order, unknown_side
from etatmajor.campaign.model.standings import MOST_TURNS
from etatmajor.core import Message, is_number
from etatmajor.formats import values
from etatmajor.formats.campaign.map import one_of
from etatmajor.formats.campaign.settings import type_among
from etatmajor.formats.format_1 import CAMPAIGN
from etatmajor.formats.validation import Table
from etatmajor.formats.values import Convert, choice, flag, optional_text, text, whole

_COUNT, _POSITIVE = whole(0), whole(1)


def read_formations(
    table: Table, sides: tuple[str, ...], regions: Collection[str], settings: Settings
) -> dict[str, Formation]:
    formations, entries = _armies(table, sides, regions, settings, ())
    _check_stacks(formations, entries, settings.stack_limit)
    return {key: formations[key] for key in sorted(formations, key=key_order)}


def read_arrivals(table: Table, position: Position) -> dict[str, Formation]:
    """C34. Each has a day, or a `turn` that counts the position's own as the first."""
    settings, arrivals = position.settings, {}
    formations, entries = _armies(table, position.sides, position.owners, settings, position.formations)
    for key in sorted(formations, key=key_order):
        entry, formation = entries[key], formations[key]
        day, turn = entry.get("arrives", values.date), entry.get("turn", whole(2, MOST_TURNS))
        if ("arrives" in entry) == ("turn" in entry):
            entry.complain(None, Message("give either the turn in which it arrives, or the day"), "C34")
        elif turn and position.date.year >= 9000:
            entry.complain("turn", Message("that date is too far ahead"))
        elif turn:
            day = turn_date(position.date, turn, settings.turn_days)
        if formation.voyage or formation.caught:
            entry.complain(None, Message("a formation that is yet to arrive is neither at sea nor in a pursuit"), "C34")
        if formation.size > settings.stack_limit:
            cause = Message("it could never arrive: the stacking limit is {limit}", limit=settings.stack_limit)
            entry.complain("size", cause, "C9")
        arrivals[key] = formation.changed(arrives=day or position.date)
    return arrivals


def _armies(
    table: Table, sides: tuple[str, ...], regions: Collection[str], settings: Settings, taken: Collection[str]
) -> tuple[dict[str, Formation], dict[str, Table]]:
    region, kind = one_of(regions, Message("region")), type_among(settings.manoeuvre)
    formations: dict[str, Formation] = {}
    entries: dict[str, Table] = {}
    for side, army in table.tables():
        if side not in sides:
            table.complain(side, unknown_side(side, sides))
        for number, entry in army.tables():
            if not is_number(number):
                entry.complain(None, Message("a formation is named by a whole number"), "C1")
            formation = _formation(entry, side, int(number) if is_number(number) else -1, region, kind, settings)
            if formation.number < 0:
                continue
            if formation.key in formations or formation.key in taken:
                entry.complain(None, Message("its side already has a formation {number}", number=int(number)), "C1")
            formations[formation.key], entries[formation.key] = formation, entry
    return formations, entries


def _formation(
    entry: Table, side: str, number: int, region: Convert[str], type: Convert[str], settings: Settings
) -> Formation:
    """A formation with a bad value is still made, with a harmless one in its place, for the checks that follow."""
    kind, usual = entry.need("type", type) or "infantry", CAMPAIGN.defaults(Formation)
    size = entry.need("size", lambda value: _size(value, settings)) or 0
    men, materiel = _strength(entry, size, settings.fresh_men(kind, size))
    voyage = _voyage(entry.table("voyage"), region) if "voyage" in entry else None
    if voyage and "region" in entry:
        entry.complain("region", Message("a formation at sea has no region; remove its voyage to land it"), "C11")
    if kind == "territorial" and voyage:
        entry.complain("voyage", Message("a territorial unit never leaves its region"), "C2")
    standing = _standing_order(entry.table("standing"), region) if "standing" in entry else None
    if kind == "territorial" and standing:
        entry.complain("standing", Message("{number} is a territorial unit, and takes no orders", number=number), "C2")
    return Formation(
        side,
        number,
        kind,
        size,
        men,
        materiel,
        region=entry.get("region", region) if voyage else entry.need("region", region),
        officer=entry.get("officer", lambda value: None if value == "" else text(value)),
        **entry.optional(usual, rank=_COUNT, entrenched=flag, still=_COUNT, idle=_COUNT, excused=flag, caught=flag),
        **entry.optional(usual, computer=flag, name=optional_text),
        voyage=voyage,
        standing=standing,
    )


def _size(value: object, settings: Settings) -> int:
    if isinstance(value, str) and value[:1].isalpha():
        return settings.sizes[choice(settings.sizes)(value)]
    return _POSITIVE(value)


def _strength(entry: Table, size: int, fresh_men: int) -> tuple[int, int]:
    men, materiel = entry.get("men", _COUNT), entry.get("materiel", _COUNT)
    if ("men" in entry) != ("materiel" in entry):
        entry.complain(None, Message("give both men and materiel, or neither"))
    if men is None or materiel is None:
        return fresh_men, size - fresh_men
    if size and men + materiel > size:
        cause = Message("its strength, {strength}, is above its size, {size}", strength=men + materiel, size=size)
        entry.complain(None, cause, "C1")
    if not men + materiel:
        entry.complain(None, Message("it has no strength left; remove it"), "C25")
    return men, materiel


def _voyage(entry: Table, region: Convert[str]) -> Voyage:
    return Voyage(entry.need("port", region) or "", entry.need("to", region) or "", *_posture_and_attitude(entry))


def _standing_order(entry: Table, region: Convert[str]) -> StandingOrder:
    return StandingOrder(*_posture_and_attitude(entry), entry.get("to", region), entry.get("turns", _COUNT, 0))


def _posture_and_attitude(entry: Table) -> tuple[str, str]:
    posture, attitude = entry.need("posture", choice(POSTURES)), entry.need("attitude", choice(ATTITUDES))
    return POSTURES.get(posture or "", ""), ATTITUDES.get(attitude or "", "")


def _check_stacks(formations: dict[str, Formation], entries: dict[str, Table], limit: int) -> None:
    stacks: defaultdict[tuple[str, str | None], list[Formation]] = defaultdict(list)
    for formation in formations.values():
        stacks[formation.side, formation.region].append(formation)
    for (_, region), stack in stacks.items():
        if region and (total := sum(formation.size for formation in stack)) > limit:
            cause = Message(
                "the stack in region {region} ({numbers}) has {total} points, above the limit of {limit}",
                region=region,
                numbers=tuple(formation.number for formation in stack),
                total=total,
                limit=limit,
            )
            entries[stack[-1].key].complain(None, cause, "C9")
