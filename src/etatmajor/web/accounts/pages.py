"""Creating an account, and changing it."""

import ipaddress
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from etatmajor.core import Message, refusal
from etatmajor.reports.language import LANGUAGES
from etatmajor.store.club import accounts, invitations
from etatmajor.store.club.models import Person
from etatmajor.store.club.news import outbox
from etatmajor.web.accounts.authentication import log_in, password_field
from etatmajor.web.campaign.visit import place_name
from etatmajor.web.common.once import repeatable
from etatmajor.web.common.pages import (
    Data,
    Fields,
    form_page,
    language,
    onward,
    person_of,
    say,
    signed_in,
    text_field,
    zone_field,
)


def _email(initial: str = "") -> forms.EmailField:
    hint = say("For reminders and results.") if outbox.can_mail() else say("This site sends no mail at present.")
    return forms.EmailField(
        label=say("E-mail, if you wish"), max_length=254, required=False, initial=initial, help_text=hint
    )


def new_account_fields(name: str = "") -> Fields:
    return {
        "name": text_field(say("Your name on this site"), 40, initial=name),
        "password": password_field(say("Choose a password"), new=True),
        "email": _email(),
        "timezone": zone_field(None),
    }


def unsaved_person(data: Data, **more: Any) -> Person:
    details = {"email": data["email"], "timezone": data["timezone"], "language": language().code}
    return accounts.new_person(data["name"], data["password"], **details, **more)


def set_up(request: HttpRequest) -> HttpResponse:
    """The first account, which only someone at the server's own keyboard can make."""
    if Person.objects.exists():
        raise Http404
    local = ipaddress.ip_address(request.META["REMOTE_ADDR"]).is_loopback
    # A proxy that is badly set up makes every request look local.
    public = settings.SITE_URL.startswith("https:")
    if public or not local or request.get_host().rpartition(":")[0] not in ("localhost", "127.0.0.1", "[::1]"):
        raise refusal(Message("this site has no account yet; on its server, run: etatmajor account NAME --admin"))

    def act(data: Data) -> str:
        log_in(request, accounts.save_new(unsaved_person(data, is_admin=True)))
        return reverse("new campaign")

    intro = say("This first account can create campaigns. Everyone else joins by invitation.")
    return form_page(
        request, say("Welcome to etatmajor"), new_account_fields(), act, intro=intro, submit=say("Create my account")
    )


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation, person = invitations.find_invitation(token), person_of(request)

    def act(data: Data) -> str:
        joining = person or unsaved_person(data)
        with transaction.atomic():
            seat = invitations.accept(token, person or accounts.save_new(joining))
        log_in(request, seat.person)
        return reverse("campaign:overview", args=[seat.campaign_id])

    intro = say("You are invited as: {place}.", place=place_name(invitation))
    links = [] if person else [(f"{reverse('sign in')}?next={request.path}", say("I already have an account here"))]
    fields = {} if person else new_account_fields(invitation.officer[:40])
    title = say("Join {campaign}", campaign=invitation.campaign.name)
    return form_page(request, title, fields, act, intro=intro, submit=say("Join the campaign"), links=links)


@login_required
def account(request: HttpRequest) -> HttpResponse:
    person = signed_in(request)

    def act(data: Data) -> str:
        accounts.update_person(person, **data)
        messages.success(request, say("Saved."))
        return reverse("account")

    notes = []
    if person.mail_failed:
        time = language().time(person.mail_failed.astimezone(ZoneInfo(person.timezone)))
        notes.append(say("A mail to your address could not be delivered on {time}. Check the address.", time=time))
    feed = settings.SITE_URL + reverse("calendar", args=[person.calendar_token])
    return form_page(
        request,
        person.name,
        {"email": _email(person.email), "timezone": zone_field(person.timezone)},
        act,
        edits=True,
        notes=notes,
        links=[(reverse("password"), say("Change my password")), (reverse("token"), say("Get a token for the API"))],
        copies=[(say("Your deadlines, as an address to add to your calendar"), feed)],
    )


@login_required
def api_token(request: HttpRequest) -> HttpResponse:
    title = say("Get a token for the API")

    def act(_: Data) -> HttpResponse:
        copies = [(say("Your token. It is shown only once."), accounts.new_api_token(signed_in(request)))]
        return render(request, "page.html", {"title": title, "copies": copies})

    intro = say(
        "A program that has your token can read your side's view, and give your orders. A new token replaces the old "
        "one."
    )
    return form_page(request, title, {}, act, intro=intro, submit=title, links=[("/api/openapi.json", "OpenAPI")])


@repeatable
@require_POST
def pick_language(request: HttpRequest) -> HttpResponse:
    response = redirect(onward(request, "/"))
    if (code := request.POST.get("language")) in LANGUAGES:
        response.set_cookie("language", code, max_age=365 * 24 * 3600, samesite="Lax")
        if person := person_of(request):
            accounts.update_person(person, language=code)
    return response
