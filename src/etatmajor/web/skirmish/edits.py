"""The builder's changes. Most edit the tables of the roster's file, so that its reader judges them."""

import re
from collections.abc import Callable, Container
from dataclasses import replace
from itertools import count

from etatmajor.core.errors import InputError, Problem, refusal
from etatmajor.core.messages import Message
from etatmajor.formats.skirmish import read_example, roster_from_data, roster_to_data
from etatmajor.formats.toml import dotted
from etatmajor.skirmish import Roster, Unit, enlist
from etatmajor.skirmish.outcome import refuse
from etatmajor.skirmish.settings import STAND_INS
from etatmajor.store.documents.storage import Data
from etatmajor.web.common.pages import say
from etatmajor.web.skirmish.live import Action, Form

PLATOONS = ("german", "us", "british", "soviet")
USUAL_MORALE = 17


def has_begun(roster: Roster) -> bool:
    return bool(roster.turn or roster.in_action or any(unit.sheet for unit in roster.units.values()))


def blank_roster() -> Roster:
    return roster_from_data({"morale": USUAL_MORALE, "units": {"unit": _blank_unit(say("New unit"), "allies")}})


def _blank_unit(name: str, side: str) -> Data:
    return {"name": name, "side": side, "kind": "squad", "figures": [{"count": 1, "type": "veteran", "weapon": "smg"}]}


def _editing(edit: Callable[[Data, Roster, Form], None]) -> Action:
    def action(roster: Roster, form: Form) -> Roster:
        data = roster_to_data(roster)
        edit(data, roster, form)
        return _read(data, roster)

    return action


def _read(data: Data, roster: Roster) -> Roster:
    try:
        return roster_from_data(data)
    except InputError as error:
        raise InputError(*(_on_the_page(problem, roster) for problem in error.problems)) from None


def _on_the_page(problem: Problem, roster: Roster) -> Problem:
    """The page shows a unit's name, where a file has its key."""
    for unit in roster.units.values():
        if problem.place.startswith(key := dotted(("units", unit.id)) + "."):
            figure = re.match(r"figures\.([^.]+)", problem.place.removeprefix(key))
            return replace(problem, place=f"{unit.title} {figure[1]}" if figure else unit.title)
    return problem


def _put(table: Data, **values: object) -> Data:
    """A blank field takes its key away."""
    for key, value in values.items():
        if value == "":
            table.pop(key, None)
        else:
            table[key] = value
    return table


def _unit(data: Data, roster: Roster, form: Form) -> Data:
    table: Data = data["units"][roster.unit(form["unit"]).id]
    return table


def _rank(roster: Roster, form: Form) -> int:
    unit, problems = roster.unit(form["unit"]), list[Problem]()
    picked = unit.pick([form["figure"]], problems)
    refuse(problems)
    return unit.figures.index(picked[0])


def _free(name: str, taken: Container[str]) -> str:
    return next(each for each in (f"{name}-{n}" if n > 1 else name for n in count(1)) if each not in taken)


def _scenario(data: Data, _: Roster, form: Form) -> None:
    _put(data, title=form["title"], morale=form.loose("morale"))


def _head(data: Data, roster: Roster, form: Form) -> None:
    words = {key: form[key] for key in ("name", "side", "nation", "kind", "keep")}
    _put(_unit(data, roster, form), morale=form.loose("morale"), **words)


def _figure(data: Data, roster: Roster, form: Form) -> None:
    unit = _unit(data, roster, form)
    row = unit["figures"][_rank(roster, form)]
    if unit.get("keep") == row["id"]:
        _put(unit, keep=form["label"])
    _put(row, id=form["label"], weapon=form["weapon"])
    if "will" not in row:
        _put(row, type=form["type"], morale=form.loose("morale"))


def _remove_figure(data: Data, roster: Roster, form: Form) -> None:
    unit = _unit(data, roster, form)
    if unit["figures"].pop(_rank(roster, form))["id"] == unit.get("keep"):
        del unit["keep"]


def _remove_unit(data: Data, roster: Roster, form: Form) -> None:
    if len(roster.units) == 1:
        raise refusal(Message("a roster needs a unit; add another before you remove this one"))
    if (unit := roster.unit(form["unit"])).half_of:
        raise refusal(Message("join the two halves before you remove their squad"), unit.title)
    del data["units"][unit.id]


