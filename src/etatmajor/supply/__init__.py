"""Trace supply and rail control in the Operational Combat Series. The rules S1 to S17 are in docs/supply-rules.md."""

from typing import TYPE_CHECKING

from etatmajor.core.lazy_imports import lazy_names
from etatmajor.supply.advice.explain import explain
from etatmajor.supply.logistics.ledger import clean_up, next_turn
from etatmajor.supply.map import Map
from etatmajor.supply.phase import (
    Attrition,
    Refill,
    Route,
    Share,
    Status,
    Supply,
    Trace,
    after_phase,
    take_losses,
    trace,
)
from etatmajor.supply.position import HQ, Away, Entry, Extender, Pin, Port, Position, Side, Transport, Unit
from etatmajor.supply.settings import Settings

if TYPE_CHECKING:
    from etatmajor.supply.advice.fixes import Fix, fixes
    from etatmajor.supply.advice.reach import reach
    from etatmajor.supply.advice.supply_changes import (
        AddDump,
        AddExtender,
        AddTransport,
        MoveDump,
        MoveExtender,
        MoveTransport,
    )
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
    from etatmajor.supply.logistics.breakout import Breakout, break_out, breakout_odds, bring_back
    from etatmajor.supply.logistics.carrying.capture import (
        Odds,
        Stake,
        capture,
        capture_odds,
        demolish,
        demolition_odds,
    )
    from etatmajor.supply.logistics.carrying.extenders import collapse_extender, make_extender
    from etatmajor.supply.logistics.carrying.haul import Haul, haul
    from etatmajor.supply.logistics.carrying.legs import Act, Leg
    from etatmajor.supply.logistics.carrying.moves import drive, send_by_rail
    from etatmajor.supply.logistics.spending.bill import Bill, bill
    from etatmajor.supply.logistics.spending.expenses import Expense
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "advice.fixes": "Fix fixes",
            "advice.reach": "reach",
            "advice.supply_changes": "AddDump AddExtender AddTransport MoveDump MoveExtender MoveTransport",
            "advice.threats": "Threat threats",
            "advice.what_if": "Add Change Move Remove SetEating SetMode SetPin Shift WhatIf apply what_if",
            "logistics.breakout": "Breakout break_out breakout_odds bring_back",
            "logistics.carrying.capture": "Odds Stake capture capture_odds demolish demolition_odds",
            "logistics.carrying.extenders": "collapse_extender make_extender",
            "logistics.carrying.haul": "Haul haul",
            "logistics.carrying.legs": "Act Leg",
            "logistics.carrying.moves": "drive send_by_rail",
            "logistics.spending.bill": "Bill bill",
            "logistics.spending.expenses": "Expense",
        },
    )

__all__ = [
    "HQ",
    "Act",
    "Add",
    "AddDump",
    "AddExtender",
    "AddTransport",
    "Attrition",
    "Away",
    "Bill",
    "Breakout",
    "Change",
    "Entry",
    "Expense",
    "Extender",
    "Fix",
    "Haul",
    "Leg",
    "Map",
    "Move",
    "MoveDump",
    "MoveExtender",
    "MoveTransport",
    "Odds",
    "Pin",
    "Port",
    "Position",
    "Refill",
    "Remove",
    "Route",
    "SetEating",
    "SetMode",
    "SetPin",
    "Settings",
    "Share",
    "Shift",
    "Side",
    "Stake",
    "Status",
    "Supply",
    "Threat",
    "Trace",
    "Transport",
    "Unit",
    "WhatIf",
    "after_phase",
    "apply",
    "bill",
    "break_out",
    "breakout_odds",
    "bring_back",
    "capture",
    "capture_odds",
    "clean_up",
    "collapse_extender",
    "demolish",
    "demolition_odds",
    "drive",
    "explain",
    "fixes",
    "haul",
    "make_extender",
    "next_turn",
    "reach",
    "send_by_rail",
    "take_losses",
    "threats",
    "trace",
    "what_if",
]
