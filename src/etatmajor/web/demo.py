"""The demo: its campaign, its examples, and the links that sign in to it."""

from django.urls import reverse

from etatmajor.store.club.demo import create_demo
from etatmajor.store.documents import storage
from etatmajor.web.accounts.authentication import sign_in_link
from etatmajor.web.skirmish import listing as rosters
from etatmajor.web.supply import listing as boards


def build(language: str) -> dict[str, str]:
    """Return the sign-in link of the umpire and of each side."""
    links = {}
    for seat in create_demo(language):
        storage.create(seat.person, *boards.example())
        storage.create(seat.person, *rosters.example("village"))
        page = reverse("campaign:overview", args=[seat.campaign_id])
        links[seat.person.name] = sign_in_link("demo", seat.person, page)
    return links
