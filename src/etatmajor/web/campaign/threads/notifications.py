"""The page on which a player asks for new posts by mail, and a staff or an umpire for them in a channel."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.urls import reverse

from etatmajor.store.club.models import Seat
from etatmajor.store.club.news import outbox
from etatmajor.store.club.threads import subscriptions
from etatmajor.store.club.threads.access import Kind
from etatmajor.store.club.threads.subscriptions import Reader
from etatmajor.web.campaign.visit import SEATED, Visit, campaign_page
from etatmajor.web.common.pages import Data, say, signed_in, ticks_field


@campaign_page(SEATED)
def notifications(visit: Visit) -> HttpResponse:
    if visit.viewer.solo:
        raise Http404
    readers = {
        "mail" if isinstance(each, Seat) else f"webhook-{each.side}": each
        for each in subscriptions.readers_of(visit.viewer)
    }
    fields = {name: _field(visit, reader) for name, reader in readers.items()}

    def save(data: Data) -> str:
        with visit.writing() as viewer:
            for name, reader in readers.items():
                if set(data[name]) != set(fields[name].initial):
                    subscriptions.subscribe(viewer, reader, data[name])
        messages.success(visit.request, say("Your choices are saved."))
        return visit.url("talk")

    notes, links = [], []
    if not outbox.can_mail():
        notes.append(say("This site sends no mail."))
    elif not signed_in(visit.request).email:
        links.append((reverse("account"), say("For mail, give your account an address")))
    if visit.viewer.leads:
        links.append((visit.url("webhooks"), say("Set up a webhook")))
    title, intro = say("Be told of new posts"), say("Posts are gathered for five minutes, and sent together.")
    if not fields:
        return visit.render("page.html", title, notes=notes, links=links, body="")
    return visit.form(title, fields, save, edits=True, intro=intro, notes=notes, links=links, back=visit.url("talk"))


def _field(visit: Visit, reader: Reader) -> forms.Field:
    names = {
        Kind.SIDE: say("The side's staff room") if reader.side else say("Both staff rooms"),
        Kind.BATTLE: say("The battles that I command") if reader.side else say("Every battle"),
        Kind.PUBLIC: say("Public thread"),
        Kind.BULLETINS: say("The umpire's bulletins"),
    }
    if isinstance(reader, Seat):
        label = say("By mail, at most once an hour, and only what I have not read")
    elif reader.side:
        label = say("To the webhook of a side: {side}", side=visit.words.side(reader.side))
    else:
        label = say("To the public webhook")
    return ticks_field(
        label,
        [(kind.value, names[kind]) for kind in subscriptions.offered_kinds(reader)],
        subscriptions.wanted_kinds(reader),
    )
