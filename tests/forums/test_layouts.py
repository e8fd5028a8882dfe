"""Particular layouts and dates, lines that are nearly orders, and our own report."""

import base64
import datetime
import json
import re
from email.message import EmailMessage
from pathlib import Path

import pytest

from etatmajor.campaign import Order, Refusal, resolve, view
from etatmajor.core import InputError, RandomDice
from etatmajor.formats.campaign import parse_orders, read_example, read_position
from etatmajor.formats.forums.doubts import order_warnings
from etatmajor.reports.bbcode import bbcode_posts, to_bbcode
from etatmajor.reports.campaign.report import report_document
from etatmajor.reports.html import to_html
from etatmajor.reports.language import Language
from etatmajor.reports.markdown import to_markdown
from etatmajor.reports.terminal import to_text
from tests.forums.forum import ATTACK, HOLD, NOW, POSITION, causes, phpbb, read, standing, times
from tests.forums.layouts import LAYOUTS, Post

FAULTS = Path(__file__).parent / "faults"
EUROPE, SMALL = read_example("europe-1941"), read_position(FAULTS / "small" / "position.toml")


def warnings(source, position=POSITION):
    return [str(each.cause) for each in order_warnings(position, read(source, position=position))]


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("phpbb-short-date.txt", [2]),
        ("invision-pasted.txt", [2]),
        ("discord-reply.html", []),
        ("discord-forward.txt", []),
    ],
)
def test_a_quoted_order_does_not_beat_its_correction(name, others):
    data = (FAULTS / "europe" / name).read_bytes()
    outcome = resolve(EUROPE, read(data, position=EUROPE))
    first, *rest = outcome.orders
    assert (first.number, first.posture, first.to, first.author.title()) == (1, "cautious", (), "Falkenried")
    assert (str(first.time.date()), [order.number for order in rest]) == ("2025-11-02", others)
    assert (outcome.refused, warnings(data, EUROPE)) == ((), [])


def test_a_discord_page_keeps_the_lines_of_a_message():
    found = read((FAULTS / "europe" / "discord-lines.html").read_bytes(), position=EUROPE)
    assert [(order.number, order.to) for order in found] == [(6, ("119",)), (7, ("120",)), (1, ("132",))]


def test_an_order_in_an_embed_or_a_forward_is_reported():
    embed, forward, order = read((FAULTS / "small" / "discord-embed.json").read_bytes(), position=SMALL)
    assert (embed.text, forward.text, order.number) == ("180 - brave - C - 14", "180 - brave - C - 15", 12)
    assert str(embed.cause) == str(forward.cause) == "an order in a forwarded message or an embed does not count"


def test_a_new_order_in_an_embed_is_pointed_out():
    messages = [{"content": HOLD}, {"content": "", "embeds": [{"fields": [{"name": "212", "value": "brave A 21"}, 3]}]}]
    (warning,) = warnings(json.dumps({"messages": [each | {"author": "Tournepic"} for each in messages]}))
    assert warning.startswith("taken for 212, passing over “212 brave A 21”: what comes after it seems to be quoted")


def test_a_group_of_discord_messages_has_one_author():
    message = "<div class=chatlog__message>{}<div class=chatlog__content>{}</div></div>".format
    head = (
        "<span class=chatlog__author title=tournepic>Le Hussard</span><span class=chatlog__timestamp "
        'title="Monday, November 3, 2025 9:05 AM">11/3/2025 9:05 AM</span>'
    )
    short = '<div class=chatlog__short-timestamp title="lundi 3 novembre 2025 09:07">09:07</div>'
    page = f"<div class=chatlog__message-group>{message(head, HOLD)}{message(short, ATTACK)}</div>"
    assert [order.author for order in read(page)] == ["tournepic"] * 2
    assert times(page) == ["2025-11-03 09:05", "2025-11-03 09:07"]


