"""One topic, written out as each program would show it. The tests and the benchmark share these."""

import csv
import datetime
import html
import io
import json
from email.message import EmailMessage
from email.utils import format_datetime
from functools import partial
from typing import NamedTuple

from babel.dates import format_datetime as local_date


class Post(NamedTuple):
    author: str
    time: datetime.datetime
    parts: list  # the author's lines, and quotations, which are posts too. One with no author has no heading
    signature: str = ""


def when(post, pattern, language="en"):
    return local_date(post.time, pattern, locale=language)


def flat(post, opening, closing=(), unnamed=()):
    """The lines that a copy keeps: nothing but a heading marks a quotation."""
    lines = []
    for part in post.parts:
        if isinstance(part, str):
            lines.append(part)
        else:
            lines += [*([opening(part)] if part.author else unnamed), *flat(part, opening, closing, unnamed), *closing]
    return lines


def marked(post, quote, line="{}\n", escape=str):
    parts = (
        line.format(escape(p)) if isinstance(p, str) else quote(p, marked(p, quote, line, escape)) for p in post.parts
    )
    return "".join(parts)


def markdown(post):
    return marked(post, lambda _, text: "".join(f"> {line}\n" for line in text.splitlines()))


def tagged(post, quote, line="<p>{}</p>"):
    return marked(post, quote, line, html.escape)


def each(write, before="", after=""):
    return lambda posts: before + "".join(write(post, number) for number, post in enumerate(posts, 1)) + after


def page(write):
    return each(write, "<!DOCTYPE html><html><head><title>Orders</title></head><body>", "</body></html>")


def lines(*texts):
    return "".join(f"{text}\n" for text in texts)


PHPBB = {
    "en": ("Posts: 25", "Joined:", "Post by", "wrote:", "Top", "EEE MMM dd, y h:mm a"),
    "fr": ("Messages : 25", "Inscription :", "Messagepar", "a écrit :", "Haut", "dd MMMM y, HH:mm"),
    "es": ("Mensajes: 25", "Registrado:", "Mensaje por", "escribió:", "Arriba", "MMM d'th', ''yy, HH:mm"),
}


def phpbb(language, post, number):
    count, joined, by, wrote, top, pattern = PHPBB[language]
    date = partial(when, pattern=pattern, language=language)
    words = flat(post, lambda quoted: f"{quoted.author} {wrote} ↑{date(quoted)}")
    head = (post.author, count, f"{joined} 01 Jan 2007, 13:37", "Re: Orders", f"{by} {post.author} » {date(post)}")
    return lines(*head, "", *words, post.signature, top)


def forumactif(post, number):
    head = (
        post.author,
        "Colonel",
        "Messages : 25",
        f"MessageSujet: Re: Ordres Empty{when(post, 'EEE d MMM - H:mm', 'fr')}",
    )
    words = flat(post, lambda quoted: f"{quoted.author} a écrit:")
    return lines(*head, *words, *(("_" * 17, post.signature) if post.signature else ()), "Revenir en haut Aller en bas")


INVISION = {
    "en": ("Members", "'Posted' MMMM d, y", "'On' M/d/y 'at' h:mm a", "said:", "Quote", "Quote"),
    "fr": ("Membres", "'Posté(e)' 'le' d MMMM y", "'Le' dd/MM/y 'à' HH:mm", "a dit :", "Citation", "Citer"),
    "es": ("Miembros", "'Publicado' d 'de' MMMM 'de' y", "'En' d/M/y 'a las' H:mm", "dijo:", "Cita", "Citar"),
}


def invision(language, post, number):
    group, posted, on, said, unnamed, button = INVISION[language]
    words = flat(post, lambda q: f"{when(q, on, language)}, {q.author} {said}", [""], [unnamed])
    head = (post.author, "Old Guard", group, " 1.2k", "Location: Lyon", when(post, posted, language))
    return lines(*head, *words, "", f" {button}", post.signature)


