"""The umpire's changes to officers, the map, battles and settings. Each takes a state and returns the next."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from etatmajor.campaign import NEUTRAL, Position
from etatmajor.campaign.aftermath.result_checks import find_battle
from etatmajor.campaign.editing import formations as edits
from etatmajor.campaign.model.standings import Officer, leader
from etatmajor.core.errors import InputError, refusal
from etatmajor.core.messages import Message
from etatmajor.core.names import fold
from etatmajor.formats.campaign.position import position_from_data
from etatmajor.formats.campaign.writing import position_to_plain
from etatmajor.formats.toml import parse_toml
from etatmajor.store.journal.state import State


def _with_position(state: State, **changes: Any) -> State:
    return replace(state, position=replace(state.position, **changes))


def _with_roster(state: State, new: Sequence[Officer] = (), gone: str = "") -> State:
    officers = {key: each for key, each in state.books.officers.items() if key != gone} | {
        each.key: each for each in new
    }
    return replace(state, books=replace(state.books, officers=dict(sorted(officers.items()))))


def _commanded_by(position: Position, officer: Officer) -> list[str]:
    return [key for key, f in position.formations.items() if (f.side, f.officer) == (officer.side, officer.name)]


def _hand_over(state: State, keys: Sequence[str], officer: Officer | None) -> State:
    """A new officer does not inherit the turns of absence of the old one."""
    name, rank, excused = (officer.name, officer.rank, officer.excused) if officer else (None, 1, False)
    formations = [state.position.formations[key] for key in keys]
    changed = [
        replace(f, officer=name, rank=rank, excused=excused, idle=f.idle * (f.officer == name)) for f in formations
    ]
    return replace(state, position=edits.with_formations(state.position, changed))


def _find(state: State, side: str, name: str) -> Officer | None:
    return next(
        (each for each in state.books.officers.values() if (each.side, fold(each.name)) == (side, fold(name))), None
    )


def add_officer(state: State, side: str, name: str, rank: int | None = None) -> State:
    if _find(state, side, name):
        raise refusal(Message("its side already has an officer named {name}", name=name))
    return _with_roster(state, [Officer(side, name, 1 if rank is None else rank)])


def _amend(state: State, key: str, **changes: Any) -> State:
    """Only what is changed is passed on: a position may give an officer's formations different ranks or excuses."""
    officer = replace(state.books.officers[key], **changes)
    changed = [replace(state.position.formations[each], **changes) for each in _commanded_by(state.position, officer)]
    return replace(_with_roster(state, [officer]), position=edits.with_formations(state.position, changed))


def promote(state: State, officer: str, rank: int) -> State:
    return _amend(state, officer, rank=rank)


def excuse(state: State, officer: str) -> State:
    return _amend(state, officer, excused=True)


def recall(state: State, officer: str) -> State:
    return _amend(state, officer, excused=False)


def remove_officer(state: State, officer: str) -> State:
    """The formations go to the side's staff."""
    return _with_roster(
        _hand_over(state, _commanded_by(state.position, state.books.officers[officer]), None), gone=officer
    )


def replace_officer(state: State, officer: str, name: str, rank: int | None = None) -> State:
    """The successor may be in service already, or new."""
    old = state.books.officers[officer]
    new = _find(state, old.side, name) or Officer(old.side, name)
    if new == old:
        raise refusal(Message("an officer cannot be his or her own successor"))
    state = _with_roster(_hand_over(state, _commanded_by(state.position, old), new), [new], gone=officer)
    return state if rank is None else promote(state, new.key, rank)


def assign(state: State, formation: str, officer: str | None = None) -> State:
    chosen = state.books.officers[officer] if officer else None
    if chosen and chosen.side != state.position.formations[formation].side:
        raise refusal(Message("an officer commands formations of one side only"), formation)
    return _hand_over(state, [formation], chosen)


def create(state: State, formation: str, type: str, size: int, region: str, officer: str | None = None) -> State:
    return assign(
        replace(state, position=edits.create(state.position, formation, type, size, region)), formation, officer
    )


def allot(state: State, formation: str, points: int) -> State:
    """A side's staff gives some of its replacement points to a formation that is on the map and out of battle."""
    position, chosen = state.position, state.position.formations[formation]
    left = state.books.reserve[chosen.side]
    if not 0 < points <= left:
        raise refusal(
            Message("its side has {left} replacement points, and cannot give {points}", left=left, points=points)
        )
    if formation in position.engaged or chosen.voyage or chosen.caught:
        raise refusal(Message("it cannot take replacements in battle, at sea or in a pursuit"), formation)
    books = replace(state.books, reserve={**state.books.reserve, chosen.side: left - points})
    return replace(state, position=edits.reinforce(position, formation, points), books=books)


def change_owner(state: State, region: str, owner: str) -> State:
    position = state.position
    bound = {formation.voyage.to for formation in position.formations.values() if formation.voyage}
    if owner == NEUTRAL and region in bound.union(*position.occupied.values()):
        raise refusal(Message("{region} cannot be neutral while formations are in it or bound for it", region=region))
    return _with_position(state, owners={**position.owners, region: owner})


def enter_war(state: State, side: str, regions: Sequence[str]) -> State:
    return _with_position(state, owners={**state.position.owners, **dict.fromkeys(regions, side)})


def name_turn(state: State, name: str) -> State:
    return _with_position(state, turn_name=name)


def change_setting(state: State, name: str, value: str) -> State:
    """The name may be dotted, and the value is as in a position file. "default" takes the change back."""
    data = position_to_plain(state.position)
    *tables, key = name.split(".")
    table = data if name in ("supply", "title") else data["settings"]
    for part in tables:
        if not isinstance(table.get(part), dict):
            table[part] = {}
        table = table[part]
    if value != "default":
        table[key] = _typed(value)
    elif table.pop(key, None) is None:
        raise refusal(Message("{name} is not a setting that has been changed", name=name))
    return replace(state, position=position_from_data(data))


def _typed(value: str) -> object:
    try:
        return parse_toml(f"value = {value}")["value"]
    except InputError:
        return value  # a bare word: a shell takes the quotes off


def add_holiday(state: State, first: datetime.date, last: datetime.date) -> State:
    settings = state.position.settings
    return _with_position(state, settings=replace(settings, holidays=(*settings.holidays, (first, last))))


def _with_sheet(state: State, battle: str, **changes: Any) -> State:
    old = find_battle(state.position, battle)
    new = replace(old, sheet=replace(old.sheet, **changes))
    return _with_position(state, battles=tuple(new if each is old else each for each in state.position.battles))


def agree_commander(state: State, battle: str, formation: str) -> State:
    sheet, chosen = find_battle(state.position, battle).sheet, state.position.formations[formation]
    if formation not in sheet.keys(chosen.side):
        raise refusal(Message("it does not fight in battle {battle}", battle=battle), formation, "C19")
    return _with_sheet(state, battle, commanders={**sheet.commanders, chosen.side: chosen.number})


def choose_title(state: State, battle: str, title: str) -> State:
    return _with_sheet(state, battle, title=title)


def end(state: State, winner: str | None = None) -> State:
    return replace(state, books=replace(state.books, ended=True, winner=winner or leader(state.books)))
