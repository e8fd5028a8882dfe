"""The front page."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from etatmajor.store.club.models import ARCHIVED, DELETED, JoinRequest, Person, Seat
from etatmajor.store.club.places import seats_with_keys
from etatmajor.store.club.threads.reading import unread_counts
from etatmajor.store.models import Campaign
from etatmajor.web.campaign.cards import campaign_card
from etatmajor.web.campaign.visit import place_name
from etatmajor.web.common.pages import person_of, say
from etatmajor.web.common.paging import page_of

_MOST_CARDS = 10  # on a page


def home(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    if settings.SOLO_ONLY:
        return redirect("solo:start")
    if not person and not Person.objects.exists():
        return redirect("set up")
    own = seats_with_keys(person) if person else {}
    public = Campaign.objects.filter(schedule__public=True).exclude(schedule__shelf=DELETED)

    def on(shelf: str) -> list[Seat]:
        return [seat for seat in own if seat.campaign.schedule.shelf == shelf]

    asked = JoinRequest.objects.filter(person=person, campaign__schedule__shelf="", refused=False)
    page, unread = page_of(request, on(""), _MOST_CARDS), unread_counts(person) if person else {}
    context = {
        "title": say("Your campaigns") if person else "etatmajor",
        "page": page,
        "cards": [campaign_card(request, seat, own[seat]) | {"unread": unread.get(seat.campaign_id)} for seat in page],
        "waiting": [each.campaign for each in asked.select_related("campaign")] if person else [],
        "archived": [(seat.campaign, place_name(seat)) for seat in on(ARCHIVED)],
        "deleted": [seat.campaign for seat in on(DELETED) if seat.role == "umpire"],
        "public": public.exclude(seat__in=list(own)).order_by("key"),
        "unclaimed": Campaign.objects.filter(schedule=None).order_by("key") if person and person.is_admin else [],
    }
    return render(request, "home.html", context)
