"""Numbers as the games print them."""

from fractions import Fraction
from functools import lru_cache

_GLYPHS = {"1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾"}


@lru_cache(maxsize=4096)
def figure(number: float | Fraction) -> str:
    """A number as a counter or a chart would print it: 4½, ⅔, 1 5/6."""
    whole, part = divmod(Fraction(number).limit_denominator(1000), 1)
    if not part or number < 0:
        return f"−{figure(-number)}" if number < 0 else str(whole)
    return f"{whole or ''}{_GLYPHS.get(str(part), f' {part}')}".strip()
