"""An entry of the journal. Each holds the hash of the one before, so that none can be altered unseen."""

import datetime
import hashlib
import json
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from etatmajor.campaign import Order
from etatmajor.campaign.model.records import Roll
from etatmajor.formats.canonical_json import canonical, plain
from etatmajor.formats.format_1 import CAMPAIGN

RESOLUTIONS = ("advance", "overrule")  # the kinds that resolve a turn


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Entry:
    """A *step* changes the state of the campaign, and can be undone. A *note*, such as posted orders, does neither."""

    number: int
    time: datetime.datetime
    author: str
    kind: str
    turn: datetime.date  # the one that was open, or that it resolved
    audience: tuple[str, ...]  # the sides that are told of it
    state: str  # the blob of the resulting position and books
    head: int  # the step in force after it: a step's own number
    previous: str = ""
    reason: str = ""
    subject: str = ""  # the battle, if it is about one
    facts: Mapping[str, Any] = field(default_factory=dict)  # what the audience is told
    input: Mapping[str, Any] = field(default_factory=dict)  # the rest of what was given, for the umpire alone
    rolls: tuple[Roll, ...] = ()
    outcome: str | None = None  # the blob of its rulings and moves
    replaces: int | None = None  # for a step, the one that was in force before: where undo goes back to
    follows: int | None = None  # for a step, the one whose state it began from
    salt: str = field(default_factory=lambda: secrets.token_hex(16))
    stored: str = field(default="", repr=False, compare=False)  # the text that it was read from

    @property
    def is_step(self) -> bool:
        return self.head == self.number

    @cached_property
    def body(self) -> str:
        """The text that is hashed: the stored one if there is one, whatever this release would write."""
        return self.stored or canonical({key: item for key, item in plain(self).items() if key != "stored"}).decode()

    @cached_property
    def orders(self) -> tuple[Order, ...]:
        """Those that it posts."""
        return tuple(CAMPAIGN.load(Order, each) for each in self.facts["orders"])

    @property
    def hash(self) -> str:
        return digest(self.body.encode())

    @property
    def seal(self) -> str:
        """Commits to the journal so far, and tells nothing of it to those who lack the salt."""
        return digest((self.salt + self.hash).encode())

    @classmethod
    def from_body(cls, body: str) -> "Entry":
        return CAMPAIGN.load(cls, json.loads(body) | {"stored": body})
