"""Checking an export, with no database: its chain of entries, what they refer to, and its rolls."""

import json
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from etatmajor.core.dice import RandomDice
from etatmajor.core.errors import InputError
from etatmajor.core.messages import Message
from etatmajor.core.rulings import Ruling
from etatmajor.formats.plain import canonical
from etatmajor.formats.text import FilePath, file_error, system_cause
from etatmajor.store.dice import PUBLISHING
from etatmajor.store.entry import RESOLUTIONS, Entry, digest
from etatmajor.store.outcomes import decode_outcome
from etatmajor.store.state import load_state

PRODUCT, FORMAT = "etatmajor campaign", 1
MOST_MEGABYTES, MOST_MEGABYTES_EACH = 1000, 200  # unpacked: all the files, and any one

_MALFORMED = (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError)
_UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)


@dataclass
class Verified:
    name: str
    side: str | None  # None for a full export
    hash: str = ""  # of its last entry
    bodies: list[str] = field(default_factory=list)
    seals: list[str] = field(default_factory=list)
    checked: int = 0  # rolls that follow from their secret
    by_hand: int = 0
    waiting: int = 0  # rolls whose secret that side has not been given yet


class Archive:
    """A zip that is only ever read by the names that we expect, so nothing in it reaches the disk."""

    def __init__(self, path: FilePath) -> None:
        self._path = path
        if not Path(path).is_file():
            raise self.error(Message("there is no such file"))
        with self._reading():
            self._zip = zipfile.ZipFile(path)
        sizes = [member.file_size / 2**20 for member in self._zip.infolist()]
        if sum(sizes) > MOST_MEGABYTES or max(sizes, default=0) > MOST_MEGABYTES_EACH:
            self._zip.close()
            raise self.error(
                Message(
                    "unpacked, it is above the limit of {all} MB, or {each} MB a file",
                    all=MOST_MEGABYTES,
                    each=MOST_MEGABYTES_EACH,
                )
            )
        self._names = set(self._zip.namelist())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def error(self, cause: Message) -> InputError:
        return file_error(self._path, cause)

    def read(self, name: str) -> bytes:
        if name not in self._names:
            raise self.error(Message("this is not a whole export of a campaign: it has no {name}", name=name))
        with self._reading(), self._zip.open(name) as member:
            return member.read(MOST_MEGABYTES_EACH * 2**20 + 1)  # whatever size its header claims

    def blob_names(self) -> list[str]:
        return sorted(
            name.removeprefix("blobs/") for name in self._names if name.startswith("blobs/") and name != "blobs/"
        )

    def has_blob(self, name: str) -> bool:
        return f"blobs/{name}" in self._names

    def blob(self, name: str) -> bytes:
        if not self.has_blob(name) or digest(content := self.read(f"blobs/{name}")) != name:
            raise _Altered(Message("its data, blobs/{name}, is missing or has been changed", name=name))
        return content

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except _UNREADABLE as error:
            raise self.error(
                Message("this is not a zip file, or it is damaged ({why})", why=system_cause(error))
            ) from None


class _Altered(Exception):
    def __init__(self, why: Message) -> None:
        self.why = why


def verify(path: FilePath, against: FilePath | None = None) -> Verified:
    """Raise `InputError`, naming the first entry that was altered. A full export can vouch for a side's seals."""
    with Archive(path) as archive:
        verified = check_archive(archive)
        if against is not None:
            full = verify(against)
            if full.side:
                raise file_error(against, Message("this is the export of one side; a full export is needed here"))
            if missing := [number for number, seal in enumerate(verified.seals, 1) if seal not in full.seals]:
                raise archive.error(
                    Message("its resolved turn number {number} is not in the other export", number=missing[0])
                )
    return verified


def holds_other_export(path: FilePath, name: str, side: str | None) -> bool:
    """Whether a file is there that is not an earlier export of the same thing, and so must not be replaced."""
    if not Path(path).exists():
        return False
    try:
        with Archive(path) as archive:
            manifest = _manifest(archive)
    except InputError:
        return True
    return (manifest["name"], manifest["side"]) != (name, side)


def check_archive(archive: Archive) -> Verified:
    manifest = _manifest(archive)
    verified = Verified(manifest["name"], manifest["side"])
    checker = _Checker(archive, verified)
    lines = archive.read("journal.jsonl").splitlines()
    for number, line in enumerate(filter(bytes.strip, lines), 1):
        with _blaming(archive, number):
            checker.check(number, json.loads(line))
    with _blaming(archive, min(len(verified.bodies) + 1, manifest["entries"] + 1)):
        if len(verified.bodies) != manifest["entries"] or not verified.bodies:
            raise _Altered(Message("the journal should have {count} entries", count=manifest["entries"]))
    with _blaming(archive, len(verified.bodies)):
        if verified.hash != manifest["hash"]:
            raise _Altered(Message("it does not match its hash"))
        if not verified.side:
            load_state(Entry.from_body(verified.bodies[-1]).state, archive.blob)
        for name in set(archive.blob_names()) - checker.seen:
            archive.blob(name)
    return verified


