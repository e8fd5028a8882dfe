"""French, Spanish and English, from the gettext catalogues in `locale/`."""

import datetime
import gettext
import io
import json
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from etatmajor.core import InputError, Message, Problem
from etatmajor.core.messages import render, without_context

LANGUAGES = ("fr", "es", "en")
_LOCALE = Path(__file__).resolve().parent.parent / "locale"


class Language:
    def __init__(self, code: str = "en") -> None:
        if code not in LANGUAGES:
            raise InputError(Problem(Message("unknown language {code}; the choices are fr, es, en", code=code)))
        self.code = code
        self._catalogue = _catalogue(code)
        self._translated: dict[str, str] = {}

    def __reduce__(self) -> tuple[type["Language"], tuple[str]]:
        return type(self), (self.code,)  # for another process, which loads its own catalogue

    def show(self, value: object) -> str:
        """A message, or any value of one, in this language. Its dates are written as people write them."""
        return render(value, self._translate, self.day)

    def show_as_typed(self, value: object) -> str:
        """The same, with dates as a file or a flag takes them: for a command's errors."""
        return render(value, self._translate)

    def say(self, template: str, /, **values: object) -> str:
        return self.show(Message(template, **values))

    def count(self, one: str, many: str, n: int, /, **values: object) -> str:
        """The singular or the plural, with the number as {n}."""
        shown = {name: self.show(value) for name, value in values.items()}
        return self._catalogue.ngettext(one, many, n).format(n=n, **shown)

    def join(self, items: Iterable[object]) -> str:
        """A list as in "14, 21 and 50"."""
        *first, last = list(items) or [""]
        return self.say("{first} and {last}", first=first, last=last) if first else self.show(last)

    def day(self, date: datetime.date, pattern: str = "long") -> str:
        """As in "26 May 1942". `pattern` is one of Babel's."""
        from babel.dates import format_date

        written = format_date(date, pattern, locale="en_GB" if self.code == "en" else self.code)
        return re.sub(r"(?<!\S)1(?!\S)", "1er", written) if self.code == "fr" else written

    def period(self, first: datetime.date, last: datetime.date) -> str:
        """As in "28 May – 3 June 1942". Babel's own intervals abbreviate the month."""
        if first == last:
            return self.day(last)
        month = "d 'de' MMMM" if self.code == "es" else "d MMMM"
        start = "long" if first.year != last.year else month if first.month != last.month else "d"
        return f"{self.day(first, start)} – {self.day(last)}"

    def time(self, moment: datetime.datetime) -> str:
        """A real time, in its own zone."""
        return f"{self.day(moment.date(), 'full')}, {clock_time(moment)}"

    def _translate(self, template: str) -> str:
        if template not in self._translated:
            text = self._catalogue.gettext(template)
            text = _stored_texts(self.code).get(text, text) if text == template else text
            self._translated[template] = without_context(text)
        return self._translated[template]


def clock_time(moment: datetime.datetime) -> str:
    """With its zone. One that has no letters of its own, such as "-03", is given against UTC."""
    zone = f"{moment:%Z}"
    return f"{moment:%H:%M} {zone if zone[:1].isalpha() else f'UTC{zone}'}"


@cache
def _stored_texts(code: str) -> dict[str, str]:
    """Every template that a journal may hold, including those that the source no longer has."""
    texts = json.loads((_LOCALE / "stored.json").read_bytes())
    return {template: said[code] for template, said in texts.items() if code in said}


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    merged = gettext.NullTranslations()
    for path in sorted(_LOCALE.glob(f"{code}/LC_MESSAGES/*.[pm]o")):
        compiled = path.read_bytes() if path.suffix == ".mo" else _compile(path)
        merged.add_fallback(gettext.GNUTranslations(io.BytesIO(compiled)))
    return merged


def _compile(path: Path) -> bytes:
    """A wheel has compiled catalogues. A checkout compiles as it reads, so that it is never out of date."""
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with path.open("rb") as file:
        write_mo(compiled, read_po(file))
    return compiled.getvalue()
