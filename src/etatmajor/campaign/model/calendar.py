"""C3: a turn is days 1 to 14, or 15 to the month's end. C35: with `days`, it is that many, from any first day."""

import datetime

FIRST_DAYS = (1, 15)
MOST_DAYS = 366


def next_turn(date: datetime.date, days: int | None = None) -> datetime.date:
    if days:
        return date + datetime.timedelta(days=days)
    if date.day < 15:
        return date.replace(day=15)
    return (date + datetime.timedelta(days=20)).replace(day=1)


def last_day(date: datetime.date, days: int | None = None) -> datetime.date:
    return next_turn(date, days) - datetime.timedelta(days=1)


def turn_date(first: datetime.date, number: int, days: int | None = None) -> datetime.date:
    """The first day of a turn, counted from 1."""
    for _ in range(number - 1):
        first = next_turn(first, days)
    return first


def turns_until(date: datetime.date, end: datetime.date, days: int | None = None) -> int:
    """How many turns begin from one day to another, both included. The first is the first day of a turn."""
    if days:
        return max(0, (end - date).days // days + 1)
    months = 12 * (end.year - date.year) + end.month - date.month
    return max(0, 2 * months + (end.day >= 15) - (date.day >= 15) + 1)
