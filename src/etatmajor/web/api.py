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
from etatmajor.store.club import claims, records
from etatmajor.store.club.models import Person, Seat
from etatmajor.store.club.orders import give_orders, read_typed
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


def _viewing(request: HttpRequest, pk: int, plays: bool = True, writes: bool = True) -> AbstractContextManager[Viewer]:
    person = request.auth  # type: ignore[attr-defined]
    seat = Seat.objects.filter(campaign=pk, person=person).select_related("campaign").first() if pk < 2**31 else None
    if seat is None:
        raise Http404
    if plays and not seat.side:
        raise refusal(Message("you play for neither side"))
    return viewing(seat.campaign.name, seat, person.name if writes else None)


@api.get("/campaigns", summary="Your campaigns")
def campaigns(request: HttpRequest) -> list[dict[str, Any]]:
    seats = Seat.objects.filter(person=request.auth).select_related("campaign").order_by("campaign")  # type: ignore[attr-defined]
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


@api.post("/campaigns/{int:pk}/battles/{battle}/result", summary="Report a result, for your opponent to confirm")
def result(request: HttpRequest, pk: int, battle: str, body: Result) -> dict[str, str]:
    with _viewing(request, pk) as viewer:
        claims.report_result(viewer, viewer.sheet(battle), body.winner, body.lost)
    return {"status": "reported"}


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
