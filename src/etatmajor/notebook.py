"""The picture that a notebook shows for each kind of position."""

from functools import singledispatch


@singledispatch
def draw(value: object) -> str:
    raise TypeError(f"no picture for {type(value).__name__}")
