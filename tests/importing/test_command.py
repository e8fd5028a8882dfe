"""The command, its folder, and its guards."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from etatmajor import InputError
from etatmajor.formats.importing import archives
from etatmajor.formats.importing.detection import understand
from etatmajor.formats.importing.vassal import replay
from tests.importing.samples import GAME, TILESET, TRIPLEA, build_file, game, layer, piece, tmx, vsav, write, zipped
from tests.manual import blocks

SAVE = vsav(game(piece(1, "Axis", at=("Main", 15, 17))))
LAUGHS = '<!DOCTYPE map [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><map>&b;</map>'


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_json_and_preview(cli, tmp_path):
    write(tmp_path / "in", TRIPLEA)
    summary = json.loads(cli("import", "in", "--out", "out", "--json", "--preview").stdout)
    assert (summary["format"], summary["regions"], summary["borders"]) == ("triplea", 6, 3)
    assert summary["files"] == ["position.toml", "atlas.json"]
    assert not Path("out").exists()
    assert re.search(r"Régions terrestres +6", cli("import", "in", "--out", "out", "--lang", "fr").stdout)


def test_importing_again_never_loses_the_users_work(cli, tmp_path):
    def again(rows, code=0):
        write(tmp_path, {"a.tmx": tmx(layer(rows))})
        return cli("import", "a.tmx", "--out", "out", code=code)

    again([[1, 1]])
    write(tmp_path, {"out/position.toml": "mine"})
    again([[1, 2]])
    assert b"dense forest" in contents("out")["map.toml"]
    assert contents("out")["position.toml"] == b"mine"
    write(tmp_path, {"out/map.toml": "mine too"})
    before = contents("out")
    assert "map.toml: importing would lose" in again([[1, 3]], code=2).stderr
    assert contents("out") == before


def test_a_position_that_was_there_first_is_kept(cli, tmp_path):
    write(tmp_path, TRIPLEA | {"out/position.toml": "mine"})
    cli("import", "map", "--out", "out", code=2)
    assert contents("out") == {"position.toml": b"mine"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"Dear Anne", "no TripleA map, Tiled map, or VASSAL save or log was recognised"),
        (TILESET, "was recognised"),
        (SAVE, "give the .vmod file too"),
        (zipped({"buildFile": build_file()}), "this is a VASSAL module"),
        (zipped(TRIPLEA)[:-40], "the zip is damaged"),
        (zipped(TRIPLEA | {"../../evil.txt": "x"}), "leads out of it: ../../evil.txt"),
        (zipped(TRIPLEA | {"C:\\evil.txt": "x"}), "leads out of it"),
        (zipped(TRIPLEA, zipfile.ZIP_BZIP2), "packed in an unusual way"),
        (LAUGHS, "declares entities"),
        ('<!DOCTYPE map [<!ENTITY a SYSTEM "notes.txt">]><map>&a;</map>', "declares entities"),
        ('<!DOCTYPE map [<!ATTLIST layer name CDATA "long">]><map/>', "default values"),
        ("<map>" + "<a/>" * 300_001, "limit of 300000 elements"),
        ('{"layers": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=range(14),
)
def test_a_refusal_names_its_cause_and_writes_nothing(cli, tmp_path, content, cause):
    write(tmp_path, {"in": content})
    assert cause in cli("import", "in", "--out", "out", code=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in"]


def test_wrong_paths(cli, tmp_path):
    write(tmp_path, {"a.vsav": SAVE, "game.xml": GAME})
    assert "gone: there is no such file" in cli("import", "gone", "--out", "out", code=2).stderr
    assert "not a VASSAL module" in cli("import", "a.vsav", "--module", "game.xml", "--out", "out", code=2).stderr
    assert "choose (--file) from a.vsav, game.xml" in cli("import", ".", "--file", "b", "--out", "out", code=2).stderr
    assert "cannot be written" in cli("import", "game.xml", "--out", "a.vsav", code=2).stderr


@pytest.mark.slow
def test_a_zip_cannot_expand_without_limit(tmp_path, monkeypatch):
    write(tmp_path, {"big.zip": zipped(TRIPLEA | {"map/polygons.txt": b" " * (51 * 2**20)})})
    with pytest.raises(InputError, match=r"polygons\.txt: the file is larger than the limit of 50 MB"):
        understand(tmp_path / "big.zip")
    monkeypatch.setattr(archives, "MOST_IN_ALL", 1)
    write(tmp_path, {"many.zip": zipped({f"{n}.xml": " " * 2**16 for n in range(20)})})
    with pytest.raises(InputError, match="its files are above the limit"):
        understand(tmp_path / "many.zip")


@pytest.mark.parametrize("source", ["link.tsx", "{outside}", "sub/../../ground.tsx"])
def test_nothing_outside_the_folder_is_read(tmp_path, source):
    outside = write(tmp_path, {"ground.tsx": TILESET}) / "ground.tsx"
    tileset = f'<tileset firstgid="1" source="{source.format(outside=outside)}"/>'
    folder = write(tmp_path / "maps", {"a.tmx": tmx(layer([[1]]), tileset=tileset)})
    try:
        (folder / "link.tsx").symlink_to(outside)
    except OSError:
        pytest.skip("no symbolic links here")
    assert understand(folder).details["terrain"] == {"tile 1": 1}


def test_the_manual_has_a_pieces_file_that_reads(tmp_path):
    (kinds,) = blocks("import.md", "toml")
    write(tmp_path, {"a.vsav": vsav(game(piece(1, "Pz Bn 3", at=("Main", 15, 17)))), "buildFile": build_file()})
    found = understand(tmp_path, remembered={"pieces.toml": kinds})
    assert '"Pz Bn 3" = { hex = "01.01", re = 0.5, rating = 4 }' in found.files["position.toml"]


def test_a_preview_needs_no_folder_and_an_import_does(cli):
    write(Path(), {"a.tmx": tmx(layer([[1]]))})
    assert "Hexes" in cli("import", "a.tmx", "--preview").stdout
    assert cli("import", "a.tmx", code=2).stderr.startswith("--out: give the folder")


def test_a_save_is_refused_as_soon_as_it_passes_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(replay, "MOST_PIECES", 2)
    pieces = [piece(number, "Inf") for number in range(3)]
    write(tmp_path, {"a.vsav": vsav(game(*pieces, "+/damaged")), "buildFile": build_file()})
    with pytest.raises(InputError, match="limit of 2 pieces"):
        understand(tmp_path)
    monkeypatch.setattr(replay, "LONGEST_COMMAND", 10)
    with pytest.raises(InputError, match="limit of 10 characters"):
        understand(tmp_path)
