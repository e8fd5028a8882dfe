"""A unit's list of figures. A bad value gets a harmless one in its place, so that the other checks can go on."""

from collections.abc import Iterator
from dataclasses import replace

from etatmajor.core import Message
from etatmajor.formats.skirmish.words import TYPE_NAMES, figure_type, phrase, weapon_among
from etatmajor.formats.validation import Table
from etatmajor.formats.values import BadValue, Convert, as_list, as_table, flag, list_of, point, text, whole
from etatmajor.skirmish import Character, Figure, FigureType, Settings
from etatmajor.skirmish.characters import character_type
from etatmajor.skirmish.roster import Point, free_ids
from etatmajor.skirmish.validation import LONGEST_NAME, MOST_FIGURES

_UNNAMED = ""


class FigureReader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._weapon = weapon_among(settings.weapons)
        self.morale: Convert[int] = whole(1, settings.highest_morale, "K1")

    def figures(self, unit: Table, morale: int | None) -> list[tuple[Figure, Table]]:
        """Each figure with its row. `morale` is that of the unit or the scenario."""
        found: list[tuple[Figure, Table]] = []
        for row in _rows(unit):
            figure = self._figure(row, morale)
            found += [(replace(figure, id=name, at=at), row) for name, at in _copies(row)]
            if len(found) > MOST_FIGURES:
                break
        letters = free_ids({figure.id for figure, _ in found})
        return [(figure if figure.id else replace(figure, id=next(letters)), row) for figure, row in found]

    def _figure(self, row: Table, inherited: int | None) -> Figure:
        weapon, type_ = row.get("weapon", self._weapon), row.get("type", figure_type)
        morale = row.get("morale", self.morale)
        character = self._character(row, weapon, type_)
        if character:
            if morale not in (None, due := character.will * self._settings.morale_per_will):
                row.complain("morale", Message("this will gives a morale of {morale}", morale=due), "K13")
            morale = due
            if character.skills or not type_:
                type_ = character_type(character, weapon, self._settings)
            else:
                character = None  # its type is given, so its will is only a morale
        elif not any(key in row for key in ("type", "will", "skills")):
            row.need("type", figure_type)
        if inherited is None and not any(key in row for key in ("morale", "will", "skills")):
            row.complain(None, Message("no morale; give one to the figure, its unit or the scenario"), "K1")

        wounds, casualty = self._wounds(row)
        return Figure(
            _UNNAMED,
            FigureType.NON_COMBATANT if type_ is None or ("weapon" in row and weapon is None) else type_,
            weapon,
            morale or inherited or 1,
            wounds=wounds,
            casualty=casualty,
            dispersed=row.get("dispersed", flag, False),
            must_return=row.get("must_return", flag, False),
            character=character,
            own_morale="morale" in row and not character,
        )

    def _character(self, row: Table, weapon: str | None, type_: FigureType | None) -> Character | None:
        will = (row.need if "skills" in row else row.get)("will", whole(1, self._settings.highest_will))
        skills, use_best = self._skills(row), row.get("use_best", flag, False)
        if will is None or skills is None:
            return None
        character = Character(will, skills, use_best)
        if type_ is None or not skills:
            return character
        # A type beside the skills is the player's pick, if either skill gives it.
        for pick in (character, replace(character, use_best=True)):
            if character_type(pick, weapon, self._settings) == type_:
                return pick
        due = TYPE_NAMES[character_type(character, weapon, self._settings)]
        row.complain("type", Message("these skills give the type {type}", type=due), "K13")
        return character

    def _skills(self, row: Table) -> dict[str, int] | None:
        """None if one is bad."""
        table, skills = row.table("skills"), dict[str, int]()
        for key in table:
            name = self._weapon(key) if 0 < len(key.strip()) <= len(key) <= LONGEST_NAME else key
            level = table.get(key, whole(0, 999))
            if name in skills:
                table.complain(key, Message("this name is given twice"))
            elif level is not None:
                skills[name] = level
        return skills if len(skills) == len(list(table)) else None

    def _wounds(self, row: Table) -> tuple[int, bool]:
        wounds = row.get("wounds", whole(0, self._settings.wound_boxes), 0)
        full = wounds == self._settings.wound_boxes
        casualty = row.get("casualty", flag, full)
        if full and not casualty:
            row.complain("casualty", Message("a figure with every wound box ticked is a casualty"))
        return wounds, casualty or full


def _rows(unit: Table) -> Iterator[Table]:
    for index, item in enumerate((unit.need("figures", as_list) or [])[: MOST_FIGURES + 1]):
        path = (*unit.path, "figures", index)
        try:
            yield unit.source.open(phrase(item) if isinstance(item, str) else as_table(item), path)
        except BadValue as bad:
            unit.source.note(path, bad.causes[0], "K1")


def _copies(row: Table) -> list[tuple[str, Point | None]]:
    """The id and position of each figure that a row stands for."""
    number = row.get("count", whole(1, MOST_FIGURES))
    names = [(row.get if "count" in row else row.need)("id", text) or _UNNAMED] * (number or 1)
    if len(names) > 1 and names[0]:
        names = [f"{stem[: LONGEST_NAME - 3]}{index}" for index, stem in enumerate(names, 1)]
    points = row.get("at", _points if "count" in row else lambda value: (point(value),))
    if points and number and len(points) != number:
        row.complain("at", Message("expected {count} points, one a figure, not {n}", count=number, n=len(points)))
    spare = [(0, 0) if "at" in row else None] * len(names)
    return list(zip(names, (*(points or ()), *spare), strict=False))


def _points(value: object) -> tuple[Point, ...]:
    return list_of(point)(value) if any(isinstance(item, list) for item in as_list(value)) else (point(value),)
