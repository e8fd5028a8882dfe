"""From the dates that a topic shows to the time of each post. What one date leaves out, its neighbours tell."""

import datetime
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from etatmajor.core import Message, refusal
from etatmajor.formats.forums.dates import Stamp
from etatmajor.formats.forums.posts import Post

Time = datetime.datetime
Times = list[Time | None]

_DAY = datetime.timedelta(days=1)
_TICK, _MOMENT = datetime.timedelta(microseconds=1), datetime.timedelta(milliseconds=1)
_YEARS_BACK = 12  # within which a date falls on each day of the week


def set_times(posts: list[Post], zone: datetime.tzinfo, now: Time | None) -> None:
    """Give every post a time in UTC, or none of them. `now` is when the topic was copied."""
    stamps = [post.stamp for post in posts]
    now = now and (now if now.tzinfo else now.replace(tzinfo=zone))
    times = _times(stamps, zone, now)
    if any(stamp and stamp.swappable for stamp in stamps):
        swapped = [replace(s, month=s.day, day=s.month) if s and s.swappable else s for s in stamps]
        times = _likelier(times, _times(swapped, zone, now), now)
    dated = [time for time in times if time]
    if not dated:
        return
    step = -1 if _is_newest_first(stamps, times) else 1
    last, begun = dated[::step][0], False
    for post, time in list(zip(posts, times, strict=True))[::step]:
        time = _following(last, time, post.stamp).astimezone(datetime.UTC)
        if step < 0 and time <= last < time + _MOMENT and post.stamp and begun:
            time = last + _TICK  # in a tie the lower line wins, but here it is the older
        post.time, last, begun = time, time, begun or bool(post.stamp)


def _is_newest_first(stamps: list[Stamp | None], times: Times) -> bool:
    """Only dates that are written alike are compared, as the time of copying may be wrong."""
    dated = [
        ((s.days_ago is None, s.ago is None, s.clock is None), time)
        for s, time in zip(stamps, times, strict=True)
        if s and time and (s.month or s.weekday is None)
    ]
    steps = [
        other.replace(fold=1).timestamp() - one.timestamp()
        for (kind, one), (other_kind, other) in pairwise(dated)
        if kind == other_kind
    ]
    return sum(step < 0 for step in steps) > sum(step > 0 for step in steps)


def _following(last: Time, time: Time | None, stamp: Stamp | None) -> Time:
    """A post with a vague date, or with none, is no earlier than the one before it."""
    if time is None or stamp is None:
        return last
    if stamp.relative or (stamp.clock is None and time + _DAY > last):
        return max(time, last)
    again = time.replace(fold=1)  # the hour that comes twice when summer time ends
    return again if time < last <= again else time


def _times(stamps: list[Stamp | None], zone: datetime.tzinfo, now: Time | None) -> Times:
    times: Times = []
    later = None
    for stamp in reversed(stamps):
        times.append(time := _time(stamp, stamp.zone or zone, now, later) if stamp else None)
        later = time or later
    return times[::-1]


def _time(stamp: Stamp, zone: datetime.tzinfo, now: Time | None, later: Time | None) -> Time | None:
    if stamp.year:
        return _in_year(stamp, stamp.year, zone)
    if now and stamp.ago is not None:
        return now.astimezone(datetime.UTC) - stamp.ago
    if now and stamp.relative:
        today = now.astimezone(zone).date()
        days = (stamp.days_ago or 0) if stamp.weekday is None else (today.weekday() - stamp.weekday) % 7
        return Time.combine(today - days * _DAY, stamp.clock or datetime.time(), zone)
    if stamp.relative:
        return None
    if later:  # the year that puts it nearest to the next post, so that a topic may cross New Year
        times = [time for year in (-1, 0, 1) if (time := _in_year(stamp, later.year + year, zone))]
        times = [time for time in times if time.weekday() == stamp.weekday] or times
        return min(times, key=lambda time: abs(time - later), default=None)
    if now:
        years = range(now.year + 1, now.year - _YEARS_BACK, -1)
        times = [time for year in years if (time := _in_year(stamp, year, zone)) and time <= now + _DAY]
        return next((time for time in times if time.weekday() == stamp.weekday), times[0] if times else None)
    return None


def _in_year(stamp: Stamp, year: int, zone: datetime.tzinfo) -> Time | None:
    with suppress(ValueError):
        return Time.combine(datetime.date(year, stamp.month, stamp.day), stamp.clock or datetime.time(), zone)
    return None


def _likelier(day_first: Times, month_first: Times, now: Time | None) -> Times:
    """The reading of 03/11 that suits every date, else the one that keeps the posts within a few weeks."""
    one, other = ([time for time in times if time] for times in (day_first, month_first))
    if len(one) != len(other) or not one:
        return day_first if len(one) > len(other) else month_first
    short, long = sorted(spans := [max(times) - min(times) for times in (one, other)])
    if _ranks(one) != _ranks(other) and long < 2 * short:
        raise refusal(Message("its dates could give the day or the month first; write them as 2025-11-03 09:05"))
    if now and long - short < _DAY:
        return day_first if abs(now - one[-1]) <= abs(now - other[-1]) else month_first
    return day_first if spans[0] <= spans[1] else month_first


def _ranks(times: list[Time]) -> list[int]:
    return sorted(range(len(times)), key=times.__getitem__)
