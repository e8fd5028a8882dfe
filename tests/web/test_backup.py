import os
import sqlite3
import stat
import threading
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection

from etatmajor import store
from etatmajor.store.club import backup, invitations, joining, skirmishes
from etatmajor.store.club.accounts import create_person, find_person
from etatmajor.store.club.files.models import AccountPicture, BattleAccount, BattleMap, FileChunk, StoredFile, TurnFile
from etatmajor.store.club.models import JoinRequest, Schedule, SoloGame, Subscription, Upload, Webhook
from etatmajor.store.club.news import outbox
from etatmajor.store.club.schedule.uptime import Reporter
from etatmajor.store.database import data_folder
from etatmajor.store.documents import storage
from etatmajor.store.documents.rosters import SavedRoster
from tests.web.conftest import open_site
from tests.web.table import Table, Visitor
from tests.web.talk import NEXT_AXIS, press, write

SUNDAY = {"deadline": "2026-03-15T20:00", "automatic": "on"}


def fill():
    """A site with a row in every table."""
    open_site()
    table = Table()
    table.fight()
    table.chief.send("map/plan/", route="1, 2", note="À l’aube")
    table.umpire.send("desk/schedule/", **SUNDAY)
    work = storage.create(find_person("falke"), "Zug “Süd”", SavedRoster({"a": 1}, {"image": bytes(range(256))}))
    outbox.queue(True, "falke@example.org", "Hello", "there")
    with store.writing("club") as journal:
        place = {"campaign": journal.rows.campaign}
        invitations.invite(journal, "staff", "axis")
        joining.new_link(journal)
        JoinRequest.objects.create(**place, person=create_person("late", None), side="axis")
        Webhook.objects.create(**place, side="axis", url="json://localhost", language="fr")
        Upload.objects.create(**place, token="t", subject="s", side="axis", is_screenshot=False, content=b"\0\xff")
        skirmishes.Skirmish.objects.create(**place, subject="s", work=work)
        battle = {**place, "subject": "s", "author": "falke", "time": journal.last.time}
        files = [StoredFile.objects.create(**place, token=token, size=2, sha256="0") for token in "abc"]
        FileChunk.objects.create(file=files[0], number=0, content=b"\0\xff")
        TurnFile.objects.create(**battle, number=1, side="axis", turn=0, file=files[0])
        BattleMap.objects.create(**battle, file=files[1])
        account = BattleAccount.objects.create(**battle, token="t", side="axis", text="Won", public=True)
        AccountPicture.objects.create(account=account, file=files[2], width=1, height=1)
    write("falke", NEXT_AXIS, "Für dich:\n12 - Brave - A - 1")
    Subscription.objects.create(campaign_id=1, webhook=Webhook.objects.get(), kinds=["side"])
    Reporter().report()
    return table


def rows():
    def plain(row):
        return [bytes(value) if isinstance(value, memoryview) else value for value in row]

    return {
        model.__name__: list(map(plain, model._base_manager.order_by("pk").values_list())) for model in backup.tables()
    }


@pytest.mark.slow
def test_a_backup_restores_every_row_and_the_site_plays_on(fresh_database, cli, clock):
    from django.contrib.sessions.models import Session

    store.create("solo", fill().position)
    SoloGame.objects.create(campaign_id=2)
    before = rows()
    assert all(before.values())
    cli("backup", "site.sqlite3")
    keys, content = Session.objects.values_list("pk", flat=True), Path("site.sqlite3").read_bytes()
    assert keys
    assert not any(key.encode() in content for key in keys)
    fresh_database()
    assert "Journals that are intact: 2 of 2" in cli("restore", "site.sqlite3").stdout
    assert rows() == before
    Visitor().send("/sign-in/", username="graf", password="a long password")
    assert "Order received" in Visitor("graf").send("map/text/", text="12 - Prudente - A - Non")
    graf = Visitor("graf")
    assert "Order received" in press(graf, graf.get(NEXT_AXIS), "give")
    Visitor("umpire").send("desk/publish/")
    assert "2 of 2" in cli("doctor").stdout


def test_a_backup_leaves_out_only_what_can_be_lost():
    left_out = [model._meta for model in apps.get_models() if model not in backup.tables()]
    names = {meta.model_name if meta.app_label == "club" else meta.app_label for meta in left_out}
    assert names == {"auth", "contenttypes", "sessions", "axes", "receipt"}


