"""The one thing that a reader should do next. To do, the staff page and the desk open on it, as does the front page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from etatmajor.store.club import handover
from etatmajor.web.campaign.open_turn import without_order
from etatmajor.web.campaign.people.reinforcements import to_allot
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.pages import language, say

Battles = Sequence[dict[str, Any]]  # as `battle_list` gives them


@dataclass(frozen=True)
class Step:
    kind: str  # empty if nothing waits for the reader
    title: str
    url: str = ""
    button: str = ""


def next_step(visit: Visit, battles: Battles) -> Step:
    if visit.viewer.own_side:
        return _halted(visit) or _joining(visit) or _players_step(visit, battles)
    return umpires_step(visit, battles) if visit.viewer.is_umpire else _halted(visit) or _watching(visit)


def coming_turn(visit: Visit) -> Step | None:
    """Only for a page that polls, since it is true for a few seconds."""
    return (
        Step("", say("Every player is ready, so the turn is being resolved…")) if visit.viewer.is_turn_coming else None
    )


def staffs_step(visit: Visit) -> Step:
    step = _halted(visit) or _joining(visit) or _sides_orders(visit) or _allotment(visit)
    return step or Step("", say("Nothing is waiting for the staff"))


def umpires_step(visit: Visit, battles: Battles) -> Step:
    if visit.phase == "over" and not visit.viewer.schedule.shelf:
        title = say("Settle the last battles, then end the campaign") if battles else say("The campaign can be ended")
        return Step("end", title, visit.url("power", "end"), say("End the campaign"))
    return _halted(visit) or _joining(visit) or _battle(battles) or _turn(visit)


def _players_step(visit: Visit, battles: Battles) -> Step:
    viewer = visit.viewer
    if step := _own_orders(visit) or _battle(battles):
        return step
    if viewer.is_staff and (step := _sides_orders(visit) or _allotment(visit)):
        return step
    if visit.takes_orders and not viewer.is_ready and not handover.is_replaced(viewer):
        return Step("ready", say("Say when you are ready for the turn"))
    if viewer.is_umpire and not visit.takes_orders:
        return umpires_step(visit, battles)
    if row := next((row for row in battles if viewer.commands(row["sheet"])), None):
        state = row["alert"] or (row["status"].text if row["status"] else say("You are in command"))
        return Step("", f"{row['title']} · {state}", row["url"], say("Open the battle"))
    return Step("", say("Nothing is waiting for you"))


def _halted(visit: Visit) -> Step | None:
    if visit.viewer.schedule.shelf:
        restore = (visit.url("restore"), say("Restore the campaign")) if visit.viewer.is_umpire else ()
        return Step("", say("This campaign is archived."), *restore)
    return Step("", say("The campaign has ended.")) if visit.viewer.ended else None


def _watching(visit: Visit) -> Step:
    return Step("", say("You are watching this campaign"), visit.url("map"), say("See the map"))


def _joining(visit: Visit) -> Step | None:
    notice = visit.joining_notice
    return Step("joining", notice, visit.url("join link"), say("The link to join")) if notice else None


def _own_orders(visit: Visit) -> Step | None:
    if not (missing := list(filter(visit.viewer.owns, without_order(visit))) if visit.takes_orders else []):
        return None
    title = language().count(
        "{n} of your formations needs an order", "{n} of your formations need an order", len(missing)
    )
    return Step("orders", title, visit.url("map"), say("Give orders on the map"))


def _sides_orders(visit: Visit) -> Step | None:
    count = sum(each.side == visit.viewer.own_side for each in without_order(visit))
    if not (count and visit.takes_orders):
        return None
    title = language().count(
        "{n} formation of your side has no order", "{n} formations of your side have no order", count
    )
    return Step("orders", title, visit.url("map"), say("Give orders on the map"))


def _allotment(visit: Visit) -> Step | None:
    if not (pools := to_allot(visit)):
        return None
    title = say("Your side has reinforcements to share out")
    return Step("allot", title, visit.url("reinforcements"), say("Allot {pools}", pools=pools))


def _battle(battles: Battles) -> Step | None:
    for row in battles:
        if row["alert"] and not row["waits"]:
            return Step("battle", f"{row['title']} · {row['alert']}", row["url"], say("Open the battle"))
    return None


def _turn(visit: Visit) -> Step:
    """A playing umpire does not know whether the enemy's orders are in."""
    schedule, missing = visit.viewer.schedule, len(without_order(visit))
    publish = visit.url("publish"), say("Publish the turn")
    if not visit.takes_orders:
        return Step("publish", say("The orders are closed, and the turn waits for you"), *publish)
    if not missing and visit.viewer.umpires_all and not schedule.deadline:
        return Step("publish", say("All the orders are in"), *publish)
    return Step("", say("The campaign is paused") if schedule.paused else say("The players are giving their orders"))