@pytest.mark.parametrize(
    ("month", "long_month", "weekday", "first", "yesterday", "ago"),
    [
        ("Nov", "November", "Sat", "1st", "Yesterday", "less than a minute ago"),
        ("nov.", "novembre", "sam.", "1st", "Hier", "il y a moins d’une minute"),
        ("nov.", "novembre", "sam.", "1er", "Hier", "il y a 0 minute"),
        ("Nov", "Noviembre", "Sab", "1ro", "Ayer", "hace menos de un minuto"),
    ],
)
def test_every_date_preset_of_phpbb(month, long_month, weekday, first, yesterday, ago):
    now = datetime.datetime(2025, 11, 2, 8, tzinfo=datetime.UTC)
    for date in (
        f"01 {month} 2025, 13:37",
        f"01 {month} 2025 13:37",
        *(f"{month} {first}, {year}, 13:37" for year in ("'25", "’25", "25")),
        f"{weekday} {month} 01, 2025 1:37 pm",
        f"{long_month} {first}, 2025, 1:37 pm",
        f"{first} de {long_month}, 2025, 1:37 pm",
        f"01 {long_month} 2025, 13:37",
        f"{weekday}, 01 {month} 2025, 13:37",
        f"{yesterday}, 13:37",
        f"{yesterday}, 1:37 pm",
    ):
        assert times(phpbb(("Tournepic", HOLD, date)), now=now) == ["2025-11-01 13:37"], date
    assert times(phpbb(("Tournepic", HOLD, ago)), now=now)[0] in ("2025-11-02 07:59", "2025-11-02 08:00")


@pytest.mark.parametrize(
    ("heading", "time"),
    [
        ("Members\n 12\nAuthor\nPosted Saturday at 01:37 PM (edited)", "15 13:37"),
        ("Membres\nPosté(e) il y a 2 heures", "17 06:00"),
        ("Miembros\nPublicado el sábado a las 13:37", "15 13:37"),
        ("Members\nPosted November 3", "03 00:00"),
        ("Active member\nYesterday at 1:37 PM\nThread starter\nAdd bookmark\n#4", "16 13:37"),
        ("Member\nJoined Jan 1, 2020\n• A moment ago\n• #1,204", "17 08:00"),
        ("Leader\n2d", "15 08:00"),
        ("Brumelin\n1\n3 h", "17 05:00"),
        ("< 1 min", "17 07:59"),
    ],
)
def test_a_heading_under_a_profile(heading, time):
    (order,) = read(f"Tournepic\n{heading}\n{HOLD}")
    assert (order.author, f"{order.time:%d %H:%M}") == ("Tournepic", time)


@pytest.mark.parametrize("heading", ["{} Nov {}", "{} November {}, 2025, 1:37pm 2"])
def test_discourse_with_the_date_beside_the_name(heading):
    posts = [("Tournepic", HOLD), ("Tournepic", ATTACK), ("Brumelin", f"Tournepic:\n{HOLD}\nWhy?")]
    (order,) = standing("\n".join(f"{heading.format(who, day)}\n{text}" for day, (who, text) in enumerate(posts, 1)))
    assert (order.text, order.author, order.time.day) == (ATTACK, "Tournepic", 2)


def test_a_day_without_its_hour_is_not_before_the_post_above():
    topic = f"Tournepic\nPosted Saturday at 01:37 PM\n{HOLD}\nTournepic\nPosted November 15\n{ATTACK}"
    assert [order.text for order in standing(topic)] == [ATTACK]


def test_an_export_with_the_newest_first_and_a_tie():
    posts = [Post("Tournepic", NOW, [ATTACK]), Post("Tournepic", NOW, [HOLD]), Post("HQ", NOW.replace(hour=1), ["Go"])]
    assert [order.text for order in standing(LAYOUTS["Discord, text"](posts))] == [ATTACK]


HISTORIES = [
    "On Sat, Nov 1, 2025 at 1:37 PM Tournepic <t@example.org> wrote:",
    "On Sat, Nov 1, 2025 at 1:37 PM Tournepic <\nt@example.org> wrote:",
    "Le 01/11/2025 à 13:37, Tournepic a écrit :",
    "El sáb, 1 nov 2025 a las 13:37, Tournepic (<t@example.org>) escribió:",
    "-----Original Message-----\nFrom: Tournepic\nSent: Saturday, November 1, 2025 1:37 PM\nTo: HQ\nSubject: Orders",
    "-----Original Message-----",
    "From: Tournepic\nTo: HQ\nSubject: Orders",
    "On Saturday, Tournepic wrote:",
    "_" * 32 + "\nDe : Tournepic <t@example.org>\nEnvoyé : samedi 1 novembre 2025 13:37\nÀ : HQ\nObjet : Ordres",
    "From: Tournepic <t@example.org>\nDate: Saturday, 1 November 2025 at 13:37\nTo: HQ",
    "---------- Forwarded message ---------\nDe: Tournepic <t@example.org>\nDate: sáb, 1 nov 2025 a las 13:37",
]


