"""Who has a place in the campaign."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from etatmajor.store.club import invitations, password_links, seats
from etatmajor.store.club.models import Seat, Skirmish
from etatmajor.store.club.news import webhooks
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.visibility import notices
from etatmajor.web.accounts.authentication import reset_link
from etatmajor.web.campaign.people.invitations import invitation_name, made_by
from etatmajor.web.campaign.people.webhooks import webhook_warnings
from etatmajor.web.campaign.visit import ALL_SEEING, LEADERS, PLAYERS, UMPIRES, Visit, campaign_page, place_name
from etatmajor.web.common.pages import Data, say


@campaign_page(LEADERS)
def people(visit: Visit) -> HttpResponse:
    viewer, rows = visit.viewer, []
    places = Seat.objects.filter(campaign=visit.campaign).select_related("person", "inviter")
    for seat in places.order_by("side", "role", "person__key"):
        known = viewer.umpires_all or seat.side == viewer.own_side
        if known or seat.role == "umpire":
            rows.append(
                {
                    "name": seat.person.name,
                    "place": place_name(seat if known else Seat(role=seat.role, side=seat.side)),
                    "inviter": known and seat.inviter and seat.inviter.name,
                    "ready": known and seat.ready_for == viewer.turn,
                    "remove": visit.url("unseat", seat.person.key) if viewer.umpires_all else "",
                    "reset": visit.url("password link", seat.person.key) if _may_reset(viewer, seat) else "",
                }
            )
    invited = [
        {
            "place": place_name(each),
            "maker": made_by(each.maker),
            "from_enemy": invitations.is_from_enemy(each),
            "until": visit.time(each.expires),
            "cancel": invitations.may_cancel(viewer, each)
            and visit.url("cancel invitations", only=invitations.handle(each)),
        }
        for each in invitations.unused_invitations(viewer)
    ]
    return visit.render(
        "campaign/people.html",
        say("Players and invitations"),
        rows=rows,
        invited=invited,
        notes=webhook_warnings(visit),
        passwords=_who_gets_a_password_link() if viewer.is_umpire else "",
    )


def _may_reset(viewer: Viewer, seat: Seat) -> bool:
    return viewer.seat is not None and password_links.may_reset(viewer.seat, seat.person)


def _who_gets_a_password_link() -> str:
    return say(
        "A password link opens the whole account. So you cannot make one for an opponent, for an administrator, or for "
        "a player whose secrets in another campaign you cannot see. They can use “I have forgotten my password” when "
        "they sign in, or ask the site's administrator."
    )


@campaign_page(ALL_SEEING)
def unseat(visit: Visit, key: str) -> HttpResponse:
    seat = Seat.objects.filter(campaign=visit.campaign, person__key=key).first()
    if seat is None:
        messages.success(visit.request, say("That account has no place in this campaign now."))
        return redirect(visit.url("people"))
    intro = say(
        "The account loses its place. Its messages stop, and the invitations, webhooks and password links that it made "
        "stop working. The officer and the formations stay, until you replace or remove the officer. Remove the player "
        "from your forum and your chat channels too."
    )
    title = say("Remove {name} from the campaign", name=seat.person.name)
    back = reverse("home") if seat == visit.viewer.seat else visit.url("people")
    return visit.action(
        title,
        {},
        lambda viewer, _: seats.remove_seat(viewer, seat),
        back=back,
        intro=intro,
        notes=_effects(visit, seat),
    )


@campaign_page(PLAYERS)
def leave(visit: Visit) -> HttpResponse:
    viewer = visit.viewer
    if viewer.solo or viewer.is_umpire:  # the one deletes the game, and the other is removed like any umpire
        raise PermissionDenied

    def act(data: Data) -> str:
        with visit.writing(quietly=True) as locked:
            seats.leave(locked)
        messages.success(visit.request, say("You have left {campaign}.", campaign=visit.campaign.name))
        return reverse("home")

    intro = say("You lose your place, and see nothing more of your side. To come back, you must be admitted again.")
    computer = viewer.now.settings.computer_officers
    notes = [say("The computer takes over your formations.") if computer else say("Your staff orders your formations.")]
    title = say("Leave the campaign")
    return visit.form(title, {}, act, intro=intro, notes=notes, submit=title, back=visit.url("overview"))


def _effects(visit: Visit, seat: Seat) -> list[str]:
    invitations, hooks = seats.set_up_by(seat)
    notes = [
        say("This invitation is cancelled: {invitation}", invitation=invitation_name(each)) for each in invitations
    ]
    notes += [
        say("The webhook of {side} is removed, and will have to be set again.", side=visit.words.side(hook.side))
        if hook.side
        else say("The public webhook is removed, and will have to be set again.")
        for hook in hooks.filter(side__in=webhooks.sides_of(visit.viewer))
    ]
    if Skirmish.objects.filter(campaign=visit.campaign).exists():
        notes.append(say("The battles' rosters get new links, which their commanders find on each battle's page."))
    guests = Seat.objects.filter(campaign=visit.campaign, inviter=seat.person).order_by("person__key")
    if names := list(guests.values_list("person__name", flat=True)):
        notes.append(say("Those whom this account invited keep their places: {names}.", names=names))
    links = visit.viewer.read(notices, "password_link")
    if names := sorted({each.facts["name"] for each in links if each.author == seat.person.name}):
        warning = say("This account made password links for: {names}. Check that they can still sign in.", names=names)
        notes.append(warning)
    return notes


@campaign_page(UMPIRES)
def password_link(visit: Visit, key: str) -> HttpResponse:
    seat = Seat.objects.filter(campaign=visit.campaign, person__key=key).first()
    if seat is None or not _may_reset(visit.viewer, seat):  # one reply for both: the enemy's players are secret
        back = [(visit.url("people"), say("Back"))]
        return visit.render("page.html", say("New password"), 403, intro=_who_gets_a_password_link(), links=back)
    title = say("A new password for {name}", name=seat.person.name)

    def act(_: Data) -> HttpResponse:
        with visit.writing() as viewer:
            link = reset_link(seat.person, password_links.umpires_token(viewer, seat))
        copies = [(say("Send this link to the player alone. It works once, for three days."), link)]
        return visit.render("page.html", title, copies=copies)

    intro = say("The player's side is told that you made this link.")
    return visit.form(title, {}, act, intro=intro, submit=say("Make the link"), back=visit.url("people"))
