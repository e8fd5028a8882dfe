"""The computer officer (C31). It is given one side's view, and never a position."""

from etatmajor.computer.officer import LEVELS, suggest

__all__ = ["LEVELS", "suggest"]
