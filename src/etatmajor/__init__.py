"""A wargame umpire that does the bookkeeping and explains each decision by its rule."""

from etatmajor.core import DatabaseError, Dice, GivenDice, InputError, Message, Problem, RandomDice, Ruling
from etatmajor.core.drawable import Drawable

__all__ = ["DatabaseError", "Dice", "GivenDice", "InputError", "Message", "Problem", "RandomDice", "Ruling"]


def _draw(value: Drawable) -> str:
    from etatmajor.notebook import draw  # only a notebook pays for the drawing code

    return draw(value)


Drawable.register_artist(_draw)
