"""`etatmajor campaign`."""

from etatmajor.cli.commands import LazyGroup
from etatmajor.core import translatable

_COMMANDS = {
    "files": "example resolve settle odds report",
    "suggestions": "suggest",
    "simulate": "simulate",
    "stored": "create list post lock reopen advance show status",
    "umpire": "undo rollback order withdraw overrule edit officer computer secret allot end",
    "battles": "battle",
    "records": "log dice ledger history export restore verify",
}

campaign = LazyGroup(
    "campaign",
    __name__,
    _COMMANDS,
    help=translatable("Umpire the MCP campaign, from files or stored with its journal."),
)
