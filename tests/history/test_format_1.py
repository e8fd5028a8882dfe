"""What any release stored is loaded as it was stored. `tests/format-1-expected/make.py` made the expectations."""

import json
import subprocess
import sys
import zipfile
from dataclasses import MISSING, fields, is_dataclass, make_dataclass, replace
from pathlib import Path
from typing import get_args, get_origin, get_type_hints

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from etatmajor import campaign, skirmish, store, supply
from etatmajor.campaign.model.orders import Attitude, Posture, Way
from etatmajor.campaign.model.outcome import MoveKind
from etatmajor.campaign.model.rulings import Code
from etatmajor.campaign.model.standings import Books
from etatmajor.core.errors import InputError
from etatmajor.core.messages import Message
from etatmajor.formats import campaign as campaign_files
from etatmajor.formats import skirmish as skirmish_files
from etatmajor.formats import supply as supply_files
from etatmajor.formats.canonical_json import canonical
from etatmajor.formats.format_1 import CAMPAIGN, SKIRMISH, SUPPLY
from etatmajor.formats.supply.reading import position_from
from etatmajor.formats.supply.writing import pieces_to_data, position_to_data
from etatmajor.formats.validation import Source
from etatmajor.skirmish.settings import STAND_INS
from etatmajor.store.journal.entry import Entry, digest
from etatmajor.store.journal.outcomes import Record, decode_outcome
from etatmajor.supply.map import MapImage
from tests.history import content
from tests.history.expected import EXPECTED, MORE, check, check_history, loaded, old_steps, stored

STORED = {
    CAMPAIGN: (campaign.Position, Books, campaign.Verdict, Record, Entry),
    SUPPLY: (supply.Position,),
    SKIRMISH: (skirmish.Roster,),
}


def classes_in(hints):
    for hint in hints:
        if not is_dataclass(kind := get_origin(hint) or hint):
            yield from classes_in(get_args(hint))
        elif kind not in (Message, MapImage):  # one has no defaults, and the other is a file of its work
            yield kind
            yield from classes_in(get_type_hints(kind).values())


CLASSES = {kind: game for game, roots in STORED.items() for kind in classes_in(roots)}


def defaults():
    return {
        f"{content.class_name(kind)}.{field.name}": field.default_factory()
        if field.default is MISSING
        else field.default
        for kind in CLASSES
        for field in fields(kind)
        if (field.default, field.default_factory) != (MISSING, MISSING)
    }


