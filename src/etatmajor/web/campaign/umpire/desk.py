"""The umpire's desk, and closing the turn."""

from django import forms
from django.http import HttpResponse

from etatmajor import store
from etatmajor.campaign import Formation, Order
from etatmajor.core import GivenDice, Message, refusal
from etatmajor.formats.values import dice_rolls
from etatmajor.reports.campaign.by_dice import waiting_sentence
from etatmajor.reports.campaign.status import orders_table
from etatmajor.reports.campaign.wording import FRONTS
from etatmajor.store import computer
from etatmajor.store import journal as journals
from etatmajor.store.club import dice_battles, records
from etatmajor.store.club.models import Seat
from etatmajor.store.club.schedule import arrivals
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.battle.by_dice import dice_links
from etatmajor.web.campaign.battle.pages import battle_list
from etatmajor.web.campaign.maps import map_context
from etatmajor.web.campaign.next_step import Step, umpires_step
from etatmajor.web.campaign.open_turn import (
    absence_warnings,
    formation_rows,
    lapsed_causes,
    staff_warnings,
    turn_banner,
    without_order,
)
from etatmajor.web.campaign.orders.forms import turn_field
from etatmajor.web.campaign.people.webhooks import webhook_warnings
from etatmajor.web.campaign.turn_preview import TurnPreview, order_problems
from etatmajor.web.campaign.umpire.powers import power_links
from etatmajor.web.campaign.visit import ALL_SEEING, UMPIRES, Visit, campaign_page
from etatmajor.web.common.pages import Data, html, reason_field, say, text_field


@campaign_page(UMPIRES)
def desk(visit: Visit) -> HttpResponse:
    viewer, words = visit.viewer, visit.words
    own_front = viewer.seat.front if viewer.seat else ""
    front = "" if "all" in visit.request.GET else own_front

    def on_front(formation: Formation) -> bool:
        return not front or (formation.region is not None and words.view.map.regions[formation.region].front == front)

    orders = [order for key, order in visit.orders.items() if on_front(words.view.formations[key])]
    missing = list(filter(on_front, without_order(visit)))
    battles, players = battle_list(visit, front=front), list(Seat.objects.filter(campaign=visit.campaign))
    step, running = umpires_step(visit, battles), visit.phase not in ("over", "ended") and not viewer.schedule.shelf
    is_empty = not (visit.orders or any(seat.role != "umpire" for seat in players) or records.past_turns(viewer))
    if is_empty and running and step.kind != "joining":
        title = say("No one plays yet. Invite the players, or paste their orders from your forum.")
        step = Step("invite", title, visit.url("people"), say("Invite the players"))
    return visit.render(
        "campaign/desk.html",
        say("The umpire's desk"),
        step=step,
        running=running,
        banner=turn_banner(visit),
        front=front and words.term(FRONTS, front),
        notes=[
            *webhook_warnings(visit),
            *absence_warnings(visit, missing),
            *staff_warnings(visit),
            *lapsed_causes(visit).values(),
        ],
        rows=formation_rows(visit, filter(viewer.owns, words.view.formations.values())),
        counts={"given": len(orders), "all": len(orders) + len(missing)},
        sides=[_progress(visit, side, orders, missing, players) for side in words.view.sides],
        orders=html(orders_table(orders, words)),
        battles=battles,
        links=dice_links(visit),
        powers=[] if viewer.ended else power_links(visit),
    )


def _progress(visit: Visit, side: str, orders: list[Order], missing: list[Formation], seats: list[Seat]) -> Data:
    """How far one side is with its orders."""
    if visit.viewer.side not in (None, side):
        return {"side": side, "hidden": True}
    late: dict[str, list[Formation]] = {}
    for formation in (each for each in missing if each.side == side):
        late.setdefault(formation.officer or say("the staff"), []).append(formation)
    given, players = sum(order.side == side for order in orders), [seat for seat in seats if seat.side == side]
    return {
        "side": side,
        "given": given,
        "all": given + sum(map(len, late.values())),
        "computer": sum(key.startswith(f"{side}/") for key in visit.left_to_computer),
        "missing": sorted(late.items()),
        "players": len(players),
        "ready": sum(seat.ready_for == visit.viewer.turn for seat in players),
    }


