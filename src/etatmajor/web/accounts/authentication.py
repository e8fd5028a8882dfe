"""Signing in and out, and changing or resetting a password."""

import secrets
from collections.abc import Callable
from urllib.parse import urlencode

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.password_validation import validate_password
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from etatmajor.core import Message, fold, refusal
from etatmajor.store.club import accounts, password_links
from etatmajor.store.club.models import Delivery, Person
from etatmajor.store.club.news import outbox
from etatmajor.web.common.pages import Data, Fields, form_page, make_form, onward, say, signed_in, text_field
from etatmajor.web.common.resending import kept_field, kept_form, resend_page, typed_text


def password_field(label: str, new: bool) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password" if new else "current-password"})
    hint = say("Eight characters or more.") if new else ""
    return text_field(label, strip=False, widget=widget, validators=[validate_password] * new, help_text=hint)


def log_in(request: HttpRequest, person: Person) -> None:
    """For someone who has shown who he or she is by a link, or has just made the account."""
    auth.login(request, person, "django.contrib.auth.backends.ModelBackend")


def sign_in(request: HttpRequest) -> HttpResponse:
    def act(data: Data) -> HttpResponse | str:
        person = auth.authenticate(request, username=fold(data["username"]), password=data["password"])
        if person is None:
            raise refusal(Message("the name or the password is wrong"))
        auth.login(request, person)
        again = resend_page(request, data["kept"])
        if data["kept"] and not again:
            messages.warning(request, say("The form was filled in under another name, so it has not been sent."))
        return again or onward(request, "/")

    return form_page(request, say("Sign in"), _sign_in_fields(), act, **_sign_in_context())


def sign_in_again(request: HttpRequest) -> HttpResponse:
    """The reply to a form whose session has ended."""
    if kept := kept_form(request):
        cause = say("Your session has ended, so this was not sent. Sign in again, and you can send it as it was.")
    else:
        cause = say("Your session has ended, so this was not sent. Sign in again, and enter the file or password anew.")
    context = {
        "title": say("Sign in"),
        "form": make_form(_sign_in_fields(), initial={"kept": kept}),
        "action": f"{reverse('sign in')}?{urlencode({'next': request.get_full_path()})}",
        "errors": [cause],
        "typed": typed_text(request.POST.dict()),
    }
    context |= _sign_in_context()
    return render(request, str(context.get("template", "form.html")), context, status=403)


def _sign_in_fields() -> Fields:
    return {
        "username": text_field(say("Your name on this site"), 40),
        "password": password_field(say("Password"), new=False),
        "kept": kept_field(),
    }


def _sign_in_context() -> Data:
    if settings.SOLO_ONLY:
        return {"template": "page.html", "intro": say("Open the link that “etatmajor play” has printed in its window.")}
    return {"submit": say("Sign in"), "links": [(reverse("forgot"), say("I have forgotten my password"))]}


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("home")


def sign_in_link(route: str, person: Person, page: str, welcome: Callable[[HttpRequest], None] | None = None) -> str:
    """It signs that person in, calls `welcome` and opens that page, for as long as this process runs."""
    token = secrets.token_urlsafe(24)
    settings.SIGN_IN_LINKS[token] = person.name, page, welcome
    return settings.SITE_URL + reverse(route, args=[token])


def sign_in_by_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only `etatmajor demo` and `etatmajor play` have any such link."""
    if token not in settings.SIGN_IN_LINKS:
        raise Http404
    name, page, welcome = settings.SIGN_IN_LINKS[token]
    if request.user != (person := accounts.find_person(name)):  # signing in again would outdate the open tabs' forms
        log_in(request, person)
    if welcome:
        welcome(request)
    return redirect(page)


def reset_link(person: Person, token: str = "") -> str:
    """It works once, for three days."""
    return settings.SITE_URL + reverse("reset", args=[person.pk, token or password_links.own_token(person)])


def forgot(request: HttpRequest) -> HttpResponse:
    def act(data: Data) -> str:
        person = Person.objects.filter(key=fold(data["name"])).exclude(email="").first()
        subject = say("Choose a new password")
        if person and not Delivery.objects.filter(address=person.email, subject=subject).exists():
            outbox.queue(True, person.email, subject, reset_link(person))
        messages.success(request, say("If that account has an e-mail address, a link is on its way."))
        return reverse("sign in")

    intro = say(
        "An umpire who is neutral or on your side can give you a link to choose a new password, and so can the site's "
        "administrator."
    )
    title = say("I have forgotten my password")
    if not outbox.can_mail():
        return render(request, "page.html", {"title": title, "intro": intro})
    fields = {"name": text_field(say("Your name on this site"), 40)}
    return form_page(request, title, fields, act, intro=intro, submit=say("Send me a link by e-mail"))


def reset(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    person = Person.objects.filter(pk=pk).first()
    if person is None or not password_links.is_valid(person, token):
        raise refusal(Message("this link has been used, or has expired; ask for another"))

    def act(data: Data) -> str:
        accounts.set_password(person, data["password"])
        log_in(request, person)
        return reverse("home")

    return form_page(request, say("Choose a new password"), {"password": password_field(person.name, new=True)}, act)


@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    person = signed_in(request)

    def act(data: Data) -> str:
        if not auth.authenticate(request, username=person.key, password=data["password"]):
            raise refusal(Message("the name or the password is wrong"))
        accounts.set_password(person, data["new_password"])
        auth.update_session_auth_hash(request, person)
        messages.success(request, say("Saved."))
        return reverse("account")

    fields = {
        "password": password_field(say("Password"), new=False),
        "new_password": password_field(say("Choose a new password"), new=True),
    }
    return form_page(request, say("Change my password"), fields, act)
