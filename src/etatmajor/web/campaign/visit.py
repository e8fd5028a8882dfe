"""A request for a campaign's page: who may make it, and the helpers that build its reply."""

import datetime
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property, wraps
from typing import Any, TypeVar
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html

from etatmajor.campaign import Order, Sheet, StandingOrder, View
from etatmajor.reports.campaign.journal import notice_sentence
from etatmajor.reports.campaign.wording import FRONTS, SIDES, Wording
from etatmajor.store.club import dealing, joining
from etatmajor.store.club.models import DELETED, Place, Schedule, Seat
from etatmajor.store.club.threads.reading import unread_count
from etatmajor.store.club.viewer import Viewer, viewing
from etatmajor.store.computer import intentions
from etatmajor.store.orders import coming_orders
from etatmajor.store.visibility import notices
from etatmajor.web.campaign.cache import lru_cache
from etatmajor.web.common.errors import error_page
from etatmajor.web.common.form_ids import shown_to
from etatmajor.web.common.pages import (
    Data,
    Fields,
    choice_field,
    form_page,
    is_scripted,
    language,
    make_form,
    person_of,
    reason_field,
    say,
    signed_in,
)
from etatmajor.web.common.resending import kept_field, kept_form, typed_text

Page = Callable[..., HttpResponse]
T = TypeVar("T")

# Who may ask for a page: the property of `Viewer` that must be true.
ANYONE, READERS, PLAYERS = "role", "sees_history", "own_side"
STAFF, LEADERS, UMPIRES, ALL_SEEING = "is_staff", "leads", "is_umpire", "umpires_all"
SEATED, SOLO = "seat", "solo"

_cache = lru_cache(500)


def campaign_page(allowed: str) -> Callable[[Page], Page]:
    """Turn a function of a `Visit` into a Django view. To an outsider, a private campaign does not exist."""

    def decorate(page: Page) -> Page:
        @wraps(page)
        def respond(request: HttpRequest, pk: int, **arguments: Any) -> HttpResponse:
            person = person_of(request)
            found = Schedule.objects.filter(campaign=pk).exclude(shelf=DELETED).values_list("campaign__name", "public")
            name, public = next(iter(found if pk < 2**31 else ()), ("", False))
            seat = Seat.objects.filter(campaign=pk, person=person).first() if person and name else None
            if seat or public:
                with viewing(name, seat) as viewer:
                    visit = Visit(request, viewer)
                    if getattr(viewer, allowed):
                        return page(visit, **arguments)
                if allowed == ALL_SEEING and viewer.is_umpire:  # a playing umpire is asked first
                    return _ask_first(visit)
            if not person:
                return redirect_to_login(request.get_full_path())
            raise PermissionDenied if seat else Http404

        return respond

    return decorate


def _ask_first(visit: "Visit") -> HttpResponse:
    """A form that was open when the hour ran out is kept. A script's page stays, and so has its form still."""
    request = visit.request
    address = visit.url("see both sides", next=request.get_full_path())
    if is_scripted(request):
        cause = say("You no longer see both sides. Ask to see them in another tab, then try again here.")
        return error_page(request, [cause], 403)
    if not shown_to(request):
        return redirect(address)
    cause = say(
        "You no longer see both sides, so this was not sent. If you go on, you see everything for another hour, and "
        "can send it."
    )
    return visit.render(
        "form.html",
        say("See both sides?"),
        403,
        form=make_form({"reason": reason_field(), "kept": kept_field()}, initial={"kept": kept_form(request)}),
        action=address,
        errors=[cause],
        typed=typed_text(request.POST.dict()),
        submit=say("Go on, and tell both sides"),
    )


