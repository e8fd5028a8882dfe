"""Creating, reading, changing and sharing a document of any kind."""

import gc
import json
import secrets
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import NamedTuple, TypeVar

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from etatmajor.core import InputError, Message, memory, refusal, tidy, time_limit
from etatmajor.formats.canonical_json import message_from, plain
from etatmajor.store.club.models import Person, Work, WorkFile, WorkStep
from etatmajor.store.documents.content import Content, Data, Files

FORMAT = 1  # of a step: a JSON object, compressed by zlib, with this under "format" and the keys of its kind
MOST_DOCUMENTS = 200  # for one person
MOST_STEPS = 100  # to undo
KEPT_MEGABYTES, _SMALL_MEGABYTES = 200, 5  # for the large documents in the cache together; and what is not large
MOST_SCANS = 10  # of a board, which keeps the earlier ones for undo
MOST_PHASES = 1000  # of a board, which keeps a file for each
MOST_MEGABYTES = 5  # in one step, before it is compressed
LONGEST_NAME = 80
_RECEIPTS, _MOST_RECEIPTS = "receipts.json", 2000  # a file, so that undo does not forget them

# An editor's reply brings its page up to date, and opening it again would lose what is typed.
CAME_FIRST = Message("another change came first, so nothing was done; look, and try again")

C = TypeVar("C", bound=Content)


class Access(NamedTuple):
    work: Work
    owns: bool
    writes: bool


def create(person: Person, name: str, content: Content, token: str = "") -> Work:
    """Asked again with the same `token`, it gives the document that it made."""
    packed = _pack(content.data)
    with transaction.atomic():
        if made := Work.objects.filter(person=person, token=token).first():
            return made
        if Work.objects.filter(person=person).count() >= MOST_DOCUMENTS:
            cause = Message("you can keep {most} maps, boards and rosters; delete one first", most=MOST_DOCUMENTS)
            raise refusal(cause)
        name, token = _free_name(person, content.kind, _name(name)), token or new_token()
        work = Work.objects.create(person=person, kind=content.kind, name=name, token=token, changed=timezone.now())
        WorkStep.objects.create(work=work, number=1, content=packed)
        _put_files(work, content.files)
    return work


def _free_name(person: Person, kind: str, name: str) -> str:
    taken = {work.name for work in documents_of(person, kind)}
    names = (name[: LONGEST_NAME - len(f" ({n})")] + f" ({n})" if n > 1 else name for n in count(1))
    return next(each for each in names if each not in taken)


def documents_of(person: Person, kind: str) -> list[Work]:
    """The last changed comes first."""
    return list(Work.objects.filter(person=person, kind=kind).order_by(F("changed").desc(nulls_last=True), "-pk"))


def find(kind: str, token: str, person: Person | None) -> Access | None:
    """The owner's address is of no use to anyone else. A link works for whoever has it."""
    work = Work.objects.filter(Q(token=token) | Q(read_token=token) | Q(write_token=token), kind=kind).first()
    if not token or not work:
        return None
    owns = person is not None and person.pk == work.person_id
    return Access(work, owns, owns or token == work.write_token) if owns or token != work.token else None


def is_owners_address(kind: str, token: str) -> bool:
    return Work.objects.filter(token=token, kind=kind).exists()


@dataclass(eq=False)
class _Cached:
    lock: threading.Lock = field(default_factory=threading.Lock)  # a board's trace fills its tables as it is read
    step: tuple[bytes, Content] | None = None  # as it is stored, and decoded


_kept: dict[_Cached, float] = {}  # the megabytes of each large document, from the one that was used longest ago
_keeping = threading.Lock()


def _make_room(used: _Cached) -> None:
    """Forget what other documents have worked out, as far as is needed to keep this one."""
    megabytes, forgotten = used.step[1].megabytes() if used.step else 0, False
    with _keeping:
        _kept.pop(used, None)
        while _kept and megabytes + sum(_kept.values()) > KEPT_MEGABYTES:
            del _kept[oldest := next(iter(_kept))]
            oldest.step, forgotten = None, True
        if megabytes > _SMALL_MEGABYTES:
            _kept[used] = megabytes
    if forgotten:
        gc.collect()  # a trace is held by its own cycles


