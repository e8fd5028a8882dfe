"""An outcome as it is stored. A later change to the rules then cannot rewrite an old turn."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from etatmajor.campaign import Move, Order, Outcome, Position, Refusal, Result
from etatmajor.campaign.model.rulings import CampaignRuling
from etatmajor.formats.canonical_json import canonical
from etatmajor.formats.format_1 import CAMPAIGN


@dataclass(frozen=True)
class Record:
    """An outcome less its two positions. The ledger is made from these alone."""

    rulings: tuple[CampaignRuling, ...]
    moves: tuple[Move, ...]
    orders: tuple[Order, ...]
    refused: tuple[Refusal, ...]
    participation: Mapping[str, tuple[str, ...]]
    absent: tuple[str, ...]
    result: Result | None
    fighters: tuple[str, ...]  # those of the battle that it settled, the commanders first
    officers: Mapping[str, str]  # of each formation, at the time

    def outcome(self, before: Position, after: Position) -> Outcome:
        sheets = {battle.sheet.id: battle.sheet for battle in before.battles}
        settled = sheets[self.result.battle] if self.result else None
        return Outcome(before, after, settled=settled, **_shared(self))


def _shared(value: Outcome | Record) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(Outcome) if field.name in Record.__annotations__}


def encode_outcome(outcome: Outcome) -> bytes:
    fighters: list[str] = []
    if sheet := outcome.settled:
        fighters = [f"{side}/{number}" for side, number in sheet.commanders.items()]
        fighters += [key for side in sheet.forces for key in sheet.keys(side) if key not in fighters]
    formations = outcome.before.formations
    officers = {key: name for key in fighters or formations if (name := formations[key].officer)}
    return canonical(Record(fighters=tuple(fighters), officers=officers, **_shared(outcome)))


def decode_outcome(content: bytes) -> Record:
    return CAMPAIGN.load(Record, json.loads(content))