XENFORO = {
    "en": ("Well-known member", "Joined", "MMM d, y", "said:", "Click to expand...", "Like Reply"),
    "fr": ("Membre actif", "Inscrit", "d MMM y", "a dit:", "Cliquez pour agrandir...", "J'aime Répondre"),
    "es": ("Miembro conocido", "Desde", "d MMM y", "dijo:", "Hacer clic para expandir...", "Responder"),
}


def xenforo(language, post, number):
    title, joined, pattern, said, expand, buttons = XENFORO[language]
    words = flat(post, lambda quoted: f"{quoted.author} {said}", [expand] * (number % 2))  # only long ones have it
    head = (
        post.author[0],
        post.author,
        title,
        joined,
        "Jan 1, 2020",
        "Messages",
        "1,234",
        when(post, pattern, language),
    )
    return lines(*head, "", f"#{number}", *words, post.signature, buttons)


def discourse(language, post, number):
    date = when(post, "MMM d" if language == "en" else "d MMM", language)
    spoken = [f"post by {post.author} on {date}"] * (language == "en")
    return lines(*spoken, post.author, date, *flat(post, lambda quoted: f" {quoted.author}:"), "", "2", "Reply", "")


def discord(post, number):
    return lines(f"{post.author} — {when(post, 'dd/MM/y HH:mm')}", *flat(post._replace(parts=[post]), lambda _: ""))


def discord_text(post, number):
    """Its quotations are forwards and embeds, which follow the author's words."""
    own, copies = _own_and_copies(post)
    blocks = [
        lines("{Forwarded Message}", markdown(copy) + "Originally sent: 11/1/2025 1:37 PM")
        if copy.author
        else lines("{Embed}", markdown(copy))
        for copy in copies
    ]
    return lines(f"[{when(post, 'M/d/y h:mm a')}] {post.author.lower()}", markdown(own), *blocks)


def _own_and_copies(post):
    own = [part for part in post.parts if isinstance(part, str)]
    return post._replace(parts=own), [part for part in post.parts if not isinstance(part, str)]


def discord_page(post, number):
    def shown(post):
        quote = '<div class="chatlog__markdown-quote"><div class="chatlog__markdown-quote-content">{1}</div></div>'
        return f"<span class=chatlog__markdown-preserve>{tagged(post, quote.format, '{}' + chr(10))}</span>"

    own, copies = _own_and_copies(post) if number % 4 else (post, [])
    wrap = ("", "chatlog__reply", "chatlog__forwarded-content", "chatlog__embed")[number % 4]
    copied = "".join(f"<div class={wrap}>{shown(copy)}</div>" for copy in copies)
    reply, below = (copied, "") if wrap == "chatlog__reply" else ("", copied)
    return (
        f"<div class=chatlog__message-group><div class=chatlog__message>{reply}<div class=chatlog__header>"
        f'<span class=chatlog__author title="{post.author.lower()}">{post.author}</span> '
        f'<span class=chatlog__timestamp title="{when(post, "EEEE, MMMM d, y h:mm a")}">'
        f"<a>{when(post, 'M/d/y h:mm a')}</a></span></div>"
        f'<div class="chatlog__content chatlog__markdown">{shown(own)}'
        f"<span class=chatlog__edited-timestamp>(edited)</span></div>{below}</div></div>"
    )


def discord_json(posts):
    def message(number, post):
        own, copies = _own_and_copies(post) if number % 3 else (post, [])
        copied = "".join(map(markdown, copies))
        more = {"embeds": [{"description": copied}]} if number % 3 == 1 else {"forwardedMessage": {"content": copied}}
        return {"timestamp": post.time.isoformat(), "content": markdown(own), "author": {"name": post.author}, **more}

    return json.dumps({"messages": [message(*numbered) for numbered in enumerate(posts)]})


def discord_csv(posts):
    text = io.StringIO()
    rows = [(1, post.author, post.time.isoformat(), markdown(post)) for post in posts]
    csv.writer(text).writerows([("AuthorID", "Author", "Date", "Content"), *rows])
    return text.getvalue()


