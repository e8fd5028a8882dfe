"""Checking a journal, stored or exported: its chain of entries, what they refer to, and its rolls."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from etatmajor.campaign.aftermath.by_dice import die_purpose
from etatmajor.campaign.model.keys import battle_subject
from etatmajor.core import InputError, Message, RandomDice, Ruling, refusal
from etatmajor.formats.campaign.position import side_names
from etatmajor.formats.canonical_json import canonical_of_plain
from etatmajor.formats.format_1 import CAMPAIGN
from etatmajor.formats.text import FilePath, file_error
from etatmajor.formats.values import BadValue
from etatmajor.store.journal import Journal
from etatmajor.store.journal.archive import MALFORMED, Archive
from etatmajor.store.journal.dice import PUBLISHING
from etatmajor.store.journal.entry import RESOLUTIONS, Entry, digest
from etatmajor.store.journal.outcomes import decode_outcome
from etatmajor.store.journal.state import load_state, shared_blobs


@dataclass
class Verified:
    """What was found in a journal that is intact."""

    name: str
    side: str | None  # None for a full export
    entries: int = 0
    hash: str = ""  # of its last entry
    seals: list[str] = field(default_factory=list)
    checked: int = 0  # rolls that follow from their secret
    by_hand: int = 0
    waiting: int = 0  # rolls whose secret that side has not been given yet


def verify(path: FilePath, *, against: FilePath | None = None) -> Verified:
    """Check an export, with no database. A full export can vouch for a side's seals.

    It raises `InputError`, naming the first entry that was altered.
    """
    with Archive(path) as archive:
        verified = check_archive(archive)
    if against is not None:
        full = verify(against)
        if full.side:
            raise file_error(against, Message("this is the export of one side; a full export is needed here"))
        seals = set(full.seals)
        if missing := [number for number, seal in enumerate(verified.seals, 1) if seal not in seals]:
            cause = Message("its resolved turn number {number} is not in the other export", number=missing[0])
            raise file_error(path, cause)
    return verified


def check_stored(journal: Journal) -> Verified:
    """The checks of `verify`, on a campaign in the database. Nothing is announced, since nothing is shown."""
    checker = _Checker(Verified(journal.name, None), journal.rows.find_blob, lambda cause: refusal(cause, journal.name))
    for number, body in enumerate(journal.rows.bodies(journal.rows.last_number()), 1):
        with checker.blaming(number):
            checker.check(number, json.loads(body), digest(body.encode()))
    checker.finish(journal.rows.blob_names())
    return checker.verified


def check_archive(archive: Archive) -> Verified:
    manifest = archive.manifest()
    verified = Verified(manifest["name"], manifest["side"])
    checker = _Checker(verified, archive.find_blob, archive.error)
    for number, text in enumerate(archive.lines(), 1):
        with checker.blaming(number):
            line = json.loads(text)
            checker.check(number, line["entry"], line["hash"])
    with checker.blaming(min(verified.entries, manifest["entries"]) + 1):
        if verified.entries != manifest["entries"] or not verified.entries:
            raise refusal(Message("the journal should have {count} entries", count=manifest["entries"]))
    with checker.blaming(verified.entries):
        if verified.hash != manifest["hash"]:
            raise refusal(Message("it does not match its hash"))
    checker.finish(archive.blob_names())
    return verified


class _Checker:
    def __init__(
        self, verified: Verified, find_blob: Callable[[str], bytes | None], error: Callable[[Message], InputError]
    ) -> None:
        self.verified = verified
        self._find_blob = lru_cache(2)(find_blob)  # the two secrets serve for all the rolls of a turn
        self._error = error
        self._seen: set[str] = set()
        self._state = ""  # that of the latest entry
        self._published: dict[str, tuple[str, str]] = {}  # the side and the turn of each hash
        self._current: dict[tuple[str, str], str] = {}
        self._held: set[str] = set()  # the hashes whose secrets a side has been given
        self._unheld: dict[str, set[str]] = {}  # the others, by turn
        self._sent: dict[str, dict[str, str]] = {}  # C30: the hashes for each battle that went to the dice

    @contextmanager
    def blaming(self, number: int) -> Iterator[None]:
        try:
            yield
        except (BadValue, *MALFORMED) as error:
            why = error.problems[0].cause if isinstance(error, InputError) else Message("it cannot be read")
            raise self._error(Message("entry {number} has been altered: {why}", number=number, why=why)) from None

    def check(self, number: int, data: dict[str, Any], claimed_hash: str) -> None:
        verified, body = self.verified, canonical_of_plain(data)
        if digest(body) != claimed_hash:
            raise refusal(Message("it does not match its hash"))
        if data["number"] != number:
            raise refusal(Message("it is missing, or out of its place"))
        if data["previous"] != verified.hash:
            raise refusal(Message("either it or the entry before it has been rewritten"))
        if data["kind"] in PUBLISHING:
            self._publish(data)
        self._check_battle(data)
        for roll in data["rolls"]:
            self._check_roll(roll, data)
        if not verified.side:
            self._check_links(CAMPAIGN.load(Entry, data | {"stored": body.decode()}))
        elif "seal" in data:
            verified.seals.append(data["seal"])
        verified.entries, verified.hash = number, claimed_hash

    def finish(self, blob_names: list[str]) -> None:
        """The last position must open, and a blob that no entry names must be whole too."""
        with self.blaming(self.verified.entries):
            if not self.verified.side:
                load_state(self._state, self._blob)
            for name in set(blob_names) - self._seen:
                self._blob(name)

    def _blob(self, name: str) -> bytes:
        self._seen.add(name)
        content = self._find_blob(name)
        if content is None or digest(content) != name:
            raise refusal(Message("its data, blobs/{name}, is missing or has been changed", name=name))
        return content

    def _publish(self, data: dict[str, Any]) -> None:
        for side, name in data["facts"]["hashes"].items():
            old = self._current.get((side, data["turn"]))
            if old and digest(data["facts"].get("old", "").encode()) != old:
                raise refusal(Message("it replaces a secret without revealing it"))
            self._published[name], self._current[side, data["turn"]] = (side, data["turn"]), name
            self._unheld.setdefault(data["turn"], set()).add(name)
            if not self.verified.side or self._find_blob(name) is not None:
                self._blob(name)

    def _check_battle(self, data: dict[str, Any]) -> None:
        """C30: a battle goes to the dice once, on secrets that no side holds, and is rolled on those alone."""
        kind, facts = data["kind"], data["facts"]
        if kind in RESOLUTIONS or kind == "end":
            for turn in list(self._unheld) if kind == "end" else [data["turn"]]:
                self._held |= self._unheld.pop(turn, set())
        elif kind == "to_dice":
            subject = battle_subject(facts["begun"], facts["battle"])
            if subject in self._sent or not all(map(self._is_fresh, facts["hashes"].values())):
                raise refusal(Message("it sends a battle to dice that could be known already"))
            self._sent[subject] = facts["hashes"]
        elif kind == "result" and (facts.get("by_dice") or data.get("subject") in self._sent):
            subject = battle_subject(facts["begun"], facts["battle"])
            hashes = self._sent[subject]
            if not {die_purpose(subject, side) for side in hashes} <= {roll["purpose"] for roll in data["rolls"]}:
                raise refusal(Message("its rulings do not show the dice that were rolled"))
            for roll in (roll for roll in data["rolls"] if roll["secret"] not in (None, hashes[roll["side"]])):
                raise refusal(
                    Message("the roll for {purpose} is not from the published secret", purpose=roll["purpose"])
                )

    def _is_fresh(self, name: str) -> bool:
        return name in self._published and name not in self._held and self._current[self._published[name]] == name

    def _check_roll(self, roll: dict[str, Any], data: dict[str, Any]) -> None:
        name = roll["secret"]
        if name is None:
            self.verified.by_hand += 1
            return
        # A pursuit keeps the secret of the turn in which it was declared.
        stale = data["kind"] in RESOLUTIONS and self._current.get((roll["side"], data["turn"])) != name
        if stale or self._published.get(name, ("",))[0] != roll["side"]:
            raise refusal(Message("the roll for {purpose} is not from the published secret", purpose=roll["purpose"]))
        if self._find_blob(name) is None:
            self.verified.waiting += 1
        elif RandomDice(self._blob(name).decode()).roll(roll["purpose"]) != roll["value"]:
            raise refusal(Message("the roll for {purpose} is not from the published secret", purpose=roll["purpose"]))
        else:
            self.verified.checked += 1

    def _check_links(self, entry: Entry) -> None:
        earlier = [link for link in (entry.follows, entry.replaces) if link is not None]
        if not 1 <= entry.head <= entry.number or not all(1 <= link < entry.number for link in earlier):
            raise refusal(Message("it cannot be read"))
        self._state = entry.state
        if entry.state not in self._seen:
            state = json.loads(self._blob(entry.state))
            side_names(state["position"]["sides"])  # no rule of the game: they name folders of reports
            for name in shared_blobs(state) - self._seen:
                self._blob(name)
        if entry.outcome:
            rolled = {roll.purpose: roll.value for roll in entry.rolls}
            rulings = decode_outcome(self._blob(entry.outcome)).rulings
            if any(rolled.get(purpose) != die for ruling in rulings for purpose, die in _dice(ruling, entry).items()):
                raise refusal(Message("its rulings do not show the dice that were rolled"))
        if entry.kind in RESOLUTIONS:
            self.verified.seals.append(entry.seal)


def _dice(ruling: Ruling, entry: Entry) -> dict[str, int]:
    """Those that a ruling shows, by their purpose."""
    facts = ruling.facts
    if "die" not in facts:
        return {die_purpose(entry.subject, side): die for side, die in facts.get("dice", {}).items()}
    if ruling.rule == "C23":
        return {f"{entry.subject} pursuit": facts["die"]}
    return {f"{ruling.about} {'losses' if 'percent' in facts else 'cancellation'}": facts["die"]}
