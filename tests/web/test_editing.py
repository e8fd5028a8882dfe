"""The board, the roster and the map are edited in one way."""

import json
from dataclasses import replace
from typing import NamedTuple

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from selectolax.lexbor import LexborHTMLParser

from etatmajor import skirmish
from etatmajor.core import time_limit
from etatmajor.core.dice import RandomDice
from etatmajor.reports import language
from etatmajor.store.club import accounts
from etatmajor.store.club.models import Work
from etatmajor.store.documents import storage
from etatmajor.store.documents.boards import Board
from etatmajor.store.documents.maps import DraftMap
from etatmajor.store.documents.rosters import SavedRoster
from tests.web.table import Visitor
from tests.web.test_documents import start


class Editor(NamedTuple):
    kind: type
    page: str
    repeated: dict  # an action that changes the document each time
    form: dict  # a form that saves itself, less its values
    seen: dict
    one: dict  # two people's changes to that form
    other: dict
    rival: dict  # and a third that conflicts with the first
    values: object


EDITORS = [
    Editor(
        Board,
        "state/",
        {"do": "phase", "side": "allies"},
        {"do": "orders", "owner": "allies", "unit": "Royals"},
        {"mode": "combat", "eat": True},
        {"mode": "strat"},
        {"eat": False},
        {"mode": "reserve"},
        lambda board: {key: getattr(board.position.unit("allies", "Royals"), key) for key in ("mode", "eat")},
    ),
    Editor(
        SavedRoster,
        "",
        {"do": "add-unit"},
        {"do": "scenario"},
        None,
        {"title": "Dawn"},
        {"morale": "12"},
        {"title": "Dusk"},
        lambda saved: {"title": saved.roster.title, "morale": str(saved.roster.morale or "")},
    ),
    Editor(
        DraftMap,
        "?region=131",
        {"do": "add", "x": 1, "y": 1, "owner": "axis"},
        {"do": "region"},
        None,
        {"name": "Here"},
        {"terrain": "marsh"},
        {"name": "There"},
        lambda draft: {key: getattr(draft.view.map.regions["131"], key) for key in ("name", "terrain")},
    ),
]
each_editor = pytest.mark.parametrize("editor", EDITORS, ids=lambda editor: editor.kind.kind)


@pytest.fixture
def ann(empty_site):
    accounts.create_person("ann", None)
    return Visitor("ann")


def stored(kind):
    storage._cached.cache_clear()
    return storage.read(kind, Work.objects.get())


def script(visitor, url, **fields):
    headers = {"Accept": "application/json", "X-CSRFToken": visitor.client.cookies["csrftoken"].value}
    sent = {name: "on" if value is True else value for name, value in fields.items() if value is not False}
    return visitor.client.post(url, sent, headers=headers).json()


@each_editor
@pytest.mark.slow
def test_a_request_sent_twice_acts_once_and_gets_the_same_reply(ann, editor):
    url = start(ann, editor.kind.kind) + editor.page
    first, again = (script(ann, url, **editor.repeated, request_id="a", version=1) for _ in range(2))
    for reply in (first, again):
        assert [reply[key] for key in ("errors", "version", "undo", "redo")] == [[], 2, True, False]
        assert reply["panel"]
    repeat = script(ann, url, **editor.repeated, request_id="b", version=1)  # the same act on the same version
    assert (repeat["errors"], repeat["version"]) == ([], 2)
    assert "came first" in script(ann, url, **editor.repeated, request_id="b", version=0)["errors"][0]
    steps = [("undo", "c"), ("undo", "c"), ("redo", "d"), ("undo", "c"), ("undo", "e")]
    assert [script(ann, url, do=do, request_id=id)["version"] for do, id in steps] == [3, 3, 4, 4, 5]
    assert "cannot be read" in script(ann, url, do="dance")["errors"][0]


@pytest.mark.slow
@each_editor
def test_changes_to_two_fields_are_merged_and_two_changes_to_one_are_a_conflict(ann, editor):
    url = start(ann, editor.kind.kind) + editor.page
    field = LexborHTMLParser(ann.get(url).content).css_first("[name=seen]")
    seen = editor.seen or (json.loads(field.attributes["value"]) if field else editor.values(stored(editor.kind)))

    def send(changes):
        return script(ann, url, **editor.form, **seen | changes, seen=json.dumps(seen))

    assert send(editor.one)["errors"] == send(editor.other)["errors"] == []
    assert send(editor.one)["version"] == 3
    (conflict,) = send(editor.rival)["errors"]
    assert "someone else has just changed this" in conflict
    assert all(value.lower() in conflict.lower() for value in (*editor.one.values(), *editor.rival.values()))
    assert editor.values(stored(editor.kind)) == editor.one | editor.other


def test_a_page_left_open_changes_only_what_its_user_changed(ann):
    home = start(ann, "supply")
    page = f"{home}unit/?side=allies&unit=Royals"
    mine, late = ann.open_form(page), ann.open_form(page)
    script(ann, f"{home}state/", do="move", owner="allies", unit="Royals", to="10.11")
    mine(rating="5")
    mine(rating="5")
    assert Work.objects.get().version == 3
    assert "to “5”, so your “0” was not saved" in late(400, rating="0", nation="Mine")
    assert stored(Board).position.unit("allies", "Royals").nation != "Mine"
    ann.form_of(ann.last)()  # what was typed is still there, and now wins
    unit = stored(Board).position.unit("allies", "Royals")
    assert (unit.hex, unit.rating, unit.nation) == ("10.11", 0, "Mine")