def discourse_raw(post, number):
    words = marked(post, lambda quoted, text: f'[quote="{quoted.author}, post:2, topic:88"]\n{text}[/quote]\n')
    return lines(f"{post.author} | {post.time:%Y-%m-%d %H:%M:%S} UTC | #{number}", "", words, "-" * 25, "")


def phpbb_page(post, number):
    words = tagged(post, "<blockquote><div><cite>{0.author} wrote:</cite>{1}</div></blockquote>".format, "{}<br>")
    return (
        f'<div class="post"><dl class="postprofile"><dt>{post.author}</dt><dd>Posts: 25</dd></dl><p class="author">by '
        f'<strong>{post.author}</strong> » <time datetime="{post.time.isoformat()}">x</time></p>'
        f'<div class="content">{words}</div><div class="signature">{post.signature}</div></div>'
    )


def invision_page(post, number):
    quote = (
        '<blockquote class="ipsQuote"><div class="ipsQuote_citation">On '
        '<time datetime="2020-01-01T00:00:00Z">1/1</time>,'
        ' {0.author} said:</div><div class="ipsQuote_contents">{1}</div></blockquote>'
    )
    return (
        f'<article class="cPost ipsComment" id="elComment_{number}"><aside class="ipsComment_author cAuthorPane">'
        f'<h3 class="cAuthorPane_author"><strong><a>{post.author}</a></strong></h3><ul><li>Members</li></ul></aside>'
        f'<div class="ipsComment_meta"><a>Posted <time datetime="{post.time:%Y-%m-%dT%H:%M:%SZ}">x</time></a></div>'
        f'<div data-role="commentContent" class="ipsType_richText">{tagged(post, quote.format)}</div>'
        f'<div data-role="memberSignature"><div class="ipsType_richText">{post.signature}</div></div></article>'
    )


def xenforo_page(post, number):
    quote = (
        '<blockquote class="bbCodeBlock bbCodeBlock--quote">'
        '<div class="bbCodeBlock-title"><a>{0.author} said:</a></div>'
        '<div class="bbCodeBlock-content">{1}'
        '<div class="bbCodeBlock-expandLink">Click to expand...</div></div></blockquote>'
    )
    return (
        f'<article class="message message--post" data-author="{post.author}">'
        f'<h4 class="message-name">{post.author}</h4>'
        f'<ul class="message-attribution-main"><li><a>'
        f'<time datetime="{post.time:%Y-%m-%dT%H:%M:%S%z}">x</time></a></ul>'
        f'<article class="message-body"><div class="bbWrapper">{tagged(post, quote.format, "{}<br>")}</div></article>'
        f'<aside class="message-signature"><div class="bbWrapper">{post.signature}</div></aside></article>'
    )


def discourse_page(post, number):
    quote = '<aside class="quote"><div class="title">{0.author}:</div><blockquote>{1}</blockquote></aside>'
    return (
        f'<div class="topic-post"><article><div class="names"><span class="username"><a>{post.author}</a></span></div>'
        f'<div class="post-date"><span class="relative-date" data-time="{post.time.timestamp():.0f}000">2d</span></div>'
        f'<div class="cooked">{tagged(post, quote.format)}</div></article></div>'
    )


def address(post):
    return f"{post.author} <{post.author.lower()}@example.org>"


OUTLOOK = {
    "en": ("From:", "Sent:", "To:", "Subject:", "EEEE, MMMM d, y h:mm a", "-----Original Message-----"),
    "fr": ("De :", "Envoyé :", "À :", "Objet :", "EEEE d MMMM y HH:mm", "_" * 32),
    "es": ("De:", "Enviado el:", "Para:", "Asunto:", "EEEE, d 'de' MMMM 'de' y H:mm", ""),
}


def outlook(language, post, number=0):
    sender, sent, to, subject, pattern, rule = OUTLOOK[language]
    own, copies = _own_and_copies(post)
    head = lines(
        f"{sender} {address(post)}", f"{sent} {when(post, pattern, language)}", f"{to} HQ", f"{subject} RE: T1"
    )
    history = (lines(rule) + outlook(language, copy._replace(author=copy.author or "HQ")) for copy in copies)
    return head + lines("", *own.parts, "") + "".join(history)