@pytest.mark.parametrize(("history", "mark"), [*((each, "") for each in HISTORIES), (HISTORIES[0], "> ")])
@pytest.mark.parametrize(
    "head", ["", "From: Tournepic <t@example.org>\nDate: Sun, 2 Nov 2025 09:00:00 +0100 (CET)\n\n"]
)
def test_a_mail_with_its_history_below(head, history, mark):
    mail = f"{head}Hello,\n{ATTACK}\n\n{history}\n\n{mark}Hello,\n{mark}{HOLD}\n"
    assert [order.text for order in standing(mail)] == [ATTACK]
    (warning,) = warnings(mail)
    assert f"passing over “{mark}{HOLD}”" in warning


MAIL = "From: Tournepic <t@example.org>\nDate: Sun, 2 Nov 2025 09:00:00 +0100\n"


@pytest.mark.parametrize("head", [MAIL, f"{MAIL}MIME-Version: 1.0\n"])
@pytest.mark.parametrize(
    ("history", "stands"),
    [
        ("Tournepic wrote:", ATTACK),
        ("Am 01.11.2025 um 13:37 schrieb Tournepic <t@example.org>:", ATTACK),
        ("Il giorno 1 nov 2025 Tournepic <t@example.org> ha scritto:", ATTACK),
        ("Von: Tournepic\nGesendet: Samstag, 1. November 2025 13:37", HOLD),
        ("_" * 32, HOLD),
    ],
)
def test_a_history_of_any_form_is_never_taken_in_silence(head, history, stands):
    mail = f"{head}\n{ATTACK}\n\n{history}\n\n{HOLD}\n"
    assert [order.text for order in standing(mail)] == [stands]
    assert ["passing over" in each for each in warnings(mail)] == [True]


def test_a_saved_theme_may_mark_its_quotations_in_a_way_of_its_own():
    content = f"<div class=content>{ATTACK}<div class=zitat>{HOLD}</div></div>"
    (warning,) = warnings(f"<div class=post><p class=author><strong>Tournepic</strong></p>{content}</div>")
    assert warning.startswith(f"taken for 212, passing over “{ATTACK}”")


@pytest.mark.parametrize(
    "post",
    [
        "Re: Orders\nPosted: {1} Nov 2025, 13:37\nby {0}\n{2}\n",
        "Re: Ordres\nPublié : Nov {1}°, '25, 13:37\npar {0}\n{2}\n",
        "<div class=post><div class=date>Posted: <strong>{1} Nov 2025, 13:37</strong></div>"
        "<div class=author>by <strong>{0}</strong></div><div class=content>{2}</div></div>",
        "{0}\nOP\n — 0{1}/11/2025 13:37\n{2}\n",
        "{0}\nRole icon, Axis\n — 0{1}/11/2025 13:37\n{2}\n",
    ],
)
def test_a_print_view_and_discords_badges(post):
    (order,) = standing(post.format("Tournepic", 1, HOLD) + post.format("Tournepic", 2, ATTACK))
    assert (order.text, order.author, order.time.day, order.doubt) == (ATTACK, "Tournepic", 2, None)


def test_a_reply_below_its_quotation():
    mail = f"{HISTORIES[0]}\n> {HOLD}\n\n{ATTACK}\n-- \n{HOLD}"
    assert [order.text for order in standing(mail.partition("-- ")[0])] == [ATTACK]
    assert warnings(mail.partition("-- ")[0]) == []
    assert warnings(mail) != []


def test_an_order_that_is_only_in_the_history_is_reported():
    assert causes(f"Noted.\n\n{HISTORIES[4]}\n\n{HOLD}") == [
        "a quoted order does not count, nor does one that is struck out"
    ]


@pytest.mark.parametrize("charset", ["utf-8", "cp1252"])
@pytest.mark.parametrize("encoding", ["base64", "quoted-printable", "8bit"])
def test_a_saved_mail(charset, encoding):
    mail = EmailMessage()
    mail["From"], mail["Date"] = "Hélène <tournepic@example.org>", "Sun, 2 Nov 2025 09:00:00 +0100"
    mail["Subject"] = "116 – Courageuse – A – 21"
    page = f"<div>{ATTACK}</div><div>{HISTORIES[2]}</div><blockquote>{HOLD}</blockquote>"
    mail.set_content(page, subtype="html", charset=charset, cte=encoding)
    mail.add_attachment("12 brave A 21", filename="orders.txt")
    assert [(order.number, order.to, order.author, order.time.hour) for order in standing(mail.as_bytes())] == [
        (116, ("21",), "Hélène", 8),
        (212, ("21",), "tournepic", 8),
        (12, ("21",), "Hélène", 8),
    ]


