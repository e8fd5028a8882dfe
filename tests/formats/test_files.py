import datetime
import itertools
import os
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etatmajor import InputError
from etatmajor.formats.importing.xml_and_json import parse_xml
from etatmajor.formats.output import check_folder, write_files
from etatmajor.formats.text import decode, read_text
from etatmajor.formats.toml import key_lines, parse_toml, toml_table
from etatmajor.formats.validation import Source
from etatmajor.formats.values import whole


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_usual_encodings(encoding, end):
    assert decode(f"Héroïque – año{end}œ".encode(encoding)) == "Héroïque – año\nœ"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    "text", ["", "«é»", "DÉPÔT", "FORMACIÓN,", "36 à 38\n36 à 38\n36 à 38", "177;;;;KŒNIG;;;\nCAFÉ – ÖSTERSUND\n"]
)
@pytest.mark.parametrize("times", [1, 400])
def test_texts_that_a_guess_by_language_gets_wrong(text, times, encoding):
    assert decode((text * times).encode(encoding)) == text * times


@pytest.mark.parametrize(
    ("declared", "saved", "name"),
    [
        ("ISO-8859-2", "iso-8859-2", "Łódź"),
        ("windows-1251", "cp1251", "Київ"),
        ("ISO-8859-15", "iso-8859-15", "Kœnig €"),
        ("ISO-8859-1", "cp1252", "Kœnig"),
        ("windows-1250", "utf-8", "Łódź"),
        ("UTF-8", "cp1252", "Évora"),
    ],
)
def test_what_xml_declares_counts_only_where_utf_8_fails(declared, saved, name):
    assert parse_xml(f'<?xml version="1.0" encoding="{declared}"?><a>{name}</a>'.encode(saved), "f").text == name


@pytest.mark.parametrize(
    "data", [b"\xef\xbb\xbfcaf\xe9", b"\x89PNG\r\n", b"PK\x03\x04", b"abc\0defghij", b"abc\0defghijk", b"{\\rtf1"]
)
def test_what_is_not_text(data):
    with pytest.raises(InputError, match="f: this is not a text file"):
        decode(data, "f")


def test_a_folder_and_a_huge_file(tmp_path):
    with pytest.raises(InputError, match="a folder"):
        read_text(tmp_path)
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(21 * 2**20)
    with pytest.raises(InputError, match="limit of 20 MB"):
        read_text(tmp_path / "huge")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("a = 1\na = 2", "line 2: this name is given twice: a = 2"),
        ("a = [1 2]", "a comma or a closing bracket"),
        ('a = "open', "closing quote"),
        ("a = " + "[" * 100_000, "nested too deeply"),
        ("a." * 100_000 + "b = 1", "nested too deeply"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_toml(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_toml(text)


def test_typeset_quotes_are_mended_outside_strings_only():
    assert parse_toml('a\u00a0= « Côte »\nb = "“kept”"  # “\nc = [“x”, ‘y’]') == {
        "a": "Côte",
        "b": "“kept”",
        "c": ["x", "y"],
    }


@pytest.mark.parametrize("text", ["```toml\na = 1\n```\n", "[code]a = 1[/code]", "[code]\na = 1\n[/code]\n"])
def test_toml_pasted_with_its_fence(text):
    assert parse_toml(text) == {"a": 1}


def test_lines_of_keys():
    lines = key_lines('a = 1\n[t."u v"]\nk = 2\n[[r]]\n[[r]]\nx = 3')
    assert (lines["t", "u v", "k"], lines["r", 1, "x"]) == (3, 6)


VALUES = st.recursive(
    st.text() | st.integers() | st.booleans() | st.just(datetime.date(1941, 6, 1)),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
)


@given(st.text(), st.dictionaries(st.text(), VALUES, max_size=3))
@pytest.mark.slow
def test_toml_is_read_back_as_written(name, entries):
    assert tomllib.loads(toml_table((name,), entries)) == {name: entries}


def test_a_failed_write_leaves_everything_as_it_was(tmp_path):
    (tmp_path / "old").write_bytes(b"old")
    with pytest.raises(InputError, match="cannot be written"):
        write_files({tmp_path / "old": "new", tmp_path / "a/b/new": "new", tmp_path / "old/under": "new"})
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("old", b"old")]


def test_a_file_held_by_another_program_is_named(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match="next: the file cannot be written: Access is denied"):
        write_files({tmp_path / "next": "new"})
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = { " + "a." * 100_000 + "a = 1 }", "nested too deeply"),
        ("[" + '"a" . ' * 100_000 + "a]", "nested too deeply"),
        ("1." * 100_000 + "1 = 1", "nested too deeply"),
        ("[a]\n" * 200_001, "200000 tables"),
        ("a.b.c = 1\n" * 100_001, "200000 tables"),
        ("a = [" + "1," * 1_500_000 + "]", "1500000 lines and values"),
        ("a = " + "«" * 200_000 + '"\\' * 200_000, "a value cannot be read"),
    ],
    ids=range(7),
)
def test_toml_that_would_take_minutes_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_toml(text)


@pytest.mark.slow
def test_dots_in_texts_and_decimals_are_not_nesting():
    dots = "a." * 100
    text = f"a = '{dots}'  # {dots}\nb = [{'1.5, ' * 200_001}]"
    assert parse_toml(text) == {"a": dots, "b": [1.5] * 200_001}


@pytest.mark.parametrize("text", ["a = [" + "'x'," * 5000 + "]", "".join(f"k{n} = 1\n" for n in range(5000))], ids="ab")
def test_checking_stops_at_a_thousand_problems_and_says_so(text):
    with pytest.raises(InputError) as raised:
        source = Source.from_toml(text)
        source.root.items("a", whole())
        source.check()
    first, *others = raised.value.problems
    assert (str(first.cause), len(others)) == ("checking stopped at 1000 problems", 1000)


def test_a_name_with_accents_needs_no_quotes_as_a_key():
    text = '[units.équipe]\nDéraa = "é = 1"  # é.\nb = { Muñoz.x = 1.5 }'
    assert parse_toml(text) == {"units": {"équipe": {"Déraa": "é = 1", "b": {"Muñoz": {"x": 1.5}}}}}


@pytest.mark.parametrize("failure", [PermissionError(13, "Access is denied"), KeyboardInterrupt()])
@pytest.mark.parametrize("failing_move", range(6))
def test_a_set_of_files_is_never_left_mixed(tmp_path, monkeypatch, failure, failing_move):
    write_files({tmp_path / "a": "older", tmp_path / "c": "older"})
    write_files({tmp_path / "a": "old", tmp_path / "c": "old"})
    move, moves = Path.replace, itertools.count()

    def failing(source, target):
        if next(moves) == failing_move:
            raise failure
        return move(source, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises((InputError, KeyboardInterrupt)):
        write_files({tmp_path / name: "new" for name in ("a", "new/b", "c")})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"old", "c": b"old"}


def test_a_folder_that_denies_writing_is_tried_once(tmp_path, monkeypatch):
    """On Windows, `tempfile` would go on trying other names."""
    tries = []

    def deny(*arguments, **_):
        tries.append(arguments)
        raise PermissionError(13, "Access is denied")

    with monkeypatch.context() as denying:
        denying.setattr(os, "mkdir", deny)
        with pytest.raises(InputError, match="reports: the file cannot be written: Access is denied"):
            check_folder(tmp_path / "reports")
    assert len(tries) == 1
    check_folder(tmp_path / "reports")
    assert list(tmp_path.iterdir()) == []
