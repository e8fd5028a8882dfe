"""Rule cases as data: a position, a line `[case]`, then steps with their right answers. See docs/development.md."""

import json
import shlex
import tomllib
from pathlib import Path

import pytest

MARKER = "\n[case]\n"
WHOLE_TABLES = {"tokens", "attrition", "morale_tests"}


def each_case(folder):
    paths = sorted(folder.glob("*.toml"))
    assert paths
    return pytest.mark.parametrize("case", paths, ids=[path.stem for path in paths])


def play(case, cli):
    position, _, steps = case.read_text(encoding="utf-8").partition(MARKER)
    Path("position.toml").write_text(position, encoding="utf-8")
    for step in tomllib.loads(MARKER + steps)["case"]["steps"]:
        game, command, *options = shlex.split(step["run"])
        for side, orders in step.get("orders", {}).items():
            Path(f"{side}.txt").write_text(orders, encoding="utf-8")
            options += ["--orders", f"{side}={side}.txt"]
        if game == "campaign":
            options += ["--out", "position.toml"]
        before = Path("position.toml").read_bytes()
        result = cli(game, command, "position.toml", *options, "--json", code=2 if "error" in step else 0)
        if "error" in step:
            assert Path("position.toml").read_bytes() == before
            assert [word for word in step["error"] if word not in result.stderr] == []
            continue
        answer = json.loads(result.stdout)
        assert _trimmed(answer, step["expect"]) == step["expect"]
        cited = {(ruling.get("formation"), ruling["rule"]) for ruling in answer.get("rulings", [])}
        assert set(step.get("cites", {}).items()) <= cited


def _trimmed(got, want, key=""):
    """The answer, less the keys that the case does not speak of."""
    if isinstance(got, dict) and isinstance(want, dict):
        kept = got if key in WHOLE_TABLES else [name for name in got if name in want]
        return {name: _trimmed(got[name], want.get(name), name) for name in kept}
    if isinstance(got, list) and isinstance(want, list) and len(got) == len(want):
        return list(map(_trimmed, got, want))
    if isinstance(want, float) and got is not None:
        return pytest.approx(got, abs=1e-3)
    return "null" if got is None else got
