"""Every query. Import this only inside `database.connected`."""

import datetime
import threading
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain
from operator import itemgetter
from typing import Any

from cachetools import LRUCache
from django.db import IntegrityError, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Length

from etatmajor.core import InputError, Message, fold, refusal, with_hint
from etatmajor.store import models
from etatmajor.store.database import batches
from etatmajor.store.journal.entry import Entry, digest

atomic = transaction.atomic

# Every page reads all the posts of the open turn, and entries never change. Long ones would fill the memory.
_parsed, _SHORT = lru_cache(maxsize=4096)(Entry.from_body), 4096
# By campaign, its whole journal as it was last read: parsing a hundred turns again would take most of a second.
_journals: LRUCache[int, list[Entry]] = LRUCache(25_000, getsizeof=len)
_lock = threading.Lock()
_BODIES = f"SELECT body FROM {models.Entry._meta.db_table} WHERE campaign_id = %s"
_ONE_BLOB = f"SELECT compressed FROM {models.Blob._meta.db_table} WHERE campaign_id = %s AND digest = %s"


def names() -> list[str]:
    return sorted(models.Campaign.objects.values_list("name", flat=True), key=fold)


class Rows:
    """Those of one campaign."""

    def __init__(self, campaign: models.Campaign) -> None:
        self.name = campaign.name
        self.campaign = campaign

    @cached_property
    def _entries(self) -> "QuerySet[models.Entry, str]":
        return models.Entry.objects.filter(campaign=self.campaign).order_by("number").values_list("body", flat=True)

    @cached_property
    def _blobs(self) -> "QuerySet[models.Blob]":
        return models.Blob.objects.filter(campaign=self.campaign)

    def _select(self, query: str, *values: str | int) -> list[Any]:
        """For what every page asks, or an export asks thousands of times. The ORM would take five times as long."""
        with connection.cursor() as cursor:
            cursor.execute(query, [self.campaign.pk, *values])
            return [value for (value,) in cursor.fetchall()]

    @classmethod
    def create(cls, name: str) -> "Rows":
        try:
            with atomic():
                return cls(models.Campaign.objects.create(name=name, key=fold(name)))
        except IntegrityError:
            raise refusal(Message("there is already a campaign named {name}; choose another name", name=name)) from None

    @classmethod
    def find(cls, name: str, lock: bool) -> "Rows":
        """The campaign is the unit of locking. SQLite has locked the whole file already."""
        campaigns = models.Campaign.objects.select_for_update() if lock else models.Campaign.objects.all()
        found = campaigns.filter(key=fold(name.strip())).first() if name.isprintable() else None
        if found is None:
            raise refusal(with_hint(Message("there is no campaign named {name}", name=name), name, names()))
        return cls(found)

    def last(self) -> Entry:
        return self._entry("".join(self._select(f"{_BODIES} ORDER BY number DESC LIMIT 1")))

    def entry(self, number: int) -> Entry:
        return self._entry("".join(self._select(f"{_BODIES} AND number = %s", number)))

    def entries(
        self, until: int, kinds: Collection[str], turn: datetime.date | None, subject: str | None
    ) -> list[Entry]:
        if not kinds and turn is None and subject is None:
            return self._whole(until)
        turns, subjects = [turn.isoformat()] if turn else [], [] if subject is None else [subject]
        wanted = {"kind": list(kinds), "turn": turns, "subject": subjects}
        tests = (f" AND {column} IN ({', '.join(['%s'] * len(each))})" for column, each in wanted.items() if each)
        # Sorted here: told to order by number, SQLite walks the whole journal instead of the narrower index.
        bodies = self._select(_BODIES + "".join(tests), *chain(*wanted.values()))
        return sorted((e for e in map(self._entry, bodies) if e.number <= until), key=lambda entry: entry.number)

    def _whole(self, until: int) -> list[Entry]:
        """Each entry holds the hash of the one before, so if the last that is kept is still stored, they all are."""
        with _lock:
            kept = _journals.get(self.campaign.pk, [])[:until]
        bodies = list(self._entries.filter(number__range=(len(kept), until)))
        if kept and bodies[:1] != [kept.pop().body]:  # it has been restored from a backup, or its last write failed
            kept, bodies = [], list(self._entries.filter(number__lte=until))
        entries = [*kept, *map(self._entry, bodies)]
        with _lock, suppress(ValueError):  # it is too long to keep
            _journals[self.campaign.pk] = entries
        return list(entries)

    def about(self, until: int, subjects: Collection[str]) -> list[Entry]:
        found = map(self._entry, self._entries.order_by().filter(subject__in=subjects))
        return sorted((entry for entry in found if entry.number <= until), key=lambda entry: entry.number)

    def append(self, entries: Iterable[Entry]) -> None:
        rows = (
            models.Entry(
                campaign=self.campaign, number=e.number, kind=e.kind, turn=e.turn, subject=e.subject, body=e.body
            )
            for e in entries
        )
        for batch in batches(rows, lambda row: len(row.body)):
            models.Entry.objects.bulk_create(batch)

    def put(self, content: bytes) -> str:
        name = digest(content)
        if not self._blobs.filter(digest=name).exists():
            models.Blob.objects.create(campaign=self.campaign, digest=name, compressed=zlib.compress(content))
        return name

    def get(self, name: str) -> bytes:
        content = self.find_blob(name)
        if content is None or digest(content) != name:
            raise self._damaged()
        return content

    def get_many(self, names: Collection[str]) -> dict[str, bytes]:
        """In one query."""
        stored = self._blobs.filter(digest__in=names).values_list("digest", "compressed")
        with suppress(zlib.error):
            found = {name: zlib.decompress(compressed) for name, compressed in stored}
            if all(name in found and digest(found[name]) == name for name in names):
                return found
        raise self._damaged()

    def find_blob(self, name: str) -> bytes | None:
        """As it is stored, unchecked."""
        try:
            return zlib.decompress(b"".join(self._select(_ONE_BLOB, name)))
        except zlib.error:
            return None

    def blob_names(self) -> list[str]:
        return sorted(self._blobs.values_list("digest", flat=True))

    def last_number(self) -> int:
        """As the table has it, whatever the last entry says of itself."""
        return self._entries.values_list("number", flat=True).last() or 0

    def bodies(self, until: int, *kinds: str) -> Iterator[str]:
        """A few at a time, so that a journal of any length takes the same memory."""
        wanted = self._entries.filter(kind__in=kinds) if kinds else self._entries
        sizes = list(wanted.filter(number__lte=until).values_list("number", Length("body")))
        for batch in batches(sizes, itemgetter(1)):
            yield from wanted.filter(number__range=(batch[0][0], batch[-1][0]))

    def walk(self, until: int, *kinds: str) -> Iterator[Entry]:
        """As `entries`, but none is kept."""
        return (self._entry(body, keep=False) for body in self.bodies(until, *kinds))

    def _entry(self, body: str, keep: bool = True) -> Entry:
        try:
            return _parsed(body) if keep and len(body) < _SHORT else Entry.from_body(body)
        except (ValueError, KeyError, TypeError):
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return refusal(Message("its data is damaged; restore it from an export"), self.name)
