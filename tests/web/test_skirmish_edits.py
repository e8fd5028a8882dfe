"""A roster under hurried hands: repeats, stale pages, words in three languages, and random edits."""

import json
import os
import random
import re
from contextlib import suppress
from dataclasses import replace

import pytest
from django.db import connection
from django.test import RequestFactory
from django.utils import translation
from selectolax.lexbor import LexborHTMLParser

from etatmajor import skirmish
from etatmajor.core import InputError, time_limit
from etatmajor.formats.skirmish import parse_roster, read_example, roster_to_toml
from etatmajor.formats.skirmish.words import nation, side_among, weapon_among
from etatmajor.formats.spreadsheets.skirmish import Figures
from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.reports.skirmish.words import NATIONS, SIDES, WEAPONS
from etatmajor.store.documents import rosters, storage
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.store.documents.uploads import Sent, read_table
from etatmajor.web.common.forms import Form
from etatmajor.web.common.importing import table_download
from etatmajor.web.common.pages import causes
from etatmajor.web.skirmish import builder_forms, play, table
from tests.web import test_skirmish
from tests.web.test_skirmish import PAGES, roster_of

ann = test_skirmish.ann
ACTIONS = builder_forms.ACTIONS | play._ACTIONS | table._ACTIONS
FILE_WORDS = re.compile(r"\b(hmg|smg|lmg|allies|axis|german|us|gruppe1|mg42|units\.|splits)\b|[a-z]_[a-z]|\[\d|--")


class Editor:
    """The site's actions on a stored roster, without drawing a page for each."""

    def __init__(self, work):
        self.work = work

    def __call__(self, do, **fields):
        form = Form(RequestFactory().post("/", fields))
        storage.change(SavedRoster, self.work, lambda saved: ACTIONS[do](saved, form))
        return str(storage.step_summary(self.work, -1))

    def refused(self, do, **fields):
        before = roster_of(self.work)
        with pytest.raises(InputError) as error:
            self(do, **fields)
        assert roster_of(self.work) == before
        return " ".join(causes(error.value))

    def unit(self, name="mg42"):
        return roster_of(self.work).units[name]

    def figures(self, key, unit="mg42"):
        return [getattr(figure, key) for figure in self.unit(unit).figures]


@pytest.fixture
def do(ann):
    return Editor(ann.work)


def standing(names, dispersed=""):
    return json.dumps([(name, name in dispersed) for name in names])


@pytest.mark.parametrize(
    ("action", "fields", "named"),
    [
        ("casualties", {"unit": "mg42", "count": 1, "standing": standing("ABCD")}, "loss of MG 42 D"),
        ("disperse", {"unit": "mg42", "figure": "B"}, "dispersal of MG 42 B"),
        ("morale", {"turn": 0}, "morale phase of turn 1"),
        ("split", {"unit": "gruppe1"}, "split of 1. Gruppe"),
        ("remove-figure", {"unit": "mg42", "figure": "B", "row": "B"}, "removal of MG 42 B"),
        ("remove-unit", {"unit": "mg42"}, "removal of MG 42"),
        ("figure", {"unit": "mg42", "row": "B", "only": "label", "label": "Z"}, "renaming of MG 42 B as Z"),
        ("figure", {"unit": "mg42", "row": "B", "only": "type", "type": "novice"}, "change to MG 42 B"),
        ("add-weapon", {"weapon": "Flamer", "short": 8, "medium": 0, "long": 0}, "change to Flamer"),
        ("scenario", {"only": "title", "title": "Foy"}, "change of the title"),
        ("place", {"unit": "mg42"}, "MG 42 put on the table"),
        ("draw", {"kind": "wood", "points": "[[0, 0], [9, 0], [9, 9]]"}, "drawing (wood)"),
    ],
)
def test_a_repeat_is_a_quiet_success_and_undo_names_the_change(do, action, fields, named):
    assert [do(action, **fields), do(action, **fields), do.work.version] == [named, named, 2]


def test_a_unit_dragged_twice_to_one_spot_moves_once(do):
    do("place", unit="mg42")
    for _ in range(2):
        assert do("shift", unit="mg42", row="A", start="[2, 2]", points="[[10, 0]]") == "move of MG 42 A, B, C, D"
    assert do.figures("at")[:2] == [(12, 2), (15, 2)]


