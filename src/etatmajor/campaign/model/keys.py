"""The texts that name a formation, an officer or a battle, and their parts.

A formation's key is "axis/180", and an officer's "axis/Falke". A battle's id is "14-1", after its region. That id comes
back each time the region goes to war, so a battle's *subject* puts its date first: "1941-06-15 14-1".
"""

import datetime


def side_of(key: str) -> str:
    return key.partition("/")[0]


def name_of(key: str) -> str:
    """A formation's number, or an officer's name."""
    return key.partition("/")[2]


def battle_region(battle: str) -> str:
    return battle.rpartition("-")[0]


def battle_subject(date: datetime.date | str, battle: str) -> str:
    return f"{date} {battle}"


def split_subject(subject: str) -> tuple[str, str]:
    """The battle's date, and its id."""
    date, _, battle = subject.partition(" ")
    return date, battle


def subject_region(subject: str) -> str:
    return battle_region(split_subject(subject)[1])
