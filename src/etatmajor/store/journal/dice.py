"""Dice that can be checked: one secret for each side and turn, whose hash is published before orders open.

A secret is kept as a blob, so its published hash is also its name.
"""

import datetime
import secrets
from collections.abc import Iterable, Mapping

from etatmajor.campaign.aftermath.by_dice import die_purpose
from etatmajor.campaign.model.keys import side_of
from etatmajor.campaign.model.records import Roll, Secret
from etatmajor.core import Dice, Message, RandomDice, refusal
from etatmajor.store.journal import Journal, require_reason
from etatmajor.store.journal.entry import RESOLUTIONS, Entry

PUBLISHING = ("secrets", "new_secret")


def _new_secret(journal: Journal) -> str:
    return journal.rows.put(secrets.token_hex(32).encode())


def current_hashes(journal: Journal, turn: datetime.date) -> dict[str, str]:
    """By side."""
    return {
        side: name for entry in journal.entries(*PUBLISHING, turn=turn) for side, name in entry.facts["hashes"].items()
    }


def unheld_hashes(journal: Journal) -> dict[str, str]:
    """C30: by side, the open turn's hashes, unless that turn was resolved and then reopened.

    Its sides then hold its secrets, so those of the first later turn that no one holds are taken instead.
    """
    shown = {secret.hash for secret in known_secrets(journal, None) if secret.value}
    ended = max((entry.number for entry in journal.entries("end")), default=0)
    published = journal.entries(*PUBLISHING)
    shown |= {name for entry in published if entry.number < ended for name in entry.facts["hashes"].values()}
    for turn in sorted({entry.turn for entry in published if entry.turn >= journal.position.date}):
        if shown.isdisjoint((hashes := current_hashes(journal, turn)).values()):
            return hashes
    raise refusal(Message("the campaign has ended; undo that to play on"), journal.name)


def publish_secrets(journal: Journal) -> None:
    """Call whenever a turn opens. A reopened turn keeps its secrets, unless an end of the campaign has shown them."""
    position = journal.position
    published = journal.entries(*PUBLISHING, turn=position.date)
    if not published:
        journal.note("secrets", {"hashes": {side: _new_secret(journal) for side in position.sides}})
        return
    ended = max((entry.number for entry in journal.entries("end")), default=0)
    for side in position.sides:
        if not journal.state.books.ended and all(e.number < ended for e in published if side in e.facts["hashes"]):
            _replace(journal, side, "")


def replace_secret(journal: Journal, side: str, reason: str) -> None:
    """Both sides are told, and given the old secret."""
    require_reason(reason)
    _replace(journal, side, reason)


def _replace(journal: Journal, side: str, reason: str) -> None:
    old = journal.rows.get(current_hashes(journal, journal.position.date)[side]).decode()
    journal.note("new_secret", {"side": side, "hashes": {side: _new_secret(journal)}, "old": old}, reason=reason)


def known_secrets(journal: Journal, side: str | None, turn: datetime.date | None = None) -> list[Secret]:
    """Every hash, with the secrets that the reader may have. The umpire, too, waits for the turn to be resolved."""
    return secrets_in(journal, journal.entries(*PUBLISHING, *RESOLUTIONS, turn=turn), side)


def secrets_in(journal: Journal, entries: Iterable[Entry], side: str | None) -> list[Secret]:
    resolved: dict[datetime.date, int] = {}
    published: list[tuple[Entry, str, str]] = []
    for entry in entries:
        if entry.kind in RESOLUTIONS:
            resolved[entry.turn] = entry.number
        elif entry.kind in PUBLISHING:
            published += [(entry, owner, name) for owner, name in entry.facts["hashes"].items()]
    latest = {(entry.turn, owner): name for entry, owner, name in published}
    found = []
    for entry, owner, name in published:
        replaced = latest[entry.turn, owner] != name
        spent = resolved.get(entry.turn, 0) > entry.number and side in (None, owner)
        value = journal.rows.get(name).decode() if journal.state.books.ended or replaced or spent else None
        found.append(Secret(entry.turn, owner, name, value, replaced))
    return found


def known_rolls(entry: Entry, side: str | None, ended: bool) -> list[Roll]:
    """A side's are sorted, since the order of rolling follows the enemy's secrets too. Both see a battle's dice."""
    if side is None:
        return list(entry.rolls)
    known = (
        roll
        for roll in entry.rolls
        if ended or roll.side == side or roll.purpose == die_purpose(entry.subject, roll.side)
    )
    return sorted(known, key=lambda roll: roll.purpose)


def rolled_by_hand(entries: Iterable[Entry]) -> dict[str, int]:
    """What earlier attempts entered by hand, by purpose. A new secret wipes the slate."""
    rolls: dict[str, int] = {}
    for entry in entries:
        if entry.kind == "new_secret":
            rolls = {purpose: value for purpose, value in rolls.items() if side_of(purpose) != entry.facts["side"]}
        rolls |= {roll.purpose: roll.value for roll in entry.rolls if roll.secret is None}
    return rolls


class KeptDice:
    """Rolls from the sides' secrets, or by hand, and keeps each roll for the journal."""

    def __init__(
        self, journal: Journal, hashes: Mapping[str, str], by_hand: Dice | None, earlier: Mapping[str, int]
    ) -> None:
        """`hashes` is by side. With one side only, every roll is that side's."""
        self.rolls: list[Roll] = []
        self.in_turn = by_hand is not None
        self._journal = journal
        self._hashes = hashes
        self._by_hand = by_hand
        self._earlier = earlier

    def side_of(self, purpose: str) -> str:
        return side_of(purpose) if len(self._hashes) > 1 else next(iter(self._hashes))

    def roll(self, purpose: str, faces: int = 6) -> int:
        side = self.side_of(purpose)
        if self._by_hand:
            roll = Roll(purpose, side, self._by_hand.roll(purpose, faces), None)
        elif purpose in self._earlier:
            roll = Roll(purpose, side, self._earlier[purpose], None)
        else:
            secret = self._journal.rows.get(self._hashes[side]).decode()
            roll = Roll(purpose, side, RandomDice(secret).roll(purpose, faces), self._hashes[side])
        self.rolls.append(roll)
        return roll.value
