"""What release 1.1 stored must open in every later one. Never make these files again."""

import gzip
import json
import shutil

import pytest

from etatmajor.formats.campaign import read_position
from etatmajor.formats.skirmish import read_roster
from etatmajor.store.club.files.models import TurnFile
from etatmajor.store.database import connected, data_folder, migrate
from tests.history import content, format_2
from tests.history.expected import check
from tests.history.format_2 import FIXTURES
from tests.web.table import Visitor

pytestmark = pytest.mark.slow

EXPECTED = json.loads(gzip.decompress(format_2.EXPECTED.read_bytes()))


def unordered(whole):
    """PostgreSQL does not keep the order of the keys in a JSON column."""
    return json.loads(json.dumps(whole), object_hook=lambda each: dict(each["table"]) if "table" in each else each)


def check_site(columns):
    rows = unordered(EXPECTED["rows"])
    assert unordered(content.Whole({})(content.rows(columns))) == {table: rows[table] for table in columns}
    check("journals", content.journals(), EXPECTED)
    assert unordered(content.Whole(EXPECTED["classes"])(format_2.documents())) == unordered(EXPECTED["documents"])
    falke, chief = Visitor("falke"), Visitor("chief")
    sent = TurnFile.objects.latest("number").file
    assert falke.get(f"battles/files/{sent.token}.bin").getvalue() == b"game 002.ema" + bytes(range(256))
    assert "Your move, général" in falke.read("talk/battle-1941-11-01-2-1/")
    assert "We came at dawn." in chief.read("battles/settled/1941-11-01/10-1/")
    assert "The counter-stroke" in Visitor("stavka").read("map/plan/")
    assert "renamed" in Visitor("umpire").read("records/journal/")


@pytest.mark.parametrize(("name", "read"), [("campaign.toml", read_position), ("skirmish.toml", read_roster)])
def test_a_file_that_was_saved_longer_than_one_may_be_typed_opens(name, read, tmp_path):
    folder = shutil.copytree(FIXTURES / "files", tmp_path / "files")
    (folder / "long.toml").write_bytes(gzip.decompress((FIXTURES / "long" / f"{name}.gz").read_bytes()))
    assert (folder / "long.toml").stat().st_size > 3 * 2**20
    assert read(folder / "long.toml") == read(folder / name)


def test_the_backup_restores(fresh_database, cli, clock):
    cli("restore", shutil.copy(FIXTURES / "backup.sqlite3", "."))
    check_site({table: names for table, names in EXPECTED["columns"].items() if table != "club_receipt"})


def test_the_database_opens(clock):
    shutil.copy(FIXTURES / "site.sqlite3", data_folder() / "etatmajor.sqlite3")
    with connected():
        migrate()
    check_site(EXPECTED["columns"])


def test_the_exports_the_files_and_the_documents_hold_all_that_they_held():
    for part, found in format_2.outside_the_site().items():
        check(part, found, EXPECTED)
