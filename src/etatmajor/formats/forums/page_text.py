"""The text of a saved page or of a mail in HTML. Nothing in it is fetched or run."""

import re
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from etatmajor.core import Message, refusal
from etatmajor.formats.forums import limits

_UNREAD = (
    "script, style, template, textarea, select, head, .signature, .signature_div, .sig-content, .notice, "
    ".message-signature, [data-role=memberSignature], .embedded-posts, .chatlog__edited-timestamp"
)
_BLOCKS = frozenset(
    re.findall(
        r"\w+", "p div li ul ol dl dt dd tr table pre h1 h2 h3 h4 h5 h6 hr br cite section article aside header footer"
    )
)
_SELDOM_CLOSED = "br|hr|img|input|meta|link|source|wbr|col|use|path|p|li|dd|dt|tr|td|th|option"
_NESTING_TAG = re.compile(rf"<(/?)(?!(?:{_SELDOM_CLOSED})\b)[a-z]", re.I)
_QUOTE_CLASSES = frozenset(
    re.findall(
        r"\S+",
        "quote quotecontent quotetitle cite ipsQuote bbCodeQuote bbCodeBlock--quote bbcode_quote "
        "chatlog__markdown-quote",
    )
)
_PRESERVED = re.compile(r"white-space:\s*(?:pre|break-spaces)")


def parse_page(html: str) -> LexborHTMLParser:
    limits.check(html.count("<"), limits.MOST_TAGS, Message("HTML tags"))
    depths = accumulate(-1 if closing else 1 for closing in _NESTING_TAG.findall(html))
    if max(depths, default=0) > limits.MOST_DEPTH:
        raise refusal(Message("the file is nested too deeply"))
    page = LexborHTMLParser(html)
    for node in reversed(page.css(_UNREAD)):  # the inner ones first
        node.decompose()
    return page


def shown_text(root: LexborNode, verbatim: bool = False) -> str:
    """What the element shows, with BBCode's tags around what is quoted or struck out. `verbatim` keeps line ends."""
    parts: list[str] = []
    waiting: list[tuple[LexborNode | str, bool]] = [(child, verbatim) for child in _children(root)]
    while waiting:
        node, verbatim = waiting.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node.tag == "-text":
            text = node.text_content or ""
            parts.append(text if verbatim else re.sub(r"[ \t\r\n]+", " ", text))
        elif node.tag and node.tag[0].isalpha():
            attributes = node.attributes
            style = attributes.get("style") or ""
            opening, closing = _marks(node.tag, attributes.get("class") or "", style)
            parts.append(opening)
            waiting.append((closing, False))
            verbatim = verbatim or node.tag in ("pre", "code") or bool(style and _PRESERVED.search(style))
            waiting += [(child, verbatim) for child in _children(node)]
    return re.sub(r"\n\s*", "\n", "".join(parts)).strip()


def _children(node: LexborNode) -> list[LexborNode]:
    return list(node.iter(include_text=True))[::-1]


def _marks(tag: str, classes: str, style: str) -> tuple[str, str]:
    if tag == "blockquote" or _QUOTE_CLASSES.intersection(classes.split()):
        return "\n[quote]", "[/quote]\n"
    if tag in ("s", "strike", "del") or "line-through" in style:
        return "[s]", "[/s]"
    if tag in ("td", "th"):
        return "", "\t"
    return ("\n", "\n") if tag in _BLOCKS or "pre--multiline" in classes else ("", "")
