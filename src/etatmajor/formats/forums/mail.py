"""Mail, pasted or saved. The history below a reply is quoted, whether or not anything marks its lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, cast

from etatmajor.core import Message, refusal
from etatmajor.formats.forums import limits
from etatmajor.formats.forums.dates import Stamp, read_short_stamp
from etatmajor.formats.forums.posts import Line, Numbering, Post, Role, body, in_role, signed, tidy_name
from etatmajor.formats.text import decode

if TYPE_CHECKING:
    from email.message import Message as Mail

_FIELD = re.compile(
    r"\*{0,2}(?:(?P<sender>from|de)|(?P<date>date|fecha)|(?P<sent>sent|envoy[ée](?: le)?|enviado(?: el)?)"
    r"|(?P<subject>subject|objet|sujet|asunto)|to|[àa]|pour|para|b?cc[io]?|copie à|reply-to|répondre à|importance)"
    r"\s?:\*{0,2}\s*(?P<value>.*)",
    re.I,
)
_SENDER = re.compile(
    r'"?(?P<name>[^<>\[\]"@]{0,80})"?\s*[<\[](?:mailto:)?(?P<account>[^\s<>@]{1,64})@[^\s]{1,200}[>\]]'
)
_HISTORY = re.compile(
    r"\W*(?:original message|message d.origine|message original|mensaje original|forwarded message"
    r"|message transf[ée]r[ée]|mail (?:original|transf[ée]r[ée])|message du \d\d/\d\d/\d.{0,12}"
    r"|mensaje reenviado|begin forwarded message|d[ée]but du message \w+|inicio del mensaje reenviado)\W*",
    re.I,
)
_RULE = re.compile(r"[-_=]{8,}")
_WROTE = re.compile(
    r"(?:on|le|el|en) .{0,60}[\d,].{0,200}\s(?:wrote|a [ée]crit|escribi[óo])\s?:|\d{4}-\d\d.{0,150}@.*>:", re.I
)
# Only in what is known to be a mail, since a forum has these too: who wrote with no date, or in another language.
_SOMEONE_WROTE = re.compile(r".{1,200}(?:\s(?:wrote|writes|a [ée]crit|escribi[óo])|@[\w.-]+>.{0,30})\s?:", re.I)
_ANSWER = re.compile(r"(?:re|fwd?|tr|rv)\s?:", re.I)
_MIME = re.compile(
    r"\s*(?:From \S+ .*\n)?(?=(?:[\w-]+:.*\n(?:[ \t].*\n)*+){0,200}?from:.*(?:\n[ \t].*){0,3}@)"
    r"(?:[\w-]+:.*\n(?:[ \t].*\n)*+){0,200}?(?:mime-version|content-type|message-id|received):",
    re.I,
)
_NEXT_IN_MAILBOX = re.compile(r"^From \S+ .{0,40}\d{4}.{0,10}\n(?=[\w-]+:)", re.M)
_LONGEST_REPLY = 60  # lines above a history, where nothing else shows that the text is a mail


class _Head(NamedTuple):
    end: int  # the index of the line after it
    sender: str
    stamp: Stamp | None
    subject: Line | None = None
    outlook: bool = False  # as Outlook writes it above a history
    webmail: bool = False  # as no program does


@dataclass
class _Mail:
    head: _Head
    unsure: bool = False  # it may be the history of the mail above it
    own: list[Line] = field(default_factory=list)
    history: list[Line] = field(default_factory=list)
    quoting: str = ""
    earlier: Stamp | None = None  # the first date in its history

    @property
    def has_words(self) -> bool:
        return bool(self.head.sender) or any(line.text.lstrip("*•- ")[:1].isdigit() for line in self.own)

    def is_followed_by(self, head: _Head, above: str) -> bool:
        """Whether those headers are another mail's. A history goes back in time, so a later date begins one."""
        if _HISTORY.fullmatch(above):
            return False
        if head.webmail or _is_later(head.stamp, self.head.stamp or self.earlier):
            return True
        if not head.stamp and (self.head.stamp or (self.head.subject and _ANSWER.match(self.head.subject.text))):
            return False
        return not (head.outlook or self.history or _RULE.fullmatch(above) or (self.has_words and not self.head.sender))

    def post(self) -> Post:
        own = in_role(signed(self.own), Role.MAYBE_QUOTED) if self.unsure else signed(self.own)
        return _post(own + in_role(self.history, Role.SEEMS_QUOTED), self.head.sender, self.head.stamp)


