"""The words that an umpire types. Files and the journal keep the English ones; any language's may be typed."""

from collections.abc import Iterable, Mapping

from etatmajor.core.messages import Message, Term
from etatmajor.core.names import closest, fold
from etatmajor.reports.language import LANGUAGES, Language

Terms = Mapping[str, Message | str]

VERDICTS = {
    "spared": Term("verdict", "spared"),
    "first": Term("verdict", "first"),
    "priority": Term("verdict", "priority"),
    "passes": Term("verdict", "passes"),
    "goes": Term("verdict", "goes"),
    "cancelled": Term("verdict", "cancelled"),
    "unharmed": Term("verdict", "unharmed"),
    "fights": Term("verdict", "fights"),
    "declines": Term("verdict", "declines"),
    "stays": Term("verdict", "stays"),
    "withdraws": Term("verdict", "withdraws"),
    "commands": Term("verdict", "commands"),
}
# The neutral ones of Europe 1941, which may enter the war.
COUNTRIES = {
    "Ireland": Term("country", "Ireland"),
    "Morocco": Term("country", "Morocco"),
    "Portugal": Term("country", "Portugal"),
    "Spain": Term("country", "Spain"),
    "Spanish Morocco": Term("country", "Spanish Morocco"),
    "Sweden": Term("country", "Sweden"),
    "Switzerland": Term("country", "Switzerland"),
    "Turkey": Term("country", "Turkey"),
}
SETTINGS = {
    "supply": Term("setting", "supply"),
    "title": Term("setting", "title"),
    "manoeuvre": Term("setting", "manoeuvre"),
    "men_percent": Term("setting", "men_percent"),
    "sizes": Term("setting", "sizes"),
    "absence_turns": Term("setting", "absence_turns"),
    "terrains": Term("setting", "terrains"),
    "timezone": Term("setting", "timezone"),
    "movement_points": Term("setting", "movement_points"),
    "stack_limit": Term("setting", "stack_limit"),
    "passing_limit": Term("setting", "passing_limit"),
    "flying_types": Term("setting", "flying_types"),
    "air_range": Term("setting", "air_range"),
    "cancel_on": Term("setting", "cancel_on"),
    "hazard_percent": Term("setting", "hazard_percent"),
    "seasons": Term("setting", "seasons"),
    "sea_modifiers": Term("setting", "sea_modifiers"),
    "air_modifiers": Term("setting", "air_modifiers"),
    "posture_percent": Term("setting", "posture_percent"),
    "compare_strengths": Term("setting", "compare_strengths"),
    "entrench_turns": Term("setting", "entrench_turns"),
    "battle_sizes": Term("setting", "battle_sizes"),
    "battle_turns": Term("setting", "battle_turns"),
    "map_depths": Term("setting", "map_depths"),
    "map_widths": Term("setting", "map_widths"),
    "extra_turns": Term("setting", "extra_turns"),
    "titles": Term("setting", "titles"),
    "silence_days": Term("setting", "silence_days"),
    "answer_days": Term("setting", "answer_days"),
    "holiday_answer_days": Term("setting", "holiday_answer_days"),
    "holidays": Term("setting", "holidays"),
    "pursuit_on": Term("setting", "pursuit_on"),
    "recovery_percent": Term("setting", "recovery_percent"),
    "supply_range": Term("setting", "supply_range"),
    "on_the_table": Term("setting", "on_the_table"),
    "table_figures": Term("setting", "table_figures"),
    "replacements": Term("setting", "replacements"),
    "objectives": Term("setting", "objectives"),
    "end_date": Term("setting", "end_date"),
}


def meaning(typed: str, terms: Terms) -> str | None:
    """The name of the term that was typed, in any language, and whatever its case and accents."""
    return _spellings(terms).get(_loose(typed))


def hinted(cause: Message, typed: str, terms: Terms) -> Message:
    """Add the likely fix to a complaint about an unknown word, in the reader's language."""
    spellings = _spellings(terms)
    if guess := closest(_loose(typed), spellings):
        return Message("{cause}: did you mean {guess}?", cause=cause, guess=terms[spellings[guess]])
    return Message("{cause}; the choices are {choices}", cause=cause, choices=tuple(terms.values())) if terms else cause


def among(terms: Terms, names: Iterable[str]) -> Terms:
    """The terms for those names. One that a campaign has added is the same in every language."""
    return {name: terms.get(name, name) for name in names}


def _spellings(terms: Terms) -> dict[str, str]:
    translated = {_loose(Language(code).show(term)): name for code in LANGUAGES for name, term in terms.items()}
    return translated | {_loose(name): name for name in terms}


def _loose(word: str) -> str:
    """A final e is dropped, so that "blindé" is "blindée"."""
    return " ".join(fold(word).replace("_", " ").split()).rstrip("e")
