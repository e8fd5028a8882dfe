"""A limit on how often one person may ask, so that a runaway script cannot take the site from the others."""

import ipaddress
import threading
import time
from collections import Counter

from django.http import HttpRequest

from etatmajor.store.club import accounts

MOST_A_MINUTE = 600


class Throttle:
    """It counts in memory, so each process counts for itself, and a flood costs the database no write."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._began = time.monotonic()
        self._counts: Counter[str] = Counter()

    def wait_for(self, request: HttpRequest) -> int:
        """The seconds that its sender must wait, or 0."""
        sender, now = _sender(request), time.monotonic()
        if request.path.endswith("/move-preview/"):  # counted apart, so that a long drag cannot get its drop refused
            sender += " dragging"
        with self._lock:
            if now - self._began >= 60:
                self._began, self._counts = now, Counter()
            self._counts[sender] += 1
            return int(self._began + 61 - now) if self._counts[sender] > MOST_A_MINUTE else 0


def _sender(request: HttpRequest) -> str:
    """The account if there is one, since a whole club may share an address."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    person = request.user
    if scheme.lower() == "bearer":
        person = request.token_owner = accounts.person_of_token(token)  # type: ignore[attr-defined, assignment]
    if person and person.is_authenticated:
        return f"account {person.pk}"
    address: str = request.META.get("REMOTE_ADDR", "")
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((parsed, 64), strict=False))  # a home has a whole /64
