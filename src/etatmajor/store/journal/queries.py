"""Every query. Import this only inside `database.connected`."""

import datetime
import threading
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from operator import itemgetter

from cachetools import LRUCache
from django.db import IntegrityError, connection, transaction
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
_ONE_BLOB = f"SELECT compressed FROM {models.Blob._meta.db_table} WHERE campaign_id = %s AND digest = %s"


def names() -> list[str]:
    return sorted(models.Campaign.objects.values_list("name", flat=True), key=fold)


class Rows:
    """Those of one campaign."""

    def __init__(self, campaign: models.Campaign) -> None:
        self.name = campaign.name
        self.campaign = campaign
        self._entries = models.Entry.objects.filter(campaign=campaign).order_by("number").values_list("body", flat=True)
        self._blobs = models.Blob.objects.filter(campaign=campaign)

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
        return self._entry(self._entries.last())

    def entry(self, number: int) -> Entry:
        return self._entry(self._entries.filter(number=number).first())

    def entries(
        self, until: int, kinds: Collection[str], turn: datetime.date | None, subject: str | None
    ) -> list[Entry]:
        if not kinds and turn is None and subject is None:
            return self._whole(until)
        wanted = {"kind__in": kinds or None, "turn": turn, "subject": subject}
        # Sorted here: told to order by number, SQLite walks the whole journal instead of the narrower index.
        bodies = self._entries.order_by().filter(**{name: value for name, value in wanted.items() if value is not None})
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
        with connection.cursor() as cursor:  # an export asks for thousands, and the ORM would take five times as long
            cursor.execute(_ONE_BLOB, [self.campaign.pk, name])
            row = cursor.fetchone()
        try:
            return zlib.decompress(row[0] if row else b"")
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

    def _entry(self, body: str | None, keep: bool = True) -> Entry:
        try:
            return _parsed(body) if keep and body and len(body) < _SHORT else Entry.from_body(body or "")
        except (ValueError, KeyError, TypeError):
            raise self._damaged() from None

    def _damaged(self) -> InputError:
        return refusal(Message("its data is damaged; restore it from an export"), self.name)
