"""Lists of points take a quicker way through the TOML reader, which must change nothing."""

import random
import tomllib

import tomli

from etatmajor.formats import toml_points
from etatmajor.formats.values import BadValue, list_of, point, points

POINTS = "[[0, 1], [-2.50, 3], [4,-0], [6, 7.0]]"
PIECES = [*"[],.-+0e_#\"'={} \t\n\r", '"""', "0.0e999_0", f"x = {POINTS}", "[t]\n"]
TEXT = (
    f'a = {POINTS}\nb = {{ c = {POINTS}, d = 1.5 }}\n[[e]]\nf = [\n  [1, 2], [3, 4],\n  [5, 6], [7, 8],\n]\ng = "h"\n'
)


def outcome(loads, text):
    try:
        return repr(loads(text))
    except (tomllib.TOMLDecodeError, tomli.TOMLDecodeError) as error:
        return str(error)


def test_a_text_reads_or_fails_as_it_does_in_tomllib():
    chance = random.Random(1)
    texts = [TEXT, f'a = "b = {POINTS}"', f"a = 1 # b = {POINTS}", f'a = """\nb = {POINTS}\n"""']
    texts += [r'a = "maps\europe"', r'a = "maps\x41"', "a = { b = 1, }", "a = 07:32"]  # TOML 1.1 would take these
    for _ in range(1500):
        at = chance.randrange(len(TEXT) + 1)
        texts.append(
            TEXT[:at] + "".join(chance.choices(PIECES, k=chance.randint(0, 2))) + TEXT[at + chance.randint(0, 1) :]
        )
    for text in texts:
        assert outcome(toml_points.loads, text) == outcome(tomllib.loads, text)


def test_the_parser_is_spared_the_points(monkeypatch):
    given, loads = [], tomli.loads
    monkeypatch.setattr(tomli, "loads", lambda text, **more: given.append(text) or loads(text, **more))
    assert toml_points.loads(TEXT) == loads(TEXT)
    assert "]," not in "".join(given)


def test_a_list_checked_whole_gives_what_its_points_would():
    def read(convert, value):
        try:
            return repr(convert(value))
        except BadValue as bad:
            return list(map(str, bad.causes))

    numbers = [1, -2.5, 10**9, -(10**9) - 1, 10**400, float("nan"), float("inf"), True, "1", None, [1]]
    lists = [[[0, 1], [each, 2]] for each in numbers] + [[], [[]], [[1, 2, 3]], [[1, 2], "ab"], [1, 2], "ab"]
    for value in lists:
        assert read(points, value) == read(list_of(point), value)
