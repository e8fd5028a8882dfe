"""The words of an order, in French, English and Spanish."""

import re
from functools import lru_cache
from typing import NamedTuple, TypeVar

from etatmajor.campaign.model.orders import Attitude, Posture, Way
from etatmajor.core import fold

T = TypeVar("T")


def _meanings(spellings: dict[T, str]) -> dict[str, T]:
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


# As they are written, to be offered as a fix. The rulebook's own come first.
POSTURE_SPELLINGS = _meanings(
    {
        Posture.DISCREET: "Discrète discreet discreta discret discreto",
        Posture.CAUTIOUS: "Prudente cautious prudent",
        Posture.REGULAR: "Régulière regular régulier",
        Posture.BRAVE: "Courageuse brave valiente courageux",
        Posture.HEROIC: "Héroïque heroic heroica heroico",
    }
)
POSTURES = {fold(word): posture for word, posture in POSTURE_SPELLINGS.items()}
ATTITUDES = _meanings(
    {
        Attitude.AUTONOMOUS: "a autonome autonomous autonoma autonomo",
        Attitude.CONCERTED: "c concerte concertee concerted concertada concertado",
    }
)
HOLD = frozenset(("non", "hold", "no", "aucun", "aucune", "none", "stay", "ninguno", "ninguna"))
WAYS = _meanings({Way.SEA: "mer sea mar", Way.AIR: "air aire"})
# What may stand before the number: "Formation n° 180", "Correction : 180".
LABELS = frozenset(
    re.findall(
        r"\w+",
        "formation formacion unite unit unidad n no numero number la le the ordre order orden correction correccion "
        "edit rectificatif bataillon battalion batallon compagnie company compania regiment regimiento brigade brigada "
        "ordres orders ordenes je corrige corrijo mon mes my mi mis voici voila here is aqui nouvel nouveau new nuevo "
        "nueva pour for para de du of ma finalement finally finalmente donc update rectification erratum contre",
    )
)
# What may stand before each of the other parts: "Posture : Prudente", "vers 14 puis 50".
FIELD_LABELS = frozenset(("posture", "postura", "attitude", "actitud", "destination", "destino", "region", "regions"))
LINKS = frozenset(("vers", "puis", "ensuite", "to", "then", "hacia", "luego", "despues", "region"))

# Cyrillic, then Greek letters that look like Latin ones, as capitals or not.
_LOOK_ALIKES = str.maketrans(
    "\u0430\u0432\u0433\u0435\u043a\u043c\u043d\u043e\u0440\u0441\u0442\u0443\u0445\u0455\u0456\u0458\u0475\u04bb\u04cf\u0501"
    "\u03b1\u03b2\u03b5\u03b6\u03b7\u03b9\u03ba\u03bc\u03bd\u03bf\u03c1\u03c3\u03c4\u03c5\u03c7",
    "abrekmhopctyxsijvhldabezhikmnopctux",
)
# A separator that ends a line, after which one expects more. A smiley has none.
DANGLING = re.compile(r"(?:[\w)\]*]\s*(?:[-‐‑–—−/→+&]|[-=]?>|=+>)|\b(?:puis|then|luego|vers|to|hacia))[\s*_]*$", re.I)
_WORD = re.compile(r"([\W_]*)(\d+(?![^\W_])|[^\W_]+)")
_WITHIN_A_NAME = re.compile(r"\s*|[-‐‑']|\.\s*|'\s+")


class Word(NamedTuple):
    folded: str
    gap: str  # what stands between it and the word before
    written: str

    @property
    def separated(self) -> bool:
        """Whether more than a space or a bare hyphen comes before it."""
        return "\t" in self.gap or not _WITHIN_A_NAME.fullmatch(self.gap.replace("’", "'"))


def split_words(text: str) -> list[Word]:
    return [Word(_folded(word[:200]), gap, word) for gap, word in _WORD.findall(text)]


@lru_cache(maxsize=8192)
def _folded(word: str) -> str:
    """Regions' names pass through this too, so one that is really in Greek or Cyrillic is still found."""
    return fold(word).translate(_LOOK_ALIKES)