def _forget_large() -> None:
    with _keeping:
        while _kept:
            _kept.popitem()[0].step = None
    gc.collect()


memory.large_caches.append(memory.LargeCache(lambda: sum(_kept.copy().values()), _forget_large))


@lru_cache(maxsize=16)
def _cached(token: str) -> _Cached:
    return _Cached()


def _load(kind: type[C], work: Work) -> tuple[bytes, C]:
    present = WorkStep.objects.filter(work=work, number=F("work__step"))
    stored, work.step, work.version = present.values_list("content", "number", "work__version").get()
    packed, (kept_packed, kept) = bytes(stored), _cached(work.token).step or (b"", None)
    if isinstance(kept, kind) and kept_packed == packed:
        return packed, kept
    if (data := _unpack(packed)) is None:
        raise refusal(Message("this was saved by a later release of etatmajor; upgrade to open it"))
    content = kind(data)
    if isinstance(kept, kind):
        content.reuse(kept)
    _cached(work.token).step = packed, content
    return packed, content


def read(kind: type[C], work: Work) -> C:
    """The present step. `work.version` becomes that step's."""
    return _load(kind, work)[1]


def peek(kind: type[C], work: Work, by: int = 0) -> C | None:
    """The present step, or the one that Undo (-1) or Redo (1) leads to, if it can be read. It is not cached."""
    stored = WorkStep.objects.filter(work=work, number=work.step + by).values_list("content", flat=True).first()
    return kind(data) if stored and (data := _unpack(stored)) else None


@contextmanager
def searching(work: Work) -> Iterator[None]:
    """For the rules' work on a document: one thread at a time, within the time limit."""
    cached = _cached(work.token)
    if not cached.lock.acquire(timeout=time_limit.MOST_SECONDS):
        raise time_limit.too_long()
    try:
        with time_limit.time_limit():
            try:
                yield
            except Exception as error:
                if not isinstance(error, InputError):
                    cached.step = None  # its searches were stopped midway
                raise
        _make_room(cached)
    finally:
        cached.lock.release()


def change(
    kind: type[C],
    work: Work,
    edit: Callable[[C], C],
    version: int | None = None,
    receipt: str = "",
    stale: Message = CAME_FIRST,
) -> None:
    """Save the edit as one step to undo. It runs before the database is locked, and again if it was overtaken.

    With `version`, any change since that one is refused as `stale`. A change with the `receipt` of an earlier one does
    nothing.
    """
    with searching(work):
        while True:
            time_limit.check_deadline()
            (old, content), began = _load(kind, work), work.version
            if receipt in _receipts(work):
                return
            check_version(version, began, stale)
            made = edit(content)
            packed = _pack(made.data)
            summary = plain(made.summary(content)) if packed != old else None
            if made.files:
                _check_room({*file_names(work), *made.files})
            with transaction.atomic():
                _lock(work)
                if work.version != began:
                    continue
                _put_files(work, made.files)
                if packed != old:
                    _add_step(work, packed, summary)
                _keep_receipt(work, receipt, made=packed != old)
            made.files = {}
            _cached(work.token).step = packed, made
            return


def check_version(shown: int | None, latest: int, stale: Message = CAME_FIRST) -> None:
    """Refuse to act if the user was looking at an earlier version."""
    if shown not in (None, latest):
        raise refusal(stale)


def _check_room(files: set[str]) -> None:
    if sum(name.startswith("scan") for name in files) > MOST_SCANS:
        raise refusal(Message("a board takes {most} scans; download it and start a new one", most=MOST_SCANS))
    if sum(name.startswith("phase") for name in files) > MOST_PHASES:
        raise refusal(Message("a board keeps {most} phases; download it and start a new one", most=MOST_PHASES))


