"""The JSON API. A token acts as its owner, through the same `Viewer` as the pages."""

import datetime
from contextlib import AbstractContextManager
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from ninja import Field, NinjaAPI, Schema
from ninja.errors import HttpError, ValidationError
from ninja.security import HttpBearer

from etatmajor.core import Message, refusal
from etatmajor.reports.campaign.data import order_data, refusal_data, warning_data
from etatmajor.reports.campaign.wording import Wording
from etatmajor.store.club import claims, dice_battles, records
from etatmajor.store.club.handover import suggestions_task
from etatmajor.store.club.models import Person
from etatmajor.store.club.orders import give_orders, read_typed
from etatmajor.store.club.seats import seats_of
from etatmajor.store.club.viewer import Viewer, viewing
from etatmajor.web.common.errors import error_page, not_found
from etatmajor.web.common.pages import language


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Person | None:
        return getattr(request, "token_owner", None)  # the throttle has looked it up


# Its own page of docs would load scripts from a third party.
api = NinjaAPI(title="etatmajor", version="1", auth=Token(), docs_url=None, urls_namespace="api")


# An `InputError` goes on to the site's middleware. These three would get ninja's own shape of reply.
@api.exception_handler(ValidationError)
def _malformed(request: HttpRequest, error: ValidationError) -> HttpResponse:
    errors = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors[:200]]
    return error_page(request, errors, 400)


@api.exception_handler(HttpError)
def _failed(request: HttpRequest, error: HttpError) -> HttpResponse:
    """A missing token, or a body that is not JSON."""
    return error_page(request, [str(error)], error.status_code)


@api.exception_handler(Http404)
def _missing(request: HttpRequest, error: Http404) -> HttpResponse:
    return not_found(request, error)


class Orders(Schema):
    text: str = Field(description="Orders as they would be typed, one to a line", max_length=200_000)
    turn: datetime.date | None = Field(None, description="Refuse them unless this turn is the open one")


class Result(Schema):
    winner: str | None = Field(description="A side, or null for a draw")
    lost: dict[str, int] = Field({}, description="The points lost, by side")


class Dispute(Schema):
    reason: str = Field(max_length=1000)


class Offer(Schema):
    offered: bool = Field(True, description="False takes the offer back")


class Pick(Schema):
    picked: bool = Field(True, description="False leaves the battle to the dice")


class Choices(Schema):
    retreats: dict[int, str] = Field({}, description="By formation's number, the region to leave for unless it wins")
    hold: list[int] = Field([], description="The formations that hold on if they are beaten")
    pursue: list[int] = Field([], description="The formations that pursue if they win; this cannot be taken back")
    computer: bool = Field(False, description="Whether the computer chooses for your other formations in the battle")


class Preference(Schema):
    preference: str = Field(description="ask, computer, careful or bold", max_length=20)


def _viewing(request: HttpRequest, pk: int, plays: bool = True, writes: bool = True) -> AbstractContextManager[Viewer]:
    person = request.auth  # type: ignore[attr-defined]
    seat = seats_of(person).filter(campaign=pk).first() if pk < 2**31 else None
    if seat is None:
        raise Http404
    if plays and not seat.side:
        raise refusal(Message("you play for neither side"))
    return viewing(seat.campaign.name, seat, person.name if writes else None)


@api.get("/campaigns", summary="Your campaigns")
def campaigns(request: HttpRequest) -> list[dict[str, Any]]:
    seats = seats_of(request.auth).order_by("campaign")  # type: ignore[attr-defined]
    return [
        {
            "id": s.campaign_id,
            "name": s.campaign.name,
            "role": s.role,
            "side": s.side or None,
            "officer": s.officer or None,
        }
        for s in seats
    ]


@api.get("/campaigns/{int:pk}", summary="Your side's view: the present, or a past turn as it was resolved")
def campaign(request: HttpRequest, pk: int, turn: datetime.date | None = None) -> dict[str, Any]:
    with _viewing(request, pk, plays=False, writes=False) as viewer:
        return records.as_json(viewer, turn, language()) | {"deadline": viewer.schedule.deadline}


@api.post("/campaigns/{int:pk}/orders", summary="Post orders for your formations")
def orders(request: HttpRequest, pk: int, body: Orders) -> dict[str, Any]:
    with _viewing(request, pk, writes=False) as viewer:
        given = read_typed(viewer, viewer.own_side, body.text)
    with _viewing(request, pk) as viewer:
        receipt = give_orders(viewer, given, body.turn)
    return {
        "accepted": [order_data(each) for each in sorted(receipt.taken + receipt.unchanged, key=lambda o: o.line)],
        "refused": [refusal_data(each, language()) for each in receipt.refused],
        "warnings": [warning_data(each, language()) for each in receipt.cautions],
    }


