"""Finds every page and form by following links, so that a new one is tested without anyone remembering it."""

import hashlib
import sqlite3
from collections import deque
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import parse_qsl, urljoin, urlsplit

from django.db import connection
from django.urls import Resolver404, URLResolver, get_resolver, resolve
from selectolax.lexbor import LexborHTMLParser

from etatmajor.store.club import backup
from tests.web.form_values import form_values

# What to type where a form's own values are not enough, by the field's name and then by its type.
BY_NAME = {"text": "13 - Brave - A - 1", "own": "13 - Brave - A - 1", "route": "1, 2", "password": "a long password"}
BY_TYPE = {
    "number": "7",
    "date": "2026-12-20",
    "email": "zed@example.org",
    "password": "another long password",
    "datetime-local": "2026-04-01T21:00",
}


@dataclass(frozen=True)
class Form:
    page: str
    action: str
    values: dict  # as the page gave them, with the button's
    blanks: dict  # a likely value for each required field that is empty
    typed: dict  # the type of each field that is typed in
    options: dict  # of each list

    @property
    def name(self):
        return " ".join([kind_of(self.action), *filter(None, [self.values.get("do"), self.values.get("start")])])

    def send(self, visitor, **changes):
        return visitor.client.post(self.action, self.values | self.blanks | changes)


def forms_of(response, selector="form[method=post]"):
    """One for each button."""
    page = response.wsgi_request.get_full_path()
    for form in LexborHTMLParser(response.content).css(selector):
        values, fields = form_values(form), form.css("input[name]:not([type=hidden]), textarea[name]")
        kinds = {each.attributes["name"]: each.attributes.get("type") or "text" for each in fields}
        typed = {name: kind for name, kind in kinds.items() if kind not in ("radio", "checkbox", "file")}
        options = {each.attributes["name"]: each.css("option") for each in form.css("select[name]")}
        options = {name: [each.attributes.get("value") or "" for each in listed] for name, listed in options.items()}
        blanks = {}
        for field in reversed(fields):
            name = field.attributes["name"]
            if not values.get(name) and ("required" in field.attributes or name in BY_NAME) and kinds[name] != "file":
                blanks[name] = field.attributes.get("value") or BY_NAME.get(name) or BY_TYPE.get(kinds[name], "Zed")
        for button in form.css("button:not([type=button], [disabled], fieldset[disabled] *, [hidden] *)"):
            name = button.attributes.get("name")
            pressed = {name: button.attributes.get("value") or ""} if name else {}
            action = urljoin(page, button.attributes.get("formaction") or form.attributes.get("action") or "")
            yield Form(page, action, values | pressed, blanks, typed, options)


def kind_of(url):
    """Two pages of one kind differ only in the region, battle or document that they are about."""
    match = resolve(urlsplit(url).path)
    telling = [value for name, value in match.kwargs.items() if name in ("kind", "name")]
    telling += [value.partition("-")[0] for name, value in match.kwargs.items() if name == "thread"]  # its kind
    return " ".join([match.view_name, *telling])


def is_plain_form(page):
    """It is the same for every visitor. A battle's page has a form too, among much else."""
    return b'name="labels"' in page.content and page.resolver_match.view_name != "campaign:battle"


def crawl(visitor, *starts, skip=()):
    """One page of each kind and set of arguments, by address. It leaves out the kinds in `skip`."""
    pages, seen, waiting = {}, set(), deque(starts)
    while waiting:
        url = waiting.popleft().partition("#")[0]
        try:
            battle = resolve(urlsplit(url).path).kwargs.get("battle")  # each is at another stage
        except Resolver404:
            continue
        key = kind_of(url), battle, frozenset(dict(parse_qsl(urlsplit(url).query)))
        if key in seen or key[0] in skip or "." in urlsplit(url).path.rpartition("/")[2]:
            continue
        seen.add(key)
        response = visitor.client.get(url)
        if response.status_code == 302:
            waiting.append(response.url)
        elif response["Content-Type"].startswith("text/html"):
            pages[url] = response
            links = (each.attributes["href"] or "" for each in LexborHTMLParser(response.content).css("a[href]"))
            waiting += (urljoin(url, link) for link in links if not urlsplit(link).scheme)
    return pages


def all_forms(pages):
    found = {}
    for response in pages.values():
        for form in forms_of(response):
            found.setdefault((form.name, tuple(form.typed)), form)
    return list(found.values())


def route_names(resolver=None, prefix=""):
    for pattern in (resolver or get_resolver()).url_patterns:
        if isinstance(pattern, URLResolver):
            yield from route_names(pattern, f"{pattern.namespace}:" if pattern.namespace else prefix)
        else:
            yield prefix + pattern.name


class Snapshot:
    """The database and a browser's cookies as they are now, to go back to before each form."""

    def __init__(self, visitor):
        self._visitor, self._cookies = visitor, visitor.client.cookies.output(header="", sep="\n")
        connection.ensure_connection()
        with closing(sqlite3.connect(":memory:")) as copy:
            connection.connection.backup(copy)
            self._bytes = bytearray(copy.serialize())
        self._bytes[18:20] = b"\1\1"  # a database in memory cannot have a write-ahead log

    def restore(self):
        connection.ensure_connection()
        with closing(sqlite3.connect(":memory:")) as copy:
            copy.deserialize(self._bytes)
            copy.backup(connection.connection)
        self._visitor.client.cookies.clear()
        for line in self._cookies.splitlines():
            self._visitor.client.cookies.load(line)


def stored():
    """A digest of each table that a user would miss."""

    def digest(model):
        fields = [field.attname for field in model._meta.fields if field.name not in ("last_login", "wake")]
        return hashlib.sha256(repr(list(model._base_manager.order_by("pk").values_list(*fields))).encode()).hexdigest()

    return {model.__name__: digest(model) for model in backup.tables()}
