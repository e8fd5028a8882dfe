"""A decision as data. It becomes a sentence only in `etatmajor.reports`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Ruling:
    rule: str  # "C15"
    code: str  # which of that rule's decisions: "withdrew"
    about: str | None = None  # the piece's id
    facts: Mapping[str, Any] = field(default_factory=dict)  # the figures compared: plain values that JSON can hold
    seen_by: tuple[str, ...] = ()  # in a game with secrets, the sides that may see it; the umpire sees all
    hidden: Mapping[str, Any] = field(default_factory=dict)  # further figures, for the umpire alone
