"""`etatmajor supply`."""

from etatmajor.cli.common import Group, commands_in
from etatmajor.cli.supply import advice, breakout, capture, ledger, phase, positions, spending, transport
from etatmajor.core import translatable

supply = Group(
    "supply",
    help=translatable("Trace supply and rail control in the Operational Combat Series."),
    commands=commands_in(positions, phase, advice, spending, transport, capture, breakout, ledger),
)
