"""Role-playing characters become figures (K13)."""

from dataclasses import replace

from etatmajor.core import Message, Problem, Ruling, refuse
from etatmajor.skirmish.outcome import Outcome, ruling
from etatmajor.skirmish.roster import Character, Figure, FigureType, Roster
from etatmajor.skirmish.settings import Settings
from etatmajor.skirmish.validation import character_faults, unit_faults, weapon_faults


def character_figure(
    name: str, character: Character, weapon: str | None, *, settings: Settings | None = None
) -> Figure:
    """The figure that stands for a character. One with no combat skill is a non-combatant."""
    settings = settings or Settings()
    morale = character.will * settings.morale_per_will
    figure = Figure(name, character_type(character, weapon, settings), weapon, morale, character=character)
    faults = [*character_faults(figure, settings), *weapon_faults(figure, settings)]
    refuse([Problem(fault.cause, name, fault.rule) for fault in faults])
    return figure


def character_type(character: Character, weapon: str | None, settings: Settings) -> FigureType:
    if (skill := _skill(character, weapon)) is None:
        return FigureType.NON_COMBATANT
    if character.skills[skill] >= settings.veteran_skill:
        return FigureType.VETERAN
    return FigureType.REGULAR if character.skills[skill] >= settings.regular_skill else FigureType.NOVICE


def conversion(unit: str, figure: Figure, settings: Settings) -> Ruling:
    """How a character's figure got its type and morale."""
    assert figure.character is not None
    skill = _skill(figure.character, figure.weapon)
    return ruling(
        "K13",
        "character",
        unit,
        figure.id,
        skill=skill,
        level=None if skill is None else figure.character.skills[skill],
        with_weapon=skill == figure.weapon,
        type=int(figure.type),
        stand_in=settings.stands_in("regular_skill", "veteran_skill"),
        will=figure.character.will,
        factor=settings.morale_per_will,
        morale=figure.morale,
    )


def enlist(roster: Roster, unit: str, figure: Figure) -> Outcome:
    """Add a figure to a unit, before the battle."""
    old = roster.unit(unit)
    new = replace(old, figures=(*old.figures, figure))
    problems = [fault.problem(new) for fault in unit_faults(new, roster.settings)]
    if old.sheet:
        problems.append(Problem(Message("a unit takes no new figure once the battle has begun"), old.id, "K11"))
    refuse(problems)
    rulings = [conversion(new.id, figure, roster.settings)] if figure.character else []
    rulings.append(ruling("K3", "enlisted", new.id, figure.id, figures=len(new.figures)))
    return Outcome(roster.with_units([new]), tuple(rulings))


def _skill(character: Character, weapon: str | None) -> str | None:
    if weapon in character.skills and not character.use_best:
        return weapon
    return max(character.skills, key=character.skills.__getitem__, default=None)