def _recruit(roster: Roster, form: Form, row: Data) -> Roster:
    """The reader names the new figures, and `enlist` takes them in."""
    old, data = roster.unit(form["unit"]), roster_to_data(roster)
    if old.positions:
        x, y = max(old.positions.values())
        number = row["count"] if isinstance(row["count"], int) else 1
        row["at"] = [[x + 3 * step, y] for step in range(1, min(number, 100) + 1)] or [x, y]
    data["units"][old.id]["figures"].append(row)
    for figure in _read(data, roster).units[old.id].figures[len(old.figures) :]:
        roster = enlist(roster, old.id, figure).roster
    return roster


def _add_figures(roster: Roster, form: Form) -> Roster:
    return _recruit(roster, form, _put({"count": form.number("count")}, type=form["type"], weapon=form["weapon"]))


def _add_character(roster: Roster, form: Form) -> Roster:
    skills: Data = {}
    if form["other_level"]:
        skills[form["other"]] = form.loose("other_level")
    if form["level"]:
        if not form["weapon"]:
            raise refusal(Message("choose the weapon that this skill is for"), form["label"], "K13")
        skills[form["weapon"]] = form.loose("level")
    row = {"count": 1, "skills": skills, "use_best": bool(form["use_best"])}
    return _recruit(roster, form, _put(row, id=form["label"], weapon=form["weapon"], will=form.loose("will")))


def _add_blank_unit(data: Data, roster: Roster, _: Form) -> None:
    name = _free(say("New unit"), {unit.title for unit in roster.units.values()})
    unit = _blank_unit(name, [*roster.units.values()][-1].side) | ({} if roster.morale else {"morale": USUAL_MORALE})
    data["units"][_free("unit", {*roster.units, *roster.splits})] = unit


def _add_ready(roster: Roster, form: Form) -> Roster:
    """A whole platoon, as "us", or one of its units, as "us/first"."""
    name, _, one = form["ready"].partition("/")
    platoon = read_example(name)
    for unit in [platoon.unit(one)] if one else platoon.units.values():
        free = _free(unit.id, {*roster.units, *roster.splits})
        title = _free(unit.title, {other.title for other in roster.units.values()})
        roster = roster.with_units([replace(unit, id=free, name=title, morale=unit.morale or platoon.morale)])
    return roster


def _weapon(data: Data, _: Roster, form: Form) -> None:
    power = [form.loose(band) for band in ("short", "medium", "long")]
    data.setdefault("weapons", {})[form["weapon"]] = {"power": power, "heavy": bool(form["heavy"])}


def _stand_in(data: Data, _: Roster, form: Form) -> None:
    if form["key"] in STAND_INS:
        _put(data.setdefault("settings", {}), **{form["key"]: form.loose("value")})


def _restart(roster: Roster, _: Form) -> Roster:
    """Every squad whole, and every figure fresh. They stay where they stand."""
    squads = (_whole(roster, unit.half_of) if unit.half_of else unit for unit in roster.units.values())
    units = {unit.id: _fresh(unit) for unit in squads}
    return replace(roster, units=units, splits={}, turn=0, in_action=False)


def _whole(roster: Roster, squad: str) -> Unit:
    record = roster.splits[squad]
    rank = {name: index for index, name in enumerate(record.order)}
    figures = (figure for part in (*roster.halves(squad), record.squad) for figure in part.figures)
    return replace(record.squad, figures=tuple(sorted(figures, key=lambda figure: rank.get(figure.id, len(rank)))))


def _fresh(unit: Unit) -> Unit:
    spare = next(iter(unit.positions.values()), None)  # for a casualty that was taken off the table
    return replace(unit, sheet=()).with_figures(
        replace(figure, wounds=0, casualty=False, dispersed=False, must_return=False, at=spare and (figure.at or spare))
        for figure in unit.figures
    )


EDITS: dict[str, Action] = {
    "scenario": _editing(_scenario),
    "unit": _editing(_head),
    "figure": _editing(_figure),
    "remove-figure": _editing(_remove_figure),
    "remove-unit": _editing(_remove_unit),
    "add-figures": _add_figures,
    "add-character": _add_character,
    "add-unit": _editing(_add_blank_unit),
    "add-ready": _add_ready,
    "weapon": _editing(_weapon),
    "stand-in": _editing(_stand_in),
    "restart": _restart,
}
