"""`etatmajor supply`."""

from etatmajor.cli.commands import LazyGroup
from etatmajor.core import translatable

_COMMANDS = {
    "positions": "example picture",
    "phase": "trace explain lose",
    "advice": "what-if fixes threats reach",
    "spending": "bill dumps",
    "transport": "haul drive rail extend collapse",
    "capture": "capture demolish",
    "breakout": "breakout return",
    "ledger": "ledger clean-up next-turn",
}

supply = LazyGroup(
    "supply", __name__, _COMMANDS, help=translatable("Trace supply and rail control in the Operational Combat Series.")
)
