"""What must hold for every form of the site. The forms are found by following links."""

import re

import pytest
from django.contrib.sessions.models import Session
from selectolax.lexbor import LexborHTMLParser

from etatmajor import store
from etatmajor.store.models import Campaign
from etatmajor.web.settings import HERE
from tests.web.crawler import Snapshot, forms_of, route_names, stored
from tests.web.table import Visitor, text_of
from tests.web.tour import Tour

pytestmark = pytest.mark.slow

# The routes that give no page and take no page's form: files, and what scripts and programs ask for.
NOT_PAGES = re.compile(
    r"api:.*|calendar|demo|play|health|set up|.*:(layer|picture|pieces|region|record file|side export|upload|backdrop"
    r"|file|undo|redo|version|worker|advice|move preview|state|game file|account picture"
    r"|cutout|thumbnail|gazette map|gazette picture|replay frames?|animation)"
)
FOR_ANY_TURN = re.compile(
    r"campaign:(write post (?!side)|(edit|hide|show) post|mark all read|talk notifications)|"
    r"campaign:(plan|mark|erase marks)|"
    r"campaign:(setting|victory|options|figures|schedule|adopt|see own side|set up table|test webhook"
    r"|game|dice policy|dice preference|answer request|rename|turn file|battle map|battle account|hide account)"
)


@pytest.fixture
def tour(empty_site, monkeypatch):
    return Tour(monkeypatch)


def test_every_form_in_a_template_has_its_token():
    forms = [
        (path.name, form)
        for path in HERE.glob("templates/**/*.html")
        for form in re.findall(r'<form[^>]*method="post".*?</form>', path.read_text(encoding="utf-8"), re.S)
    ]
    assert len(forms) > 20
    assert [name for name, form in forms if not re.search("form_token|skirmish/about.html", form)] == ["resend.html"]


def test_every_form_is_safe_when_sent_twice_or_stale_or_after_its_session(tour):
    acted, resent, saved, commands = tour.check_forms(acts_once, is_kept, keeps_a_newer_value, stays_in_its_turn)
    assert [name for name in route_names() if name not in tour.routes and not NOT_PAGES.fullmatch(name)] == []
    # The checks did meet what they are for.
    assert {"campaign:figures", "campaign:schedule", "account", "supply:unit", "maps:manage"} <= saved
    assert (len(acted) > 80, len(resent) > 100, len(saved) > 15, len(commands) > 40) == (True,) * 4


def acts_once(visitor, form):
    before = stored()
    first, after, signed_in = form.send(visitor), stored(), Session.objects.count()
    second = form.send(visitor)
    assert first.status_code in (200, 302, 400)
    assert (second.status_code, second.get("Location")) == (first.status_code, first.get("Location"))
    assert (stored(), Session.objects.count()) == (after, signed_in)
    if acted := after != before:
        assert (second.content, second.cookies.keys()) == (first.content, first.cookies.keys())
    return acted


def is_kept(visitor, form):
    """Its session ends, the reply says so, and after signing in it does what it would have done."""
    if not visitor.name or form.name in ("language", "sign out", "sign in"):
        return False
    before, start = stored(), Snapshot(visitor)
    status, tables = form.send(visitor).status_code, _changed_since(before)
    start.restore()
    Session.objects.all().delete()
    ended = form.send(visitor)
    assert "Your session has ended" in text_of(ended)
    assert stored() == before
    if any("password" in name for name in form.blanks):
        assert b"long password" not in ended.content
        return False
    (sign_in,) = forms_of(ended, "main form")
    (again,) = forms_of(sign_in.send(visitor, username=visitor.name), "main form")
    assert (again.send(visitor).status_code, _changed_since(before)) == (status, tables)
    return True


def _changed_since(before):
    return {name for name, digest in stored().items() if digest != before[name]}


def stays_in_its_turn(visitor, form):
    """A command that is sent after its turn does nothing, and hands back what was typed."""
    if not form.name.startswith("campaign:") or FOR_ANY_TURN.match(form.name):
        return False
    with store.writing(Campaign.objects.get(pk=form.action.split("/")[2]).name) as journal:
        store.advance(journal)
    before, reply = stored(), form.send(visitor)
    assert stored() == before
    if refused := reply.status_code >= 400:
        typed = [value for name, value in form.blanks.items() if name in form.typed and "password" not in name]
        assert [value for value in typed if value not in reply.content.decode()] == []
    return refused


def keeps_a_newer_value(visitor, form):
    """One tab saves a field, and another is then sent as it was. False if the form shows no saved value."""
    lists = [name for name, options in form.options.items() if len(options) > 1]
    names = [name for wanted in ("number", "text") for name, kind in form.typed.items() if kind == wanted] + lists
    if not (name := next((name for name in names if form.values.get(name)), None)):
        return False
    old = form.values[name]
    new = next(each for each in form.options[name] if each != old) if name in lists else _another(old)
    if form.send(visitor, **{name: new}).status_code != 302 or _shown_again(visitor, form, name) != new:
        return False
    assert form.send(visitor).status_code in (302, 400)
    assert _shown_again(visitor, form, name) == new
    return True


def _another(value):
    higher = re.sub(r"\d+", lambda found: str(int(found[0]) + 1), value, count=1)
    return f"{value}x" if higher == value else higher


def _shown_again(visitor, form, name):
    same = (each for each in forms_of(visitor.client.get(form.page), "main form") if each.name == form.name)
    return next((each.values[name] for each in same if name in each.values), None)


def test_a_form_about_something_that_has_gone_hands_back_what_was_typed(tour):
    ann = Visitor("umpire")
    rename = ann.open_form(f"{tour.documents['supply']}manage/")
    ann.send(f"{tour.documents['supply']}delete/")
    rename(404, name="Crusader")
    assert LexborHTMLParser(ann.last.content).css_first("#typed").text() == "Name: Crusader"
