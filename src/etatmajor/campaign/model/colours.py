"""C35: a side's colour, as a word in any of our languages or as #rrggbb."""

import re

from etatmajor.core import fold

COLOURS = {
    "red": "#b3261e",
    "blue": "#2456a6",
    "green": "#3d7a3a",
    "yellow": "#e8c227",
    "orange": "#e07b1a",
    "purple": "#6f3fa0",
    "brown": "#7a5230",
    "khaki": "#8c8449",
    "grey": "#666b70",
    "black": "#26262a",
    "white": "#f2f2ee",
}
_SPELLINGS = {
    "red": "reds rouge rouges rojo rojos roja",
    "blue": "blues bleu bleus bleue azul azules",
    "green": "greens vert verts verte verde verdes",
    "yellow": "jaune jaunes amarillo amarillos",
    "orange": "naranja",
    "purple": "violet violets morado violeta",
    "brown": "brun marron",
    "khaki": "kaki caqui",
    "grey": "gray greys grays gris grises",
    "black": "noir noirs negro negros",
    "white": "whites blanc blancs blanco blancos",
}
_NAMES = {word: name for name, words in _SPELLINGS.items() for word in (name, *words.split())}


def colour_named(word: str) -> str | None:
    """Our name for it, or its figures in lower case. None if it is no colour."""
    return word.lower() if re.fullmatch("#[0-9a-fA-F]{6}", word) else _NAMES.get(fold(word))
