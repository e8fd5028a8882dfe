"""A wargame umpire that does the bookkeeping and explains each decision by its rule."""

from etatmajor.core.drawable import Drawable
from etatmajor.core.errors import InputError

__all__ = ["InputError"]


def _draw(value: Drawable) -> str:
    from etatmajor.notebook import draw  # only a notebook pays for the drawing code

    return draw(value)


Drawable.register_artist(_draw)