def test_casualties_fall_on_the_figures_that_were_shown_or_on_none(do):
    do("casualties", unit="mg42", count=1, pick="A", standing=standing("ABCD"))
    do("casualties", unit="mg42", count=1, pick="C", standing=standing("ABCD"))
    assert do.figures("casualty") == [True, False, True, False]
    do("disperse", unit="mg42", figure="B")
    assert "MG 42: its figures have changed" in do.refused("casualties", unit="mg42", count=1, standing=standing("BD"))


def test_an_edit_finds_its_figure_whatever_it_has_been_named_since(do):
    for row, label in (("B", "Z"), ("C", "B")):
        do("figure", unit="mg42", figure=row, row=row, only="label", label=label)
    do("add-figures", unit="mg42", count=1, type="regular", weapon="rifle")
    do("figure", unit="mg42", figure="B", row="B", only="morale", morale=9)
    do("wound", unit="mg42", figure="C", row="C")
    assert do.figures("id") == ["A", "Z", "B", "D", "C"]
    assert (do.figures("morale")[1], do.figures("wounds")) == (9, [0, 0, 1, 0, 0])
    assert "Q is no longer in this unit" in do.refused("wound", unit="mg42", figure="Q", row="Q")


@pytest.mark.slow
def test_two_players_change_one_figure_with_no_script(ann, do):
    form = LexborHTMLParser(ann.get(ann.home).content).css_first('form[aria-label="MG 42 C"]')
    shown = {field.attributes["name"]: field.attributes["value"] or "" for field in form.css("input")}
    shown |= {"type": "regular", "weapon": "rifle"}
    ann.post(ann.home, **shown | {"weapon": "lmg"})
    ann.post(ann.home, **shown | {"type": "veteran"})
    assert (do.figures("weapon")[2], do.figures("type")[2]) == ("lmg", 3)
    assert "so your “pistol*” was not saved" in ann.post(ann.home, 400, **shown | {"weapon": "pistol"})


def test_a_typed_morale_stays_the_figures_own(do):
    do("unit", unit="mg42", only="morale", morale=17)
    for figure, morale in {"A": 17, "B": 18, "C": "", "D": ""}.items():
        do("figure", unit="mg42", figure=figure, only="morale", morale=morale)
    saved = storage.read(SavedRoster, do.work)
    for again in (parse_roster(roster_to_toml(saved.roster)), from_its_csv(saved)):
        assert [figure.own_morale for figure in again.units["mg42"].figures] == [True, True, False, False]
    for morale in (18, 12):
        do("unit", unit="mg42", only="morale", morale=morale)
    assert do.figures("morale") == [17, 18, 12, 12]


def test_dice_are_counted_and_tied_to_the_figures_shown(do):
    for figure in "BC":
        do("disperse", unit="mg42", figure=figure)
    shown = {"turn": 0, "tested": json.dumps([["mg42", "B"], ["mg42", "C"]])}
    assert "looks like a total" in do.refused("morale", dice="11 12", **shown)
    assert "7 given, and this phase takes 6" in do.refused("morale", dice="1 2 3 4 5 6 7", **shown)
    assert "MG 42 B, MG 42 C" in do.refused("morale", dice="1 2 3", **shown)
    other = {"turn": 0, "tested": json.dumps([["mg42", "C"], ["mg42", "D"]])}
    assert "are now: MG 42 B, MG 42 C" in do.refused("morale", dice="0 0 0 1 1 1", **other)
    for _ in range(2):
        do("morale", dice="0 0 0 1 1 1", **shown)
    assert (roster_of(do.work).turn, do.figures("must_return")) == (1, [False, True, False, False])
    assert "turn has changed" in do.refused("morale", dice="1 1 1 1 1 1", **shown)


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_name_that_a_page_shows_is_read_as_what_it_names(code):
    for names, read in (
        (SIDES, lambda word: side_among([], word)),
        (NATIONS, nation),
        (WEAPONS, weapon_among(WEAPONS)),
    ):
        assert [read(Language(code).show(name)) for name in names.values()] == list(names)


def test_a_side_is_the_same_in_any_language(do):
    do("add-ready", ready="us")
    do("unit", unit="mg42", only="side", side="Aliados")
    assert do.unit().side == "allies"
    text = roster_to_toml(roster_of(do.work))
    assert parse_roster(text.replace('"allies"', '"Aliados"', 1)) == parse_roster(text)


