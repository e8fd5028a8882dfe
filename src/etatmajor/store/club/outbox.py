"""Sending by e-mail or webhook. A message waits in the database, so a failure is tried again and holds up no turn."""

import datetime
import logging
import re
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import send_mail

from etatmajor.core import Message, refusal
from etatmajor.reports.document import printable
from etatmajor.store import journal as journals
from etatmajor.store.club.models import Delivery, Webhook
from etatmajor.store.journal import Journal

MOST_ATTEMPTS = 12  # the waits double from two minutes, so the last is nearly three days after the first

_DISCORD = re.compile(r"https://(?:discord|discordapp)\.com/api/webhooks/\d+/[\w-]+")
log = logging.getLogger("etatmajor")


def can_mail() -> bool:
    return bool(settings.EMAIL_HOST)


def is_allowed(url: str) -> bool:
    """The server calls this address, so only its administrator says which kinds are taken."""
    allowed = settings.WEBHOOK_SERVICES
    if _DISCORD.fullmatch(url):
        return "discord" in allowed
    # Options and lists are refused: some services take the name of a file to read among their options.
    return bool(re.fullmatch(r"\w+://[\w.:@/-]+", url)) and urlsplit(url).scheme in set(allowed) - {"discord"}


def set_webhook(journal: Journal, side: str, url: str, language: str) -> None:
    """An empty address removes it."""
    if url and not is_allowed(url):
        raise refusal(
            Message("this site sends only to these services: {services}", services=tuple(settings.WEBHOOK_SERVICES))
        )
    Webhook.objects.filter(campaign=journal.rows.campaign, side=side).delete()
    if url:
        Webhook.objects.create(campaign=journal.rows.campaign, side=side, url=url, language=language)


def queue(by_mail: bool, address: str, subject: str, body: str) -> None:
    Delivery.objects.create(
        by_mail=by_mail, address=address, subject=printable(subject)[:150], body=body, due=journals.now()
    )


def send_due() -> None:
    for delivery in Delivery.objects.filter(due__lte=journals.now()).order_by("pk")[:200]:
        attempts = delivery.attempts + 1
        retry = journals.now() + datetime.timedelta(minutes=2**attempts)
        # Whoever puts the next attempt off is the one to make this one: two processes never both send it.
        if not Delivery.objects.filter(pk=delivery.pk, attempts=delivery.attempts).update(attempts=attempts, due=retry):
            continue
        try:
            failure = None if _send(delivery) else "refused"
        except (OSError, ValueError) as error:
            failure = type(error).__name__  # its text may hold the address
        if failure:
            way = "mail" if delivery.by_mail else "webhook"
            log.warning("Message %d by %s failed at attempt %d: %s", delivery.pk, way, attempts, failure)
        if not failure or attempts >= MOST_ATTEMPTS:
            delivery.delete()


def _send(delivery: Delivery) -> bool:
    if delivery.by_mail:
        return bool(send_mail(delivery.subject, delivery.body, None, [delivery.address]))
    import apprise

    service = apprise.Apprise(asset=apprise.AppriseAsset(async_mode=False))
    return (
        is_allowed(delivery.address)
        and service.add(delivery.address)
        and bool(service.notify(for_chat(delivery.body, markdown=bool(_DISCORD.fullmatch(delivery.address)))))
    )


def for_chat(body: str, markdown: bool) -> str:
    """A name must not call everyone, become a link, or hide what follows. The last line is our own link."""
    text, _, link = body.rpartition("\n")
    text = re.sub(r"[@\[<]|\](?=\()|:(?=//)", "\\g<0>\u200b", text)
    if markdown:
        text = re.sub(r"[\\*_~|`]|^[>#-]", r"\\\g<0>", text, flags=re.MULTILINE)
    return f"{text}\n{link}"
