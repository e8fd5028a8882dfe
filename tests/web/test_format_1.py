"""What the first release stored must open in every later one. Never make these files again."""

import shutil
from pathlib import Path

import pytest
from django.test import Client, override_settings

from etatmajor.store.club.models import Upload
from etatmajor.store.database import connected, data_folder, migrate
from tests.history import content
from tests.history.expected import EXPECTED, check
from tests.web.table import Visitor

FIXTURES = Path(__file__).parents[1] / "format-1"


@override_settings(PASSWORD_HASHERS=["django.contrib.auth.hashers.PBKDF2PasswordHasher"])
def check_site():
    check("rows", content.rows(EXPECTED["columns"]))
    check("site.sqlite3", content.journals())
    falke, orlov, umpire = Visitor(), Visitor("orlov"), Visitor("umpire")
    falke.send("/sign-in/", username="falke", password="a long password")
    assert "15 March 2026, 20:00 UTC" in falke.read("")
    assert "You are invited" in Visitor().read("/join/an-invitation/")
    view = Client().get("/api/campaigns/1", headers={"Authorization": "Bearer a-token"}).json()
    assert (view["date"], len(view["posted"]["axis"])) == ("1941-11-15", 1)
    assert umpire.get(f"battles/files/{Upload.objects.get(password='sesame').token}").content == b"a saved game"
    for page, text in [
        ("/supply/read-supply/state/?tab=phase", b"rolled 12"),
        ("/skirmish/write-skirmish/play/", b"Morale phase of turn 1"),
        ("/maps/own-maps/", b"Lemnos"),
    ]:
        assert text in falke.get(page).content
    orlov.send("battles/2-1/confirm/")
    assert "1 – 14 December 1941" in umpire.send("desk/publish/")


@pytest.mark.slow
def test_the_backup_restores(fresh_database, cli, clock):
    cli("restore", shutil.copy(FIXTURES / "site.sqlite3", "."))
    check_site()


@pytest.mark.slow
def test_the_database_opens(clock):
    shutil.copy(FIXTURES / "site.sqlite3", data_folder() / "etatmajor.sqlite3")
    with connected():
        migrate()
    check_site()