class Visit:
    def __init__(self, request: HttpRequest, viewer: Viewer) -> None:
        self.request = request
        self.viewer = viewer
        self.campaign = viewer.campaign

    @cached_property
    def words(self) -> Wording:
        """The names and sentences of the reader's present view."""
        return self.wording(self.viewer.now)

    @cached_property
    def own_words(self) -> Wording:
        return self.wording(self.viewer.own_view)

    @cached_property
    def phase(self) -> str:
        return self.viewer.phase

    @cached_property
    def takes_orders(self) -> bool:
        return self.viewer.takes_orders

    @cached_property
    def orders(self) -> dict[str, Order]:
        """The open turn's orders that the reader may see, by formation: typed, standing or the computer's."""
        return self._coming[0] | {key: order for key, order in self.left_to_computer.items() if order}

    @property
    def standing(self) -> dict[str, StandingOrder]:
        return self._coming[1]

    @cached_property
    def _coming(self) -> tuple[dict[str, Order], dict[str, StandingOrder]]:
        return self.cached(("orders", self.viewer.orders_key), lambda: self.viewer.read(coming_orders))

    @cached_property
    def left_to_computer(self) -> dict[str, Order | None]:
        """The formations that it is to order, each with the order that it has in mind so far."""
        return self.cached(("computer", self.viewer.orders_key), lambda: self.viewer.read(intentions))

    @cached_property
    def own_orders(self) -> dict[str, Order]:
        return {key: order for key, order in self.orders.items() if order.side == self.viewer.own_side}

    def cached(self, what: Hashable, make: Callable[[], T]) -> T:
        """Keep a value for all the readers who have this view and language. `what` is the rest of its key."""
        return _cache((self.viewer.view_key, language().code, what), make)

    def sheet(self, battle: str) -> Sheet | None:
        return next((sheet for sheet in self.viewer.now.battles if sheet.id == battle), None)

    @property
    def zone(self) -> ZoneInfo:
        person = person_of(self.request)
        return ZoneInfo(person.timezone if person else self.viewer.schedule.timezone)

    def wording(self, seen: View) -> Wording:
        return Wording(seen, language(), self.zone)

    def time(self, moment: datetime.datetime) -> str:
        return language().time(moment.astimezone(self.zone))

    def url(self, page: str, *arguments: object, **query: object) -> str:
        given = {name: value for name, value in query.items() if value is not None}
        path = reverse(f"campaign:{page}", args=[self.campaign.pk, *arguments])
        return f"{path}?{urlencode(given)}" if given else path

    @contextmanager
    def writing(self, quietly: bool = False) -> Iterator[Viewer]:
        """The campaign under its lock, as it is by then. The next page says what was written."""
        with viewing(self.campaign.name, self.viewer.seat, signed_in(self.request).name) as viewer:
            yield viewer
        written = [] if quietly else viewer.written
        # A result has its own page. A sign of life is announced only when nothing else was written.
        unsaid = (
            ("secrets", "post", "result", "alive", "to_dice", "dice_due") if len(written) > 1 else ("post", "result")
        )
        for told in written:
            if told.kind not in unsaid:
                messages.success(self.request, notice_sentence(told, self.wording(viewer.now)))

    def render(self, template: str, title: str, status: int = 200, **context: Any) -> HttpResponse:
        return render(self.request, template, {"visit": self, "title": title, **context}, status=status)

    def form(
        self, title: str, fields: Fields, act: Callable[[Data], HttpResponse | str], **context: Any
    ) -> HttpResponse:
        """A command is for the turn in which its form was opened, unless the form checks that itself."""
        if context.get("edits") is not True and not fields.keys() & {"turn", "head"}:
            context["about"] = {"turn": self.viewer.turn, **context.get("about", {})}
        return form_page(self.request, title, fields, act, visit=self, **context)

    def action(
        self, title: str, fields: Fields, act: Callable[[Viewer, Data], object], *, then: str = "", **context: Any
    ) -> HttpResponse:
        """A form that changes the campaign. It goes to `then`, or else to `back`, which by default is the desk."""
        context = {"back": self.url("desk"), "submit": title} | context

        def locked(data: Data) -> str:
            with self.writing() as viewer:
                viewer.require_turn(self.viewer.turn)  # it may have been resolved while this waited for the lock
                act(viewer, data)
            return then or str(context["back"])

        return self.form(title, fields, locked, **context)

    def desk_action(self, title: str, fields: Fields, operation: Callable[..., object], **context: Any) -> HttpResponse:
        """An umpire's form whose fields are the keyword arguments of an operation of the store."""
        return self.action(title, fields, lambda viewer, data: viewer.do(operation, **data), **context)

    def sides(self) -> list[tuple[str, str]]:
        return [(side, self.words.side(side)) for side in self.viewer.now.sides]

    def side_field(self, label: str = "") -> forms.Field:
        return choice_field(label or say("For the side"), self.sides(), widget=forms.RadioSelect)

    def regions(self) -> list[tuple[str, str]]:
        return [(name, self.words.region(name)) for name in self.viewer.now.owners]

    @property
    def place(self) -> str:
        if self.viewer.solo:
            return self.words.side(self.viewer.own_side)
        return place_name(self.viewer.seat) if self.viewer.seat else say("Spectator")

    @property
    def joining_notice(self) -> str:
        """For an umpire or a staff, if the page of the link to join needs them."""
        if not self.viewer.leads or self.viewer.ended or self.viewer.schedule.shelf:
            return ""
        unstarted = self.viewer.is_umpire and not joining.has_started(self.campaign)
        if unstarted and not self.viewer.read(notices, "advance"):  # a club on a forum never presses Start
            return say("The campaign has not started. Share its link, then press Start.")
        if names := [seat.person.name for seat in dealing.undealt(self.viewer)]:
            return say("The deal was undone, so these players have no formation: {names}.", names=names)
        names = [each.person.name for each in joining.requests_seen_by(self.viewer) if not each.refused]
        return say("Waiting to be admitted: {names}.", names=names) if names else ""

    def _talk_tab(self) -> str:
        if not (unread := unread_count(self.viewer)):
            return say("Talk")
        count = unread if unread < 100 else "99+"
        return format_html('{} <b class="badge" title="{}">{}</b>', say("Talk"), say("Unread posts"), count)

    @property
    def tabs(self) -> list[tuple[str, str, bool]]:
        viewer = self.viewer
        first = say("To do") if viewer.own_side and not viewer.ended else say("Overview")
        tabs = [
            ("overview", say("The game") if viewer.solo else first, True),
            ("map", say("Map"), True),
            ("talk", self._talk_tab(), not viewer.solo),
            ("report", say("Reports"), viewer.sees_history),
            ("battles", say("Battles"), True),
            ("gazette", say("Gazette"), True),
            ("staff", say("Staff"), viewer.is_staff and not viewer.solo),
            ("records", say("Records"), viewer.sees_history and not viewer.solo),
            ("desk", say("Umpire"), viewer.is_umpire),
        ]
        urls = [(self.url(page), name) for page, name, shown in tabs if shown]
        path = self.request.path
        if path.startswith(self.url("people")):  # these pages have no tab of their own
            path = self.url("desk" if viewer.is_umpire else "staff")
        here = max((url for url, _ in urls if path.startswith(url)), key=len)
        return [(url, name, url == here) for url, name in urls]


def place_name(place: Place) -> str:
    show = language().show
    role = {
        "officer": say("Officer"),
        "staff": say("Staff"),
        "umpire": say("Playing umpire") if place.side else say("Umpire"),
    }
    parts = [role[place.role], SIDES.get(place.side, place.side), place.officer, FRONTS.get(place.front, place.front)]
    return " · ".join(show(part) for part in parts if part)
