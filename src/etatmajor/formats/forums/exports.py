"""What a site gives out for programs: Discourse's raw text, and DiscordChatExporter's JSON."""

import json
import re
from typing import Any

from etatmajor.core import InputError, Message, Problem, refusal
from etatmajor.formats.forums import limits
from etatmajor.formats.forums.dates import Stamp, read_stamp
from etatmajor.formats.forums.posts import Numbering, Post, Role, body, tidy_name

_DISCOURSE = re.compile(r"^[ \t]*([^|\n]{1,100})\|[ \t]*(\d{4}-\d\d-\d\d[^|\n]{0,30})\|[ \t]*#(\d{1,9})[ \t]*$", re.M)
# A fence or a remark may come first.
JSON_START = re.compile(r'\s*+(?:(?:```\w*|\[code\]|//.*\n|#.*\n)\s*+){0,3}(?=(?:\[\s*)?\{\s*")')
_WRITTEN_BY_PEOPLE = ("Default", "Reply", "0", "19")  # the others are notices, which may repeat a message


def discourse_posts(text: str) -> list[Post] | None:
    before, *parts = _DISCOURSE.split(text)
    if not parts:
        return None
    line, numbered = before.count("\n") + 1, []
    for name, date, number, content in zip(*(parts[start::4] for start in range(4)), strict=True):
        numbered.append((int(number), Post(body(content, line), tidy_name(name), read_stamp(date))))
        line += content.count("\n")
    # The date is that of the last edit. A post was there before any that follows it.
    later: Stamp | None = None
    for _, post in sorted(numbered, key=lambda pair: pair[0])[::-1]:
        if post.stamp and later and post.stamp.is_after(later):
            post.stamp = later
        later = post.stamp or later
    return [Post(body(before)), *(post for _, post in numbered)]


def discord_posts(text: str, start: int) -> list[Post]:
    try:
        data, end = json.JSONDecoder(strict=False).raw_decode(text, start)
    except json.JSONDecodeError as error:
        cause = Message("this JSON is damaged or cut short; export it again")
        raise InputError(Problem(cause, line=error.lineno)) from None
    except (RecursionError, ValueError):
        data, end = None, 0
    messages = data.get("messages") if isinstance(data, dict) else data
    if not isinstance(messages, list):
        raise refusal(Message("this JSON has no list of messages, as DiscordChatExporter writes one"))
    limits.check(len(messages), limits.MOST_POSTS, Message("messages"))
    numbering = Numbering(discord=True)
    posts = [_message(message, index, numbering) for index, message in enumerate(messages, 1)]
    return [*posts, Post(numbering.body(text[end:]))]


def _message(message: Any, index: int, numbering: Numbering) -> Post:
    if not isinstance(message, dict) or not isinstance(message.get("content", 0), str | None):
        raise refusal(Message("message {number} has no content; export the channel again", number=index))
    lines = numbering.body(message["content"] or "")
    if str(message.get("type") or "Default") not in _WRITTEN_BY_PEOPLE:
        lines = [line._replace(role=Role.ASIDE) for line in lines]
    if copied := "\n".join(_copied(message)):
        lines += [line._replace(role=Role.COPIED) for line in numbering.body(copied)]
    author = message.get("author")
    author = author if isinstance(author, dict) else {"name": author}
    names = [tidy_name(name) for key in ("nickname", "name", "username") if isinstance(name := author.get(key), str)]
    names = [name for name in names if name] or [""]
    return Post(lines, names[0], read_stamp(str(message.get("timestamp"))), alias=names[-1])


def _copied(message: dict[str, Any]) -> list[str]:
    """The texts of what a message forwards, and of its embeds."""
    forwarded = _tables([message.get("forwardedMessage")])
    parts = list(forwarded)
    for embed in (embed for each in (message, *forwarded) for embed in _tables(each.get("embeds"))):
        parts += [embed, *_tables(embed.get("fields")), *_tables([embed.get("footer")])]
    texts = (part.get(key) for part in parts for key in ("content", "title", "description", "name", "value", "text"))
    return [text for text in texts if text and isinstance(text, str)]


def _tables(items: object) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
