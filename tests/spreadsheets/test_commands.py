import json
from pathlib import Path

import pytest
from openpyxl import load_workbook

from etatmajor.formats.campaign import read_position
from tests.campaign.front import TOML, edited

IMPORT = ("table", "import", "formations", "t.csv", "--into", "p.toml")


@pytest.fixture(autouse=True)
def files(cli):
    Path("p.toml").write_text(edited(("Falke", "=1+1")), encoding="utf-8")
    Path("t.csv").write_text("Side,Formation,Officer\naxis,12,Weiss", encoding="utf-8")


def names():
    return sorted(path.name for path in Path().iterdir())


def test_an_import_shows_and_writes_only_where_it_is_told(cli):
    result = cli(*IMPORT)
    assert "changed (Officer) Axis 12 Weiss" in " ".join(result.stdout.split())
    assert names() == ["p.toml", "t.csv"]
    told = json.loads(cli(*IMPORT, "--out", "new.toml", "--json").stdout)
    assert (told["changed"], told["kept"], told["rows"][0]["cells"]) == (1, 3, ["Axis", 12, "Weiss"])
    assert read_position("new.toml").formations["axis/12"].officer == "Weiss"
    assert read_position("p.toml").formations["axis/12"].officer == "Graf"


def test_a_bad_import_writes_nothing(cli):
    assert "not a table" in cli(*IMPORT, "--out", "t.csv", code=2).stderr
    assert "--into" in cli(*IMPORT[:4], code=2).stderr
    Path("t.csv").write_text("Camp;Formation;Grade\nAxe;12;chef", encoding="utf-8")
    assert "ligne 2, colonne C (Grade)" in cli(*IMPORT, "--out", "new.toml", "--lang", "fr", code=2).stderr
    assert names() == ["p.toml", "t.csv"]


def test_an_export_for_a_side_has_only_its_rows_and_no_formula(cli):
    cli("table", "export", "formations", "p.toml", "--side", "axe", "--out", "t.xlsx", "--lang", "fr")
    header, *rows = load_workbook("t.xlsx").active.rows
    assert [[cell.value for cell in row[:3]] for row in (header, *rows)] == [
        ["Camp", "Formation", "Type"],
        ["Axe", 12, "blindée"],
        ["Axe", 180, "infanterie"],
    ]
    assert (rows[1][5].value, rows[1][5].data_type, rows[1][4].number_format) == ("=1+1", "s", "@")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_position_opens_as_notepad_saves_it(cli, encoding):
    Path("p.toml").write_bytes(TOML.replace("\n", "\r\n").encode(encoding))
    cli("table", "export", "regions", "p.toml", "--out", "t.csv")
    assert "2,Saint-Lô,Allies,1; 3; 5," in Path("t.csv").read_text(encoding="utf-8")