def saved_mail_posts(text: str) -> list[Post] | None:
    """An .eml file, or a mailbox of them."""
    if not _MIME.match(text[:100_000]):
        return None
    import email.policy

    mails = [each for each in _NEXT_IN_MAILBOX.split(text.lstrip()) if each.strip()]
    limits.check(len(mails), limits.MOST_POSTS, Message("messages"))
    numbering = Numbering()
    try:
        return [_saved(email.message_from_string(each, policy=email.policy.compat32), numbering) for each in mails]
    except RecursionError:
        raise refusal(Message("the file is nested too deeply")) from None


def _saved(mail: "Mail", numbering: Numbering) -> Post:
    subject = _header(mail, "subject")
    lines = [_as_subject(line) for line in numbering.body(subject)]
    for part, forwarded in _texts(mail):
        own = numbering.body(_part_text(part))
        texts = [line.text.strip() for line in own]
        cuts = (at for at in range(len(own)) if _opens_history(own, texts, at, True) or _head(own, texts, at))
        cut = 0 if forwarded else next(cuts, len(own))
        lines += signed(own[:cut]) + in_role(own[cut:], Role.SEEMS_QUOTED)
    return _post(lines, _header(mail, "from"), _stamp(_header(mail, "date")))


def _texts(part: "Mail", forwarded: bool = False) -> list[tuple["Mail", bool]]:
    """The parts to read, and whether each is in an attached mail. Of several versions, the first is the plainest."""
    kind = part.get_content_type()
    if not part.is_multipart():
        return [(part, forwarded)] if kind in ("text/plain", "text/html") else []
    within = [_texts(each, forwarded or kind == "message/rfc822") for each in cast(list["Mail"], part.get_payload())]
    if kind == "multipart/alternative":
        return next((texts for texts in within if any(str(text.get_payload()).strip() for text, _ in texts)), [])
    return [text for texts in within for text in texts]


def _header(mail: "Mail", name: str) -> str:
    import email.policy

    value = " ".join(str(mail.get(name, ""))[:1000].split())
    # As free text, which decodes its accents and never fails.
    return str(email.policy.default.header_factory("subject", value)) if "=?" in value else value


def _part_text(part: "Mail") -> str:
    content = part.get_payload()
    if (encoding := str(part.get("content-transfer-encoding", "")).strip().lower()) in ("base64", "quoted-printable"):
        part.replace_header("content-transfer-encoding", encoding)  # with a space after it, nothing is decoded
        data = part.get_payload(decode=True)
        content = decode(data) if data and isinstance(data, bytes) else ""
    if part.get_content_type() == "text/plain":
        return str(content)
    from etatmajor.formats.forums.page_text import parse_page, shown_text

    page = parse_page(str(content)).body
    return shown_text(page) if page else ""


def begins_as_mail(text: str) -> bool:
    lines = body(text[:3000])
    texts = [line.text.strip() for line in lines]
    return any(_head(lines, texts, index) for index in range(min(len(lines), 2)))


