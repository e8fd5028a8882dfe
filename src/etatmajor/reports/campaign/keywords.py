"""The words that an umpire types. Files and the journal keep the English ones; any language's may be typed."""

from collections.abc import Iterable, Mapping
from dataclasses import fields

from etatmajor.campaign import Settings
from etatmajor.campaign.model import verdicts
from etatmajor.core import Message, closest, fold, terms
from etatmajor.reports.language import LANGUAGES, Language

Terms = Mapping[str, Message | str]

VERDICTS = terms("verdict", verdicts.VERDICTS)
# The neutral ones of Europe 1941, which may enter the war.
COUNTRIES = terms(
    "country", ("Ireland", "Morocco", "Portugal", "Spain", "Spanish Morocco", "Sweden", "Switzerland", "Turkey")
)
SETTINGS = terms("setting", ("supply", "title", *(setting.name for setting in fields(Settings))))


def meaning(typed: str, known: Terms) -> str | None:
    """The name of the term that was typed, in any language, and whatever its case and accents."""
    return _spellings(known).get(_loose(typed))


def hinted(cause: Message, typed: str, known: Terms) -> Message:
    """Add the likely fix to a complaint about an unknown word, in the reader's language."""
    spellings = _spellings(known)
    if guess := closest(_loose(typed), spellings):
        return Message("{cause}: did you mean {guess}?", cause=cause, guess=known[spellings[guess]])
    return Message("{cause}; the choices are {choices}", cause=cause, choices=tuple(known.values())) if known else cause


def among(known: Terms, names: Iterable[str]) -> Terms:
    """The terms for those names. One that a campaign has added is the same in every language."""
    return {name: known.get(name, name) for name in names}


def _spellings(known: Terms) -> dict[str, str]:
    translated = {_loose(Language(code).show(term)): name for code in LANGUAGES for name, term in known.items()}
    return translated | {_loose(name): name for name in known}


def _loose(word: str) -> str:
    """A final e is dropped, so that "blindé" is "blindée"."""
    return " ".join(fold(word).replace("_", " ").split()).rstrip("e")
