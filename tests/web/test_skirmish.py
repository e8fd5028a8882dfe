"""The skirmish pages, without their scripts."""

import json
import random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from etatmajor.formats.skirmish import parse_roster, read_example, roster_to_toml
from etatmajor.formats.skirmish.settings import SETTINGS
from etatmajor.skirmish.settings import STAND_INS
from etatmajor.store.club import accounts
from etatmajor.store.documents import storage
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.skirmish import builder_forms, play, table
from etatmajor.web.skirmish.listing import example
from tests.web.table import Visitor, text_of

PAGES = ("", "play/", "table/")


def roster_of(work):
    """As another process would read it."""
    storage._cached.cache_clear()
    return storage.read(SavedRoster, work).roster


class Player(Visitor):
    def post(self, path, status=200, **fields):
        self.get("/rules/")  # for its form token
        fields["csrfmiddlewaretoken"] = self.client.cookies["csrftoken"].value
        self.last = self.client.post(path, fields, follow=True)
        assert status in (None, self.last.status_code), text_of(self.last)
        return text_of(self.last)


@pytest.fixture
def ann(empty_site):
    person = accounts.create_person("ann", None)
    player = Player("ann")
    player.person, player.work = person, storage.create(person, "Zug", SavedRoster.new(read_example("german")))
    player.home = f"/skirmish/{player.work.token}/"
    return player


@pytest.mark.slow
def test_a_tap_sent_again_counts_once_even_after_an_undo(ann):
    wound = {"do": "wound", "unit": "gruppe1", "figure": "A"}
    taps = [wound | {"tap": "1"}, wound | {"tap": "2"}, {"do": "undo", "tap": "3"}]
    for tap in taps * 2:
        ann.post(ann.home + "play/", **tap)
    assert roster_of(ann.work).units["gruppe1"].figures[1].wounds == 1


@pytest.mark.slow
def test_two_players_who_ask_for_the_same_morale_phase_get_one(ann):
    assert "Morale phase of turn 1" in ann.post(ann.home + "play/", do="morale", turn=0)
    assert "Morale phase of turn 1" in ann.post(ann.home + "play/", do="morale", turn=0)
    assert "The turn has changed" in ann.post(ann.home + "play/", 400, do="morale", turn=0, dice="1 2 3")
    assert roster_of(ann.work).turn == 1
    ann.client.cookies["language"] = "fr"
    page = ann.read(ann.home + "play/")
    assert "Phase de moral du tour 1" in page
    assert "Every living figure" not in page


@pytest.mark.slow
def test_only_a_link_lets_another_in_and_only_one_lets_them_write(ann):
    accounts.create_person("bob", None)
    bob = Player("bob")
    storage.share(ann.work, True)
    reading, writing = (f"/skirmish/{token}/" for token in (ann.work.read_token, ann.work.write_token))
    for page in (*PAGES, "version/", "files/", "settings/", "files/roster.toml", "import/"):
        bob.get(ann.home + page, 404)
    for page in PAGES:
        shown = bob.get(reading + page).content.decode()
        assert ann.work.token not in shown
        assert ann.work.write_token not in shown
        bob.post(reading + page, 403, do="undo")
    bob.post(writing + "play/", do="casualties", unit="mg42", count=1)
    assert len(roster_of(ann.work).units["mg42"].living) == 3


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["toml", "csv", "xlsx"])
def test_a_download_imported_again_changes_nothing(ann, kind):
    work = storage.create(ann.person, *example("village"))
    home = f"/skirmish/{work.token}/"
    ann.post(home + "play/", do="morale", turn=2)
    ann.post(home + "play/", do="split", unit="able")
    before = roster_of(work)
    file = SimpleUploadedFile(f"saved.{kind}", ann.get(f"{home}files/roster.{kind}").content)
    ann.post(home + "play/", do="wound", unit="able-a", figure="A")
    ann.post(home + "import/", file=file)
    assert roster_of(work).units != before.units
    ann.form_of(ann.last)()
    after = roster_of(work)
    assert (after.units, after.obstacles, after.splits) == (before.units, before.obstacles, before.splits)


@pytest.mark.slow
def test_pasted_cells_are_shown_before_they_make_a_roster(ann):
    cells = "Unité\tCamp\tType d'unité\tEffectif\tType\tArme\tMoral\nun\tAxe\tescouade\t8\trégulier\tfusil\t{}"
    refused = ann.post("/skirmish/import/", 400, text=cells.format(99))
    assert "Row 2" in refused
    assert "escouade" in refused
    assert "added" in ann.post("/skirmish/import/", text=cells.format(16))
    assert len(storage.documents_of(ann.person, "skirmish")) == 1
    assert "Fire 10/10/5 Morale 16" in ann.form_of(ann.last)()


