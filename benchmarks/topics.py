"""Reading a long topic of orders in each form, and a large table."""

import datetime
import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import Figure, seconds
from etatmajor.campaign import Order, Position
from etatmajor.formats.campaign import parse_orders, read_example
from etatmajor.formats.spreadsheets.campaign import Regions
from etatmajor.formats.spreadsheets.exchange import decode_table, export_table
from etatmajor.formats.spreadsheets.writing import spreadsheet
from tests.forums.layouts import LAYOUTS, Post, flat, lines

POSTS = 2000
START = datetime.datetime(2025, 11, 3, 9, 5, tzinfo=datetime.UTC)
CHAT = ("Bonsoir à tous,", "Nous serons 7000 au plus, attention à l’empilement.", "Je regarde la carte vers 21 h.")


def posts(position: Position, count: int) -> list[Post]:
    """Each has an order among chat, and one in four quotes the order before it."""
    chance, made = random.Random(1944), list[Post]()
    formations = [each for each in position.formations.values() if each.side == "axis" and each.officer]
    for index in range(count):
        formation = chance.choice(formations)
        to = chance.choice(position.map.regions[formation.region or ""].borders or ("Non",))
        own = [chance.choice(CHAT), f"{formation.number} – Prudente – C – {to}", f"C’est mon message numéro {index}."]
        quoted = [made[-1]._replace(parts=made[-1].parts[1:2])] if index % 4 == 3 else []
        when = START + datetime.timedelta(minutes=7 * index)
        made.append(Post(formation.officer or "", when, [*quoted, *own], "Qui dort au bivouac dîne deux fois."))
    return made


def xlsx(topic: list[Post]) -> bytes:
    rows = [[post.author, post.time.isoformat(), *post.parts[-2].split(" – ")] for post in topic]
    return spreadsheet(Path("a.xlsx"), [["Officier", "Date", "N°", "Posture", "Attitude", "Région"], *rows], "A", "fr")


def unknown(topic: list[Post]) -> str:
    return "".join(lines(f"== {post.author} ==", *flat(post, lambda quoted: f"↪ {quoted.author}")) for post in topic)


UNMARKED = ("An unknown theme", "Discord, pasted")  # their quotations read as orders
FORMS: dict[str, Callable[[list[Post]], str | bytes]] = {**LAYOUTS, "An unknown theme": unknown, "xlsx": xlsx}


def run() -> Iterator[Figure]:
    position = read_example("europe-1941")
    small, large = posts(position, POSTS // 4), posts(position, POSTS)
    for name, write in FORMS.items():
        texts = [write(small), write(large)]
        files = [text.encode() if isinstance(text, str) else text for text in texts]
        works = [partial(parse_orders, file, "axis", position, now=large[-1].time) for file in files]
        read = [order.text for order in works[1]() if isinstance(order, Order)]
        assert len(read) >= POSTS, name
        assert name in UNMARKED or read == [post.parts[-2] for post in large], name
        quarter, whole = seconds(*works, repeats=3, clock=time.process_time)
        yield Figure(f"{name}: {POSTS:,} posts", whole, "s", at_most=2)
        yield Figure(f"{name}: against a quarter as many", whole / quarter, "times", at_most=4.8)
    regions = Regions(position)
    table = spreadsheet(Path("a.xlsx"), export_table(regions), "A", "en")
    (taken,) = seconds(lambda: decode_table(table, regions))
    yield Figure(f"Importing {len(position.owners)} regions from xlsx", taken, "s")
