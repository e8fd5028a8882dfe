"""What someone who has a campaign's link sees, until he or she has a seat. It is all from the public's view."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.club import accounts, joining
from etatmajor.store.club.models import JoinRequest
from etatmajor.store.club.seats import seats_of
from etatmajor.web.accounts.authentication import log_in
from etatmajor.web.accounts.pages import new_account_fields, unsaved_person
from etatmajor.web.common.pages import Data, choice_field, form_page, language, person_of, say, signed_in


def ask_to_join(request: HttpRequest, token: str) -> HttpResponse:
    campaign, person = joining.find_campaign(token), person_of(request)
    onward = reverse("waiting", args=[campaign.pk])
    if person and any(rows.filter(person=person).exists() for rows in (campaign.joinrequest_set, campaign.seat_set)):
        return redirect(onward)

    def act(data: Data) -> str:
        asking = person or unsaved_person(data)
        with transaction.atomic():
            joining.ask(token, person or accounts.save_new(asking), data["side"])
        if not person:
            log_in(request, asking)
        return onward

    words = Wording(joining.outside_view(campaign), language())
    sides = [(side, words.side(side)) for side in words.view.sides]
    fields = {"side": choice_field(say("Your side"), sides, widget=forms.RadioSelect)}
    return form_page(
        request,
        say("Join {campaign}", campaign=campaign.name),
        fields if person else {**fields, **new_account_fields()},
        act,
        subtitle=words.title(),
        intro=say("Pick a side. You will command under your own name."),
        rare=("timezone",) * (not person),
        submit=say("Join the campaign"),
        links=[] if person else [(f"{reverse('sign in')}?next={request.path}", say("I already have an account here"))],
    )


@login_required
def waiting(request: HttpRequest, pk: int) -> HttpResponse:
    """It reloads itself, and gives way to the campaign once the reader has a seat."""
    person, pk = signed_in(request), min(pk, 2**31 - 1)
    asked = JoinRequest.objects.filter(campaign=pk, person=person, campaign__schedule__shelf="").first()
    if seats_of(person).filter(campaign=pk).exists():  # read second, as a request may become a seat between the two
        return redirect("campaign:overview", pk)
    if asked is None:
        return redirect("home")
    if asked.refused:
        intro = say("Your request to join has been refused. If that is a mistake, speak to the umpire.")
        return render(request, "page.html", {"title": asked.campaign.name, "intro": intro})

    def act(_: Data) -> str:
        if not joining.withdraw(asked):
            return request.path
        messages.success(request, say("You have withdrawn. To ask again, open the campaign's link."))
        return reverse("home")

    side = Wording(joining.outside_view(asked.campaign), language()).side(asked.side)
    started = joining.has_started(asked.campaign)
    return form_page(
        request, asked.campaign.name, {}, act, template="campaign/waiting.html", side=side, started=started
    )
