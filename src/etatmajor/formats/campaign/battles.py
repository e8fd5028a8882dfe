"""The `[battles.ID]` tables, which `resolve` writes and `settle` reads. An umpire may have edited the file between."""

import datetime
from collections.abc import Collection, Mapping

from etatmajor.campaign import Battle, Formation, Sheet
from etatmajor.campaign.model.settings import BATTLE_TYPES, SHEETS
from etatmajor.core import Message, id_order, is_number
from etatmajor.formats import values
from etatmajor.formats.campaign.settings import row_of
from etatmajor.formats.validation import Table
from etatmajor.formats.values import choice, flag, list_of, text, whole


def read_battles(
    table: Table, sides: tuple[str, ...], regions: Collection[str], formations: Mapping[str, Formation]
) -> tuple[Battle, ...]:
    battles = []
    engaged: set[str] = set()
    for name, entry in table.tables():
        region, _, number = name.rpartition("-")
        if region not in regions or not is_number(number):
            entry.complain(None, Message("a battle is named by its region and its number, as in 14-1"))
            entry.skip(entry)
            continue
        sheet = _sheet(entry, region, int(number), sides)
        fighters = [key for side in sorted(sides) for key in sheet.keys(side)]
        _check_forces(entry, sheet, formations, engaged)
        places = entry.table("precedence")
        places.skip(key for key in places if key not in formations)  # one that the umpire has removed
        precedence = {key: places.get(key, whole(), len(fighters) + 1) for key in fighters}
        steadfast, encircled = entry.items("steadfast", text), entry.items("encircled", choice(sides))
        battles.append(Battle(sheet, precedence, tuple(steadfast), tuple(encircled)))
    return tuple(sorted(battles, key=lambda battle: (id_order(battle.sheet.region), battle.sheet.number)))


def _sheet(entry: Table, region: str, number: int, sides: tuple[str, ...]) -> Sheet:
    forces, commanders, points = entry.table("forces"), entry.table("commanders"), entry.table("points")
    men = entry.table("men")
    depth, width = entry.need("map", row_of(whole(1), 2)) or (0, 0)
    return Sheet(
        region,
        number,
        date=entry.need("date", values.date) or datetime.date.min,
        type=entry.need("type", choice(BATTLE_TYPES)) or "",
        attacker=entry.get("attacker", choice(sides)),
        forces={side: tuple(sorted(forces.need(side, list_of(whole())) or ())) for side in sides},
        commanders={side: commanders.need(side, whole()) or 0 for side in sides},
        points={side: points.need(side, whole()) or 0 for side in sides},
        airborne=tuple(entry.items("airborne", text)),
        turns=entry.need("turns", whole(1)) or 0,
        setup_turns=entry.need("setup_turns", whole(1)) or 0,
        map=(depth, width),
        title=entry.need("title", text) or "",
        continued=entry.get("continued", flag, False),
        preset=entry.get("preset", choice(SHEETS), SHEETS[0]),
        mission=entry.get("mission", text, ""),
        men={side: men.need(side, whole()) or 0 for side in sides} if "men" in entry else {},
    )


def _check_forces(entry: Table, sheet: Sheet, formations: Mapping[str, Formation], engaged: set[str]) -> None:
    for side, numbers in sheet.forces.items():
        if sheet.commanders[side] not in numbers:
            entry.complain("commanders", Message("the commander of {side} must be in its force", side=side), "C19")
        for key in sheet.keys(side):
            if key not in formations:
                entry.complain("forces", Message("there is no formation {key}", key=key))
            elif formations[key].region != sheet.region:
                entry.complain("forces", Message("{key} is not in region {region}", key=key, region=sheet.region))
            elif key in engaged:
                entry.complain("forces", Message("{key} is engaged twice", key=key))
            engaged.add(key)
