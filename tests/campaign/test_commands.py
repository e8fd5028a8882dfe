import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.campaign.front import TOML, edited

ORDERS = ("--orders", "axis=axis.txt", "--orders", "allies=allies.txt")


@pytest.fixture
def campaign(cli):
    Path("p.toml").write_text(TOML, encoding="utf-8")
    Path("axis.txt").write_text("180 – Héroïque – A – Saint-Lô\r\n12 – Prudante – A – 1\r\n", encoding="cp1252")
    Path("allies.txt").write_text("53 – Héroïque – A – Non", encoding="utf-16")
    return lambda command, *options, code=0: cli("campaign", command, "p.toml", *options, code=code)


def test_the_summary(campaign):
    result = campaign("resolve", *ORDERS)
    assert "2 orders, 1 refused, 1 new battle, 0 regions taken. Next turn: 15 – 30 November 1941." in result.stdout
    assert "Axis, line 2, “12 – Prudante – A – 1”: Prudante: did you mean Prudente? (C4)" in result.stdout
    assert "was not saved" in result.stderr


@pytest.mark.slow
def test_the_reports_of_a_turn_and_of_its_battle(campaign):
    campaign("resolve", *ORDERS, "--report", "r", "--lang", "fr", "--out", "p.toml")
    common = {"report.md", "report.bbcode", "map.png", "map.svg"}
    assert {folder.name: {file.name for file in folder.iterdir()} for folder in Path("r").iterdir()} == {
        "umpire": common | {"battles"},
        "axis": common | {"order-form.txt"},
        "allies": common | {"order-form.txt"},
    }
    report = Path("r/axis/report.md").read_text(encoding="utf-8")
    for part in ("1er – 14 Novembre 1941", "## Régions en guerre", "## Ordres refusés", "| 12 | Graf | tour 1 sur 6"):
        assert part in report
    assert report.count("2000 points à dépenser") == 1
    assert Path("r/umpire/battles/1941-11-01_2-1.bbcode").read_text(encoding="utf-8").count("points à dépenser") == 2
    assert Path("r/axis/order-form.txt").read_text(encoding="utf-8").startswith("12 – Discrète – A – Non ")

    result = ("--battle", "2-1", "--winner", "Axe", "--lost", "alliés=1 000", "--retreat", "allies/53=cote d'or")
    assert json.loads(campaign("settle", *result, "--report", "r", "--json").stdout)["owners"]["2"] == "axis"
    assert "| Allies 53 | Orlov | 630 | 270 | 900 | 1100 | C25 |" in Path("r/allies/report.md").read_text(
        encoding="utf-8"
    )


def test_users_text_stays_text(campaign):
    Path("p.toml").write_text(edited(("Falke", "[url=x]<b>*F*|\\u001b")), encoding="utf-8")
    assert "\x1b" not in campaign("resolve", *ORDERS, "--report", "r").stdout
    assert "[url" not in Path("r/axis/report.bbcode").read_text(encoding="utf-8")
    assert r"| \[url=x\]&lt;b&gt;\*F\*\| |" in Path("r/axis/report.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("resolve", "--orders", "axis.txt"), "expected something like axis=orders.txt"),
        (("resolve", "--orders", "axes=axis.txt"), "did you mean axis?"),
        (("resolve", "--orders", "axis=none.txt"), "none.txt: there is no such file"),
        (("resolve", *ORDERS, "--orders", "axis=allies.txt"), "axis is given twice"),
        (("resolve", "--dice", "six"), "expected rolls such as 6,5"),
        (("resolve", "--first", "axis/7"), "no formation axis/7"),
        (("resolve", "--report", "axis.txt"), "cannot be written"),
        (("settle", "--battle", "2-1"), "give one of"),
        (("settle", "--battle", "2-1", "--draw", "--lost", "axis=-5"), "axis=750"),
        (("settle", "--battle", "2-1", "--draw"), "no battle 2-1"),
    ],
)
def test_bad_input_writes_nothing(campaign, options, cause):
    assert cause in campaign(*options, "--out", "new/next.toml", code=2).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["allies.txt", "axis.txt", "p.toml"]


def test_a_file_with_no_order_is_pointed_out(campaign):
    Path("axis.txt").write_bytes(b"")
    assert "axis.txt holds no order" in campaign("resolve", *ORDERS).stderr


def test_the_orders_are_never_replaced(campaign):
    assert "replace a file of orders" in campaign("resolve", *ORDERS, "--out", "axis.txt", code=2).stderr


def test_an_example_never_replaces_edited_files(cli):
    cli("campaign", "example", "europe-1941", "--out", "e")
    cli("campaign", "example", "europe-1941", "--out", "e")
    assert sorted(path.name for path in Path("e").iterdir()) == ["allies.txt", "axis.txt", "position.toml"]
    Path("e/axis.txt").write_text("mine", encoding="utf-8")
    assert "already there" in cli("campaign", "example", "europe-1941", "--out", "e", code=2).stderr
    assert Path("e/axis.txt").read_text(encoding="utf-8") == "mine"


def test_json_is_utf8_on_any_console_and_imports_nothing_heavy(campaign):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "etatmajor",
        "campaign",
        "resolve",
        "p.toml",
        *ORDERS,
        "--json",
    ]
    done = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "Saint-Lô" in json.loads(done.stdout)["rulings"][0]["message"]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "shapely", "typst", "rich", "babel"}
