"""C31: the words of a standing order, in French, English and Spanish."""

import re

from etatmajor.campaign import Standing
from etatmajor.formats.campaign.words import HOLD, Word

# Each is matched against folded words with one space between them.
_LASTING = (
    r"until further (?:notice|orders?)|until i say otherwise|standing(?: order)?|(?:ordre |orden )?permanente?"
    r"|jusqu a nouvel ordre|hasta (?:nueva orden|nuevo aviso)"
)
_STAY = "|".join([*sorted(HOLD), "tenir", "tient", "rester", "mantener", "mantiene", "quedarse"])
_MARCH = r"march(?:e|er|es|a|ar)?"
_TOWARD = r"to|towards?|on|vers|sur|jusqu (?:a|au|en)|a|al|hacia|hasta|sobre"
_HOLDS = re.compile(rf"(?:(?:{_STAY}) )?(?:{_LASTING})|(?:{_LASTING}) (?:{_STAY})")
_ENDS = re.compile(
    r"(?:end|cancel|stop|fin|annuler|annule|annulation|terminer|anular|cancelar|terminar)(?: (?:of|the|its|de|d|l|la))*"
    r" (?:standing orders?|ordres? permanents?|orden(?:es)? permanentes?)"
)
_MARCHES = [
    re.compile(rf"{before}(?P<place>.+?){after}")
    for before, after in (
        (rf"(?:(?:{_LASTING}) )?{_MARCH} (?:{_TOWARD}) ", rf"(?: (?:{_LASTING}))?"),
        (rf"(?:(?:{_LASTING}) )?{_MARCH} ", rf"(?: (?:{_LASTING}))?"),
        (rf"(?:(?:{_TOWARD}) )?", rf" (?:{_LASTING})"),
    )
]
# Those that the second line may have, of one that has wrapped.
STANDING_WORDS = frozenset(re.findall(r"[a-z]+", f"{_LASTING} {_TOWARD} march marche marcher marchar marcha"))
_MOST_WORDS = 30


def _text(words: list[Word]) -> str:
    return " ".join(word.folded for word in words) if len(words) <= _MOST_WORDS else ""


def ends_standing_order(words: list[Word]) -> bool:
    """For the words after the formation's number."""
    return bool(_ENDS.fullmatch(_text(words)))


def read_standing(words: list[Word]) -> tuple[Standing, list[list[Word]]] | None:
    """For the words after the attitude: the kind of standing order, and each way to cut a march's goal out of them."""
    text = _text(words)
    if _HOLDS.fullmatch(text):
        return Standing.HOLD, []
    spans = [found.span("place") for pattern in _MARCHES if (found := pattern.fullmatch(text))]
    places = [words[text.count(" ", 0, start) : text.count(" ", 0, end) + 1] for start, end in spans]
    return (Standing.MARCH, places) if places else None
