"""The samples' front, and topics to order in each theme."""

import datetime
from pathlib import Path

from etatmajor.campaign import Refusal
from etatmajor.campaign.turn.order_checks import standing_orders
from etatmajor.formats.campaign import parse_orders, read_position

SAMPLES = Path(__file__).parent / "samples"
POSITION = read_position(SAMPLES / "position.toml")
NOW = datetime.datetime(2025, 11, 17, 8, tzinfo=datetime.UTC)
HOLD, ATTACK = "212 – Prudente – A – Non", "212 – Courageuse – A – 21"


def read(source, now=NOW, position=POSITION):
    return parse_orders(source, "axis", position, now=now)


def standing(source, **options):
    """The orders that stand, earliest first. None may be refused."""
    orders, refused = standing_orders(POSITION, read(source, **options))
    assert [(each.text, str(each.cause)) for each in refused] == []
    return list(orders.values())


def gist(orders):
    return [(order.number, order.posture, order.attitude, order.by, order.to) for order in orders]


def causes(source):
    return [str(each.cause) for each in read(source) if isinstance(each, Refusal)]


def times(source, **options):
    return [order.time and f"{order.time:%Y-%m-%d %H:%M}" for order in read(source, **options)]


def phpbb(*posts):
    """A pasted topic. A post is an author and a text, and perhaps a date; else they come an hour apart."""
    parts = []
    for hour, (author, text, *date) in enumerate(posts):
        date = date[0] if date else f"lun. 3 nov. 2025 {hour:02}:05"
        profile = f"{author}\nMessages : 12\nInscription : mer. 29 nov. 2017 16:26"
        parts.append(f"{profile}\nRe: Ordres\nMessagepar {author} » {date}\n\n{text}\nHaut\n")
    return "".join(parts)
