import io
import json
import random
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection

from etatmajor import InputError, store
from etatmajor.campaign import view
from etatmajor.formats.canonical_json import canonical, plain
from etatmajor.reports.campaign import view_json
from etatmajor.reports.svg import picture
from etatmajor.reports.typeset import to_png
from etatmajor.store.database import data_folder
from etatmajor.store.journal import exports
from etatmajor.store.journal.dice import known_rolls
from etatmajor.store.journal.entry import digest
from etatmajor.store.visibility import notice
from tests.campaign.front import TOML, edited

FIXTURES = Path(__file__).parents[1] / "format-1"
FLIGHT = "180 - Héroïque - A - Air 2"


@pytest.fixture
def club(club):
    club.fight(f"{FLIGHT}\n12 - Héroïque - A - 1")
    club.edit("edit reinforce", "allies/54", "-77")
    club("export", "--out", "full.zip")
    return club


def unzipped(name):
    with zipfile.ZipFile(name) as archive:
        return {member: archive.read(member) for member in archive.namelist()}


def zipped(files, name="altered.zip"):
    with zipfile.ZipFile(name, "w") as archive:
        for member, content in files.items():
            archive.writestr(member, content)
    return name


def altered(change, source="full.zip", rehash=False):
    """A copy in which `change` has had its way with the list of entries. A careful forger mends the hashes too."""
    files = unzipped(source)
    lines = [json.loads(line) for line in files["journal.jsonl"].splitlines()]
    change(lines)
    manifest, previous = json.loads(files["manifest.json"]), ""
    for line in lines if rehash else ():
        line["entry"]["previous"] = previous
        previous = manifest["hash"] = line["hash"] = digest(canonical(line["entry"]))
    return zipped(files | {"journal.jsonl": "\n".join(map(json.dumps, lines)), "manifest.json": json.dumps(manifest)})


def test_verify_needs_no_database(club, monkeypatch):
    monkeypatch.setenv("ETATMAJOR_DATA", "nowhere")
    script = "import sys; from etatmajor import store; print(store.verify('full.zip').checked, 'django' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["2", "False"]
    assert not Path("nowhere").exists()


def load_die(lines):
    roll = next(line["entry"]["rolls"][0] for line in lines if line["entry"]["rolls"])
    roll["value"] = roll["value"] % 6 + 1


@pytest.mark.parametrize(
    ("change", "rehash", "cause"),
    [
        (lambda lines: [line["entry"].update(author="X") for line in lines[2:]], False, "entry 3 has been altered"),
        (lambda lines: lines.pop(3), False, "entry 4 has been altered: it is missing"),
        (lambda lines: lines.pop(), False, "entry 8 has been altered: the journal should have 8"),
        (lambda lines: lines[2].pop("entry"), False, "entry 3 has been altered: it cannot be read"),
        (load_die, False, "entry 5 has been altered"),
        (load_die, True, "entry 5 has been altered: the roll for axis/180 cancellation"),
        (lambda lines: lines[4]["entry"].update(follows=5), True, "entry 5 has been altered"),
    ],
)
def test_the_first_altered_entry_is_named(club, cli, change, rehash, cause):
    assert "Entries: 8" in cli("campaign", "verify", altered(lambda lines: None, rehash=rehash)).stdout
    name = altered(change, rehash=rehash)
    assert f"altered.zip: {cause}" in cli("campaign", "verify", name, code=2).stderr
    assert cause in cli("campaign", "restore", name, "--as", "copy", code=2).stderr
    assert store.campaign_names() == ["club"]


def test_an_altered_position_names_its_entry(club, cli):
    files = unzipped("full.zip")
    name = f"blobs/{json.loads(files['journal.jsonl'].splitlines()[6])['entry']['state']}"
    assert (
        "entry 7 has been altered"
        in cli("campaign", "verify", zipped(files | {name: files[name] + b" "}), code=2).stderr
    )


def test_damaged_and_newer_exports_are_refused_by_name(club, cli):
    files = unzipped("full.zip")
    Path("cut.zip").write_bytes(Path("full.zip").read_bytes()[:900])
    newer = files | {"manifest.json": files["manifest.json"].replace(b'"format": 2', b'"format": 3')}
    for name, cause in [
        ("cut.zip", "this is not a zip file, or it is damaged"),
        ("none.zip", "there is no such file"),
        (zipped({"a": "b"}, "other.zip"), "this is not a whole export"),
        (zipped(files | {"manifest.json": "[]"}, "odd.zip"), "its manifest.json is damaged"),
        (zipped(newer, "newer.zip"), "format 3 comes from a newer etatmajor"),
    ]:
        assert f"{name}: {cause}" in cli("campaign", "restore", name, code=2).stderr


def test_random_damage_is_refused_or_harmless(club):
    whole, chance = Path("full.zip").read_bytes(), random.Random(0)
    expected, refused = store.verify("full.zip"), 0
    for _ in range(150):
        place = chance.randrange(len(whole))
        Path("damaged.zip").write_bytes(whole[:place] + chance.randbytes(1) + whole[place + 1 :])
        try:
            assert store.verify("damaged.zip") == expected
        except InputError:
            refused += 1
    assert refused > 90