@pytest.mark.slow
def test_a_backup_is_of_one_moment_and_holds_no_writer_up(fresh_database, clock, tmp_path):
    def write():
        with store.writing("club") as journal:
            store.advance(journal)
        connection.close()

    def meanwhile(done, total):
        if done == 1:
            writer.start()
            writer.join(20)
            finished.append(not writer.is_alive())

    def authorize(action, *_):
        if action == sqlite3.SQLITE_INSERT and not writer.ident:  # SQLite has begun to fill the copy
            meanwhile(1, 1)
        return sqlite3.SQLITE_OK

    fill()
    before, writer, finished = rows(), threading.Thread(target=write), []
    if connection.vendor == "sqlite":
        connection.connection.set_authorizer(authorize)
    backup.back_up(tmp_path / "site.sqlite3", meanwhile)
    assert finished == [True]
    assert rows() != before
    fresh_database()
    open_site()
    backup.restore(tmp_path / "site.sqlite3", lambda *_: None)
    assert rows() == before


@pytest.mark.slow
def test_the_laptops_own_database_moves_to_a_server(request, monkeypatch, cli, clock, fresh_database):
    with monkeypatch.context() as laptop:
        laptop.delenv("ETATMAJOR_DATABASE_URL", raising=False)
        fill()
        before, path = rows(), data_folder() / "etatmajor.sqlite3"
    fresh_database()
    cli("restore", path)
    assert rows() == before


@pytest.mark.slow
def test_a_campaign_whose_deadline_has_passed_comes_back_paused(cli, clock, monkeypatch):
    table = fill()
    cli("backup", "site.sqlite3")
    clock(20)
    monkeypatch.setenv("ETATMAJOR_DATA", "elsewhere")
    assert "club is paused" in cli("restore", "site.sqlite3").stdout
    Reporter().report()
    assert (table.tick(), Schedule.objects.get().paused) == ("1941-11-15", True)


@pytest.mark.slow
def test_a_folder_keeps_the_newest(cli, clock):
    fill()
    Path("kept").mkdir()
    Path("kept/etatmajor-by-hand.sqlite3").write_bytes(b"mine")
    for _ in range(4):
        cli("backup", "kept", "--keep", 2)
        clock(1)
    names = ["etatmajor-2026-03-04-120000.sqlite3", "etatmajor-2026-03-05-120000.sqlite3", "etatmajor-by-hand.sqlite3"]
    assert sorted(path.name for path in Path("kept").iterdir()) == names
    assert os.name == "nt" or stat.S_IMODE(Path("kept", names[0]).stat().st_mode) == 0o600


@pytest.mark.slow
def test_nothing_is_ever_replaced(cli, clock):
    assert "nothing here to back up" in cli("backup", "kept", "--keep", 1, code=2).stderr
    fill()
    before = rows()
    cli("backup", "site.sqlite3")
    assert "already there" in cli("backup", "site.sqlite3", code=2).stderr
    assert "cannot be written" in cli("backup", "site.sqlite3/inside", code=2).stderr
    assert "this site is not empty" in cli("restore", "site.sqlite3", code=2).stderr
    assert (rows(), [path.name for path in Path().iterdir()]) == (before, ["site.sqlite3"])


def change(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.unlink(), "there is no such file"),
        (lambda path: path.write_bytes(b""), "this is not a backup"),
        (lambda path: path.write_bytes(b"\x89PNG" * 1000), "this is not a backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "it is damaged"),
        (lambda path: change(path, "DROP TABLE club_seat"), "club_seat"),
        (lambda path: change(path, "UPDATE django_migrations SET name = '9999' WHERE app = 'club'"), "newer etatmajor"),
    ],
)
@pytest.mark.slow
def test_a_bad_backup_is_refused_and_leaves_the_site_empty(cli, clock, monkeypatch, damage, cause):
    fill()
    cli("backup", path := Path("site.sqlite3"))
    damage(path)
    monkeypatch.setenv("ETATMAJOR_DATA", "elsewhere")
    assert cause in cli("restore", path, code=2).stderr
    assert not any(rows().values())


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("UPDATE etatmajor_entry SET body = replace(body, 'heroic', 'brave') WHERE number = 3", "entry 4 has been"),
        ("DELETE FROM etatmajor_entry WHERE number = 3", "entry 3 has been"),
        ("UPDATE etatmajor_entry SET body = 'x' WHERE number > 5", "club: "),
        ("UPDATE etatmajor_blob SET compressed = x'00' WHERE id = 1", "entry 1 has been"),
    ],
)
@pytest.mark.slow
def test_an_altered_journal_is_restored_and_named(cli, clock, monkeypatch, statement, cause):
    fill()
    cli("backup", "site.sqlite3")
    change("site.sqlite3", statement)
    monkeypatch.setenv("ETATMAJOR_DATA", "elsewhere")
    assert cause in cli("restore", "site.sqlite3", code=1).stderr
    assert "0 of 1" in cli("doctor", code=1).stdout