@api.get("/campaigns/{int:pk}/suggestions", summary="The orders that the computer would give your formations")
def suggestions(request: HttpRequest, pk: int, all: bool = False) -> dict[str, Any]:
    with _viewing(request, pk, writes=False) as viewer:
        task = suggestions_task(viewer, all)
    words = Wording(task.seen, language())
    return {"orders": [order_data(each, words) | {"text": words.order(each)} for each in task.think(apart=True)]}


@api.post("/campaigns/{int:pk}/battles/{battle}/result", summary="Report a result, for your opponent to confirm")
def result(request: HttpRequest, pk: int, battle: str, body: Result) -> dict[str, str]:
    with _viewing(request, pk) as viewer:
        claims.report_result(viewer, viewer.sheet(battle), body.winner, body.lost)
        return {"status": "reported" if any(each.id == battle for each in viewer.now.battles) else "settled"}


@api.post(
    "/campaigns/{int:pk}/battles/{battle}/confirm",
    summary="Confirm the result, if it is the one that your opponent reported",
)
def confirm(request: HttpRequest, pk: int, battle: str, body: Result) -> dict[str, str]:
    with _viewing(request, pk) as viewer:
        done = None if any(each.id == battle for each in viewer.now.battles) else claims.settled_claim(viewer, battle)
        if done and (done.winner, done.lost) == (body.winner, body.lost):
            return {"status": "settled"}
        claim = claims.claim_for(viewer, sheet := viewer.sheet(battle))
        if claim and (claim.winner, claim.lost) != (body.winner, body.lost):
            raise refusal(Message("that is not the result that was reported"))
        claims.confirm_result(viewer, sheet)
    return {"status": "settled"}


@api.post("/campaigns/{int:pk}/battles/{battle}/dispute", summary="Dispute the result that your opponent reported")
def dispute(request: HttpRequest, pk: int, battle: str, body: Dispute) -> dict[str, str]:
    with _viewing(request, pk) as viewer:
        claims.dispute_result(viewer, viewer.sheet(battle), body.reason)
    return {"status": "disputed"}


@api.get("/campaigns/{int:pk}/battles/{battle}", summary="A battle's odds, and how it stands with the dice")
def battle_state(request: HttpRequest, pk: int, battle: str) -> dict[str, Any]:
    with _viewing(request, pk, plays=False, writes=False) as viewer:
        return dice_battles.as_json(viewer, battle, language())


def _after_a_word(viewer: Viewer, battle: str) -> dict[str, Any]:
    viewer.do(dice_battles.roll_due)
    return dice_battles.as_json(viewer, battle, language())


@api.post("/campaigns/{int:pk}/battles/{battle}/dice", summary="Offer or agree to settle a battle by dice")
def offer_dice(request: HttpRequest, pk: int, battle: str, body: Offer) -> dict[str, Any]:
    with _viewing(request, pk) as viewer:
        dice_battles.offer(viewer, viewer.sheet(battle), body.offered)
        return _after_a_word(viewer, battle)


@api.post("/campaigns/{int:pk}/battles/{battle}/pick", summary="Pick a battle to play, as the staff")
def pick_battle(request: HttpRequest, pk: int, battle: str, body: Pick) -> dict[str, Any]:
    with _viewing(request, pk) as viewer:
        dice_battles.pick(viewer, {battle: body.picked})
        return _after_a_word(viewer, battle)


@api.post("/campaigns/{int:pk}/battles/{battle}/choices", summary="Give your retreats, holds and pursuits")
def give_choices(request: HttpRequest, pk: int, battle: str, body: Choices) -> dict[str, Any]:
    with _viewing(request, pk) as viewer:
        dice_battles.give_choices(viewer, viewer.sheet(battle), body.retreats, body.hold, body.pursue, body.computer)
        return _after_a_word(viewer, battle)


@api.post("/campaigns/{int:pk}/dice-preference", summary="Set your standing choices for battles by dice")
def prefer(request: HttpRequest, pk: int, body: Preference) -> dict[str, str]:
    with _viewing(request, pk) as viewer:
        dice_battles.prefer(viewer, body.preference)
        return {"preference": dice_battles.preference(viewer)}