def test_a_new_weapon_takes_no_other_weapons_place(do):
    for action, name in (("add-weapon", "Fusil"), ("add-weapon", "rifle"), ("weapon", "Fusil"), ("weapon", "RIFLES")):
        assert "this is a name of rifle" in do.refused(action, weapon=name, short=9, medium=9, long=9)


def test_a_skill_needs_its_name_and_its_level_and_is_given_once(do):
    character = {"unit": "mg42", "label": "Léa", "will": 6, "weapon": "rifle", "level": 12}
    assert "Best other combat skill" in do.refused("add-character", other_level=19, **character)
    assert "Its level" in do.refused("add-character", other="knife", **character)
    assert "give it once" in do.refused("add-character", other="Fusil", other_level=19, **character)


def test_a_casualty_is_rubbed_out_after_its_unit_goes_on_the_table(do):
    do("casualties", unit="mg42", count=2)
    do("place", unit="mg42")
    assert [do("heal", unit="mg42", figure=name) for name in "CD"] == ["return of MG 42 C", "return of MG 42 D"]
    assert do.unit().positions == {"A": (2, 2), "B": (5, 2), "C": (7, 2), "D": (9, 2)}


def test_halves_that_were_edited_join_again(do):
    do("unit", unit="gruppe1", only="keep", keep="A")
    do("split", unit="gruppe1")
    do("figure", unit="gruppe1-a", figure="A", only="label", label="Z")
    do("unit", unit="gruppe1-b", only="side", side="Alliés")
    for _ in range(2):
        assert do("join", unit="gruppe1-a", squad="gruppe1") == "joining of 1. Gruppe"
    squad = do.unit("gruppe1")
    assert (squad.figures[1].id, squad.keep, squad.side) == ("Z", "Z", "allies")


@pytest.mark.slow
@pytest.mark.parametrize("code", LANGUAGES)
def test_pages_and_errors_have_no_word_of_a_file(ann, do, code):
    do("add-ready", ready="british")
    do("unit", unit="gruppe2", only="nation", nation="germna")
    do("split", unit="gruppe1")
    ann.client.cookies["language"] = code
    for page in (*PAGES, "settings/"):
        main = LexborHTMLParser(ann.get(ann.home + page).content).css_first("main")
        fields = main.css("input:not([type=hidden], [type=checkbox]), datalist option")
        assert not FILE_WORDS.search(" ".join([main.text(), *(each.attributes.get("value") or "" for each in fields)]))
    mistakes = [
        {"do": "figure", "unit": "gruppe1-a", "figure": "A", "only": "weapon", "weapon": "hmg"},
        {"do": "figure", "unit": "gruppe1-a", "figure": "A", "only": "label", "label": "I"},
        {"do": "figure", "unit": "mg42", "figure": "A", "only": "morale", "morale": 99},
        {"do": "unit", "unit": "mg42", "only": "kind", "kind": "squad"},
        {"do": "unit", "unit": "gruppe1-a", "only": "kind", "kind": "squad"},
        {"do": "unit", "unit": "gruppe1", "only": "name", "name": "x"},
        {"do": "scenario", "only": "morale", "morale": 99},
        {"do": "weapon", "weapon": "hmg", "only": "short", "short": 999},
        {"do": "stand-in", "key": "wound_boxes", "value": 99},
        {"do": "stand-in", "key": "regular_skill", "value": 99},
        {"do": "draw", "kind": "wood", "points": "[[0, 0], [9, 9], [9, 0], [0, 9]]"},
        {"do": "split", "unit": next(u.id for u in roster_of(do.work).units.values() if u.nation == "british")},
        {"do": "morale", "turn": 0, "dice": "six"},
    ]
    with translation.override(code):
        said = [do.refused(**mistake) for mistake in mistakes]
    assert [text for text in said if FILE_WORDS.search(text)] == []
    assert Language(code).show(WEAPONS["hmg"]) in said[0]
    assert said[0].startswith("1. Gruppe A A")
    assert code != "en" or said[2].startswith("MG 42 A, Morale: expected")


