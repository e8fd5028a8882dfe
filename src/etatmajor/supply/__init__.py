"""Trace supply and rail control in the Operational Combat Series. The rules S1 to S13 are in docs/supply-rules.md."""

from etatmajor.supply.advice.explain import explain
from etatmajor.supply.advice.fixes import Fix, fixes
from etatmajor.supply.advice.reach import reach
from etatmajor.supply.advice.threats import Threat, threats
from etatmajor.supply.advice.what_if import (
    Add,
    Change,
    Move,
    Remove,
    SetEating,
    SetMode,
    SetPin,
    Shift,
    WhatIf,
    apply,
    what_if,
)
from etatmajor.supply.logistics.ledger import clean_up, next_turn
from etatmajor.supply.map import Map
from etatmajor.supply.phase import Attrition, Route, Share, Status, Supply, Trace, after_phase, take_losses, trace
from etatmajor.supply.position import HQ, Entry, Extender, Pin, Port, Position, Side, Transport, Unit
from etatmajor.supply.settings import Settings

__all__ = [
    "HQ",
    "Add",
    "Attrition",
    "Change",
    "Entry",
    "Extender",
    "Fix",
    "Map",
    "Move",
    "Pin",
    "Port",
    "Position",
    "Remove",
    "Route",
    "SetEating",
    "SetMode",
    "SetPin",
    "Settings",
    "Share",
    "Shift",
    "Side",
    "Status",
    "Supply",
    "Threat",
    "Trace",
    "Transport",
    "Unit",
    "WhatIf",
    "after_phase",
    "apply",
    "clean_up",
    "explain",
    "fixes",
    "next_turn",
    "reach",
    "take_losses",
    "threats",
    "trace",
    "what_if",
]
