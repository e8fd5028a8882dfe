"""C3: a turn is days 1 to 14, or 15 to the month's end."""

import datetime

FIRST_DAYS = (1, 15)


def next_turn(date: datetime.date) -> datetime.date:
    if date.day < 15:
        return date.replace(day=15)
    return (date + datetime.timedelta(days=20)).replace(day=1)


def last_day(date: datetime.date) -> datetime.date:
    return next_turn(date) - datetime.timedelta(days=1)