def test_a_form_brought_back_and_filled_in_anew_is_another_request(ann):
    send = ann.open_form(start(ann, "supply") + "unit/?side=allies&hex=10.11")
    for name in ("One", "One", "Two"):
        send(name=name)
    assert list(stored(Board).position.sides["allies"].units)[-2:] == ["One", "Two"]


def test_a_board_that_would_not_read_back_is_not_saved(ann):
    home = start(ann, "supply")
    script(ann, f"{home}state/", do="pin", owner="allies", unit="2/31", through="hq:7 Aus")
    ann.send(f"{home}unit/?side=allies&unit=7 Aus", **{"hq.range": ""})
    assert storage.peek(Board, Work.objects.get()).position.sides["allies"].pins == {}
    assert "does not fit this grid" in ann.send(f"{home}grid/", 400, last="12.12")
    assert Work.objects.get().version == 3


def test_an_edit_runs_outside_the_write_lock_and_again_if_it_is_overtaken(ann):
    start(ann, "skirmish")
    work, seen = Work.objects.get(), []

    def edit(saved):
        seen.append((saved.roster.title, connection.in_atomic_block))
        if len(seen) == 1:  # another process, which has its own cache and lock
            storage._cached.cache_clear()
            storage.change(SavedRoster, Work.objects.get(), lambda other: other.edited(replace, title="Theirs"))
        return saved.edited(replace, title=saved.roster.title + " and mine")

    storage.change(SavedRoster, work, edit)
    assert seen[1:] == [("Theirs", False)]
    assert stored(SavedRoster).roster.title == "Theirs and mine"


def test_stored_sentences_are_shown_in_a_language_that_came_later(ann):
    start(ann, "skirmish")
    storage.change(SavedRoster, Work.objects.get(), lambda saved: saved.edited(skirmish.morale_phase, RandomDice(1)))
    saved = stored(SavedRoster)
    assert "de" not in language.LANGUAGES
    assert saved.sentences("phase", "de") == saved.sentences("phase", "en") != saved.sentences("phase", "fr")


@pytest.mark.slow
def test_an_upload_and_its_confirmation_are_ended_at_the_time_limit(ann, monkeypatch):
    home = start(ann, "maps")
    packed = ann.get(f"{home}files/position.zip").content
    ann.send("/maps/import/", file=SimpleUploadedFile("map.zip", packed))
    confirm = ann.form_of(ann.last)
    monkeypatch.setattr(time_limit, "MOST_SECONDS", 0.001)
    assert "gives up on this" in confirm(400, file=SimpleUploadedFile("map.zip", packed))
    assert "gives up on this" in ann.send("/maps/import/", 400, file=SimpleUploadedFile("map.zip", packed))
    assert Work.objects.count() == 1


def test_two_peoples_changes_to_the_cost_table_are_merged_cell_by_cell(ann):
    page = start(ann, "supply") + "costs/"
    shown = LexborHTMLParser(ann.get(page).content)
    send = ann.open_form(page)

    def change(kind, mobility, cost, status=200):
        columns = {
            name: [cell.attributes["value"] or "" for cell in shown.css(f"table [name={name}]")]
            for name in ("kind", "leg", "track", "truck")
        }
        columns[mobility][columns["kind"].index(kind)] = cost
        return send(status, **columns)

    change("desert", "truck", "7")
    change("desert", "leg", "9")
    assert "to “7”, so your “8” was not saved" in change("desert", "truck", "8", 400)
    costs = stored(Board).map.costs["desert"]
    assert (costs["leg"], costs["truck"]) == (9, 7)


def test_a_form_for_a_side_that_was_renamed_goes_to_no_other(ann):
    home = start(ann, "supply")
    late = ann.open_form(f"{home}hex/?side=vichy&hex=19.33")
    ann.send(f"{home}sides/", name1="France")
    assert "no side named vichy" in late(400, tokens="9")
    assert "no side named vichy" in script(ann, f"{home}state/", do="phase", side="vichy")["errors"][0]
    assert Work.objects.get().version == 2


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"do": "scenario", "title": "", "morale": ""}, "no morale; give one"),
        ({"do": "weapon", "weapon": " ", "short": 1, "medium": 1, "long": 1}, "is required"),
        ({"do": "weapon", "weapon": "x" * 301, "short": 1, "medium": 1, "long": 1}, "at most 300 characters"),
        ({"do": "add-figures", "unit": "unit", "count": 1, "type": "regular", "weapon": "hmg"}, "New unit B: heavy"),
    ],
)
def test_a_bad_change_to_a_roster_is_refused(ann, fields, cause):
    ann.send("/skirmish/", start="blank")
    reply = script(ann, ann.last.wsgi_request.path, **fields)
    assert cause in reply["errors"][0]
    assert reply["version"] == 1


def test_figures_follow_the_morale_that_they_inherit(ann):
    ann.send("/skirmish/", start="blank")
    url = ann.last.wsgi_request.path
    script(ann, url, do="add-figures", unit="unit", count=1, type="regular", weapon="rifle")
    script(ann, url, do="figure", unit="unit", figure="B", only="morale", morale=9)
    script(ann, url, do="scenario", only="morale", morale=12)
    assert [figure.morale for figure in stored(SavedRoster).roster.units["unit"].figures] == [12, 9]


@pytest.mark.slow
def test_a_new_document_that_is_confirmed_twice_is_made_once(ann):
    ann.send("/skirmish/import/", text="Unit;Side;Unit kind;Count;Type;Weapon;Morale\nOne;axis;squad;8;2;rifle;15")
    confirm = ann.form_of(ann.last)
    assert confirm() == confirm()
    assert Work.objects.count() == 1
