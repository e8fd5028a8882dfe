"""Changes to the sheet of a battle that waits for its result."""

from dataclasses import replace
from typing import Any

from etatmajor.campaign.aftermath.result_checks import find_battle
from etatmajor.campaign.model.position import Position
from etatmajor.core import Message, refusal


def _with_sheet(position: Position, battle: str, **changes: Any) -> Position:
    old = find_battle(position, battle)
    new = replace(old, sheet=replace(old.sheet, **changes))
    return replace(position, battles=tuple(new if each is old else each for each in position.battles))


def agree_commander(position: Position, battle: str, formation: str) -> Position:
    sheet, chosen = find_battle(position, battle).sheet, position.formations[formation]
    if formation not in sheet.keys(chosen.side):
        raise refusal(Message("it does not fight in battle {battle}", battle=battle), formation, "C19")
    return _with_sheet(position, battle, commanders={**sheet.commanders, chosen.side: chosen.number})


def choose_title(position: Position, battle: str, title: str) -> Position:
    return _with_sheet(position, battle, title=title)