def _add_step(work: Work, packed: bytes, summary: object) -> None:
    WorkStep.objects.filter(Q(number__gt=work.step) | Q(number__lte=work.step - MOST_STEPS), work=work).delete()
    WorkStep.objects.create(work=work, number=work.step + 1, content=packed, summary=summary)
    _go_to(work, work.step + 1)


def can_step(work: Work, by: int) -> bool:
    return WorkStep.objects.filter(work=work, number=work.step + by).exists()


def step_summary(work: Work, by: int) -> Message:
    """What Undo (-1) would take back, or Redo (1) would do again."""
    steps = WorkStep.objects.filter(work=work, number=work.step + max(by, 0))
    summary: Message | None = message_from(steps.values_list("summary", flat=True).first())
    return summary or Message("the last change")


def step(work: Work, by: int, receipt: str = "", shown: int | None = None) -> None:
    """Undo with -1, and redo with 1. Past either end, nothing happens.

    `shown` is the version that the user was looking at. Any change since then is a refusal.
    """
    with transaction.atomic():
        _lock(work)
        if receipt in _receipts(work):
            return
        check_version(shown, work.version)
        if possible := can_step(work, by):
            _go_to(work, work.step + by)
        _keep_receipt(work, receipt, made=possible)


def version_made(work: Work, receipt: str) -> int | None:
    """By the request with this receipt, if it changed anything. A page tells its own changes from others' by it."""
    return _receipts(work).get(receipt) if receipt else None


def files_of(work: Work, *names: str) -> dict[str, bytes]:
    """Those of these files that it has."""
    return {file.name: bytes(file.content) for file in WorkFile.objects.filter(work=work, name__in=names)}


def file_names(work: Work) -> set[str]:
    return set(WorkFile.objects.filter(work=work).values_list("name", flat=True))


def rename(work: Work, name: str) -> None:
    Work.objects.filter(pk=work.pk).update(name=_name(name))


def share(work: Work, shared: bool) -> None:
    """Make new links, or none. Either way, the old ones stop working."""
    work.read_token, work.write_token = (new_token(), new_token()) if shared else ("", "")
    work.save(update_fields=["read_token", "write_token"])


def _put_files(work: Work, files: Files) -> None:
    for name, content in files.items():
        WorkFile.objects.update_or_create(work=work, name=name, defaults={"content": content})


def _receipts(work: Work) -> dict[str, int | None]:
    kept = json.loads(files_of(work, _RECEIPTS).get(_RECEIPTS, b"[]"))
    return kept if isinstance(kept, dict) else dict.fromkeys(kept)  # release 1.0 kept no versions


def _keep_receipt(work: Work, receipt: str, made: bool) -> None:
    if receipt:
        receipts = [*_receipts(work).items(), (receipt, work.version if made else None)]
        _put_files(work, {_RECEIPTS: json.dumps(dict(receipts[-_MOST_RECEIPTS:])).encode()})


def _lock(work: Work) -> None:
    Work.objects.filter(pk=work.pk).update(version=F("version"))  # a write locks it on either database
    work.refresh_from_db()


def _go_to(work: Work, number: int) -> None:
    work.step, work.version, work.changed = number, work.version + 1, timezone.now()
    work.save(update_fields=["step", "version", "changed"])


def _pack(data: Data) -> bytes:
    text = json.dumps({"format": FORMAT, **data}, allow_nan=False, separators=(",", ":"))
    if len(text) > MOST_MEGABYTES * 2**20:
        raise refusal(Message("the site keeps at most {most} MB of a map, a board or a roster", most=MOST_MEGABYTES))
    return zlib.compress(text.encode(), 1)


def _unpack(packed: bytes | memoryview) -> Data | None:
    """None if it is in a later format."""
    data: Data = json.loads(zlib.decompress(packed))
    return data if data.pop("format") <= FORMAT else None


def _name(name: str) -> str:
    return tidy(name, LONGEST_NAME) or "?"


def new_token() -> str:
    return secrets.token_urlsafe(18)
