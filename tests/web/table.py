"""A small campaign on the site, with someone in each place, and a browser for each that has no script."""

import html
import re

from django.test import Client
from selectolax.lexbor import LexborHTMLParser

from etatmajor import store
from etatmajor.formats.campaign import parse_position
from etatmajor.store.club import accounts, seats
from etatmajor.store.club.models import Person
from etatmajor.store.club.schedule import scheduler
from tests.campaign.front import TOML
from tests.web.form_values import form_values

PLACES = {
    "falke": {"role": "officer", "side": "axis", "officer": "Falke"},
    "graf": {"role": "officer", "side": "axis", "officer": "Graf"},
    "chief": {"role": "staff", "side": "axis"},
    "orlov": {"role": "officer", "side": "allies", "officer": "Orlov"},
    "stavka": {"role": "staff", "side": "allies"},
}


def text_of(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.content.decode())).split())


class Visitor:
    def __init__(self, name=None):
        self.name = name
        self.client = Client(enforce_csrf_checks=True)
        if name:
            self.client.force_login(accounts.find_person(name), "django.contrib.auth.backends.ModelBackend")

    def get(self, path, status=200, **options):
        response = self.client.get(path if path.startswith("/") else f"/c/1/{path}", follow=True, **options)
        assert response.status_code == status, text_of(response)
        return response

    def read(self, path, status=200):
        return text_of(self.get(path, status))

    def texts(self, path, selector):
        return [" ".join(each.text().split()) for each in LexborHTMLParser(self.get(path).content).css(selector)]

    def open_form(self, path):
        """The page's own form as it stands, to be sent now or later with some changes."""
        return self.form_of(self.get(path))

    def form_of(self, response):
        form = LexborHTMLParser(response.content).css_first("main form[method=post]")
        values = form_values(form)
        url = form.attributes.get("action") or response.wsgi_request.get_full_path()

        def send(status=200, **changes):
            self.last = self.client.post(url, values | changes, follow=True)
            assert self.last.status_code == status, text_of(self.last)
            return text_of(self.last)

        return send

    def send(self, path, status=200, **changes):
        return self.open_form(path)(status, **changes)

    def link(self):
        """The link that the last page gave, to be copied."""
        return re.search(r"http://testserver(/\S+/)", text_of(self.last))[1]


class Table:
    def __init__(self, toml=TOML, umpire_plays=""):
        store.create("club", parse_position(toml))
        with store.writing("club") as journal:
            seats.take_charge(journal, self._person("umpire", is_admin=True), umpire_plays)
            for name, place in PLACES.items():
                seats.add_seat(journal, self._person(name), **place)
        self.umpire, self.falke, self.graf, self.chief, self.orlov, self.stavka = map(Visitor, ["umpire", *PLACES])
        self.stranger = Visitor()

    def _person(self, name, **details):
        accounts.create_person(name, "a long password", email=f"{name}@example.org", **details)
        Person.objects.filter(key=name).update(calendar_token=f"calendar-{name}")
        return accounts.find_person(name)

    def fight(self):
        """Begin battle 2-1."""
        self.falke.send("map/text/", text="180 - Héroïque - A - 2")
        self.orlov.send("map/text/", text="53 - Héroïque - A - Non")
        self.umpire.send("desk/publish/")

    @property
    def position(self):
        with store.reading("club") as journal:
            return journal.position

    def tick(self):
        scheduler.run_due()
        return str(self.position.date)
