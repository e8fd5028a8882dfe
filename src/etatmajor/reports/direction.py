"""Keeping a Hebrew or Arabic name from reversing what follows it.

By Unicode's bidirectional algorithm, the numbers and signs after such a word run leftward with it, so "12 חיפה → 13"
is shown with 13 first. An invisible left-to-right mark after the name ends that. The readers of orders ignore it.
"""

import re

_RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_MARK = "\u200e"
# Its words, with what can stand between the words of one name. HTML has its quotes as entities.
_NAME = re.compile(f"([{_RIGHT_TO_LEFT}](?:(?:[ '\"’.\u200c\u200d-]|&#x27;|&quot;){{0,2}}[{_RIGHT_TO_LEFT}])*){_MARK}?")
_ANY = re.compile(f"[{_RIGHT_TO_LEFT}\u202a-\u202e\u2066-\u2068]")
_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2068]")
_HTML = re.compile(r"(?s)<(textarea|script|style)\b.*?</\1>|(<pre\b.*?</pre>)|<[^>]*>|([^<]+)")
_TEXT = re.compile("(?<=>)[^<]+")


def isolated(text: str) -> str:
    """For text that is read. It changes nothing when it is applied again."""
    return text if text.isascii() else _NAME.sub(rf"\1{_MARK}", text)


def isolated_html(html: str) -> str:
    """What will be sent back or copied, in a field or a <pre>, gets no further character."""

    def mend(part: re.Match[str]) -> str:
        if part[2] and "<bdi>" not in part[2]:
            return _TEXT.sub(lambda text: _NAME.sub(r"<bdi>\1</bdi>", text[0]), part[2])
        return isolated(_OVERRIDES.sub("", part[3])) if part[3] else part[0]

    return _HTML.sub(mend, html) if _ANY.search(html) else html
