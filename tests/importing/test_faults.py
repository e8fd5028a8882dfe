"""The files in `faults`, each of which release 1.0.0 got wrong, and files that stand in for others."""

from pathlib import Path

import pytest

from etatmajor import InputError
from etatmajor.formats.campaign import parse_position
from etatmajor.formats.importing import read_import
from tests.importing import samples
from tests.importing.samples import TRIPLEA, board, build_file, game, imported, layer, piece, said, tmx, vsav, write

FAULTS = Path(__file__).with_name("faults")
POINTER = (FAULTS / "tiled-lfs-pointer/ground.tsx").read_bytes()
PLAIN = game(piece(1, "Axis Inf", at=("Main", 45, 34)))
LOG = game(piece(1, "Axis Inf", at=("Main", 15, 17)), steps=["M/1/Main/45/34"])
FRONT = tmx(layer([[1]]), tileset='<tileset firstgid="1" source="a.tsx"/>')


def test_zones_give_their_letters():
    found = read_import(FAULTS / "vassal-zone-letters")
    assert [(each["hex"], each["printed"]) for each in found.details["placed"]] == [("A03.02",) * 2, ("B05.02",) * 2]
    assert "board.png" in found.files


def test_a_layer_that_a_property_hides():
    found = read_import(FAULTS / "vassal-layer-only-if")
    assert found.details["placed"][0]["faces"] == []
    assert "out_of_supply" not in found.files["position.toml"]


def test_a_line_end_after_a_save():
    turn, control = (read_import(FAULTS / f"vassal-trailing-newline/{name}.sav") for name in ("turn", "control"))
    assert (turn.details, turn.counts["on_hexes"]) == (control.details, 1)


def test_hexes_of_an_odd_height(tmp_path):
    _, position = imported(FAULTS / "tiled-odd-size", tmp_path)
    assert position.map.places == {"Town 4-4": "04.04", "Town 4-30": "04.30", "Town 38-38": "38.38"}


def test_allied_players_join_their_side():
    position = parse_position(read_import(FAULTS / "triplea-split-alliances").files["position.toml"])
    assert list(position.owners.values()) == ["axis", "axis", "allies", "allies", "axis", "allies"]


def test_a_side_that_is_made_up_is_named():
    warnings = said(read_import(FAULTS / "triplea-invented-side"))
    assert "the side axis, so it is made up and starts empty" in warnings
    assert "hidden or do nothing in TripleA, but are on a side here: Natives" in warnings


def wrapped(data):
    return b"\r\n".join(data[at : at + 76] for at in range(0, len(data), 76))


@pytest.mark.parametrize(
    "content",
    [
        f"\r\n{PLAIN} \r\n\r\n",
        f"{LOG}\n",
        PLAIN.encode("utf-16"),
        PLAIN.encode("utf-8-sig") + b"\r\n\x1a",
        wrapped(samples.obfuscated(PLAIN)),
        vsav(f"{LOG}\n"),
    ],
    ids=range(6),
)
def test_a_save_that_went_through_an_editor_or_a_mail(tmp_path, content):
    write(tmp_path, {"turn.txt": content, "buildFile": build_file()})
    assert [each["hex"] for each in read_import(tmp_path / "turn.txt").details["placed"]] == ["02.01"]


def test_a_save_with_no_board_takes_the_only_one(tmp_path):
    found, _ = imported(
        write(tmp_path, {"a.vsav": vsav("begin_save\x1bend_save"), "buildFile": build_file()}), tmp_path
    )
    assert "the save holds no piece\nthe save names no board, so the module's usual one is taken" in said(found)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.tmx": FRONT, "a.tsx": POINTER}, "a.tsx: this is a Git LFS pointer"),
        ({"a.tmx": FRONT, "a.tsx": "/annex/objects/SHA256E-s9--0.tsx"}, "a.tsx: this is a git-annex pointer"),
        ({"a.tmx": FRONT, "a.tsx": "\n<!DOCTYPE html><p>a.tsx<br>"}, "a.tsx: this is a web page"),
        ({"a.tmx": FRONT, "a.tsx": "export default 1"}, "a.tsx: this is not one of Tiled's files"),
        ({"a.tmx": FRONT, "a.tsx": ""}, "a.tsx: the file is empty"),
        ({"a.tmx": POINTER}, "a.tmx: this is a Git LFS pointer"),
        (TRIPLEA | {"map/polygons.txt": POINTER}, "polygons.txt: this is a Git LFS pointer"),
        ({"a.vsav": POINTER, "buildFile": build_file()}, "a.vsav: this is a Git LFS pointer"),
        ({"a.vsav": vsav(PLAIN), "m.vmod": POINTER}, "m.vmod: this is a Git LFS pointer"),
        ({"a.vsav": b"7z\xbc\xaf\x27\x1c\0", "buildFile": build_file()}, "packed with 7z"),
        ({"a.vsav": "", "buildFile": build_file()}, "the file is empty"),
        ({"a.vsav": samples.zipped({"a.txt": "a"}), "buildFile": build_file()}, "this zip holds no saved game"),
        ({"a.vlog": vsav("LOG\tM/1/Main/1/1"), "buildFile": build_file()}, "this log has no starting position"),
        (
            {"a.vsav": vsav("begin_save\x1bend_save"), "buildFile": build_file(board(), board(name="East"))},
            "the save does not say which board Main uses",
        ),
    ],
    ids=range(14),
)
def test_a_sound_file_is_not_called_damaged(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause):
        read_import(write(tmp_path, files))


def test_a_saved_game_of_triplea(tmp_path):
    with pytest.raises(InputError, match="saved game of TripleA"):
        read_import(write(tmp_path, {"a.tsvg": b"\x1f\x8b\x08\0"}) / "a.tsvg")


@pytest.mark.parametrize(
    ("image", "why"), [(POINTER, "this is a Git LFS pointer"), ("<svg/>", "it cannot be read as a")]
)
def test_a_board_image_that_is_something_else(tmp_path, image, why):
    write(tmp_path, {"a.vsav": vsav(PLAIN), "buildFile": build_file(board(image="w.png")), "images/w.png": image})
    assert f"the board image w.png is left out: {why}" in said(read_import(tmp_path))