@pytest.mark.slow
def test_a_large_morale_phase_holds_no_lock_and_can_be_stopped(ann, monkeypatch):
    squad = read_example("german").units["gruppe1"]
    squad = squad.with_figures(replace(figure, dispersed=True) for figure in squad.figures[1:])
    large = skirmish.Roster({f"u{n}": replace(squad, id=f"u{n}") for n in range(100)}, morale=17)
    do, locked = Editor(storage.create(ann.person, "Large", SavedRoster.new(large))), []

    def sentence(*_, **__):
        locked.append(connection.in_atomic_block)
        if len(locked) == 300:
            time_limit._deadline.set(0.1)
        return ""

    monkeypatch.setattr(rosters, "sentence", sentence)
    assert "gives up" in do.refused("morale", turn=0)
    assert locked == [False] * 300


def from_its_csv(saved):
    content = table_download(saved, "roster.csv").content
    return read_table(Figures(saved.roster), Sent("roster.csv", content, {}, {}, {"sheet": ""}, "en"))[0]


NAMES = [
    "Z",
    "a",
    "Léa",
    "7",
    "1.0",
    "=A",
    "-",
    "a, b; c",
    'say "x"',
    "Fusil",
    "Aliados",
    "Eje",
    "A.1",
    "x:",
    " ",
    "PM",
]


def random_fields(chance, roster):
    unit = chance.choice(list(roster.units.values()))
    x, y = chance.randrange(60), chance.randrange(40)
    fields = {
        **{name: chance.choice(NAMES) for name in ("label", "name", "title", "side", "nation", "other")},
        **{name: chance.randint(1, 4) for name in ("count", "will", "short", "medium", "long", "value")},
        **{name: chance.choice(["", 12, 17, 19]) for name in ("morale", "level")},
        "other_level": chance.choice([0, 19]),
        **{name: chance.choice(unit.figures).id for name in ("figure", "keep")},
        "unit": unit.id,
        "turn": roster.turn,
        "type": chance.choice(["non-combatant", "novice", "veteran"]),
        "weapon": chance.choice([*roster.settings.weapons, *roster.settings.weapons, "", *NAMES[-7:]]),
        "kind": chance.choice(["crew", "squad", "wood", "building"]),
        "ready": chance.choice(["german/gruppe1", "german/mg42"]),
        "key": chance.choice(["wound_boxes", "test_dice", "regular_skill"]),
        "points": json.dumps([[x, y], [x + 6.5, y], [x, y + 4]]),
    }
    if roster.obstacles and chance.random() < 0.5:
        fields["points"] = json.dumps(roster.obstacles[0].outline)
    return fields


def try_at_random(do, action, chance, roster):
    """Gives the fields that were accepted, if any of a few tries was."""
    for _ in range(8):
        fields = random_fields(chance, roster)
        if only := {"figure": "label type weapon morale", "unit": "name side nation kind morale keep"}.get(action):
            fields["only"] = chance.choice(only.split())
        with suppress(InputError):
            do(action, **fields)
            return fields
    return None


@pytest.mark.slow
def test_random_edits_always_leave_a_roster_that_opens_and_reads_back(ann):
    accepted, german = set(), read_example("german")
    start = replace(german, units={name: german.units[name] for name in ("gruppe1", "mg42")})
    for seed in range(max(2, int(os.environ.get("ETATMAJOR_TEST_TRIALS", "40")) // 20)):
        chance, states = random.Random(seed), {1: start}
        do = Editor(storage.create(ann.person, "Random", SavedRoster.new(start)))
        opening = ["split", "join", "restart", "add-character", "add-character", "add-figures", "rejoin", "place"]
        later = [*ACTIONS, *["figure", "unit", "undo", "undo", "redo"] * 4]
        for action in opening + chance.sample(later, len(later)):
            if action in ("undo", "redo"):
                storage.step(do.work, -1 if action == "undo" else 1)
            elif fields := try_at_random(do, action, chance, states[do.work.step]):
                accepted.add(action)
                states[do.work.step] = roster = storage.read(SavedRoster, do.work).roster
                assert parse_roster(roster_to_toml(roster)) == roster, (seed, action, fields)
                assert from_its_csv(storage.read(SavedRoster, do.work)) == roster, (seed, action, fields)
            assert roster_of(do.work) == states[do.work.step], (seed, action)
        for page in PAGES:
            ann.get(f"/skirmish/{do.work.token}/{page}")
    assert accepted == {*ACTIONS}
