"""Dates as forums, chats and spreadsheets write them, in French, English and Spanish."""

import datetime
import re
import zoneinfo
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from etatmajor.core import fold

_MONTHS = (
    "janvier fevrier mars avril mai juin juillet aout septembre octobre novembre decembre",
    "january february march april may june july august september october november december",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)
_WEEKDAYS = (
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "monday tuesday wednesday thursday friday saturday sunday",
    "lunes martes miercoles jueves viernes sabado domingo",
)
MONTH_NAMES = frozenset(" ".join(_MONTHS).split())
_DAYS_AGO = {
    "aujourd'hui": 0,
    "today": 0,
    "hoy": 0,
    "hier": 1,
    "yesterday": 1,
    "ayer": 1,
    "avant-hier": 2,
    "anteayer": 2,
}
_SECONDS = {"sem": 604_800, "w": 604_800, "j": 86_400, "d": 86_400, "h": 3600, "m": 60, "": 1}  # by a unit's start
_ZONES = {"z": 0, "cet": 1, "cest": 2}


def _abbreviations(languages: tuple[str, ...], first: int) -> dict[str, int]:
    """Every start of a name, from three letters, that has one meaning."""
    meanings = defaultdict(set)
    for names in languages:
        for number, name in enumerate(names.split(), first):
            for end in range(3, len(name) + 1):
                meanings[name[:end]].add(number)
    return {word: numbers.pop() for word, numbers in meanings.items() if len(numbers) == 1}


_MONTH, _WEEKDAY = _abbreviations(_MONTHS, 1), _abbreviations(_WEEKDAYS, 0)
_OFFSET = r"(?:utc|gmt)?\ ?[-+−]\ ?\d\d?(?::?\d\d)?|utc|gmt"
_ORDINAL = r"(?:er|e|st|nd|rd|th|ro|do|to|mo|vo|no|o|°)?"
_YEAR = r"\d{4}|'\d\d|\d\d(?=,?\ \d\d?:)"
_DATE = re.compile(
    rf"""(?:(?P<weekday>[a-z]{{3,9}})\.?,?\ )?
    (?: (?P<day>\d\d?){_ORDINAL}[ -](?:de\ )?(?P<month>[a-z]{{3,10}})\.?(?:,?[ -](?:de\ )?(?P<year>{_YEAR}))?
      | (?P<month2>[a-z]{{3,10}})\.?\ (?P<day2>\d\d?){_ORDINAL}(?:,?\ (?P<year2>{_YEAR}))?
      | (?P<year3>\d{{4}})[-/.](?P<month3>\d\d?)[-/.](?P<day3>\d\d?)
      | (?P<either>\d\d?)[-/.](?P<other>\d\d?)(?:[-/.](?P<year4>\d{{4}}|\d\d))?
      | (?P<named>{"|".join(_DAYS_AGO)}|{"|".join(" ".join(_WEEKDAYS).split())}) )
    (?: (?:t|,?\ (?:(?:[-–—@,]|at|a|a\ las?)\ )?)
        (?P<hour>\d\d?)\ ?[:h]\ ?(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{{1,9}}))?)?
        (?:\ ?(?P<half>[ap])\.?\ ?m\.?)? (?:\ ?(?P<zone>z|ces?t|{_OFFSET}))? )?""",
    re.X,
)
_SPAN = (
    r"(?:(?:about|environ|moins d[e']|less than|menos de|alrededor de) ?)?"
    r"(?P<count>\d{1,4}|une?|an?|unos|una|quelques|a few) ?"
    r"(?P<unit>s|m|sec\w*|seg\w*|mn|min\w*|h|heures?|hours?|horas?|j|jours?|d|days?|dias?|semaines?|weeks?|semanas?)\.?"
)
_AGO = (re.compile(f"(?:il y a|hace) {_SPAN}"), re.compile(f"{_SPAN} ago"))
_JUST_NOW = ("a l'instant", "il y a un instant", "just now", "a moment ago", "hace un momento", "ahora mismo")
_JUST_NOW_IN_SHORT = ("now", "maintenant", "ahora", "justo ahora", "hace un instante")
_MONTH_ALONE = re.compile(r"([a-z]{3,10})\.? (?:de )?(?:'|20)(\d\d)")
_ARTICLE = re.compile(r"^(?:le|el|on|<) ?")
_MAY_END_IN_A_DATE = re.compile(r"\d ?[:h] ?\d\d|il y a|\bago\b|\bhace\b|instant|just now|ahora", re.I)
MOST_WORDS = 12  # in a date


@dataclass(frozen=True, slots=True)
class Stamp:
    """A date as it was written: perhaps with no year or zone, or counted back from the time of reading."""

    year: int | None = None
    month: int = 0
    day: int = 0
    clock: datetime.time | None = None
    zone: datetime.tzinfo | None = None
    weekday: int | None = None
    swappable: bool = False  # 03/11 may be the 3rd of November or the 11th of March
    days_ago: int | None = None
    ago: datetime.timedelta | None = None

    @property
    def relative(self) -> bool:
        """Whether it is counted back, as "yesterday", "5 minutes ago" and "Saturday" are."""
        return not self.month

    def is_after(self, other: "Stamp") -> bool:
        """As they are written, whatever their zones. One with no year, or no month, counts as the more recent."""
        own, others = ((s.year or 9999, s.month or 13, s.day, str(s.clock or "")) for s in (self, other))
        return own > others


