"""The demo: its campaign, its examples, and the links that sign in to it."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse

from etatmajor.store.club.demo import create_demo, take_place
from etatmajor.store.club.models import Seat
from etatmajor.store.documents import storage
from etatmajor.web.accounts.authentication import sign_in_link
from etatmajor.web.common.pages import say
from etatmajor.web.skirmish import listing as rosters
from etatmajor.web.supply import listing as boards


def build(language: str) -> dict[str, str]:
    """Return the sign-in link of the umpire and of each side."""
    links = {}
    for seat in create_demo(language):
        storage.create(seat.person, *boards.example())
        storage.create(seat.person, *rosters.example("village"))
        page = reverse("campaign:overview", args=[seat.campaign_id])
        links[seat.person.name] = sign_in_link(
            "demo", seat.person, page, partial(_welcome, seat) if seat.side else None
        )
    return links


def _welcome(seat: Seat, request: HttpRequest) -> None:
    take_place(seat)
    messages.success(
        request,
        say("The computer plays the enemy, and all that you do not. Give some orders, then press “I am ready”."),
    )
