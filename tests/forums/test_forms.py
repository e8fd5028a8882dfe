import json
import quopri

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etatmajor.campaign import Order, Refusal, resolve
from etatmajor.core.errors import InputError
from etatmajor.formats.forums.doubts import order_warnings
from tests.forums.forum import ATTACK, HOLD, POSITION, SAMPLES, causes, gist, phpbb, read, standing, times

FILES = {path.name: path.read_bytes() for path in sorted(SAMPLES.glob("[a-z]*"))}
del FILES["position.toml"], FILES["allies.txt"]
TOPICS = [name for name in FILES if name.startswith(("dis", "forum", "php"))]
CLEAN = [
    (116, "brave", "A", "land", ("21",)),
    (180, "cautious", "C", "land", ("14", "50")),
    (53, "cautious", "C", "land", ()),
    (12, "heroic", "A", "land", ("21",)),
    (305, "regular", "C", "land", ("21",)),
    (7, "regular", "A", "land", ("72",)),
    (101, "discreet", "C", "land", ("35", "50")),
    (212, "brave", "A", "land", ("21",)),
]


@pytest.mark.parametrize("name", FILES)
def test_every_sample_gives_the_same_orders(name):
    assert gist(standing(FILES[name])) == CLEAN


@pytest.mark.parametrize("name", TOPICS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_topic_gives_authors_and_days_in_any_encoding(name, encoding):
    orders = standing(FILES[name].decode().replace("\n", "\r\n").encode(encoding, errors="replace"))
    assert gist(orders) == CLEAN
    assert [order.author for order in orders] == [POSITION.formations[order.key].officer for order in orders]
    assert [str(order.time.date()) for order in orders[::7]] == ["2025-11-04", "2025-11-10"]


@pytest.mark.parametrize("name", TOPICS)
def test_a_topic_keeps_its_order_without_a_reference_time(name):
    assert gist(standing(FILES[name], now=None)) == CLEAN


THEMES = {
    "phpbb": "{who}\nPosts: 3\nJoined: Wed Nov 29, 2017 4:26 pm\n"
    "Post by {who} » Mon Nov 03, 2025 {hour}:05 am\n{text}\nTop",
    "phpbb glued": "Re: OrdersPostby {who} » Mon Nov 03, 2025 {hour}:05 am\n{text}",
    "phpbb spanish": "Registrado: Mié Nov 29, 2017 4:26 pm\n"
    "Mensaje por {who} » Lun Nov 03, 2025 {hour}:05 am\n{text}\nArriba",
    "phpbb unread": "Message non lu par {who} » 03 novembre 2025, 0{hour}:05\n{text}\nHaut",
    "phpbb two lines": "Message\npar\u00a0{who}\u00a0»\n03 nov. 2025 0{hour}:05\n{text}\nHaut",
    "phpbb 2": "{who}\nColonel\nInscrit le: 29 Nov 2017\nMessages: 3\n"
    "MessagePosté le: Lun Nov 03, 2025 {hour}:05 am    Sujet du message: Re: Ordres\n{text}\nRevenir en haut de page",
    "forumactif": "{who}\nColonel\nMessages : 3\nSujet: Re: Ordres 1944   Lun 3 Nov 2025 - {hour}:05\n{text}\n"
    "J'aime\nRevenir en haut Aller en bas",
    "forumactif message": "Ordres Empty Re: Ordres\nMessage {who} Lun 3 Nov - {hour}:05\n{text}\n{who}\nMessages : 3",
    "forumactif glued": "Message{who}Lun 3 Nov - {hour}:05\n{text}",
    "forumactif no link": "{who}\nColonel\nColonel\nMessages : 3\nSujet: Re: Ordres Lun 3 Nov - {hour}:05\n{text}",
    "forumactif by": "Message par {who} le Lun 3 Nov - {hour}:05\n{text}\nRevenir en haut",
    "foroactivo": "{who}\nMensajes : 3\n"
    "MensajeTema: Re: Órdenes   EmptyLun 3 Nov 2025 - {hour}:05\n{text}\nVolver arriba",
    "discord": "{who} — 03/11/2025 0{hour}:05\n{text}",
    "discord text": "[2025-11-03 0{hour}:05] {who}\n{text}\n",
    "discourse": "{who} | 2025-11-03 0{hour}:05:00 UTC | #{hour}\n\n{text}\n\n-------------------------\n",
    "old page": '<div class="post"><dl class="postprofile"><dd>Joined: Wed Nov 29, 2017 4:26 pm</dd></dl>'
    '<p class="author">by <strong>{who}</strong> &raquo; Mon Nov 03, 2025 {hour}:05 am</p>'
    '<div class="content"><ul><li>{text}</ul></div></div>',
    "forumactif page": '<table><tr class="post"><td><span class="name"><strong>{who}</strong></span>'
    '<span class="postdetails">Inscription : 29/11/2017</span>'
    '<td><span class="postdetails">Sujet: Re <img alt="Empty">Lun 3 Nov - {hour}:05'
    '</span><div class="postbody"><div>{text}</div><div class="signature_div">12 brave A 21</div></div></table>',
    "discourse page": '<div class="crawler-post"><span class="creator"><span itemprop="name">{who}</span></span><span '
    'class="crawler-post-infos"><time datetime="2025-11-03T0{hour}:05:00Z">x</time></span>'
    '<div class="post"><p>{text}</div></div>',
    "unknown page": "<article><p>Post by <b>{who}</b> » Mon Nov 03, 2025 {hour}:05 am<p>{text}</article>",
}


@pytest.mark.parametrize("theme", THEMES)
def test_themes(theme):
    posts = [("Tournepic", HOLD), ("Jean de Brumelin", "116 brave A 21"), ("Tournepic", ATTACK)]
    topic = "\n".join(THEMES[theme].format(who=who, hour=hour, text=text) for hour, (who, text) in enumerate(posts, 7))
    assert [(order.author, order.text) for order in read(topic)] == posts
    assert times(topic) == ["2025-11-03 07:05", "2025-11-03 08:05", "2025-11-03 09:05"]


def test_a_page_saved_as_one_file():
    head = 'From: <Saved by Blink>\nContent-Type: multipart/related;\n\tboundary="b"\n\n--b\nContent-Type: text/html\n'
    page = quopri.encodestring(FILES["phpbb-saved.html"]).decode()
    assert gist(standing(f"{head}Content-Transfer-Encoding: quoted-printable\n\n{page}\n--b--\n")) == CLEAN


@pytest.mark.parametrize("name", ["discord.json", "phpbb-saved.html"])
def test_a_source_pasted_in_a_fence(name):
    assert gist(standing(b"```text\n" + FILES[name] + b"\n```")) == CLEAN


@pytest.mark.parametrize("line", [f"[03/11/2025 09:05] {ATTACK}", f"[03/11/2025 09:05] Tournepic: {ATTACK}"])
def test_an_order_is_never_taken_for_a_heading(line):
    assert [each.text for each in read(line)] == [line]


def test_a_dated_title_is_no_post():
    (order,) = read(f"Clôture — 16 novembre 2025 23:59\n{ATTACK}")
    assert (order.author, order.time) == ("", None)


def test_a_code_box_keeps_its_lines_and_a_wrapped_line_is_one():
    content = (
        f"<pre><code>116 brave A 21\n12 heroic A 21</code></pre>180 – Prudente\n – C – 14<br><s>{HOLD}</s> {ATTACK}"
    )
    assert [order.to for order in standing(f'<div class="post"><div class="content">{content}</div></div>')] == [
        ("21",),
        ("21",),
        ("14",),
        ("21",),
    ]


@pytest.mark.parametrize(
    "last",
    [
        f"Tournepic a écrit :\nEn attendant :\n{HOLD}\nOubliez cela.",
        f"Tournepic a écrit : ↑lun. 3 nov. 2025 00:05\n{HOLD}\nOubliez cela.",
        f"Tournepic wrote: ↑\nMon Nov 03, 2025 12:05 am\nEn attendant :\n{HOLD}",
        f"Tournepic escribió:{HOLD}",
        f"Citation :\nattendant :\n{HOLD}",
        f"Brumelin a écrit :\nTournepic a écrit :\n{HOLD}\nVraiment ?\nNon.",
        f'[quote="Brumelin" post_id=3][quote=Tournepic]{HOLD}[/quote]\n{HOLD}[/quote]',
        f"~~{HOLD}~~",
        f"[s]{HOLD}[/s]",
        f"Bien.\n_________________\n{HOLD}",
        f"Bien.\nDernière édition par Tournepic le lun. 3 nov. 2025 22:44, édité 1 fois.\n{HOLD}",
    ],
)
def test_a_quotation_or_a_signature_does_not_undo_a_correction(last):
    doubt = f"Tournepic a écrit :\n{HOLD}\nVraiment ?"
    topic = phpbb(
        ("Tournepic", f"En attendant :\n{HOLD}"), ("Brumelin", doubt), ("Tournepic", ATTACK), ("Tournepic", last)
    )
    assert [(order.text, order.time.hour) for order in standing(topic)] == [(ATTACK, 2)]


def test_an_order_just_under_a_quotation_counts():
    long, short = "180 – Prudente – C – 14 – 50", "180 – Prudente – C – 14"
    topic = phpbb(
        ("Corvanne", long),
        ("Corvanne", f"Corvanne a écrit :\n{long}\n{short}"),
        ("Tournepic", f"Arbitre a écrit :\nSur une autre page.\n116 brave A Non\n{ATTACK}"),
    )
    orders, doubtful = read(topic)[1::2], causes(topic)
    assert [order.text for order in orders] == [short, ATTACK]
    assert doubtful == ["this may be part of the quotation above it; if it is an order, post it alone"]


def test_an_order_that_the_quoted_officer_had_quoted_can_be_given_again():
    topic = phpbb(
        ("Tournepic", HOLD),
        ("Brumelin", f"Tournepic a écrit :\n{HOLD}\nC’était mieux."),
        ("Tournepic", ATTACK),
        ("Tournepic", f"Brumelin a écrit :\nC’était mieux.\nSoit.\n{HOLD}"),
    )
    assert [(order.text, order.time.hour) for order in standing(topic)] == [(HOLD, 3)]


def test_an_unmarked_signature_is_known_by_its_return_or_else_reported():
    motto = f"\nMa devise :\n{HOLD}"
    assert [o.text for o in standing(phpbb(("Tournepic", ATTACK + motto), ("Tournepic", "Oui." + motto)))] == [ATTACK]
    order, doubt = read(phpbb(("Tournepic", ATTACK + motto)))
    assert (order.text, doubt.text) == (ATTACK, HOLD)
    assert "may be a signature" in str(doubt.cause)
    unclosed = phpbb(("Tournepic", ATTACK + motto), ("Tournepic", "Oui.")).replace("Haut\n", "")
    assert causes(unclosed) == [str(doubt.cause)]


@pytest.mark.parametrize(
    "posts",
    [
        [f"{HOLD}\nEDIT : finalement,\n{ATTACK}"],
        [f"Mon ordre :\n{ATTACK}", f"Je confirme :\n{ATTACK}"],
        [ATTACK, ATTACK],
        [HOLD, f"Top\n{ATTACK}"],
    ],
)
def test_what_only_looks_like_a_signature_counts(posts):
    assert [order.text for order in standing(phpbb(*(("Tournepic", text) for text in posts)))] == [ATTACK]


def test_a_post_with_an_unreadable_date_is_not_lost_in_the_signature_above():
    topic = phpbb(
        ("Tournepic", f"{HOLD}\n{'_' * 17}\nDevise"),
        ("Tournepic", f"Je corrige :\n{ATTACK}", "tantôt"),
        ("Brumelin", "Bien."),
    )
    assert [order.text for order in standing(topic)] == [ATTACK]


def test_a_bad_order_in_a_topic_has_its_line():
    topic = phpbb(("Tournepic", "Bonjour\n212 – Prudante – A – Non")) + "116 brave A 99"
    assert [(topic.split("\n")[each.line - 1], type(each)) for each in read(topic)] == [
        ("212 – Prudante – A – Non", Refusal),
        ("116 brave A 99", Refusal),
    ]


def test_discord_notices_block_quotes_and_nicknames():
    def message(content, kind="Default"):
        author = {"name": "tournepic", "nickname": "Le Hussard"}
        return {"type": kind, "timestamp": "2025-11-03T09:05:00+01:00", "content": content, "author": author}

    export = {"messages": [message(ATTACK, "Reply"), message(HOLD, "ThreadCreated"), message(f">>> Non\n{HOLD}")]}
    assert [(order.text, order.author) for order in standing(json.dumps(export))] == [(ATTACK, "tournepic")]


def test_someone_elses_order_counts_with_a_warning():
    orders = read(phpbb(("[Axe] Cdt TOURNEPIC", HOLD), ("Brumelin", ATTACK), ("Brumelin", "401 brave A 21")))
    assert [(each.text, str(each.cause)) for each in order_warnings(POSITION, orders)] == [
        (ATTACK, f"taken for 212, passing over “{HOLD}”: they were not posted by the same person"),
        (ATTACK, "it was posted by Brumelin, but the officer of 212 is Tournepic"),
    ]
    assert [order.text for order in resolve(POSITION, orders).orders] == [ATTACK]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (FILES["discord.json"][:4000], "JSON is damaged"),
        (b'{"guild": 1}', "no list of messages"),
        (b'{"messages": [3]}', "message 1 has no content"),
        (FILES["discord.csv"][:280], "line 3: a cell opens with a quotation mark"),
        (FILES["sheet.xlsx"][:3000], "workbook is damaged"),
        (b"\xd0\xcf\x11\xe0 old", "old Office file"),
        (b"%PDF-1.7", "not a text file"),
        (b" " * (20 * 2**20 + 1), "limit of 20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


PIECES = [
    b"",
    b'"',
    b"\n",
    b"\0",
    b"<div>",
    b"[quote]",
    b"99",
    b"-",
    b"\xff",
    b"\\ud800",
    b"null",
    b"Haut\n",
    b" Hier 0:00\n",
]


@settings(max_examples=250)
@given(
    st.sampled_from([*TOPICS, "semicolon.csv", "sheet.xlsx"]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 60), st.sampled_from(PIECES)), min_size=1, max_size=6),
)
@pytest.mark.slow
def test_damage_gives_orders_or_a_clean_refusal(name, edits):
    data = FILES[name]
    for where, length, piece in edits:
        start = int(where * len(data))
        data = data[:start] + piece + data[start + length :]
    try:
        found = read(data)
    except InputError as error:
        assert str(error)
        return
    orders = [each for each in found if isinstance(each, Order)]
    assert len({order.time is None for order in orders}) <= 1
    assert "".join(order.text + order.author for order in orders).encode().count(0) == 0
    assert len(resolve(POSITION, found).orders) <= len(orders)