def test_a_restore_never_overwrites(club, cli):
    assert "restore it under another name (--as)" in cli("campaign", "restore", "full.zip", code=2).stderr
    assert "already" in cli("campaign", "restore", "full.zip", "--as", "CLUB", code=2).stderr
    cli("campaign", "restore", "full.zip", "--as", "copy")
    assert json.loads(cli("campaign", "show", "copy", "--json").stdout) == club.json()


def test_an_export_replaces_only_an_earlier_one_of_the_same_thing(club):
    club("export", "--out", "full.zip")
    assert "already there" in club("export", "--side", "axis", "--out", "full.zip", code=2)
    assert "already there" in club("export", "--out", "start.toml", code=2)
    assert store.verify("full.zip").side is None


def test_a_full_export_is_announced_and_a_sides_is_not(club):
    club("export", "--side", "axis", "--out", "axis.zip")
    assert club("log", "--side", "allies").count("is exported") == 1


def test_a_sides_export_verifies_and_can_be_checked_against_the_full_one(club, cli, new_club):
    club("export", "--side", "axis", "--out", "axis.zip")
    assert "follow from their secret: 2" in cli("campaign", "verify", "axis.zip", "--against", "full.zip").stdout
    assert "the roll for" in cli("campaign", "verify", altered(load_die, "axis.zip", rehash=True), code=2).stderr
    assert "only a full export" in cli("campaign", "restore", "axis.zip", "--as", "copy", code=2).stderr

    rewritten = altered(lambda lines: lines[3]["entry"]["facts"]["orders"][0].update(posture="brave"), rehash=True)
    cli("campaign", "verify", rewritten)  # the enemy's order was changed with care, and only the seal shows it
    assert "is not in the other export" in cli("campaign", "verify", "axis.zip", "--against", rewritten, code=2).stderr


@pytest.mark.slow
def test_all_that_a_side_gets_is_the_same_whatever_the_enemys_secrets(new_club, clock):
    def play(name, toml, secret_doings):
        club = new_club(name, toml)
        club.post("axis", "180 - Héroïque - A - 2")
        clock(1)
        secret_doings(club)
        clock(1)
        club("advance")
        clock(1)
        club("battle result", "2-1", "--draw", "--lost", f"allies={len(name)}", "--reason", name)
        clock(-3)
        told = [
            club(*command, "--side", "axis")
            for command in (["log"], ["status"], ["ledger"], ["history"], ["battle show", "2-1"])
        ]
        club("export", "--side", "axis", "--out", f"{name}.zip")
        files = unzipped(f"{name}.zip")
        entries = [json.loads(line)["entry"] for line in files["journal.jsonl"].splitlines()]
        for entry in entries:  # hashes differ, as they do between any two campaigns
            entry["facts"].pop("hashes", None)
            entry.update(previous=None, seal="seal" in entry)
        return (
            [text.replace(name, "").replace("=", "") for text in told],
            club.json("show", "--side", "axis"),
            entries,
            len(files),
        )

    def busy(club):
        club.post("allies", "53 - Régulière - C - Non")
        club.post("allies", "54 - Prudente - C - Non\n54 - ?")
        club.edit("edit reinforce", "allies/53", "-500")
        club.edit("officer promote", "Orlov", "5")
        club("undo")

    quiet = play("quiet", TOML, lambda club: club.post("allies", "53 - Héroïque - A - Non"))
    assert quiet == play("very-busy", edited(("Petrov", "Zhukov")), busy)
    assert [entry["seal"] for entry in quiet[2]].count(True) == 1


@pytest.mark.slow
def test_the_maps_picture_goes_with_the_campaign(new_club, cli, monkeypatch):
    Path("map.png").write_bytes(image := to_png(picture(300, 200, ""), 300))
    new_club("club", edited(("format = 1", 'image = "map.png"')))("export", "--out", "full.zip")
    Path("map.png").unlink()
    monkeypatch.setenv("ETATMAJOR_DATA", "elsewhere")
    cli("campaign", "restore", "full.zip")
    cli("campaign", "export", "club", "--out", "out/p.toml")
    assert Path("out/p-image.png").read_bytes() == image
    cli("campaign", "report", "out/p.toml", "--out", "r")
    assert "data:image/png" in Path("r/axis/map.svg").read_text(encoding="utf-8")


def check_fixture(cli):
    """Every later release must open these as they are. Never make them again: add fixtures for a new format."""
    expected = json.loads((FIXTURES / "expected.json").read_text(encoding="utf-8"))
    shown = json.loads(cli("campaign", "show", "fixture", "--json").stdout)
    assert {key: shown[key] for key in ("date", "owners", "score", "posted")} == expected["show"]
    assert {key: [f["region"], f["strength"]] for key, f in shown["formations"].items()} == expected["formations"]
    assert [notice["kind"] for notice in json.loads(cli("campaign", "log", "fixture", "--json").stdout)] == expected[
        "kinds"
    ]
    for command in ("log", "status", "ledger", "history", "dice", "advance", "undo", "undo"):
        cli("campaign", command, "fixture")
    assert "Prudante" in cli("campaign", "show", "fixture", "--turn", "1941-11-01").stdout


