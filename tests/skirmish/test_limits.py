"""What is too large, or is no roster at all, gets one clear line."""

from pathlib import Path

import pytest

from tests.importing.samples import png


def squad(row, name="u", side="a"):
    return f'[units.{name}]\nside = "{side}"\nkind = "squad"\nmorale = 17\nfigures = [{row}]\n'.encode()


REFUSED = {
    "empty": (b"", "the file is empty"),
    "a picture": (png(8, 8), "this is not a text file"),
    "nested": (b"a = " + b"[" * 100_000 + b"]" * 100_000, "nested too deeply"),
    "a billion": (squad('"1000000000 riflemen"'), "1 to 100 figures, not 1000000000 (K1)"),
    "a billion regulars": (squad('"1000000000 regular riflemen"'), "1 to 100 figures, not 1000000000 (K1)"),
    "a billion counted": (squad("{ count = 1000000000, type = 0 }"), "from 1 to 100, not 1000000000 (K1)"),
    "a thousand": (squad('"1,000 regular riflemen"'), "not 1,000 (K1)"),
    "a spaced thousand": (squad('"1 000 fusiliers réguliers"'), "not 1 000 (K1)"),
    "a half": (squad('"2.5 regular riflemen"'), "not 2.5 (K1)"),
    "negative": (squad('"-3 regular riflemen"'), "not -3 (K1)"),
    "nan": (squad('{ id = "A", type = 0, at = [nan, 0] }'), "not nan"),
    "sides": (b"".join(squad('"1 non-combatant"', f"u{n}", f"s{n}") for n in range(21)), "at most 20 sides"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused_in_one_line(cli, name):
    content, words = REFUSED[name]
    Path("r.toml").write_bytes(content)
    (line,) = cli("skirmish", "check", "r.toml", code=2).stderr.splitlines()
    assert words in line


WOUND = "skirmish", "wound", "r.toml", "u", "A", "--out", "r.toml"


def test_a_roster_that_outgrows_its_limit_on_saving_reads_back(cli, monkeypatch):
    Path("r.toml").write_bytes(typed := squad('"10 regular riflemen"'))
    for module in ("reading", "writing"):
        monkeypatch.setattr(f"etatmajor.formats.skirmish.{module}.MOST_CHARACTERS", len(typed))
    cli(*WOUND)
    cli(*WOUND)
    first, _, rest = Path("r.toml").read_bytes().partition(b"\n")
    assert b"Keep this line" in first
    assert b"wounds = 2" in rest
    Path("r.toml").write_bytes(rest)
    assert "larger than the limit" in cli(*WOUND, code=2).stderr


@pytest.mark.parametrize(("limit", "most"), [("MAX_MEGABYTES", 0), ("MOST_VALUES", 30)])
def test_a_roster_that_could_not_be_read_again_replaces_nothing(cli, monkeypatch, limit, most):
    Path("r.toml").write_bytes(typed := squad('"10 regular riflemen"'))
    monkeypatch.setattr(f"etatmajor.formats.toml.{limit}", most)
    assert "nothing was saved, since it could not be opened again" in cli(*WOUND, code=2).stderr
    assert Path("r.toml").read_bytes() == typed
