"""The demo: its campaign, its examples, and the links that sign in to it."""

import secrets

from django.conf import settings
from django.urls import reverse

from etatmajor.store.club.demo import create_demo
from etatmajor.store.documents import storage
from etatmajor.web.skirmish import listing as rosters
from etatmajor.web.supply import listing as boards


def build(language: str) -> dict[str, str]:
    """Return the sign-in link of the umpire and of each side."""
    links = {}
    for seat in create_demo(language):
        storage.create(seat.person, *boards.example())
        storage.create(seat.person, *rosters.example("village"))
        token = secrets.token_urlsafe(24)
        settings.DEMO_LINKS[token] = seat.person.name, seat.campaign_id
        links[seat.person.name] = settings.SITE_URL + reverse("demo", args=[token])
    return links
