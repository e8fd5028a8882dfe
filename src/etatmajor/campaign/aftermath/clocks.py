"""A battle between its sheet and its result, and the clocks of C21. Times are real ones, and are always given."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field

from etatmajor.campaign.model.settings import Settings

Time = datetime.datetime


@dataclass(frozen=True)
class BattleFile:
    """The mappings are by side, but for the choices, which name formations."""

    begun: Time
    heard: Mapping[str, Time] = field(default_factory=dict)  # each side's last sign of life
    called: Mapping[str, Time] = field(default_factory=dict)  # when the umpire was called, by the silent side
    stepped_in: Mapping[str, Time] = field(default_factory=dict)  # when the umpire asked the silent side to answer
    ceasefire: tuple[str, ...] = ()  # the sides that offer one
    retreats: Mapping[str, str] = field(default_factory=dict)
    hold: tuple[str, ...] = ()
    pursue: tuple[str, ...] = ()


def last_heard(file: BattleFile, side: str) -> Time:
    return file.heard.get(side, file.begun)


def may_call_from(file: BattleFile, silent: str, settings: Settings) -> Time:
    return last_heard(file, silent) + datetime.timedelta(days=settings.silence_days)


def answer_due(file: BattleFile, silent: str, settings: Settings) -> Time | None:
    """When the battle is abandoned, if the umpire has stepped in and that side has not answered since."""
    asked = file.stepped_in.get(silent)
    if asked is None or last_heard(file, silent) > asked:
        return None
    due = asked + datetime.timedelta(days=settings.answer_days)
    on_holiday = any(first <= due.date() and asked.date() <= last for first, last in settings.holidays)
    return asked + datetime.timedelta(days=settings.holiday_answer_days) if on_holiday else due


def is_overdue(file: BattleFile, settings: Settings, now: Time) -> bool:
    return any((due := answer_due(file, side, settings)) and due <= now for side in file.stepped_in)
