"""Lets a position draw itself in a notebook without the rules importing any drawing."""

from collections.abc import Callable
from typing import ClassVar


class Drawable:
    __slots__ = ()
    _artist: ClassVar["Callable[[Drawable], str]"]

    @staticmethod
    def register_artist(artist: "Callable[[Drawable], str]") -> None:
        Drawable._artist = artist

    def _repr_svg_(self) -> str:
        return Drawable._artist(self)
