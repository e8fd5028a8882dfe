"""Signing in, joining, and one's own account."""

import ipaddress
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import default_token_generator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.core.names import fold
from etatmajor.reports.language import LANGUAGES
from etatmajor.store.club import accounts, outbox, seats
from etatmajor.store.club.models import Delivery, Person
from etatmajor.web.campaign.visit import place_name
from etatmajor.web.pages import Data, Fields, form_page, language, person_of, say, text_field, zone_field

_BACKEND = "django.contrib.auth.backends.ModelBackend"


def _password(label: str, new: bool) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password" if new else "current-password"})
    hint = say("Eight characters or more.") if new else ""
    return text_field(label, strip=False, widget=widget, validators=[validate_password] * new, help_text=hint)


def _email(initial: str = "") -> forms.EmailField:
    hint = say("For reminders and results.") if outbox.can_mail() else say("This site sends no mail at present.")
    return forms.EmailField(
        label=say("E-mail, if you wish"), max_length=254, required=False, initial=initial, help_text=hint
    )


def _new_account(name: str = "") -> Fields:
    return {
        "name": text_field(say("Your name on this site"), 40, initial=name),
        "password": _password(say("Choose a password"), new=True),
        "email": _email(),
        "timezone": zone_field(None),
    }


def _create(data: Data, **more: Any) -> Person:
    details = {"email": data["email"], "timezone": data["timezone"], "language": language().code}
    return accounts.create_person(data["name"], data["password"], **details, **more)


def _onward(request: HttpRequest) -> str:
    wanted = request.POST.get("next") or request.GET.get("next", "")
    return wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else "/"


def _own(request: HttpRequest) -> Person:
    person = person_of(request)
    assert person  # the page requires it
    return person


def set_up(request: HttpRequest) -> HttpResponse:
    """The first account, which only someone at the server's own keyboard can make."""
    if Person.objects.exists():
        raise Http404
    local = ipaddress.ip_address(request.META["REMOTE_ADDR"]).is_loopback
    if not local or request.get_host().rpartition(":")[0] not in ("localhost", "127.0.0.1", "[::1]"):
        raise refusal(Message("this site has no account yet; on its server, run: etatmajor account NAME --admin"))

    def act(data: Data) -> str:
        auth.login(request, _create(data, is_admin=True), _BACKEND)
        return reverse("new campaign")

    intro = say("This first account can create campaigns. Everyone else joins by invitation.")
    return form_page(
        request, say("Welcome to etatmajor"), _new_account(), act, intro=intro, submit=say("Create my account")
    )


def sign_in(request: HttpRequest) -> HttpResponse:
    def act(data: Data) -> str:
        person = auth.authenticate(request, username=fold(data["username"]), password=data["password"])
        if person is None:
            raise refusal(Message("the name or the password is wrong"))
        auth.login(request, person)
        return _onward(request)

    fields = {
        "username": text_field(say("Your name on this site"), 40),
        "password": _password(say("Password"), new=False),
    }
    links = [(reverse("forgot"), say("I have forgotten my password"))]
    return form_page(request, say("Sign in"), fields, act, submit=say("Sign in"), links=links)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("home")


def demo_sign_in(request: HttpRequest, token: str) -> HttpResponse:
    """Only `etatmajor demo` has any such link."""
    if token not in settings.DEMO_LINKS:
        raise Http404
    name, campaign = settings.DEMO_LINKS[token]
    auth.login(request, accounts.find_person(name), _BACKEND)
    return redirect("campaign", campaign)


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation, person = seats.find_invitation(token), person_of(request)

    def act(data: Data) -> str:
        with accounts.whole():
            seat = seats.accept(token, person or _create(data))
        auth.login(request, seat.person, _BACKEND)
        return reverse("campaign", args=[seat.campaign_id])

    intro = say("You are invited as: {place}.", place=place_name(invitation))
    links = [] if person else [(f"{reverse('sign in')}?next={request.path}", say("I already have an account here"))]
    fields = {} if person else _new_account(invitation.officer[:40])
    title = say("Join {campaign}", campaign=invitation.campaign.name)
    return form_page(request, title, fields, act, intro=intro, submit=say("Join the campaign"), links=links)


