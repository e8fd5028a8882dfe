"""Texts that are cut to fit a forum's post or a chat's message."""

import html
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etatmajor.reports.bbcode import bbcode_posts, to_bbcode
from etatmajor.reports.chat import chat_messages
from etatmajor.reports.document import Bullets, Grid, Heading, Paragraph, Verbatim

TEXTS = st.builds(str.__mul__, st.text('xyzé😀 "&<[]*_@\\:/', min_size=1, max_size=12), st.integers(1, 80))
LINES = st.lists(TEXTS, min_size=1, max_size=6)
BLOCKS = st.one_of(
    st.builds(Heading, TEXTS),
    st.builds(Paragraph, TEXTS),
    st.builds(Bullets, LINES),
    st.builds(Verbatim, LINES),
    st.builds(Grid, st.just(["A", "B"]), st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=5)),
)


def check_post(post, limit):
    assert len(html.escape(post).replace("\n", "\r\n").replace("&#x27;", "'")) <= limit
    opened = []
    for closing, tag in re.findall(r"\[(/?)(b|i|u|list|code|\*)\]", post):
        if tag == "*":
            assert opened == ["list"]
        elif closing:
            assert opened.pop() == tag
        else:
            opened.append(tag)
    assert opened == []


def letters(text):
    return re.findall("[xyzé😀]", text)


@settings(max_examples=60)
@given(st.lists(BLOCKS, max_size=6))
@pytest.mark.slow
def test_each_post_fits_and_is_balanced_and_nothing_is_lost(blocks):
    document = [Heading("Title", 1), *blocks]
    posts = bbcode_posts(document, 600)
    for post in posts:
        check_post(post, 600)
    assert letters("".join(posts)) == letters(to_bbcode(document))


def test_a_short_report_is_one_plain_post_and_a_heading_stays_with_its_text():
    document = [Heading("Turn", 1), *[Heading("Next"), Paragraph("x" * 200)] * 3]
    assert bbcode_posts(document) == [to_bbcode(document)]
    assert bbcode_posts(document, 600)[1] == f"[b]Turn (2/2)[/b]\n\n[b][u]Next[/u][/b]\n\n{'x' * 200}\n"


@settings(max_examples=60)
@given(LINES, st.sampled_from([160, 2000]))
def test_each_chat_message_fits_and_nothing_is_lost(lines, limit):
    parts = chat_messages("Club", lines, "http://site.test/c/1/", limit, markdown=True)
    assert all(len(part.encode("utf-16-le")) <= 2 * limit and part.startswith("Club") for part in parts)
    assert letters("".join(parts)) == letters("".join(lines))
    assert not re.search(r"[*_\\]|[@<\[](?!\u200b)", re.sub(r"\\.", "", "\n".join(parts)))


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("  - a", "\\- a"),
        ("-# small", "\\-# small"),
        ("1. first", "1\\. first"),
        (">>> all the rest", "\\>>> all the rest"),
        (":skull: at 20:00", ":·skull: at 20:00"),
        ("[a](https://b) Discord.gg/c", "[·a]·(https:·//b) Discord.·gg/c"),
        ("`a` ~~b~~", "\\`a\\` \\~\\~b\\~\\~"),
    ],
)
def test_discords_markup_is_escaped(typed, sent):
    (message,) = chat_messages(typed, [typed], "link", 2000, markdown=True)
    assert message.replace("\u200b", "·") == f"{sent}\n{sent}\nlink"
