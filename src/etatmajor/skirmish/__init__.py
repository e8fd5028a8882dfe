"""The unit rules of CeM (Comandos en Masa). Each step of play takes a roster and returns a new one with its rulings."""

from etatmajor.skirmish.characters import conversion, convert, enlist
from etatmajor.skirmish.formation import Check, FireGroup, UnitCheck, check
from etatmajor.skirmish.halves import join, split
from etatmajor.skirmish.links import Link
from etatmajor.skirmish.losses import take_casualties, wound
from etatmajor.skirmish.movement import mark, move
from etatmajor.skirmish.outcome import Outcome
from etatmajor.skirmish.roster import Character, Entry, Figure, FigureType, Obstacle, Roster, Split, Unit
from etatmajor.skirmish.settings import Settings, Weapon
from etatmajor.skirmish.turn import begin, morale_phase

__all__ = [
    "Character",
    "Check",
    "Entry",
    "Figure",
    "FigureType",
    "FireGroup",
    "Link",
    "Obstacle",
    "Outcome",
    "Roster",
    "Settings",
    "Split",
    "Unit",
    "UnitCheck",
    "Weapon",
    "begin",
    "check",
    "conversion",
    "convert",
    "enlist",
    "join",
    "mark",
    "morale_phase",
    "move",
    "split",
    "take_casualties",
    "wound",
]
