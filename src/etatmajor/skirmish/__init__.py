"""The unit rules of CeM (Comandos en Masa). Each step of play takes a roster and returns a new one with its rulings."""

from etatmajor.skirmish.characters import character_figure, enlist
from etatmajor.skirmish.formation import Check, FireGroup, UnitCheck, check
from etatmajor.skirmish.half_squads import join, split
from etatmajor.skirmish.losses import take_casualties, wound
from etatmajor.skirmish.movement import mark, move
from etatmajor.skirmish.outcome import Outcome
from etatmajor.skirmish.roster import Character, Entry, Figure, FigureType, Obstacle, Roster, Unit
from etatmajor.skirmish.settings import Settings, Weapon
from etatmajor.skirmish.turn import morale_phase

__all__ = [
    "Character",
    "Check",
    "Entry",
    "Figure",
    "FigureType",
    "FireGroup",
    "Obstacle",
    "Outcome",
    "Roster",
    "Settings",
    "Unit",
    "UnitCheck",
    "Weapon",
    "character_figure",
    "check",
    "enlist",
    "join",
    "mark",
    "morale_phase",
    "move",
    "split",
    "take_casualties",
    "wound",
]