def wrote(post):
    return f"On {when(post, 'EEE, MMM d, y')} at {when(post, 'h:mm a')} {address(post)} wrote:"


def gmail(post, number):
    own, copies = _own_and_copies(post)
    head = (address(post), f"{when(post, 'MMM d, y, h:mm a')} (3 days ago)", "to me")
    return lines(
        *head, "", *own.parts, "", *flat(post._replace(parts=[c._replace(author="HQ") for c in copies]), wrote)
    )


def mailbox(post, number):
    """Answers come between the quotations."""
    mail = EmailMessage()
    mail["From"], mail["Date"], mail["Subject"] = address(post), format_datetime(post.time), "Re: T1"
    text = marked(post, lambda q, text: lines(wrote(q), *(f"> {line}" for line in text.splitlines())))
    mail.set_content(f"{text}-- \n{post.signature}\n", cte=("quoted-printable", "base64", "8bit")[number % 3])
    return f"From someone Mon Nov  3 09:05:00 2025\n{mail.as_bytes().decode()}\n"


def _in_each_language(name, write, languages=("en", "fr", "es")):
    return {f"{name}, pasted ({language})": each(partial(write, language)) for language in languages}


LAYOUTS = {
    **_in_each_language("phpBB", phpbb),
    "phpBB, saved": page(phpbb_page),
    "Forumactif, pasted": each(forumactif),
    **_in_each_language("Invision", invision),
    "Invision, saved": page(invision_page),
    **_in_each_language("XenForo", xenforo),
    "XenForo, saved": page(xenforo_page),
    **_in_each_language("Discourse", discourse),
    "Discourse, saved": page(discourse_page),
    "Discourse, raw": each(discourse_raw),
    "Discord, pasted": each(discord),
    "Discord, text": each(discord_text),
    "Discord, HTML": page(discord_page),
    "Discord, JSON": discord_json,
    "Discord, CSV": discord_csv,
    **_in_each_language("Outlook", outlook),
    "Gmail, pasted": each(gmail),
    "Mailbox": each(mailbox),
}
DAYS_ONLY = [name for name in LAYOUTS if name.startswith(("Invision, p", "XenForo, p", "Discourse, p"))]


def made_up(chance):
    """A layout that no program has, though it may look like several."""
    date = chance.choice(["y-MM-dd HH:mm", "d MMM y", "MMM d, h:mm a", "dd.MM.yy", "'day' D", "HH:mm", "d/M/y H:mm"])
    name = chance.choice(
        [
            "{a}",
            "{a} ({d})",
            "{d} <{a}>",
            "{a}\n{d}",
            "== {a} ==",
            "{d}\n{a}",
            "",
            "{a} wrote:",
            "{a} {d}",
            "#{n} {a} · {d}",
        ]
    )
    heading = chance.choice(
        [
            "{a} wrote:",
            "Originally posted by {a}",
            "Zitat von {a}",
            "",
            "{a}:",
            "Quote",
            "↪ {a}",
            name,
            "On {d}, {a} wrote:",
        ]
    )
    closing, below, as_page = chance.choice(["", "»", "----"]), chance.random() < 0.25, chance.random() < 0.3
    newest_first = "y" in date and "H" in date and name in ("{a}\n{d}", "{a} {d}") and chance.random() < 0.3

    def write(post, number):
        def filled(pattern, post):
            return pattern.format(a=post.author, d=when(post, date), n=number)

        words = [*flat(post, partial(filled, heading), [closing]), post.signature]
        text = lines(*words, filled(name, post), "") if below else lines(filled(name, post), *words, "")
        return "".join(f"<div>{html.escape(line)}</div>" for line in text.split("\n")) if as_page else text

    return lambda posts: each(write)(posts[::-1] if newest_first and not below else posts)
