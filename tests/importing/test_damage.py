"""Whatever is done to a file, it is refused cleanly or gives files that the product reads."""

import json
import os
import random
import re
import shutil

import pytest

from etatmajor import InputError
from etatmajor.formats import campaign, supply
from etatmajor.formats.importing.detection import understand
from etatmajor.reports.importing import import_document, import_json
from etatmajor.reports.language import Language
from tests.importing import samples
from tests.importing.samples import PASSWORD, TRIPLEA, board, build_file, element, hex_grid, layer, numbering, zipped
from tests.importing.test_triplea_options import attachment, more, variables
from tests.importing.test_vassal_pieces import WEEK

TRIALS = int(os.environ.get("ETATMAJOR_TEST_TRIALS", "40"))
ODD = ["", "0", "-1", "7", "1e9", "-999999999", "0.011", "nan", "9" * 5000, "é", "x" * 400, "true", "null", "[]", "{}"]
ODD += ["../..", "\\", "\t", "\x1b", "&#10;", "\\ud800", "*", "#", "rail", "neutral", "'", "Axis", "Main", "[1]", " "]

OBJECTS = """<objectgroup><object name="A" x="9" y="9" rotation="5"/>
<object type="river" x="35" y="0"><polyline points="0,0 0,50"/></object>
<object type="road" x="5" y="9"><polyline points="0,0 60,50"/></object></objectgroup>"""
CHUNK = {"type": "tilelayer", "chunks": [{"x": -1, "y": 0, "width": 2, "height": 2, "data": [1, 2, 3, 0]}]}
ZONE = element(
    "a.Zone",
    hex_grid(numbering(hOff=-4, vDescend="true")),
    name="B",
    locationFormat="C$gridLocation$",
    path="150,0;300,0;300,204;150,204",
)
STEPS = ["M/2/Main/75/85/1/Main/45/68", "D/12/Main;135;153;4/Main;135;153", "-/3"]
VASSAL = {
    "savedGame": samples.game(*WEEK, steps=STEPS),
    "buildFile": build_file(board(element("a.ZonedGrid", ZONE, hex_grid(numbering(vDescend="true"))))),
    "pieces.toml": '[[kinds]]\n"Pz *" = { side = "Axis", re = 2, faces = { "Mode:2" = { tokens = 3 } } }\n',
}
LOOP = attachment("@A@", "territory", ("victoryCity", "2"), foreach="$A$")
TREATY = element("relationship", type="Allied", player1="Reds", player2="Greys")
FORT = '<objectgroup offsetx="3"><object template="a.tx" x="9" y="40"/></objectgroup>'
SOURCES = {
    "triplea": TRIPLEA | {"map/games/isthmus.xml": more(LOOP, TREATY, variables=variables(A=["Sud", "Isle"]))},
    "template": {
        "a.tmx": samples.tmx(layer([[1, 2], [3, 4]], 'offsetx="30" offsety="18"') + FORT),
        "a.tx": '<template><tileset firstgid="1" source="a.tsx"/><object name="Fort" gid="1" width="9"/></template>',
        "a.tsx": '<tileset objectalignment="top" tilewidth="9" tileheight="9"><tileoffset x="1" y="2"/></tileset>',
    },
    "tmx": {"a.tmx": samples.tmx(layer([[1, 2, 3], [4, 5, 6], [1, 1, 6]]) + OBJECTS)},
    "tmj": {"a.tmj": samples.tmj([CHUNK, {"type": "objectgroup", "objects": [{"name": "A", "x": 9, "y": 9}]}])},
    "vassal": VASSAL,
    "zip": {"a.zip": zipped(VASSAL | {"savedGame": samples.obfuscated(VASSAL["savedGame"])})},
}
TARGETS = [(kind, name) for kind, files in SOURCES.items() for name in files]


def damaged(content, chance):
    """Mostly a word or number changed, which gets past the parser to the checks behind it."""
    data = content.encode() if isinstance(content, str) else content
    for _ in range(chance.randint(1, 2)):
        words = [found.span() for found in re.finditer(rb"[\w.-]+", data) if data[found.end() :][:1] != b"="]
        start, end = chance.choice(words or [(0, 0)])
        other = data[slice(*chance.choice(words or [(0, 0)]))].replace(PASSWORD.encode(), b"")
        if chance.random() < 0.2 or isinstance(content, bytes):
            start = chance.randrange(len(data) + 1)
            end, other = start + chance.choice([1, 1, 1, 40, len(data)]), chance.randbytes(1)
        elif chance.random() < 0.7:
            other = chance.choice(ODD).encode()
        data = data[:start] + other + data[end:]
    return data


@pytest.mark.parametrize(("kind", "name"), TARGETS)
@pytest.mark.slow
def test_damage(tmp_path, kind, name):
    chance, source, out = random.Random(name), samples.write(tmp_path / "in", SOURCES[kind]), tmp_path / "out"
    refused = 0
    for _ in range(TRIALS):
        samples.write(source, {name: (data := damaged(SOURCES[kind][name], chance))})
        remembered = {name: data.decode(errors="replace")} if name == "pieces.toml" else {}
        try:
            found = understand(source / name if kind == "zip" else source, remembered=remembered)
        except InputError as error:
            assert all(problem.file for problem in error.problems)
            assert PASSWORD not in str(error)
            refused += 1
            continue
        assert import_document(found, Language())
        assert PASSWORD not in json.dumps(import_json(found, Language()), allow_nan=False) + str(found.files)
        shutil.rmtree(out, ignore_errors=True)
        samples.write(out, found.files)
        if found.game == "campaign":
            campaign.read_atlas(campaign.read_position(out / "position.toml").map)
        else:
            supply.read_position(out / "position.toml")
    assert refused < TRIALS or kind == "zip", "the damage never got past the parser"
