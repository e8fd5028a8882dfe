"""The table view. The server draws it; the script only says where a figure was dropped, or an outline drawn."""

import json
from dataclasses import replace
from math import ceil, floor

from django.http import HttpResponse
from django.utils.safestring import mark_safe

from etatmajor import skirmish
from etatmajor.core.errors import refusal
from etatmajor.core.messages import Message
from etatmajor.formats.skirmish import roster_from_data, roster_to_data
from etatmajor.formats.values import BadValue, list_of, point
from etatmajor.reports.skirmish import tokens
from etatmajor.reports.skirmish.picture import WIDTH, legend
from etatmajor.skirmish import Outcome, Roster
from etatmajor.skirmish.roster import Point
from etatmajor.web.common.documents import Opened, work_page
from etatmajor.web.common.pages import language
from etatmajor.web.skirmish.edits import has_begun
from etatmajor.web.skirmish.live import Action, Context, Form, live_page
from etatmajor.web.skirmish.saving import KIND
from etatmajor.web.skirmish.units import unit_cards

_SMALLEST = [(0.0, 0.0), (80.0, 50.0)]  # of the tables shown, in metres
_IN_A_ROW, _PITCH = 6, 3  # of a unit that is put on the table


@work_page(KIND)
def page(opened: Opened) -> HttpResponse:
    return live_page(opened, "table", _ACTIONS, _describe)


def _describe(roster: Roster) -> Context:
    from etatmajor.reports.skirmish.tabletop import Tabletop, extent  # the other pages do not pay for shapely

    table = Tabletop(roster, skirmish.check(roster), language(), (0, 24), WIDTH - 4, _frame(extent(roster)))
    key, foot = legend(roster, language(), table.foot + 40)
    (left, top), (right, _) = table.at((0, 0)), table.at((1, 0))
    cards = unit_cards(roster)
    return {
        "picture": mark_safe(tokens.patterns() + table.draw() + key),  # reports.svg escapes every text
        "box": f"0 0 {WIDTH} {foot + 20:.0f}",
        "projection": json.dumps({"left": left, "top": top, "scale": right - left}),
        "handles": [
            (unit, name, json.dumps(at), *(f"{value:.2f}" for value in (*table.at(at), table.radius * 1.4)))
            for unit in roster.units.values()
            for name, at in unit.positions.items()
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
    try:
        if points := list_of(point)(json.loads(form["points"])):
            return points
    except (ValueError, RecursionError, BadValue):
        pass
    raise refusal(Message("this is not a place on the table; reload the page"))


def _moved(roster: Roster, outcome: Outcome) -> Roster | Outcome:
    """Before the battle a move is only deployment, and writes no sheet."""
    if has_begun(roster):
        return outcome
    return roster.with_units(
        unit.with_figures(replace(figure, at=at[figure.id]) for figure in unit.living)
        for unit in roster.units.values()
        if (at := outcome.roster.units[unit.id].positions)
    )


def _move(roster: Roster, form: Form) -> Roster | Outcome:
    return _moved(roster, skirmish.move(roster, to={form["unit"]: {form["figure"]: _points(form)[0]}}, ends=False))


def _shift(roster: Roster, form: Form) -> Roster | Outcome:
    return _moved(roster, skirmish.move(roster, by={form["unit"]: _points(form)[0]}, ends=False))


def _place(roster: Roster, form: Form) -> Roster:
    """In close order, on the first free ground from the table's south-west corner."""
    from etatmajor.reports.skirmish.tabletop import extent

    unit, (west, south) = roster.unit(form["unit"]), _frame(extent(roster))[0]
    taken = {
        ((x - west) // 20, (y - south) // 10) for other in roster.units.values() for x, y in other.positions.values()
    }
    plots = ((column, row) for row in range(len(taken) + 1) for column in range(4))
    column, row = next(plot for plot in plots if plot not in taken)
    x, y = west + 20 * column + 2, south + 10 * row + 2
    figures = (
        replace(figure, at=(x + rank % _IN_A_ROW * _PITCH, y + rank // _IN_A_ROW * _PITCH))
        for rank, figure in enumerate(unit.living)
    )
    return roster.with_units([unit.with_figures(figures)])


def _lift(roster: Roster, form: Form) -> Roster:
    unit = roster.unit(form["unit"])
    return roster.with_units([unit.with_figures(replace(figure, at=None) for figure in unit.figures)])


def _draw(roster: Roster, form: Form) -> Roster:
    data = roster_to_data(roster)
    drawn = {"kind": form["kind"], "name": form["name"], "outline": list(map(list, _points(form)))}
    return roster_from_data(data | {"obstacles": [*data.get("obstacles", []), drawn]})


def _erase(roster: Roster, form: Form) -> Roster:
    """By its outline, since its number changes when another is erased."""
    outline = _points(form)
    return replace(roster, obstacles=tuple(each for each in roster.obstacles if each.outline != outline))


_ACTIONS: dict[str, Action] = {
    "move": _move,
    "shift": _shift,
    "end": lambda roster, _: skirmish.move(roster),
    "place": _place,
    "lift": _lift,
    "draw": _draw,
    "erase": _erase,
}