def reset_link(person: Person) -> str:
    """It works once, for three days."""
    return settings.SITE_URL + reverse("reset", args=[person.pk, default_token_generator.make_token(person)])


def forgot(request: HttpRequest) -> HttpResponse:
    def act(data: Data) -> str:
        person = Person.objects.filter(key=fold(data["name"])).exclude(email="").first()
        subject = say("Choose a new password")
        if person and not Delivery.objects.filter(address=person.email, subject=subject).exists():
            outbox.queue(True, person.email, subject, reset_link(person))
        messages.success(request, say("If that account has an e-mail address, a link is on its way."))
        return reverse("sign in")

    intro = say(
        "Your campaign's neutral umpire can give you a link to choose a new password, and so can the site's "
        "administrator."
    )
    if not outbox.can_mail():
        return render(request, "page.html", {"title": say("I have forgotten my password"), "intro": intro})
    fields = {"name": text_field(say("Your name on this site"), 40)}
    return form_page(
        request, say("I have forgotten my password"), fields, act, intro=intro, submit=say("Send me a link by e-mail")
    )


def reset(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    person = Person.objects.filter(pk=pk).first()
    if person is None or not default_token_generator.check_token(person, token):
        raise refusal(Message("this link has been used, or has expired; ask for another"))

    def act(data: Data) -> str:
        accounts.set_password(person, data["password"])
        auth.login(request, person, _BACKEND)
        return reverse("home")

    return form_page(request, say("Choose a new password"), {"password": _password(person.name, new=True)}, act)


@login_required
def account(request: HttpRequest) -> HttpResponse:
    person = _own(request)

    def act(data: Data) -> str:
        accounts.update_person(person, **data)
        messages.success(request, say("Saved."))
        return reverse("account")

    feed = settings.SITE_URL + reverse("calendar", args=[person.calendar_token])
    return form_page(
        request,
        person.name,
        {"email": _email(person.email), "timezone": zone_field(person.timezone)},
        act,
        links=[(reverse("password"), say("Change my password")), (reverse("token"), say("Get a token for the API"))],
        copies=[(say("Your deadlines, as an address to add to your calendar"), feed)],
    )


@login_required
def password(request: HttpRequest) -> HttpResponse:
    person = _own(request)

    def act(data: Data) -> str:
        if not auth.authenticate(request, username=person.key, password=data["password"]):
            raise refusal(Message("the name or the password is wrong"))
        accounts.set_password(person, data["new_password"])
        auth.update_session_auth_hash(request, person)
        messages.success(request, say("Saved."))
        return reverse("account")

    fields = {
        "password": _password(say("Password"), new=False),
        "new_password": _password(say("Choose a new password"), new=True),
    }
    return form_page(request, say("Change my password"), fields, act)


@login_required
def api_token(request: HttpRequest) -> HttpResponse:
    title = say("Get a token for the API")

    def act(_: Data) -> HttpResponse:
        copies = [(say("Your token. It is shown only once."), accounts.new_api_token(_own(request)))]
        return render(request, "page.html", {"title": title, "copies": copies})

    intro = say(
        "A program that has your token can read your side's view, and give your orders. A new token replaces the old "
        "one."
    )
    return form_page(request, title, {}, act, intro=intro, submit=title, links=[("/api/openapi.json", "OpenAPI")])


@require_POST
def pick_language(request: HttpRequest) -> HttpResponse:
    response = redirect(_onward(request))
    if (code := request.POST.get("language")) in LANGUAGES:
        response.set_cookie("language", code, max_age=365 * 24 * 3600, samesite="Lax")
        if person := person_of(request):
            accounts.update_person(person, language=code)
    return response
