"""Work that is saved as it goes, with undo and links to share it. What its data means is for each kind's pages."""

import json
import secrets
import zlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, Q

from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.core.names import tidy
from etatmajor.store.club.models import Person, Work, WorkFile, WorkStep

FORMAT = 1  # of a step: a JSON object, compressed by zlib, with this under "format" and the keys of its kind
MOST_WORKS = 200  # for one person
MOST_STEPS = 100  # to undo
MOST_MEGABYTES = 5  # in one step, before it is compressed
LONGEST_NAME = 80

Data = dict[str, Any]


class Access(NamedTuple):
    work: Work
    owns: bool
    writes: bool


def create(person: Person, kind: str, name: str, data: Data, files: Mapping[str, bytes] | None = None) -> Work:
    with transaction.atomic():
        if Work.objects.filter(person=person).count() >= MOST_WORKS:
            raise refusal(Message("you can keep {most} maps, boards and rosters; delete one first", most=MOST_WORKS))
        work = Work.objects.create(person=person, kind=kind, name=tidy(name, LONGEST_NAME) or "?", token=_token())
        WorkStep.objects.create(work=work, number=1, content=_packed(data))
        for file, content in (files or {}).items():
            put_file(work, file, content)
    return work


def works_of(person: Person, kind: str) -> list[Work]:
    return list(Work.objects.filter(person=person, kind=kind).order_by("name", "pk"))


def find(kind: str, token: str, person: Person | None) -> Access | None:
    """The owner's address is of no use to anyone else. A link works for whoever has it."""
    work = Work.objects.filter(Q(token=token) | Q(read_token=token) | Q(write_token=token), kind=kind).first()
    if not token or not work:
        return None
    owns = person is not None and person.pk == work.person_id
    return Access(work, owns, owns or token == work.write_token) if owns or token != work.token else None


def data_of(work: Work) -> Data:
    step = WorkStep.objects.get(work=work, number=F("work__step"))
    data: Data = json.loads(zlib.decompress(step.content))
    if data.pop("format") > FORMAT:
        raise refusal(Message("this was saved by a later release of etatmajor; upgrade to open it"))
    return data


def change(work: Work, make: Callable[[Data], Data], version: int | None = None) -> None:
    """`make` gets the latest data, under a lock. With `version`, a change made since that one is a refusal."""
    with transaction.atomic():
        _lock(work)
        if version is not None and version != work.version:
            raise refusal(Message("it has changed since you opened this page; open it again"))
        content = _packed(make(data_of(work)))
        WorkStep.objects.filter(Q(number__gt=work.step) | Q(number__lte=work.step - MOST_STEPS), work=work).delete()
        WorkStep.objects.create(work=work, number=work.step + 1, content=content)
        _go_to(work, work.step + 1)


def can_step(work: Work, by: int) -> bool:
    return WorkStep.objects.filter(work=work, number=work.step + by).exists()


def step(work: Work, by: int) -> None:
    """Undo with -1, and redo with 1. Past either end, nothing happens."""
    with transaction.atomic():
        _lock(work)
        if can_step(work, by):
            _go_to(work, work.step + by)


def files_of(work: Work, *names: str) -> dict[str, bytes]:
    """Those of these files that it has."""
    return {file.name: bytes(file.content) for file in WorkFile.objects.filter(work=work, name__in=names)}


def file_names(work: Work) -> set[str]:
    return set(WorkFile.objects.filter(work=work).values_list("name", flat=True))


def put_file(work: Work, name: str, content: bytes) -> None:
    WorkFile.objects.update_or_create(work=work, name=name, defaults={"content": content})


def delete(work: Work) -> None:
    work.delete()


def rename(work: Work, name: str) -> None:
    Work.objects.filter(pk=work.pk).update(name=tidy(name, LONGEST_NAME) or "?")


def share(work: Work, shared: bool) -> None:
    """Make new links, or none. Either way, the old ones stop working."""
    work.read_token, work.write_token = (_token(), _token()) if shared else ("", "")
    work.save(update_fields=["read_token", "write_token"])


def _lock(work: Work) -> None:
    Work.objects.filter(pk=work.pk).update(version=F("version"))  # a write locks it on either database
    work.refresh_from_db()


def _go_to(work: Work, number: int) -> None:
    work.step, work.version = number, work.version + 1
    work.save(update_fields=["step", "version"])


def _packed(data: Data) -> bytes:
    text = json.dumps({"format": FORMAT, **data}, allow_nan=False, separators=(",", ":"))
    if len(text) > MOST_MEGABYTES * 2**20:
        raise refusal(Message("the site keeps at most {most} MB of a map, a board or a roster", most=MOST_MEGABYTES))
    return zlib.compress(text.encode(), 1)


def _token() -> str:
    return secrets.token_urlsafe(18)
