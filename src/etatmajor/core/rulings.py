"""A decision as data. It becomes a sentence only in `etatmajor.reports`."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

# A game may name its codes and its facts, as in `Ruling[Code, Facts]`. Only a type checker needs the defaults, which
# `typing` lacks before Python 3.13.
if TYPE_CHECKING:
    import typing_extensions

    C = typing_extensions.TypeVar("C", bound=str, default=str, covariant=True)
    F = typing_extensions.TypeVar("F", bound=Mapping[str, object], default=Mapping[str, Any], covariant=True)
else:
    C, F = TypeVar("C"), TypeVar("F")


@dataclass(frozen=True, slots=True)
class Ruling(Generic[C, F]):
    rule: str  # "C15"
    code: C  # which of that rule's decisions: "withdrew"
    about: str | None = None  # the piece's id
    facts: F = field(default_factory=cast(Any, dict))  # the figures compared: plain values that JSON can hold
    seen_by: tuple[str, ...] = ()  # in a game with secrets, the sides that may see it; the umpire sees all
    hidden: F = field(default_factory=cast(Any, dict))  # further figures, for the umpire alone


_C = TypeVar("_C", bound=str)
_F = TypeVar("_F", bound=Mapping[str, object])
_RULE, _CODE, _ABOUT, _FACTS, _SEEN_BY, _HIDDEN = (vars(Ruling)[each.name].__set__ for each in fields(Ruling))


def new_ruling(
    rule: str, code: _C, about: str | None, facts: _F, seen_by: tuple[str, ...], hidden: _F
) -> Ruling[_C, _F]:
    """As `Ruling(...)`, in half the time of a frozen class's own `__init__`. A turn makes hundreds."""
    ruling: Ruling[_C, _F] = object.__new__(Ruling)
    _RULE(ruling, rule)
    _CODE(ruling, code)
    _ABOUT(ruling, about)
    _FACTS(ruling, facts)
    _SEEN_BY(ruling, seen_by)
    _HIDDEN(ruling, hidden)
    return ruling
