"""C21: how long a side may stay silent in a battle. Times are real ones, and are always given."""

import datetime

from etatmajor.campaign.model.records import BattleFile, Time
from etatmajor.campaign.model.settings import Settings


def last_heard(file: BattleFile, side: str) -> Time:
    return file.heard.get(side, file.begun)


def unanswered_calls(file: BattleFile) -> list[str]:
    """The sides about which the umpire has been called, and that have been silent since."""
    return [side for side, time in file.called.items() if time > last_heard(file, side)]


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