def read_stamp(text: str) -> Stamp | None:
    """The text as a date, if it is one and nothing else."""
    return _stamp(" ".join(fold(text[:200]).split()))


@lru_cache(maxsize=4096)
def read_short_stamp(text: str) -> Stamp | None:
    """As `read_stamp`, for a post's heading, where it may be as short as "2d" or "Nov '24"."""
    text = _ARTICLE.sub("", " ".join(fold(text[:200]).split()))
    if text in _JUST_NOW_IN_SHORT:
        return Stamp(ago=datetime.timedelta())
    if (found := _MONTH_ALONE.fullmatch(text)) and found[1] in _MONTH:
        return Stamp(2000 + int(found[2]), _MONTH[found[1]], 1)
    if stamp := _stamp(text):  # "14-5" and "today" are more likely someone's words
        return (
            stamp if stamp.clock is not None or not ((stamp.swappable and not stamp.year) or text.isalpha()) else None
        )
    return _stamp(f"{text} ago") if text[:1].isdigit() and text[-1].isalpha() else None  # "1 ago" is in August


def split_stamp(line: str) -> tuple[str, Stamp] | None:
    """What comes before the time of day that ends a line, and that time."""
    if len(line) > 600 or not _MAY_END_IN_A_DATE.search(line):
        return None
    return _split_stamp(line)


@lru_cache(maxsize=1024)  # a profile's date of joining comes with each of its posts
def _split_stamp(line: str) -> tuple[str, Stamp] | None:
    words = line.split()
    folded = [fold(word) for word in words[-MOST_WORDS:]]
    for count in range(len(folded), 0, -1):
        stamp = _stamp(" ".join(folded[-count:]))
        if stamp and (stamp.clock is not None or stamp.ago is not None):
            return " ".join(words[:-count]), stamp
    return None


def _stamp(text: str) -> Stamp | None:
    if found := _DATE.fullmatch(text):
        with suppress(KeyError, ValueError):  # not a month, not a weekday, or 25 o'clock
            return _dated(found)
    if text in _JUST_NOW:
        return Stamp(ago=datetime.timedelta())
    if found := _AGO[0].fullmatch(text) or _AGO[1].fullmatch(text):
        unit = next(seconds for start, seconds in _SECONDS.items() if found["unit"].startswith(start))
        return Stamp(ago=datetime.timedelta(seconds=unit * (int(found["count"]) if found["count"].isdigit() else 1)))
    return None


def _dated(found: re.Match[str]) -> Stamp:
    clock, weekday = _clock(found), _WEEKDAY[found["weekday"]] if found["weekday"] else None
    zone = _offset(found["zone"]) if found["zone"] else None
    if named := found["named"]:
        if clock is None and named not in _DAYS_AGO:
            raise ValueError  # a day of the week is too little
        return Stamp(clock=clock, zone=zone, weekday=_WEEKDAY.get(named), days_ago=_DAYS_AGO.get(named))
    name = found["month"] or found["month2"]
    month = _MONTH[name] if name else int(found["month3"] or found["other"])
    day = int(found["day"] or found["day2"] or found["day3"] or found["either"])
    written = (found["year"] or found["year2"] or found["year3"] or found["year4"] or "").lstrip("'")
    year = int(written) + 2000 * (len(written) == 2) if written else None
    swappable = bool(found["either"])
    if year and not 1990 <= year < 3000:
        raise ValueError  # a date of the war, and not of a post
    datetime.date(year or 2000, *((day, month) if swappable and month > 12 else (month, day)))
    return Stamp(year, month, day, clock, zone, weekday, swappable)


def _clock(found: re.Match[str]) -> datetime.time | None:
    if not found["hour"]:
        return None
    hour = int(found["hour"])
    if found["half"] and hour <= 12:
        hour = hour % 12 + 12 * (found["half"] == "p")
    microsecond = int((found["fraction"] or "").ljust(6, "0")[:6])
    return datetime.time(hour, int(found["minute"]), int(found["second"] or 0), microsecond)


def _offset(text: str) -> datetime.timezone:
    found = re.search(r"([-+−]) ?(\d\d?)(?::?(\d\d))?$", text)
    if not found:
        return datetime.timezone(datetime.timedelta(hours=_ZONES.get(text, 0)))
    offset = datetime.timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
    return datetime.timezone(offset if found[1] == "+" else -offset)


def find_zone(name: str) -> datetime.tzinfo | None:
    """A zone from its name, "Europe/Paris", or from its offset, "UTC+01:00"."""
    try:
        if re.fullmatch(_OFFSET, name.lower()):
            return _offset(name.lower())
        return zoneinfo.ZoneInfo(name)
    except (ValueError, KeyError, OSError):
        return None