@pytest.mark.slow
def test_a_preview_does_not_overwrite_what_was_done_since(ann):
    ann.post(ann.home + "import/", text="Unit;Figure;Type;Weapon\nmg42;A;novice;hmg")
    apply = ann.form_of(ann.last)
    ann.post(ann.home, do="scenario", title="Later", morale=17)
    assert "has changed since" in apply(400)
    assert roster_of(ann.work).title == "Later"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.toml", "a.xlsx", "a.png"])
def test_a_wrong_file_is_named_and_changes_nothing(ann, name):
    assert name in ann.post(ann.home + "import/", 400, file=SimpleUploadedFile(name, b"\x89PNG\0\1")).lower()
    assert roster_of(ann.work) == read_example("german")


@pytest.mark.slow
def test_starting_afresh_mends_and_joins_every_unit(ann):
    ann.post(ann.home + "play/", do="morale", turn=0)
    ann.post(ann.home + "play/", do="split", unit="gruppe1")
    ann.post(ann.home + "play/", do="casualties", unit="gruppe1-b", count=2)
    assert "battle has begun" in ann.post(ann.home, 400, do="add-figures", unit="mg42", count=1, type="non-combatant")
    ann.post(ann.home, do="restart")
    assert roster_of(ann.work) == read_example("german")


@pytest.mark.slow
def test_formation_is_checked_only_when_movement_ends(ann):
    work = storage.create(ann.person, *example("village"))
    page = f"/skirmish/{work.token}/table/"
    ann.post(page, do="move", unit="able", figure="A", points="[[30, 47]]")
    assert not roster_of(work).units["able"].figures[0].dispersed
    ann.post(page, do="end")
    assert roster_of(work).units["able"].figures[0].dispersed


@pytest.mark.slow
def test_users_text_stays_text(ann):
    text = '"><script>x</script>'
    ann.post(ann.home, do="unit", unit="mg42", name=text, side=text, nation=text, kind="crew")
    ann.post(ann.home, do="figure", unit="mg42", figure="A", label=text, type="veteran", weapon="hmg")
    ann.post(ann.home + "table/", do="place", unit="mg42")
    ann.post(ann.home + "table/", do="draw", kind="wood", name=text, points="[[9, 9], [70, 9], [70, 40]]")
    for page in PAGES:
        assert b"<script>x" not in ann.get(ann.home + page).content
        assert text in ann.read(ann.home + page)


@pytest.mark.slow
def test_any_action_is_done_or_refused_and_the_roster_still_opens(ann):
    chance = random.Random(7)
    good = {
        **dict.fromkeys(("count", "will", "level", "short", "medium", "long", "value"), "2"),
        **{"unit": "mg42", "figure": "B", "label": "Z", "type": "regular", "weapon": "rifle", "side": "axis"},
        **{"kind": "crew", "morale": "15", "turn": "0", "dice": "", "ready": "us", "key": "wound_boxes"},
        "points": json.dumps([[1, 1], [9, 1], [9, 9]]),
    }
    bad = ["", "-1", "0", "999999999", "x" * 400, "[[NaN, 1]]", "[[1e300, 1]]", "[]", "../us", "é\0"]
    pages = zip(PAGES, (builder_forms.ACTIONS, play._ACTIONS, table._ACTIONS), strict=True)
    seen = set()
    for page, action in [(page, action) for page, actions in pages for action in actions] * 2:
        before = roster_of(ann.work)
        spoilt = {name: chance.choice(bad) for name in chance.sample(sorted(good), 6)}
        ann.post(ann.home + page, None, do=action, tap=chance.random(), **good | spoilt)
        seen.add(ann.last.status_code)
        after = roster_of(ann.work)
        assert parse_roster(roster_to_toml(after)) == after
        assert ann.last.status_code == 200 or after == before
        storage.step(ann.work, -1)
    assert seen == {200, 400}


@pytest.mark.slow
def test_every_setting_has_a_field(ann):
    page = ann.home + "settings/"
    shown = ann.get(page).content.decode()
    assert {key for key in SETTINGS if f'name="{key}"' not in shown} == {*STAND_INS}
    ann.post(ann.home, do="stand-in", key="wound_boxes", value="4")
    ann.send(page, crew_size="1–6", link_distance="7,5", split_nations="US; british", fire_divisor="")
    found = roster_of(ann.work).settings
    assert (found.crew_size, found.link_distance, found.split_nations) == ((1, 6), 7.5, ("us", "british"))
    assert (found.fire_divisor, found.confirmed) == (3, {"wound_boxes"})
    assert "Least and most figures in a squad (K3): expected" in ann.send(page, 400, squad_size="12, 8")


@pytest.mark.slow
def test_a_pasted_roster_file_is_not_taken_for_a_table(ann):
    ann.post(ann.home + "import/", text=roster_to_toml(read_example("us")))
    ann.form_of(ann.last)()
    assert roster_of(ann.work) == read_example("us")