def test_every_text_of_a_saved_mail_is_read_once_and_an_attached_mail_is_quoted():
    mail, attached = EmailMessage(), EmailMessage()
    mail["From"] = "Tournepic <t@example.org>"
    mail.set_content(ATTACK)
    mail.add_alternative(f"<p>{ATTACK}</p>", subtype="html")
    mail.add_attachment("12 brave A 21", disposition="inline", filename="orders.txt")
    attached.set_content("116 brave A 21")
    mail.add_attachment(attached)
    found = read(mail.as_bytes())
    assert [(type(each), each.text[:3]) for each in found] == [(Order, "212"), (Order, "12 "), (Refusal, "116")]


def test_a_space_after_a_mails_encoding():
    mail = (
        f"{MAIL}MIME-Version: 1.0\nContent-Transfer-Encoding: base64 \n\n{base64.b64encode(ATTACK.encode()).decode()}"
    )
    assert [order.text for order in standing(mail)] == [ATTACK]


def test_an_author_is_the_same_however_his_accents_are_encoded():
    assert {order.author for order in read(phpbb(("Ren\u00e9", HOLD), ("Rene\u0301", ATTACK)))} == {"René"}


def test_a_mail_nested_without_end_is_refused():
    with pytest.raises(InputError, match="nested too deeply"):
        read("From: a@example.org\n" + "Content-Type: message/rfc822\n\n" * 3000)


def test_an_unknown_theme_says_what_it_took_and_what_it_passed_over():
    assert warnings(f"{HOLD}\nNon !\n{ATTACK}") == [
        f"taken for 212, passing over “{HOLD}”: nothing shows who wrote each, or whether it is quoted"
    ]
    assert warnings(f"{HOLD}\n{ATTACK}\n{HOLD}") == [
        f"taken for 212, passing over “{ATTACK}”: it repeats an order that had been replaced, so it may be a quotation"
    ]
    quoted = f"{HOLD}\n{ATTACK}\nTournepic wrote:\n{HOLD}"
    assert ([order.text for order in standing(quoted)], len(warnings(quoted))) == ([ATTACK], 1)
    assert warnings(f"{HOLD}\n212 cautious a hold\n212 brave A 401") == []


def test_an_officer_may_go_back_to_his_first_order_but_no_one_else_for_him():
    for author, stands in (("Tournepic", HOLD), ("Brumelin", ATTACK)):
        topic = phpbb(("Tournepic", HOLD), ("Tournepic", ATTACK), (author, f"Oui :\n{HOLD}"))
        assert ([order.text for order in standing(topic)], len(warnings(topic))) == ([stands], 1)


@pytest.mark.parametrize(
    "text",
    [
        (FAULTS / "small" / "wrapped-line.txt").read_text(),
        "180 - brave - C - 14\n- 50",
        "180 - brave - C - 14 -\n\n50 (pour voir)",
        "180, brave, C, 14,\n50",
        "180 -\nbrave - C - 14 - 50",
        "180\nbrave\nC\n14 - 50",
        "180 - brave\nC - 14 - 50",
        "180\n\nbrave\n\nC\n\n14 - 50",
        "180 - brave - C - 14\n\n- 50",
        "180 - bra\u2063ve - C - 14 - 50",
        "180 - brave - C -\n14 - 50\n2 - 0 pour nous",
        "180 brave C 14 puis\n50",
        "**180 – brave – C – 14 →**\n50",
        "180 - brave - \u0421 - 14 - 50",
        "180 br\u0430v\u0435 \u0441 14 50",
        "180 \u0392R\u0391V\u0395 \u03f9 14 50",
    ],
)
def test_a_wrapped_line_or_a_look_alike_letter_is_read(text):
    (order,) = read(text, position=SMALL)
    assert (order.posture, order.attitude, order.to, order.doubt) == ("brave", "C", ("14", "50"), None)


@pytest.mark.parametrize(
    "text",
    [
        "180 -",
        "180 - brave -",
        "180 - cou-\nrageuse",
        "180 - coura\ngeuse - C - 14",
        "180 - brave - C -\nBonsoir",
        "18\u041e brave C 14",
        "180 brave \u13df 14",
        "180 br\u0251ve \u13df 14",
    ],
)
def test_a_line_that_is_nearly_an_order_is_refused(text):
    assert [type(each) for each in read(text, position=SMALL)] == [Refusal]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("180 - brave - C - 14 -\n12 - brave - C - 14", "ends in a separator"),
        ("180 - brave - C - 14 →", "ends in a separator"),
        ("180 - brave - C - 14\n50", "the next line, “50”, is not read"),
        ("180 - brave - C - 14\n- 50 si possible", "the next line, “50”, is not read"),
        ("180 - brave - C - 14\n- 15", "the next line, “- 15”, is not read"),
        ("180 - brave - C - 14\n1 / 3\n- 50 hommes perdus", None),
        ("180 - brave - C - 14\n15\n180;brave;C;14;", None),
    ],
)
def test_an_order_that_may_be_cut_short_has_a_warning(text, warning):
    assert {order.to for order in read(text, position=SMALL)} == {("14",)}
    assert [warning in each for each in warnings(text, SMALL)] == [True] * bool(warning)


