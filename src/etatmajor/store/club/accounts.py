"""Accounts, and the tokens that stand for one."""

import secrets
import unicodedata
from typing import Any

from django.db import IntegrityError, transaction

from etatmajor.core import Message, fold, refusal, with_hint
from etatmajor.store.club.models import Delivery, Person
from etatmajor.store.journal.entry import digest


def token_hash(token: str) -> str:
    """Only the hash of a token is kept, so a copy of the database gives no one a token."""
    return digest(token.encode())


def create_person(name: str, password: str | None, **details: Any) -> Person:
    """With no password, the account is opened only by a link."""
    return save_new(new_person(name, password, **details))


def new_person(name: str, password: str | None, **details: Any) -> Person:
    """Not saved yet. Hashing a password is slow by design, so call this before any lock is taken."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if not fold(name).strip() or not name.isprintable() or len(name) > 40 or len(fold(name)) > 200:
        raise refusal(Message("a name has 1 to 40 printable characters"))
    person = Person(name=name, key=fold(name), calendar_token=secrets.token_urlsafe(24), **details)
    person.set_password(password)
    return person


def save_new(person: Person) -> Person:
    try:
        with transaction.atomic():
            person.save()
    except IntegrityError:
        raise refusal(Message("the name {name} is taken; sign in if it is yours", name=person.name)) from None
    return person


def find_person(name: str) -> Person:
    person = Person.objects.filter(key=fold(name.strip())).first()
    if person is None:
        names = Person.objects.values_list("name", flat=True)
        raise refusal(with_hint(Message("there is no account named {name}", name=name), name, names))
    return person


def make_admin(name: str) -> Person:
    person = Person.objects.filter(key=fold(name.strip())).first() or create_person(name, None)
    update_person(person, is_admin=True)
    return person


@transaction.atomic
def update_person(person: Person, **details: Any) -> None:
    """News that is waiting follows a change of e-mail address: the old one may be someone else's."""
    if (email := details.get("email", person.email)) != person.email:
        details["mail_failed"], waiting = None, Delivery.objects.filter(seat__person=person)
        waiting.update(address=email) if email else waiting.delete()
    for name, value in details.items():
        setattr(person, name, value)
    person.save(update_fields=list(details))


def set_password(person: Person, password: str) -> None:
    """It also ends the person's other sessions, and any link to reset it, and takes back the API token."""
    person.set_password(password)
    update_person(person, password=person.password, api_token_hash="")


def new_api_token(person: Person) -> str:
    update_person(person, api_token_hash=token_hash(token := secrets.token_urlsafe(32)))
    return token


def person_of_token(token: str) -> Person | None:
    return Person.objects.filter(api_token_hash=token_hash(token)).first()