@pytest.mark.slow
def test_the_format_1_export_opens(fresh_database, cli):
    cli("campaign", "verify", FIXTURES / "axis.zip", "--against", FIXTURES / "fixture.zip")
    cli("campaign", "restore", FIXTURES / "fixture.zip")
    check_fixture(cli)


def test_the_format_1_database_opens(cli):
    shutil.copy(FIXTURES / "etatmajor.sqlite3", data_folder())
    check_fixture(cli)


def test_a_newer_or_damaged_database_is_refused(cli, monkeypatch):
    path = shutil.copy(FIXTURES / "etatmajor.sqlite3", data_folder())
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) VALUES ('etatmajor', '9999_future', '2030-01-01')"
        )
    assert "newer etatmajor" in cli("campaign", "list", code=2).stderr

    monkeypatch.setenv("ETATMAJOR_DATA", ".")
    Path("etatmajor.sqlite3").write_bytes(b"not a database" * 100)
    assert "the database cannot be used" in cli("campaign", "list", code=2).stderr
    monkeypatch.setenv("ETATMAJOR_DATABASE_URL", "mysql://me:hunter2@localhost/x")
    assert "hunter2" not in cli("campaign", "list", code=2).stderr


def test_a_sides_export_holds_its_notices_and_views_through_undos_and_rollbacks(club):
    club("advance")
    club("undo")
    club.edit("rollback", "1")
    club.fight()
    club("battle result", "2-1", "--draw")
    club("advance")
    with store.reading("club") as journal:
        for side in journal.position.sides:
            lines = unzipped(io.BytesIO(store.export_side(journal, side)))["journal.jsonl"].splitlines()
            told = [entry for entry in journal.entries() if side in entry.audience]
            for line, entry in zip(lines, told, strict=True):
                found = json.loads(line)
                assert found["hash"] == digest(canonical(found["entry"]))
                wanted = plain(notice(entry, side)) | {"rolls": plain(known_rolls(entry, side, False))}
                if entry.outcome or entry.number == 1:
                    wanted["view"] = plain(view_json(view(journal.outcome_of(entry), side)))
                del wanted["undone"], wanted["number"]
                assert {k: v for k, v in found["entry"].items() if k not in ("number", "previous", "seal")} == wanted


def test_a_full_export_has_every_blob(club):
    with store.reading("club") as journal:
        assert sorted(name[6:] for name in unzipped("full.zip") if "/" in name) == journal.rows.blob_names()


def play_on():
    """As another process would. It would wait in vain for an export that held the lock."""

    def write():
        try:
            with store.writing("club") as journal:
                store.roll_back(journal, 1, "a test")
                store.advance(journal)
                store.advance(journal)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(write).result()


def playing_on_at(monkeypatch, owner, name):
    """The first call of that function lets a rollback and two turns go first."""
    usual = getattr(owner, name)

    def late(*arguments, **more):
        monkeypatch.setattr(owner, name, usual)
        assert not connection.in_atomic_block
        play_on()
        return usual(*arguments, **more)

    monkeypatch.setattr(owner, name, late)


@pytest.mark.parametrize("side", [None, "axis"])
@pytest.mark.parametrize("by_command", [False, True])
def test_an_export_is_one_moment_while_play_goes_on(fresh_database, club, monkeypatch, side, by_command):
    with store.reading("club") as journal:
        before = side and unzipped(io.BytesIO(store.export_side(journal, side)))
        playing_on_at(monkeypatch, zipfile.ZipFile, "open")
        moment = journal.last.number + (side is None)  # a full export begins with its announcement
        blobs = journal.rows.blob_names()
        if by_command:
            club("export", "--out", "new.zip", *(["--side", side] if side else []))
        else:
            with Path("new.zip").open("wb") as file:
                store.write_export(journal, file, side=side)
        assert journal.rows.last_number() > moment
    files = unzipped("new.zip")
    if side:
        assert files == before
    else:
        assert store.verify("new.zip").entries == moment
        assert sorted(name[6:] for name in files if "/" in name) == blobs


@pytest.mark.parametrize("command", ["ledger", "history"])
def test_a_spreadsheet_is_one_moment_while_play_goes_on(fresh_database, club, monkeypatch, command):
    club(command, "--out", "before.csv")
    playing_on_at(monkeypatch, store.Journal, "entries")
    club(command, "--out", "during.csv")
    club(command, "--out", "after.csv")
    assert Path("before.csv").read_bytes() == Path("during.csv").read_bytes() != Path("after.csv").read_bytes()


def test_a_position_is_one_moment_while_play_goes_on(club, monkeypatch):
    club("export", "--out", "before.toml")
    playing_on_at(monkeypatch, exports, "position_to_toml")
    club("export", "--out", "during.toml")
    assert Path("before.toml").read_bytes() == Path("during.toml").read_bytes()