def later_release(folder, **job):
    (folder / "job.json").write_text(json.dumps(job, default=str), encoding="utf-8")
    command = [sys.executable, "-m", "tests.history.later_release", folder / "job.json"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr


def examples():
    """Values with every key, and the bundled ones."""
    position = campaign_files.read_example("europe-1941")
    return [
        *map(loaded, old_steps().values()),
        replace(position, map=replace(position.map, atlas=None)),
        *map(supply_files.read_example, ("levant-1941", "lessons")),
        skirmish_files.read_example("village"),
    ]


@pytest.mark.slow
def test_the_fixtures_hold_all_that_they_held():
    check_history()
    check("files", content.files())


def test_a_field_added_since_format_1_has_a_value_for_older_data():
    """If this fails, give the field a line in its game's format_1.json."""
    lacking = [
        f"{content.class_name(kind)}.{field.name}"
        for kind, game in CLASSES.items()
        if kind is not Record  # the expectations hold it as an Outcome, so loading them is its test
        for field in fields(kind)
        if field.compare
        and content.class_name(kind) in EXPECTED["classes"]  # older data has no value of a newer class
        and field.name not in [*EXPECTED["classes"][content.class_name(kind)], *game.tables.get(kind.__name__, ())]
    ]
    assert not lacking


def test_a_default_never_fills_a_gap_in_stored_data():
    later = make_dataclass("Verdict", [("formation", str), ("kind", str), ("to", str), ("urgent", bool, True)])
    with pytest.raises(InputError, match="Verdict: urgent is missing"):
        CAMPAIGN.load(later, {"formation": "axis/1", "kind": "fights"})
    with pytest.raises(InputError, match="Verdict: unknown key urgent"):
        CAMPAIGN.load(campaign.Verdict, {"formation": "axis/1", "kind": "fights", "urgent": True})


def test_what_is_stored_loads_the_same_and_its_data_is_left_alone():
    for value in examples():
        step = stored(value)
        assert loaded(step) == value
        assert step == stored(value)


def test_every_setting_is_stored():
    position, board, roster = (loaded(EXPECTED["steps"][name]) for name in ("blank map", "board", "roster"))
    assert stored(position)["position"]["settings"].keys() == vars(position.settings).keys()
    assert all(f"\n{name} = " in stored(board)["pieces"] for name in vars(board.settings))
    assert stored(roster)["roster"]["whole_settings"].keys() == vars(roster.settings).keys()


def test_a_stored_roster_keeps_its_stand_ins_apart_from_what_was_confirmed():
    settings = loaded(stored(loaded(EXPECTED["steps"]["roster"]))).settings
    assert [name for name in STAND_INS if settings.stands_in(name)] == ["die_faces", "wound_boxes", "regular_skill"]
    assert [name for name, weapon in settings.weapons.items() if weapon.stand_in] == [
        "pistol",
        "lmg",
        "hmg",
        "launcher",
    ]
    for name, values in STAND_INS.items():
        assert {getattr(skirmish.Settings, name), SKIRMISH.tables["Settings"][name]} <= set(values)


def test_a_stored_character_keeps_its_type_and_morale_whatever_the_rule():
    roster = loaded(EXPECTED["steps"]["roster"])
    heroes = roster.units["heroes"]
    by_another_rule = replace(heroes.figures[0], type=skirmish.FigureType.NOVICE, morale=29)
    roster = roster.with_units([heroes.with_figures([by_another_rule])])
    assert loaded(stored(roster)) == roster


def test_a_board_gives_the_tables_of_its_file():
    board = supply_files.read_position(MORE / "supply.toml")
    assert position_from(Source(position_to_data(board))) == board
    assert position_from(Source(pieces_to_data(board)), on=board.map) == board


@pytest.mark.slow
def test_history_is_the_same_after_every_default_and_every_check_has_changed(tmp_path):
    store.create("fresh", campaign_files.read_position(MORE / "campaign.toml"))
    with store.writing("fresh") as journal:
        orders = campaign_files.parse_orders("9 - Prudente - C - 2\n9 - Prudante - C - 2", "red", journal.position)
        store.post(journal, "red", orders)
        store.enter_result(journal, campaign.Result("2-1", "red"))
        store.rule_ahead(journal, campaign.Verdict("red/9", "fights"), "a test")
        store.advance(journal)
        (tmp_path / "fresh.zip").write_bytes(store.export(journal))
    whole, steps = content.Whole({}), [*map(stored, examples())]
    later_release(
        tmp_path,
        run="everything",
        classes=[content.class_name(base) for kind in CLASSES for base in kind.__mro__ if is_dataclass(base)],
        defaults={name: repr(value) for name, value in defaults().items()},
        steps=steps,
        loaded=whole([*map(loaded, steps)]),
        export=tmp_path / "fresh.zip",
        journal=whole(content.journals()),
    )


@pytest.mark.parametrize("stack_limit", [8000, 3000])
@pytest.mark.slow
def test_an_old_campaign_plays_on_under_new_defaults(tmp_path, stack_limit):
    later_release(tmp_path, run="playable", stack_limit=stack_limit, old=tmp_path / "old.zip", new=tmp_path / "new.zip")
    with store.reading(store.restore(tmp_path / "old.zip")) as journal:
        assert (journal.position.settings.stack_limit, journal.position.settings.air_range) == (7000, 5)
    with store.reading(store.restore(tmp_path / "new.zip")) as journal:
        settings = journal.position.settings
        assert (settings.stack_limit, settings.sizes) == (stack_limit, {"company": 800, "platoon": 300})


@pytest.mark.slow
def test_an_edited_document_keeps_its_settings_under_new_defaults(tmp_path):
    later_release(tmp_path, run="editable")


def test_words_load_as_their_types_and_an_unknown_one_as_it_is():
    with store.reading(store.restore(MORE / "more.zip")) as journal:
        voyage = journal.state_at(journal.entry(1)).position.formations["red/100"].voyage
        data = json.loads(journal.rows.get(journal.entries("advance")[0].outcome))
    assert (type(voyage.posture), type(voyage.attitude)) == (Posture, Attitude)
    data["orders"][0]["posture"], data["rulings"][0]["code"] = "reckless", "repealed"
    record = decode_outcome(canonical(data))
    assert (record.orders[0].posture, record.rulings[0].code) == ("reckless", "repealed")
    assert (type(record.orders[0].by), type(record.rulings[1].code), type(record.moves[0].kind)) == (
        Way,
        Code,
        MoveKind,
    )


def test_an_export_whose_side_would_name_another_folder_is_refused(tmp_path):
    with zipfile.ZipFile(MORE / "more.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    entry = json.loads(files["journal.jsonl"].splitlines()[0])["entry"]
    for side, refused in (("green", False), ("../green", True)):
        state = files[f"blobs/{entry['state']}"].replace(b"blue", side.encode())
        first = entry | {"state": digest(state)}
        manifest = json.loads(files["manifest.json"]) | {"entries": 1, "hash": digest(canonical(first))}
        changed = {"manifest.json": json.dumps(manifest), f"blobs/{digest(state)}": state}
        changed["journal.jsonl"] = json.dumps({"hash": manifest["hash"], "entry": first})
        with zipfile.ZipFile(path := tmp_path / "edited.zip", "w") as archive:
            for name, data in (files | changed).items():
                archive.writestr(name, data)
        if refused:
            with pytest.raises(InputError, match="entry 1 has been altered"):
                store.verify(path)
        else:
            assert store.verify(path).entries == 1


def test_release_1_can_tell_that_what_is_stored_today_is_newer(tmp_path):
    """It knew one migration of the campaigns' tables, and exports of format 1."""
    store.create("fresh", campaign_files.read_position(MORE / "campaign.toml"))
    with store.writing("fresh") as journal:
        (tmp_path / "fresh.zip").write_bytes(store.export(journal))
    with zipfile.ZipFile(tmp_path / "fresh.zip") as archive:
        assert json.loads(archive.read("manifest.json"))["format"] > 1
    assert MigrationRecorder(connection).migration_qs.filter(app="etatmajor").count() > 1
