"""Reading a long topic of orders in each form, and a large table."""

import csv
import datetime
import io
import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import Figure, seconds
from etatmajor.campaign import Order, Position
from etatmajor.formats.campaign import parse_orders, read_example
from etatmajor.formats.spreadsheets.campaign import Regions
from etatmajor.formats.spreadsheets.exchange import decode_table, export_table
from etatmajor.formats.spreadsheets.writing import spreadsheet

POSTS = 2000
START = datetime.datetime(2025, 11, 3, 9, 5, tzinfo=datetime.UTC)
CHAT = ("Bonsoir à tous,", "Nous serons 7000 au plus, attention à l’empilement.", "Je regarde la carte vers 21 h.")

Post = tuple[str, datetime.datetime, str, str]  # the author, the time, the text, and the line that it quotes


def posts(position: Position, count: int) -> list[Post]:
    """Each has an order among chat, and one in four quotes the order before it."""
    chance, made = random.Random(1944), list[Post]()
    formations = [each for each in position.formations.values() if each.side == "axis" and not each.territorial]
    for index in range(count):
        formation = chance.choice(formations)
        to = chance.choice(position.map.regions[formation.region or ""].borders or ("Non",))
        text = f"{chance.choice(CHAT)}\n{formation.number} – Prudente – C – {to}\nC’est mon message numéro {index}."
        quoted = made[-1][2].split("\n")[1] if index % 4 == 3 else ""
        made.append((formation.officer or "Arbitre", START + datetime.timedelta(minutes=7 * index), text, quoted))
    return made


def pasted(heading: str, ending: str, topic: list[Post]) -> bytes:
    parts = []
    for index, (author, time, text, quoted) in enumerate(topic):
        quotation = f"{topic[index - 1][0]} a écrit :\n{quoted}\n" if quoted else ""
        profile = f"{author}\nCommandant\nMessages : 1910\nInscription : jeu. 4 mars 2021 08:29\nContact :"
        parts.append(f"{profile}\n{heading.format(author=author, time=time)}\n\n{quotation}{text}\n{ending}\n")
    return "".join(parts).encode()


def saved(topic: list[Post]) -> bytes:
    parts = (
        f'<div class="post"><dl class="postprofile"><dt>{author}</dt><dd>Messages : 1910</dd></dl>'
        f'<p class="author">par <strong>{author}</strong> » <time datetime="{time.isoformat()}">{time}</time></p>'
        '<div class="content">'
        + (f"<blockquote>{quoted}</blockquote>" if quoted else "")
        + text.replace("\n", "<br>")
        + '</div><div class="signature">Qui dort au bivouac dîne deux fois.</div></div>\n'
        for author, time, text, quoted in topic
    )
    return f"<!DOCTYPE html><body>{''.join(parts)}</body>".encode()


def markdown(topic: list[Post]) -> list[tuple[str, str, str]]:
    return [
        (author, time.isoformat(), f"> {quoted}\n{text}" if quoted else text) for author, time, text, quoted in topic
    ]


def discourse(topic: list[Post]) -> bytes:
    parts = (
        f"{who} | {time} | #{n}\n\n{text}\n\n{'-' * 25}\n\n" for n, (who, time, text) in enumerate(markdown(topic))
    )
    return "".join(parts).encode()


def discord_json(topic: list[Post]) -> bytes:
    messages = [{"timestamp": time, "content": text, "author": {"name": who}} for who, time, text in markdown(topic)]
    return json.dumps({"messages": messages}).encode()


def discord_csv(topic: list[Post]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([("AuthorID", "Author", "Date", "Content"), *((1, *row) for row in markdown(topic))])
    return text.getvalue().encode()


def xlsx(topic: list[Post]) -> bytes:
    rows = [[who, time.isoformat(), *text.split("\n")[1].split(" – ")] for who, time, text, _ in topic]
    return spreadsheet(Path("a.xlsx"), [["Officier", "Date", "N°", "Posture", "Attitude", "Région"], *rows], "A", "fr")


FORMS: dict[str, Callable[[list[Post]], bytes]] = {
    "phpBB, pasted": partial(pasted, "Re: Ordres\nMessagepar {author} » {time:%a %d %b %Y %H:%M}", "Haut"),
    "Forumactif, pasted": partial(pasted, "MessageSujet: Re: Ordres Empty{time:%a %d %b - %H:%M}", "Revenir en haut"),
    "phpBB, saved": saved,
    "Discourse": discourse,
    "Discord JSON": discord_json,
    "Discord CSV": discord_csv,
    "xlsx": xlsx,
}


def run() -> Iterator[Figure]:
    position = read_example("europe-1941")
    small, large = posts(position, POSTS), posts(position, 10 * POSTS)
    for name, write in FORMS.items():
        works = [partial(parse_orders, write(each), "axis", position, now=large[-1][1]) for each in (small, large)]
        orders = [(order.author, order.time) for order in works[0]() if isinstance(order, Order)]
        assert orders == [post[:2] for post in small], name
        one, ten = seconds(*works, repeats=3)
        yield Figure(f"{name}: {POSTS:,} posts", one, "s", at_most=2)
        yield Figure(f"{name}: ten times as many", ten / one, "times", at_most=12)
    regions = Regions(position)
    table = spreadsheet(Path("a.xlsx"), export_table(regions), "A", "en")
    (taken,) = seconds(lambda: decode_table(table, regions))
    yield Figure(f"Importing {len(position.owners)} regions from xlsx", taken, "s")
