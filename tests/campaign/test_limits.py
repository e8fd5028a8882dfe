"""What is too large, empty or of the wrong kind is refused with its cause, before any long work."""

import json
from pathlib import Path

import pytest

from etatmajor import InputError
from etatmajor.campaign import Order
from etatmajor.formats.campaign import limits, parse_orders, parse_position
from etatmajor.formats.campaign.position import position_from_data
from etatmajor.formats.spreadsheets.writing import spreadsheet
from tests.campaign.front import TOML

DATE = "date = 1941-06-01\n"
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(100)
HOLD = "180 - Prudente - A - Non"


def regions(count):
    return DATE + "[regions]\n" + "".join(f'{number} = {{ owner = "axis" }}\n' for number in range(count))


def formations(side, count):
    lines = (f'{number} = {{ type = "infantry", size = 1, region = 0 }}\n' for number in range(count))
    return f"[formations.{side}]\n" + "".join(lines)


POSITIONS = {
    "lists": (lambda: DATE + "a = " + "[" * 100_000 + "]" * 100_000, "nested too deeply"),
    "tables": (lambda: DATE + "a = " + "{a=" * 100_000 + "1" + "}" * 100_000, "nested too deeply"),
    "keys": (lambda: DATE + "[" + "a." * 100_000 + "a]", "nested too deeply"),
    "empty": (lambda: "", "the file is empty"),
    "picture": (lambda: PICTURE, "not a text file"),
    "long": (lambda: regions(150_000), "larger than the limit of 3 MB"),
    "regions": (lambda: regions(5001), "regions: there are 5001, above the limit of 5000"),
    "formations": (
        lambda: regions(1) + formations("axis", 5000) + formations("allies", 5001),
        "formations: there are 10001, above the limit of 10000",
    ),
}
ORDERS = {
    "picture": (lambda: PICTURE, "not a text file"),
    "lines": (lambda: f"{HOLD}\n" * 500_000, "more than 300000 lines"),
    "characters": (lambda: "chat " * 1_300_000, "more than 6000000 characters"),
    "items": (lambda: "[*]a" * 310_000, "more than 300000 lines"),
    "orders": (lambda: f"{HOLD}\n" * 30_001, "more than 30000 orders;"),
    "faulty": (
        lambda: "180 - Prudente - A - Minks\n999 - Prudente - A - Non\n" * 501,
        "1000 orders that cannot be read",
    ),
    "tags": (lambda: "<html>" + "<br>" * 500_000, "more than 500000 HTML tags"),
    "depth": (lambda: "<html>" + "<div>" * 90_000, "nested too deeply"),
    "messages": (lambda: json.dumps({"messages": [{"content": "a"}] * 25_001}), "more than 25000 messages"),
    "message": (lambda: json.dumps({"messages": [{"content": "a\n" * 310_000}]}), "more than 300000 lines"),
    "rows": (lambda: "Formation;Posture\n" + "180;Prudente\n" * 25_000, "more than 25000 rows"),
    "workbook": (
        lambda: spreadsheet(Path("a.xlsx"), [[f"{row} " + "a" * 30_000] for row in range(400)], "A", "en"),
        "above the limit of 10 MB",
    ),
}


def save(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize("case", POSITIONS)
def test_a_position_is_refused(cli, case):
    make, cause = POSITIONS[case]
    save("position.toml", make())
    said = cli("campaign", "resolve", "position.toml", "--out", "next.toml", code=2).stderr
    assert said.startswith("position.toml")
    assert cause in said
    assert not Path("next.toml").exists()


def test_a_position_at_its_limits_reads_back_once_its_arrivals_have_come(cli, monkeypatch):
    arrival = '[arrivals.axis]\n9 = { type = "infantry", size = 1, region = 0, arrives = 1941-06-15 }\n'
    save("position.toml", text := regions(1) + formations("axis", 2) + arrival)
    for module in ("position", "writing"):
        monkeypatch.setattr(f"etatmajor.formats.campaign.{module}.MOST_CHARACTERS", len(text))
    monkeypatch.setitem(limits.MOST, "formations", 3)
    for _ in range(2):
        cli("campaign", "resolve", "position.toml", "--out", "position.toml")
    saved = Path("position.toml").read_text("utf-8")
    assert len(saved.partition("\n")[2]) > len(text)
    assert len(parse_position(saved).formations) == 3
    monkeypatch.setitem(limits.MOST, "formations", 2)
    with pytest.raises(InputError, match="there are 3, above the limit of 2"):
        parse_position(text)


def test_a_position_of_270_megabytes_is_refused(cli):
    with Path("position.toml").open("wb") as file:
        file.truncate(270 * 2**20)
    assert (
        "position.toml: the file is larger than the limit" in cli("campaign", "resolve", "position.toml", code=2).stderr
    )


@pytest.mark.parametrize("case", ORDERS)
@pytest.mark.slow
def test_orders_are_refused(cli, case):
    make, cause = ORDERS[case]
    save("position.toml", TOML)
    save("orders.txt", make())
    said = cli(
        "campaign", "resolve", "position.toml", "--orders", "axis=orders.txt", "--out", "next.toml", code=2
    ).stderr
    assert said.startswith("orders.txt: ")
    assert cause in said
    assert not Path("next.toml").exists()


@pytest.mark.slow
def test_what_is_just_within_the_limits_is_read():
    position = parse_position(regions(5000) + formations("axis", 5000))
    assert (len(position.owners), len(position.formations)) == (5000, 5000)
    orders = parse_orders(f"{HOLD}\n" * 30_000, "axis", parse_position(TOML))
    assert [type(order) for order in orders] == [Order] * 30_000


def test_a_position_that_is_built_by_edits_has_the_same_limits():
    with pytest.raises(InputError, match="seas: there are 1001"):
        position_from_data({"seas": dict.fromkeys(range(limits.MOST["seas"] + 1))})


@pytest.mark.parametrize("key", ["map", "image", "atlas"])
def test_a_text_with_no_folder_names_no_file(key):
    with pytest.raises(InputError, match=f"{key}: a file that is sent cannot name another"):
        parse_position(f'{key} = "other.toml"\n{TOML}')


def test_a_side_has_a_name_that_windows_allows_for_its_folder():
    with pytest.raises(InputError, match="cannot be named Aux: Windows"):
        parse_position(TOML.replace('"axis", "allies"', '"Aux", "allies"'))
