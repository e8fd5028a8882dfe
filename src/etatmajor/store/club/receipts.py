"""The forms that have been sent, and their replies. They are in the database, so that every process knows them."""

import datetime
import time

from django.db import transaction

from etatmajor.store import journal as journals
from etatmajor.store.club.models import Receipt

KEPT_FOR = datetime.timedelta(days=14)
LONGEST_WAIT = 30  # seconds from the first sending; its process may have been killed


class NoReply(Exception):
    """The first sending has not been answered, and may or may not have acted."""


def claim(key: str) -> bool:
    """Whether this is the first sending. If so, it must be followed by `keep` or `release`."""
    now = journals.now()
    with transaction.atomic():
        Receipt.objects.filter(made__lt=now - KEPT_FOR).delete()
        return Receipt.objects.get_or_create(key=key, defaults={"made": now})[1]


def keep(key: str, reply: bytes) -> None:
    Receipt.objects.filter(key=key).update(reply=reply)


def release(key: str) -> None:
    """The form may act if it is sent again."""
    Receipt.objects.filter(key=key).delete()


def reply_to(key: str) -> bytes | None:
    """None if no sending has acted. It waits for one that is still at work."""
    give_up = time.monotonic() + LONGEST_WAIT
    while found := Receipt.objects.filter(key=key).first():
        if found.reply is not None:
            return bytes(found.reply)
        if time.monotonic() > give_up or (journals.now() - found.made).total_seconds() > LONGEST_WAIT:
            raise NoReply
        time.sleep(0.05)
    return None
