"""What is too large, or is no position at all, gets one clear line."""

from pathlib import Path

import pytest

from etatmajor import InputError
from etatmajor.formats.supply import parse_position, position_to_toml
from etatmajor.store.documents.boards import Board

COSTS = "[costs]\nopen = { leg = 1, track = 1, truck = 1 }\n"
SIDE = '[sides.a]\nsources = ["1.1"]\n[sides.a.units]\n'


def position(last="9.9", costs=COSTS, more=SIDE):
    return f'[map]\nfirst = "1.1"\nlast = "{last}"\nlow_columns = "even"\nterrain = "open"\n{costs}{more}'


def lines(count, line):
    return "".join(line.replace("#", str(number)) + "\n" for number in range(1, count + 1))


FREE, LONG = COSTS.replace("1", "0"), 'U# = { hex = "#.9", hq = { range = 1000, mobility = "leg" } }'
FINE = COSTS + lines(9, 'kind# = { leg = "1/99999#", track = 1, truck = 1 }')
REFUSED = {
    "900,000 squared": (position("900000.900000"), "above the limit of 500000 hexes, numbered up to 9999"),
    "9,999 squared": (position("9999.9999"), "99980001 hexes; the limit is 500000"),
    "nested lists": ("a = " + "[" * 100_000 + "]" * 100_000, "nested too deeply"),
    "nested tables": ("a = " + "{ a = " * 100_000 + "1" + "}" * 100_000, "nested too deeply"),
    "nested keys": ("[" + "a." * 100_000 + "a]", "nested too deeply"),
    "empty": ("", "the file is empty"),
    "sides": (position(more=lines(101, "[sides.s#]")), "sides: there are 101 of these; the limit is 100"),
    "pins": (position(more=SIDE + "[sides.a.pins]\n" + lines(501, "U# = {}")), "501 of these; the limit is 500"),
    "fractions": (position(costs=FINE), "too many different fractions"),
    "free ground": (position("200.200", FREE, SIDE + lines(126, 'U# = { hex = "#.9" }')), "cover 5040000 hexes"),
    "long throws": (position("200.200", more=SIDE + lines(126, LONG)), "check the costs and the ranges"),
    "nan": (position(more=SIDE + 'U = { hex = "1.1", re = nan }'), "up to 100 RE"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused_in_one_line(cli, name):
    text, words = REFUSED[name]
    Path("p.toml").write_text(text, encoding="utf-8")
    (line,) = cli("supply", "trace", "p.toml", code=2).stderr.splitlines()
    assert words in line


def test_a_position_of_270_mb_is_refused(cli):
    with Path("p.toml").open("wb") as file:
        file.truncate(270 * 2**20)
    assert "larger than the limit of 20 MB" in cli("supply", "trace", "p.toml", code=2).stderr


def test_a_little_free_ground_does_not_count_as_the_whole_map(cli):
    costs = '[map.hexes]\ntown = ["1.1"]\n' + COSTS + "town = { leg = 0, track = 0, truck = 0 }\n"
    Path("p.toml").write_text(position("200.200", costs, SIDE + lines(126, 'U# = { hex = "#.1" }')), encoding="utf-8")
    assert "On trace: 7 RE" in cli("supply", "trace", "p.toml").stdout


@pytest.mark.parametrize("key", ["transports", "extenders"])
def test_play_saves_no_more_pieces_than_a_file_may_have(monkeypatch, key):
    pieces = 'extenders = [{ hex = "2.2", range = 5, mobility = "truck" }]\ntransports.T = { hex = "1.1" }\n'
    after = parse_position(position(more=f"[sides.a]\n{pieces}"))
    board = Board.new(after.with_side("a", transports={}, extenders=()))
    monkeypatch.setattr(f"etatmajor.formats.supply.sides.MOST_{key.upper()}", 0)
    for save in (position_to_toml, lambda position: board.played(position, None)):
        with pytest.raises(InputError, match=f"sides.a.{key}: nothing was saved.* there are 1 of these"):
            save(after)