@campaign_page(ALL_SEEING)
def preview(visit: Visit) -> HttpResponse:
    seen, dummy = records.preview(visit.viewer)
    intro = (
        say("The dice are dummies until the orders are locked. Nothing is kept.")
        if dummy
        else say("These are the real dice. Nothing is kept.")
    )
    links = [
        (visit.url("publish"), say("Publish the turn")),
        (visit.url("overrule"), say("Overrule a ruling, or settle a tie")),
    ]
    front, regions = visit.viewer.seat.front if visit.viewer.seat else "", seen.map.regions
    focus = [key for key, f in visit.viewer.now.formations.items() if f.region and regions[f.region].front == front]
    return visit.render(
        "campaign/turn_preview.html",
        say("Preview the turn"),
        intro=intro,
        links=links,
        own_title=visit.words.term(FRONTS, front),
        **map_context(visit),
        **TurnPreview(visit, seen, None, focus).context(order_problems(visit.wording(seen)), len(seen.refused)),
    )


@campaign_page(UMPIRES)
def publish(visit: Visit) -> HttpResponse:
    fields: dict[str, forms.Field] = {"turn": turn_field(visit)}
    if visit.viewer.umpires_all:  # "too few dice" would count the enemy's sea and air moves
        fields["dice"] = text_field(
            say("Dice rolled by hand, if any, such as 6,5"),
            2000,
            required=False,
            help_text=say("Leave it empty to use the campaign's own dice, which the players can check."),
        )

    def act(viewer: Viewer, data: Data) -> None:
        dice = GivenDice(dice_rolls(data["dice"])) if data.get("dice") else None
        if viewer.read(computer.is_behind):  # it must not think under the lock
            raise refusal(Message("the campaign has just changed; send this again, or lock the orders first"))
        viewer.do(store.advance, dice=dice, turn=data["turn"])
        viewer.do(dice_battles.roll_due)

    intro = say(
        "This resolves the turn of {turn} on every front, and gives both sides their reports. It can be undone.",
        turn=visit.words.open_turn(),
    )
    title, missing = say("Publish the turn"), without_order(visit)
    hold = visit.url("hold any" if visit.viewer.umpires_all else "hold own")
    links = [(hold, say("Order the rest to hold"))] if missing else []
    notes = _before_publishing(visit, missing)
    _let_orders_in(visit)
    if visit.request.method == "POST":
        store.prepare(visit.campaign.name)
    return visit.action(title, fields, act, then=visit.url("report"), intro=intro, notes=notes, links=links)


def _let_orders_in(visit: Visit) -> None:
    """Those that reached the server before the umpire's form are part of the turn."""
    if visit.request.method == "POST":
        arrivals.wait_for_earlier()


def _before_publishing(visit: Visit, missing: list[Formation]) -> list[str]:
    deadline, notes = visit.viewer.schedule.deadline, []
    if visit.takes_orders and deadline and deadline > journals.now():
        notes.append(say("The players still have until {time}.", time=visit.time(deadline)))
    if waiting := waiting_sentence(visit.phase, visit.words):
        notes.append(waiting)
    if missing:
        notes.append(say("Formations still without an order, in all: {count}", count=len(missing)))
    return notes + absence_warnings(visit, missing)


@campaign_page(UMPIRES)
def lock(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, _: Data) -> None:
        if viewer.phase != "locked":  # the deadline, or another umpire, may have come first
            viewer.do(store.lock)

    intro = say("The players can then give no more orders, and the preview shows the real dice.")
    _let_orders_in(visit)
    return visit.action(say("Lock the orders"), {}, act, intro=intro)


@campaign_page(UMPIRES)
def reopen(visit: Visit) -> HttpResponse:
    def act(viewer: Viewer, data: Data) -> None:
        if viewer.phase != "reopened":
            viewer.do(store.reopen, data["reason"])

    return visit.action(say("Reopen the orders"), {"reason": reason_field()}, act)
