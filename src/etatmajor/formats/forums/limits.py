"""The limits of a file of orders. Each is checked before the work that it bounds."""

from etatmajor.core import Message, refusal

MOST_LINES = 300_000
MOST_CHARACTERS = 6_000_000
MOST_TAGS = 500_000  # in a saved page
MOST_DEPTH = 2000  # of its tags, since the parser takes time by the square of that
MOST_POSTS = 25_000  # messages of an export, or rows of a sheet
MOST_UNPACKED_MEGABYTES = 10  # of a workbook
MOST_ORDERS = 30_000  # lines that look like one, quoted or not
MOST_FAULTY = 1000


def check_text(lines: int, characters: int) -> None:
    check(lines, MOST_LINES, Message("lines"))
    check(characters, MOST_CHARACTERS, Message("characters"))


def check(count: int, most: int, what: Message) -> None:
    if count > most:
        raise refusal(Message("it has more than {most} {what}; send only this turn's orders", most=most, what=what))
