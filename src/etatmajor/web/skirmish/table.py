"""The table view. The server draws it; the script only says where a figure was dropped, or an outline drawn."""

import json
from math import ceil, floor

from django.http import HttpResponse
from django.utils.safestring import mark_safe

from etatmajor import skirmish
from etatmajor.core import refusal
from etatmajor.formats.values import list_of, point
from etatmajor.reports.skirmish import tokens
from etatmajor.reports.skirmish.picture import WIDTH, legend
from etatmajor.reports.skirmish.words import OBSTACLES
from etatmajor.skirmish import Obstacle
from etatmajor.skirmish.editing import table as editing
from etatmajor.skirmish.editing.roster import has_begun
from etatmajor.skirmish.roster import Point
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.common.documents import Opened, document_page
from etatmajor.web.common.editing import Action
from etatmajor.web.common.fields import UNREADABLE, json_field
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, choice_field, language, say, text_field
from etatmajor.web.skirmish.live import live_page
from etatmajor.web.skirmish.subjects import figure_of, unit_of
from etatmajor.web.skirmish.units import unit_cards

_SMALLEST = [(0.0, 0.0), (80.0, 50.0)]  # of the tables shown, in metres


@document_page(SavedRoster)
def page(opened: Opened[SavedRoster]) -> HttpResponse:
    return live_page(opened, "table", _ACTIONS, _describe)


def _describe(saved: SavedRoster) -> Data:
    from etatmajor.reports.skirmish.tabletop import Tabletop, extent  # the other pages do not pay for shapely

    roster, found = saved.roster, skirmish.check(saved.roster)
    table = Tabletop(roster, found, language(), (0, 24), WIDTH - 4, _frame(extent(roster)))
    key, foot = legend(roster, language(), table.foot + 40)
    (left, top), (right, _) = table.at((0, 0)), table.at((1, 0))
    cards = unit_cards(saved, found)
    return {
        "picture": mark_safe(tokens.patterns() + table.draw() + key),  # reports.svg escapes every text
        "box": f"0 0 {WIDTH} {foot + 20:.0f}",
        "projection": json.dumps({"left": left, "top": top, "scale": right - left}),
        "handles": [
            (card["unit"], row, json.dumps(at), *(f"{value:.2f}" for value in (*table.at(at), table.radius * 1.4)))
            for card in cards
            for row in card["figures"]
            if (at := row["figure"].at) and not row["figure"].casualty
        ],
        "outlines": [
            (json.dumps(obstacle.outline), " ".join("{:.2f},{:.2f}".format(*table.at(at)) for at in obstacle.outline))
            for obstacle in roster.obstacles
        ],
        "cards": cards,
        "on_table": [card for card in cards if card["unit"].positions],
        "begun": has_begun(roster),
    }


def _frame(points: list[Point]) -> list[Point]:
    """In steps of 10 m, so that the table holds still while figures move."""
    xs, ys = zip(*points or _SMALLEST, strict=True)
    west, south = (floor(min(values) / 10) * 10 for values in (xs, ys))
    east, north = (ceil(max(values) / 10) * 10 for values in (xs, ys))
    width, height = _SMALLEST[1]
    return [(west, south), (max(east, west + width), max(north, south + height))]


def _points(form: Form) -> tuple[Point, ...]:
    if not (points := form.read({"points": json_field(list_of(point))})["points"]):
        raise refusal(UNREADABLE)
    return tuple(points)


def _place(saved: SavedRoster, form: Form) -> SavedRoster:
    from etatmajor.reports.skirmish.tabletop import extent

    return saved.edited(editing.place, unit_of(saved, form).id, _frame(extent(saved.roster))[0])


def _move(saved: SavedRoster, form: Form) -> SavedRoster:
    unit, figure = figure_of(saved, form)
    return saved.edited(editing.move, to={unit.id: {figure.id: _points(form)[0]}})


def _shift(saved: SavedRoster, form: Form) -> SavedRoster:
    start = form.read({"start": json_field(point, required=False)})["start"]
    figure = figure_of(saved, form)[1].id if start else ""
    return saved.edited(editing.shift, unit_of(saved, form).id, _points(form)[0], figure, start)


def _draw(saved: SavedRoster, form: Form) -> SavedRoster:
    kinds = [(kind, language().show(name)) for kind, name in OBSTACLES.items()]
    data = form.read(
        {"kind": choice_field("", kinds), "name": text_field(say("Its name, if it has one"), required=False)}
    )
    return saved.edited(editing.draw, Obstacle(outline=_points(form), **data))


_ACTIONS: dict[str, Action[SavedRoster]] = {
    "move": _move,
    "shift": _shift,
    "end": lambda saved, _: saved.edited(skirmish.move),
    "place": _place,
    "lift": lambda saved, form: saved.edited(editing.lift, unit_of(saved, form).id),
    "draw": _draw,
    "erase": lambda saved, form: saved.edited(editing.erase, _points(form)),
}