def test_a_standing_order_may_wrap_too():
    found = read("180 - brave - C - hold\nuntil further notice\n12 - brave - C - march to\n15", position=SMALL)
    assert [(order.standing, order.goal) for order in found] == [("hold", None), ("march", "15")]


def _as_shown(document):
    """As it is copied from a forum that has shown its BBCode."""
    return re.sub(r"\[/?(?:\w+|\*)\]", "", to_bbcode(document))


def _copied_from_the_site(document):
    return re.sub(
        "<.*?>", "", re.sub("</(tr|li)>", "\n", to_html(document)).replace("</td>", "\t").replace("</th>", "\t")
    )


REPORTS = {
    "BBCode": to_bbcode,
    "shown": _as_shown,
    "Markdown": to_markdown,
    "text": to_text,
    "HTML": lambda document: f"<html><body>{to_html(document)}",
    "copied": _copied_from_the_site,
}


def report(language, form):
    given = read(f"{ATTACK}\n{HOLD}\n180 cautious C 14 50\n53 brave C hold\n7 brave A 99")
    seen = view(resolve(POSITION, given, dice=RandomDice(1)), "axis")
    return REPORTS[form](report_document(seen, language=Language(language)))


@pytest.mark.parametrize("form", REPORTS)
@pytest.mark.parametrize("language", ["en", "fr", "es"])
def test_our_own_report_gives_no_order(language, form):
    text = report(language, form)
    assert read(text) == []
    if form != "HTML":
        topic = phpbb(("Tournepic", ATTACK), ("Arbitre", text), ("Brumelin", "116 – Prudente – A – Non"))
        assert [(order.number, order.doubt) for order in read(topic)] == [(212, None), (116, None)]
        assert [order.number for order in read(f"{ATTACK}\n{text}\nMoi :\n116 – Prudente – A – Non")] == [212, 116]


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "fr", "es"])
def test_no_part_of_a_long_report_gives_an_order(language):
    holds = [Order("axis", each.number, "brave", "C") for each in EUROPE.formations.values() if each.side == "axis"]
    document = report_document(view(resolve(EUROPE, holds), "axis"), language=Language(language))
    parts = bbcode_posts(document, 3600)
    assert "[code]" in parts[-1]
    assert [read(part, position=EUROPE) for part in parts] == [[]] * len(parts)


@pytest.mark.parametrize("above", ["Août 1944 — mes ordres", "Tour 3 — ordres (1/2)", None])
def test_an_order_under_a_report_or_a_title_like_its_own_counts(above):
    lines = ["212 — brave — autonome — 21", "Le 116 — brave — A — 21", "Correction : 12 – Courageuse – A – 21"]
    topic = phpbb(("Arbitre", "\n".join([above or report("fr", "BBCode"), "Et pour moi :", *lines])))
    assert [order.text for order in standing(topic)] == lines


def test_a_faulty_order_under_such_a_title_is_refused():
    assert len(causes("Août 1944 — mes ordres\n212 — Courageuse — 21")) == 1


def test_a_report_in_discords_csv_is_not_taken_for_its_header():
    posts = [Post("Tournepic", NOW, [ATTACK]), Post("Arbitre", NOW, report("en", "Markdown").splitlines())]
    assert [order.text for order in read(LAYOUTS["Discord, CSV"](posts))] == [ATTACK]


def test_the_form_of_a_report_counts_once_it_is_filled_in():
    whole = report("en", "BBCode")
    filled = re.sub(r"(?m)^(212 – .*)Hold", r"\g<1>21", whole)
    assert [order.number for order in read(filled) if isinstance(order, Order)] == [212]
    assert set(causes(filled)) == {"this is a line of the report's order form; to give it as an order, post it alone"}
    form = parse_orders(filled[filled.index("Number, posture") :], "axis", POSITION)
    assert len(form) == whole.count(" # ") > 3
    assert all(isinstance(each, Order) for each in form)
