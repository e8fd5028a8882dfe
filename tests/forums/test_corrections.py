"""The order that stands is its officer's last, or there is a warning about that formation."""

import datetime
import os
import random

import pytest

from etatmajor.campaign import Refusal, resolve
from etatmajor.formats.forums import doubts
from etatmajor.formats.forums.doubts import order_warnings
from tests.forums.forum import ATTACK, HOLD, POSITION, read, standing
from tests.forums.layouts import DAYS_ONLY, LAYOUTS, Post, made_up

START = datetime.datetime(2025, 11, 13, 9, 5, tzinfo=datetime.UTC)
OFFICERS = {"Tournepic": 212, "Brumelin": 116, "Grisemine": 12}
CHAT = (
    "Bonsoir à tous,",
    "Why did you drop that?",
    "Merci",
    "Je corrige :",
    "Nous serons 7000 au plus.",
    "Quote",
    "Top",
)
TOPICS = int(os.environ.get("ETATMAJOR_TEST_TRIALS", "40"))


def some_order(chance, officer):
    return f"{OFFICERS[officer]} – {chance.choice(['Prudente', 'Courageuse'])} – A – {chance.choice(['Non', '21'])}"


def random_topic(chance):
    """Its posts. Some posts are edited after they were quoted."""
    posts, time = [], START
    signatures = {name: chance.choice(["", "", "Qui dort dîne.", some_order(chance, name)]) for name in OFFICERS}
    for _ in range(chance.randint(2, 9)):
        author = chance.choice([*OFFICERS, "Tournepic", "Arbitre"])
        parts = chance.sample(CHAT, chance.randint(0, 2))
        if author in OFFICERS and chance.random() < 0.7:
            parts.insert(chance.randint(0, len(parts)), some_order(chance, author))
        for _ in range(chance.choice([0, 1, 1, 2]) if posts else 0):
            source = chance.choice(posts)
            start = chance.choice([0, 0, chance.randrange(len(source.parts))])
            quoted = source.parts[start : chance.choice([None, None, start + 1])]
            quotation = source._replace(parts=quoted, author=source.author * (chance.random() < 0.8))
            parts.insert(chance.choice([0, 0, len(parts)]), quotation)
        time += datetime.timedelta(minutes=chance.choice([0, 7, 600]))
        posts.append(Post(author, time, parts or ["Vu."], signatures.get(author, "")))
    edited = chance.choice(posts)
    # With no heading, an officer's quotation of what he has since edited away is the very same text as a new order.
    answers = [post for post in posts if post.author == edited.author and post is not edited]
    if chance.random() < 0.4 and all(isinstance(part, str) for post in answers for part in post.parts):
        edited.parts[:] = [some_order(chance, edited.author) if _is_order(part) else part for part in edited.parts]
    return posts


def later_page(posts):
    """Without the first posts, which may still be quoted. Nothing could tell a quotation with no heading then."""
    return posts[len(posts) // 2 :] if all(map(_is_headed, posts)) else posts


def _is_headed(part):
    return isinstance(part, str) or (part.author and all(map(_is_headed, part.parts)))


def _is_order(part):
    return isinstance(part, str) and part[0].isdigit()


def check(write, seed, page=list):
    posts = page(random_topic(random.Random(seed)))
    meant = {OFFICERS[post.author]: part for post in posts for part in post.parts if _is_order(part)}
    given = read(text := write(posts))
    outcome = resolve(POSITION, given)
    stands = {order.number: order for order in outcome.orders}
    refused = {each.text.strip("> ") for each in given if isinstance(each, Refusal)}
    for number, last in meant.items():
        order = stands.get(number)
        told = any(last in text for text in refused) or (order and order.doubt)
        assert told or (order and order.text == last), f"seed {seed}: {last} is lost in\n{text}"


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_random_topics(layout):
    for seed in range(TOPICS):
        headed = layout != "Discord, pasted" and seed % 3 == 2
        check(LAYOUTS[layout], f"{layout} {seed}", later_page if headed else list)


def test_the_check_fails_if_quotations_cannot_be_told_and_nothing_is_doubted(monkeypatch):
    monkeypatch.setattr(doubts, "_doubted", lambda taken, *_: taken)
    with pytest.raises(AssertionError, match="is lost"):
        test_random_topics_in_made_up_layouts()


@pytest.mark.slow
def test_random_topics_in_made_up_layouts():
    for seed in range(10 * TOPICS):
        check(made_up(random.Random(seed)), seed)


def hours(count):
    return START + datetime.timedelta(hours=count)


FIRST = Post("Tournepic", hours(0), ["En attendant :", HOLD], "Qui dort dîne.")
QUESTION = Post("Brumelin", hours(26), [FIRST, "Why did you drop that?", "116 – Courageuse – A – 21"])
TOPIC = [
    FIRST,
    Post("Tournepic", hours(25), [ATTACK], "Qui dort dîne."),
    QUESTION,
    Post("Grisemine", hours(50), [QUESTION, "12 – Héroïque – A – 21"]),
    Post("Arbitre", hours(51), [FIRST._replace(author=""), "Noté."]),
]


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "Discord, pasted"])  # which shows no quotation
def test_a_known_layout_gives_the_correction_with_authors_and_times(layout):
    orders = standing(LAYOUTS[layout](TOPIC))
    assert [(order.number, order.to) for order in orders] == [(212, ("21",)), (116, ("21",)), (12, ("21",))]
    times = [post.time.replace(hour=0, minute=0) if layout in DAYS_ONLY else post.time for post in TOPIC[1:4]]
    assert [order.time for order in orders] == times
    assert [order.author.title() for order in orders] == ["Tournepic", "Brumelin", "Grisemine"]


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if not name.startswith(("Discord, p", "Outlook"))])
def test_a_plain_quotation_in_a_known_layout_needs_no_warning(layout):
    assert order_warnings(POSITION, read(LAYOUTS[layout](TOPIC[:3]))) == []
