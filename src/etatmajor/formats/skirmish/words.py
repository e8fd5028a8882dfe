"""The words of a roster, as players type them in the three languages."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from etatmajor.core import Message, fold, with_hint
from etatmajor.formats.values import BadValue, Convert, optional_text, text, whole
from etatmajor.skirmish import FigureType
from etatmajor.skirmish.validation import MOST_FIGURES

TYPE_NAMES = ("non-combatant", "novice", "regular", "veteran")  # by FigureType


def _plain(word: str) -> str:
    return " ".join(re.split(r"[\s_‐-―-]+", fold(word))).strip()


class Words:
    """Finds a name from its spellings, whatever their case, accents, hyphens or plural."""

    def __init__(self, spellings: Mapping[str, str]) -> None:
        self.names = list(spellings)
        self._known = {
            _plain(word): name for name, words in spellings.items() for word in (name, *filter(None, words.split(", ")))
        }

    def find(self, word: str) -> str | None:
        if (key := _plain(word)) in self._known:
            return self._known[key]
        singulars = (re.sub(ending, "", key) for ending in (r"s\b", r"es\b"))
        return next((self._known[singular] for singular in singulars if singular in self._known), None)

    def __call__(self, value: object) -> str:
        word = text(value)
        if (name := self.find(word)) is None:
            raise BadValue(with_hint(Message("unknown value {value}", value=word), word, self.names))
        return name


# A table is written with the first three spellings of these: the English, the French and the Spanish.
TYPE_SPELLINGS = {
    "non-combatant": "non-combatant, non-combattant, no combatiente, noncombatant",
    "novice": "novice, novice, novato",
    "regular": "regular, régulier, regular",
    "veteran": "veteran, vétéran, veterano",
}
KIND_SPELLINGS = {
    "crew": "crew, équipe, dotación",
    "half-squad": "half-squad, demi-escouade, semiescuadra, halfsquad, demi-groupe",
    "squad": "squad, escouade, escuadra, groupe",
}
WEAPON_SPELLINGS = {
    "pistol": "pistol, pistolet, pistola",
    "smg": "SMG, pistolet-mitrailleur, subfusil, submachine gun, submachine gunner",
    "rifle": "rifle, fusil, fusil, rifleman, riflemen, fusilier, fusilero",
    "lmg": "LMG, fusil-mitrailleur, ametralladora ligera, light machine gun, light machine gunner",
    "hmg": "HMG, mitrailleuse lourde, ametralladora de posición, heavy machine gun, ametralladora pesada",
    "mortar": "mortar, mortier, mortero",
    "launcher": "launcher, lance-grenades, lanzagranadas",
}
TYPES, UNIT_KINDS, _WEAPONS = Words(TYPE_SPELLINGS), Words(KIND_SPELLINGS), Words(WEAPON_SPELLINGS)
OBSTACLE_KINDS = Words({"building": "bâtiment, edificio", "wood": "bois, bosque"})
_NATIONS = Words(
    {
        "german": "germany, allemand, allemande, allemagne, alemán, alemana, alemania",
        "us": "usa, u.s., u.s.a., united states, american, américain, américaine, états-unis, "
        "estadounidense, estados unidos, eeuu, ee. uu., ee.uu., americano, americana",
        "british": "britain, britannique, royaume-uni, británico, británica, reino unido",
        "soviet": "soviet union, soviétique, union soviétique, soviético, soviética, unión soviética",
    }
)
SIDE_SPELLINGS = {"axis": "Axis, Axe, Eje", "allies": "Allies, Alliés, Aliados, allied"}
_SIDES = Words(SIDE_SPELLINGS)


def figure_type(value: object) -> FigureType:
    if isinstance(value, str) and not value.strip().isdigit():
        return FigureType(TYPE_NAMES.index(TYPES(value)))
    return FigureType(whole(0, max(FigureType))(value))


def nation(value: object) -> str:
    word = optional_text(value)
    return _NATIONS.find(word) or word


def side_among(sides: Collection[str], word: str) -> str:
    """The one of these sides that a word names, in any language. Else it names a new side."""
    usual = _SIDES.find(word)
    if usual is not None and usual in sides:
        return usual
    return next((side for side in sides if (_SIDES.find(side) or fold(side)) == (usual or fold(word))), usual or word)


def weapon_among(weapons: Iterable[str]) -> Convert[str]:
    """A weapon's name as the settings have it. An unknown one is left as it is, for the rules to judge."""
    known = Words(dict.fromkeys(weapons, ""))

    def convert(value: object) -> str:
        word = text(value)
        return word if word in known.names else known.find(word) or _WEAPONS.find(word) or word

    return convert


def phrase(value: str) -> dict[str, Any]:
    """A line such as "7 regular riflemen" or "2 veteranos con subfusil", as the table that it stands for."""
    found = re.fullmatch(r"(?:([-−]?[0-9]+(?:[., ][0-9]+)*) ?(?:[x×] )?)?(.*)", text(value))
    assert found is not None
    count = found[1] or "1"
    if not (count.isdigit() and 1 <= int(count) <= MOST_FIGURES):
        cause = Message("a unit has 1 to {most} figures, not {count}", most=MOST_FIGURES, count=count[:60])
        raise BadValue(cause, rule="K1")
    words = found[2].split()
    for size in (2, 1):  # "non combattant" is a type of two words
        for start in range(len(words) - size + 1):
            if (name := TYPES.find(" ".join(words[start : start + size]))) is not None:
                rest = words[:start] + words[start + size :]
                weapon = " ".join(word for word in rest if word.lower() not in ("with", "avec", "con"))
                return {"count": int(count), "type": name} | ({"weapon": weapon} if weapon else {})
    cause = Message('expected a number, a type and a weapon, as in "7 regular riflemen", not "{text}"', text=value[:60])
    raise BadValue(cause, rule="K1")
