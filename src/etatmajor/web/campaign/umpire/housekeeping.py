"""Renaming, archiving, deleting and restoring a campaign."""

from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from etatmajor.store.campaigns import LONGEST_NAME
from etatmajor.store.club import housekeeping
from etatmajor.store.club.models import ARCHIVED, DELETED, Seat
from etatmajor.web.campaign.visit import UMPIRES, Visit, campaign_page
from etatmajor.web.common.pages import Data, form_page, say, signed_in, text_field


@campaign_page(UMPIRES)
def rename(visit: Visit) -> HttpResponse:
    fields = {"name": text_field(say("The campaign's name"), LONGEST_NAME, initial=visit.campaign.name)}
    return visit.desk_action(say("Rename the campaign"), fields, housekeeping.rename, edits=True, submit=say("Save"))


@campaign_page(UMPIRES)
def archive(visit: Visit) -> HttpResponse:
    intro = say("Its players can still read it, but nothing in it changes and no one can join. You can restore it.")
    shelve = partial(housekeeping.shelve, shelf=ARCHIVED)
    return visit.desk_action(say("Archive the campaign"), {}, shelve, intro=intro)


@campaign_page(UMPIRES)
def delete(visit: Visit) -> HttpResponse:
    intro = say("No one can open it any more. An umpire can restore it, or erase it for good, from the front page.")
    shelve = partial(housekeeping.shelve, shelf=DELETED)
    return visit.desk_action(say("Delete the campaign"), {}, shelve, intro=intro, then=reverse("home"))


def _restored() -> str:
    return say("It comes back as it was. If it has not ended, it stays paused until you resume it.")


@campaign_page(UMPIRES)
def restore(visit: Visit) -> HttpResponse:
    shelve = partial(housekeeping.shelve, shelf="")
    return visit.desk_action(say("Restore the campaign"), {}, shelve, intro=_restored())


def _umpire_of_deleted(request: HttpRequest, pk: int) -> Seat:
    seats = Seat.objects.filter(person=signed_in(request), role="umpire", campaign__schedule__shelf=DELETED)
    return get_object_or_404(seats, campaign=min(pk, 2**31 - 1))


@login_required
def restore_deleted(request: HttpRequest, pk: int) -> HttpResponse:
    seat, title = _umpire_of_deleted(request, pk), say("Restore the campaign")

    def act(_: Data) -> str:
        housekeeping.restore_deleted(seat)
        return reverse("campaign:desk", args=[pk])

    links = [(reverse("erase", args=[pk]), say("Erase it for good"))]
    return form_page(request, title, {}, act, subtitle=seat.campaign.name, intro=_restored(), submit=title, links=links)


@login_required
def erase(request: HttpRequest, pk: int) -> HttpResponse:
    seat, title = _umpire_of_deleted(request, pk), say("Erase it for good")

    def act(data: Data) -> str:
        housekeeping.erase_deleted(seat, data["name"])
        messages.success(request, say("The campaign is erased."))
        return reverse("home")

    return form_page(
        request,
        title,
        {"name": text_field(say("To confirm, type the campaign's name"), LONGEST_NAME)},
        act,
        subtitle=seat.campaign.name,
        intro=say("Its journal, its reports and its files are erased. This cannot be undone."),
        submit=title,
        back=reverse("home"),
    )
