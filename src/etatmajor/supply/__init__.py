"""Trace supply and rail control in the Operational Combat Series. The rules S1 to S13 are in docs/supply-rules.md."""

from etatmajor.supply.board import Map
from etatmajor.supply.changes import (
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
from etatmajor.supply.phase import Attrition, Route, Share, Status, Supply, Trace, after_phase, take_losses, trace
from etatmajor.supply.placing import reach
from etatmajor.supply.position import HQ, Extender, Pin, Position, Side, Unit
from etatmajor.supply.raids import Threat, threats
from etatmajor.supply.reasons import explain
from etatmajor.supply.remedies import Fix, fixes
from etatmajor.supply.settings import Settings

__all__ = [
    "HQ",
    "Add",
    "Attrition",
    "Change",
    "Extender",
    "Fix",
    "Map",
    "Move",
    "Pin",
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
    "Unit",
    "WhatIf",
    "after_phase",
    "apply",
    "explain",
    "fixes",
    "reach",
    "take_losses",
    "threats",
    "trace",
    "what_if",
]
