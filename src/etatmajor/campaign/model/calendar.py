"""C3: a turn is days 1 to 14, or 15 to the month's end."""

import datetime

FIRST_DAYS = (1, 15)


def next_turn(date: datetime.date) -> datetime.date:
    if date.day < 15:
        return date.replace(day=15)
    return (date + datetime.timedelta(days=20)).replace(day=1)


def last_day(date: datetime.date) -> datetime.date:
    return next_turn(date) - datetime.timedelta(days=1)


def turns_until(date: datetime.date, end: datetime.date) -> int:
    """How many turns begin from one day to another, both included. The first is the first day of a turn."""
    months = 12 * (end.year - date.year) + end.month - date.month
    return max(0, 2 * months + (end.day >= 15) - (date.day >= 15) + 1)