def mail_posts(text: str) -> list[Post] | None:
    """Mails as they are copied from a mail program: one or several, with their headers or without."""
    lines = body(text)
    texts = [line.text.strip() for line in lines]
    heads = dict(_heads(lines, texts))
    if not heads and not _is_a_reply(lines, texts):
        return None
    mails = [_Mail(_Head(0, "", None))]
    index = 0
    while index < len(lines):
        mail, head = mails[-1], heads.get(index)
        if head and (not index or mail.is_followed_by(head, texts[index - 1])):
            mails.append(_Mail(head, unsure=not head.webmail and mail.has_words))
            mails[-1].own += [_as_subject(head.subject)] if head.subject else []
            index = head.end
            continue
        if head:
            # Unless it is dated earlier, it may be a mail in its own right, and its orders get a warning.
            mail.quoting = "" if _is_later(mail.head.stamp, head.stamp) else _post([], head.sender, None).author
            mail.earlier = mail.earlier or head.stamp
        if mail.history or head or _opens_history(lines, texts, index, bool(mail.head.sender)):
            mail.history.append(lines[index]._replace(quoting=mail.quoting))
        else:
            mail.own.append(lines[index])
        index += 1
    return [mail.post() for mail in mails]


def _heads(lines: list[Line], texts: list[str]) -> Iterator[tuple[int, _Head]]:
    end = 0
    for index in range(len(lines)):
        if index >= end and (head := _head(lines, texts, index)):
            end = head.end
            yield index, head


def _head(lines: list[Line], texts: list[str], index: int) -> _Head | None:
    """A mail's headers, or the sender and the date that a webmail shows above it."""
    if lines[index].role is not Role.OWN:
        return None
    if "@" in texts[index] and _SENDER.fullmatch(texts[index]):
        for at in range(index + 1, min(index + 4, len(texts))):
            if stamp := _stamp(texts[at]):
                return _Head(at + 1, texts[index], stamp, webmail=True)
    fields: dict[str, Line] = {}
    end = index
    while end < min(len(lines), index + 12) and (found := _FIELD.fullmatch(texts[end])):
        name = next((name for name in ("sender", "date", "sent", "subject") if found[name]), "")
        if name in fields and name:
            break
        fields[name] = lines[end]._replace(text=found["value"])
        end += 1
    date = fields.get("date") or fields.get("sent")
    if "sender" not in fields or not (
        date or "subject" in fields or (len(fields) > 1 and "@" in fields["sender"].text)
    ):
        return None
    return _Head(end, fields["sender"].text, date and _stamp(date.text), fields.get("subject"), "sent" in fields)


def _opens_history(lines: list[Line], texts: list[str], index: int, in_a_mail: bool = False) -> bool:
    """Not where the lines below are marked as quoted: the author's own words may then follow them."""
    if lines[index].role is not Role.OWN:
        return False
    if _HISTORY.fullmatch(texts[index]):
        return True
    for end in (index + 1, index + 2):  # a long one wraps
        text = " ".join(texts[index:end])
        if text.endswith(":") and (_WROTE.fullmatch(text) or (in_a_mail and _SOMEONE_WROTE.fullmatch(texts[index]))):
            return end < len(lines) and lines[end].role is not Role.ASIDE
    return False


def _is_a_reply(lines: list[Line], texts: list[str]) -> bool:
    """Without headers. A forum says who wrote too, but its quotations repeat what is above them."""
    at = next((index for index in range(len(lines)) if _opens_history(lines, texts, index)), None)
    if at is None:
        return False
    if _HISTORY.fullmatch(texts[at]) or "@" in " ".join(texts[at : at + 2]):
        return True
    below = next((text for text in texts[at + 1 :] if text[:1].isdigit()), None)
    return 0 < at <= _LONGEST_REPLY and below not in texts[:at]


def _stamp(text: str) -> Stamp | None:
    return read_short_stamp(re.sub(r"\([^()]*\)", "", text)) if len(text) < 100 else None


def _is_later(one: Stamp | None, other: Stamp | None) -> bool:
    return bool(one and other and one.is_after(other))


def _as_subject(line: Line) -> Line:
    """A hurried officer writes the order there. A reply repeats it."""
    return line._replace(text=_ANSWER.sub("", line.text), role=Role.ASIDE) if _ANSWER.match(line.text) else line


def _post(lines: list[Line], sender: str, stamp: Stamp | None) -> Post:
    found = _SENDER.match(sender)
    account = found["account"] if found else sender.partition("@")[0]
    name = tidy_name((found and found["name"].strip()) or account)
    return Post(lines, name, stamp, alias=tidy_name(account), unmarked=True)