@contextmanager
def _blaming(archive: Archive, number: int) -> Iterator[None]:
    try:
        yield
    except (_Altered, *_MALFORMED) as error:
        why = error.why if isinstance(error, _Altered) else Message("it cannot be read")
        if isinstance(error, InputError):
            why = error.problems[0].cause
        raise archive.error(Message("entry {number} has been altered: {why}", number=number, why=why)) from None


def _manifest(archive: Archive) -> dict[str, Any]:
    content = archive.read("manifest.json")
    try:
        manifest: dict[str, Any] = json.loads(content)
        newer = manifest["product"] == PRODUCT and manifest["format"] > FORMAT
        kinds: dict[str, Any] = {"name": str, "side": str | None, "entries": int, "hash": str}
        good = newer or (
            manifest["product"] == PRODUCT and all(isinstance(manifest[key], kind) for key, kind in kinds.items())
        )
    except _MALFORMED:
        good = False
    if not good:
        raise archive.error(Message("its manifest.json is damaged, or not that of a campaign"))
    if newer:
        raise archive.error(
            Message("format {found} comes from a newer etatmajor; please upgrade", found=manifest["format"])
        )
    return manifest


class _Checker:
    def __init__(self, archive: Archive, verified: Verified) -> None:
        self.seen: set[str] = set()
        self._archive = archive
        self._verified = verified
        self._published: dict[str, tuple[str, str]] = {}  # the side and the turn of each hash
        self._current: dict[tuple[str, str], str] = {}

    def check(self, number: int, line: dict[str, Any]) -> None:
        verified, data = self._verified, line["entry"]
        body = canonical(data)
        if digest(body) != line["hash"]:
            raise _Altered(Message("it does not match its hash"))
        if data["number"] != number:
            raise _Altered(Message("it is missing, or out of its place"))
        if data["previous"] != verified.hash:
            raise _Altered(Message("either it or the entry before it has been rewritten"))
        if data["kind"] in PUBLISHING:
            self._publish(data)
        for roll in data["rolls"]:
            self._check_roll(roll, data)
        if not verified.side:
            self._check_links(Entry.from_body(body.decode()))
        elif "seal" in data:
            verified.seals.append(data["seal"])
        verified.bodies.append(body.decode())
        verified.hash = line["hash"]

    def _blob(self, name: str) -> bytes:
        self.seen.add(name)
        return self._archive.blob(name)

    def _publish(self, data: dict[str, Any]) -> None:
        for side, name in data["facts"]["hashes"].items():
            old = self._current.get((side, data["turn"]))
            if old and digest(data["facts"].get("old", "").encode()) != old:
                raise _Altered(Message("it replaces a secret without revealing it"))
            self._published[name], self._current[side, data["turn"]] = (side, data["turn"]), name
            if not self._verified.side or self._archive.has_blob(name):
                self._blob(name)

    def _check_roll(self, roll: dict[str, Any], data: dict[str, Any]) -> None:
        name = roll["secret"]
        if name is None:
            self._verified.by_hand += 1
            return
        # A pursuit keeps the secret of the turn in which it was declared.
        stale = data["kind"] in RESOLUTIONS and self._current.get((roll["side"], data["turn"])) != name
        if stale or self._published.get(name, ("",))[0] != roll["side"]:
            raise _Altered(Message("the roll for {purpose} is not from the published secret", purpose=roll["purpose"]))
        if not self._archive.has_blob(name):
            self._verified.waiting += 1
        elif RandomDice(self._blob(name).decode()).roll(roll["purpose"]) != roll["value"]:
            raise _Altered(Message("the roll for {purpose} is not from the published secret", purpose=roll["purpose"]))
        else:
            self._verified.checked += 1

    def _check_links(self, entry: Entry) -> None:
        earlier = [link for link in (entry.follows, entry.replaces) if link is not None]
        if not 1 <= entry.head <= entry.number or not all(1 <= link < entry.number for link in earlier):
            raise _Altered(Message("it cannot be read"))
        if entry.state not in self.seen:
            state = json.loads(self._blob(entry.state))
            for name in {state["map"], *state["artwork"].values()} - self.seen:
                self._blob(name)
        if entry.outcome:
            rolled = {roll.purpose: roll.value for roll in entry.rolls}
            rulings = [r for r in decode_outcome(self._blob(entry.outcome)).rulings if "die" in r.facts]
            if any(rolled.get(_purpose(ruling, entry)) != ruling.facts["die"] for ruling in rulings):
                raise _Altered(Message("its rulings do not show the dice that were rolled"))
        if entry.kind in RESOLUTIONS:
            self._verified.seals.append(entry.seal)


def _purpose(ruling: Ruling, entry: Entry) -> str:
    if ruling.rule == "C23":
        return f"{entry.subject} pursuit"
    return f"{ruling.about} {'losses' if 'percent' in ruling.facts else 'cancellation'}"
