"""A campaign as a zip file: the whole of it, or what one side may have. See docs/campaign-journal.md."""

import io
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from etatmajor.campaign import Outcome, Position, view
from etatmajor.core import Message, argument_hint, refusal
from etatmajor.formats import pictures
from etatmajor.formats.campaign import position_to_toml
from etatmajor.formats.campaign.stored import Loaded
from etatmajor.formats.canonical_json import canonical_of_plain
from etatmajor.formats.text import FilePath
from etatmajor.reports.campaign import view_json
from etatmajor.store.campaigns import artwork_of, checked_name
from etatmajor.store.database import connected
from etatmajor.store.journal import Journal, writing
from etatmajor.store.journal.archive import FORMAT, PRODUCT, Archive
from etatmajor.store.journal.dice import PUBLISHING, known_rolls, secrets_in
from etatmajor.store.journal.entry import RESOLUTIONS, Entry, digest
from etatmajor.store.journal.state import shared_blobs, stored_position
from etatmajor.store.journal.verification import Verified, check_archive
from etatmajor.store.visibility import notice

Blobs = Iterable[tuple[str, bytes]]


def export(journal: Journal) -> bytes:
    """Everything, secrets included. While the campaign runs, that is announced."""
    write_export(journal, content := io.BytesIO())
    return content.getvalue()


def export_side(journal: Journal, side: str) -> bytes:
    """A side's own entries and its view of the rest, in a chain of its own."""
    pack_export(journal, content := io.BytesIO(), side)
    return content.getvalue()


def write_export(journal: Journal, file: IO[bytes], *, side: str | None = None) -> None:
    """As `export` or `export_side`, into an open file. It takes the same memory however long the campaign is.

    If the journal was opened with `reading`, a full export locks it only to announce itself, and is of that moment.
    """
    if side is None and not journal.writable and not journal.state.books.ended:
        with writing(journal.name) as journal:
            announce_export(journal)
    elif side is None:
        announce_export(journal)
    pack_export(journal, file, side)


def pack_export(journal: Journal, file: IO[bytes], side: str | None) -> None:
    """The slow part, which needs no lock: entries and blobs never change, and it takes none after `journal.last`.

    For a full export, call `announce_export` first.
    """
    if side is None:
        _zip(file, journal.name, None, journal.rows.bodies(journal.last.number), _all_blobs(journal))
        return
    view(journal.position, side)  # refuses an unknown side
    secrets = secrets_in(journal, journal.rows.walk(journal.last.number, *PUBLISHING, *RESOLUTIONS), side)
    blobs = {secret.hash: secret.value.encode() for secret in secrets if secret.value}
    _zip(file, journal.name, side, _chained(_told(journal, side)), blobs.items())


def export_position(journal: Journal, path: Path) -> dict[Path, str | bytes]:
    """The position as a file, with its atlas and image beside it. Call `announce_export` first."""
    files: dict[Path, str | bytes] = {}
    names: dict[str, Any] = {}
    for kind, content in artwork_of(journal).items():
        suffix = ".json" if kind == "atlas" else pictures.suffix(content)
        files[beside := path.absolute().with_name(f"{path.stem}-{kind}{suffix}")] = content
        names[kind] = str(beside)
    position = replace(journal.position, map=replace(journal.position.map, **names))
    return files | {path: position_to_toml(position, folder=path.parent)}


def announce_export(journal: Journal) -> None:
    if not journal.state.books.ended:
        journal.note("export", {})


def _all_blobs(journal: Journal) -> Blobs:
    """Those that the entries name. The database may by now hold later ones, such as the next turn's secrets."""
    states, others = set[str](), set[str]()
    for entry in journal.rows.walk(journal.last.number):
        states.add(entry.state)
        others.update(entry.facts["hashes"].values() if entry.kind in PUBLISHING else filter(None, [entry.outcome]))
    for name in sorted(states):
        yield name, (content := journal.rows.get(name))
        others |= shared_blobs(json.loads(content))
    for name in sorted(others - states):
        yield name, journal.rows.get(name)


def _told(journal: Journal, side: str) -> Iterator[dict[str, Any]]:
    earlier: Loaded = {}

    @lru_cache(2)  # a step nearly always begins where the last one ended
    def position(state: str) -> Position:
        return stored_position(json.loads(journal.rows.get(state)), journal.rows.get, earlier)

    step: Entry | None = None
    for entry in journal.rows.walk(journal.last.number):
        if told := notice(entry, side):
            data = vars(told) | {"rolls": known_rolls(entry, side, ended=False)}
            del data["undone"]
            if entry.outcome or entry.number == 1:
                data["view"] = view_json(view(_outcome(journal, entry, step, position), side))
            if entry.kind in RESOLUTIONS:
                data["seal"] = entry.seal  # all that the side gets of the enemy's entries
            yield data
        if entry.is_step:
            step = entry


def _outcome(journal: Journal, step: Entry, last_step: Entry | None, position: Callable[[str], Position]) -> Outcome:
    start = last_step if last_step and last_step.number == step.follows else journal.entry(step.follows or step.number)
    return journal.outcome_between(step, position(start.state), position(step.state))


def _chained(entries: Iterable[dict[str, Any]]) -> Iterator[str]:
    previous = ""
    for number, entry in enumerate(entries, 1):
        body = canonical_of_plain(entry | {"number": number, "previous": previous})
        previous = digest(body)
        yield body.decode()


def _zip(file: IO[bytes], name: str, side: str | None, bodies: Iterable[str], blobs: Blobs) -> None:
    count, last = 0, ""
    with zipfile.ZipFile(file, "w") as archive:
        with archive.open(_member("journal.jsonl"), "w") as lines:
            for body in bodies:
                count, last = count + 1, digest(body.encode())
                lines.write(f'{{"hash":"{last}","entry":{body}}}\n'.encode())
        manifest = {"product": PRODUCT, "format": FORMAT, "name": name, "side": side, "entries": count, "hash": last}
        archive.writestr(_member("manifest.json"), json.dumps(manifest, indent=2))
        for blob, content in blobs:
            archive.writestr(_member(f"blobs/{blob}"), content)


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)  # with no date, the same journal gives the same file
    member.external_attr, member.compress_type = 0o644 << 16, zipfile.ZIP_DEFLATED
    return member


def restore(path: FilePath, *, name: str | None = None) -> str:
    """Verify a full export and store it, under its own name unless another is given. It never replaces a campaign."""
    with Archive(path) as archive:
        return store_archive(archive, check_archive(archive), name)


def store_archive(archive: Archive, checked: Verified, name: str | None) -> str:
    if checked.side:
        raise archive.error(Message("this is the export of one side; only a full export can be restored"))
    name = checked_name(checked.name if name is None else name)
    with connected():
        from etatmajor.store.journal.queries import Rows, atomic, names

        if name in names():
            raise refusal(
                Message(
                    "there is already a campaign named {name}; restore it under another name{hint}",
                    name=name,
                    hint=argument_hint("name"),
                )
            )
        with atomic():
            rows = Rows.create(name)
            for blob in archive.blob_names():
                rows.put(archive.find_blob(blob) or b"")
            bodies = (canonical_of_plain(json.loads(line)["entry"]).decode() for line in archive.lines())
            rows.append(map(Entry.from_body, bodies))
    return name
