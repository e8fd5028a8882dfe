import base64
import gzip
import math
import struct
import zlib
from fractions import Fraction
from itertools import combinations, product

import pytest

from etatmajor import InputError, supply
from etatmajor.formats.importing.detection import understand
from etatmajor.formats.supply import read_position
from tests.importing.samples import TILESET, imported, layer, said, tmj, tmx, write

ROWS = [[1, 2, 3], [0, 1 | 0x80000000, 2 | 0x10000000]]
CELLS = [cell for row in ROWS for cell in row]
PACKED = struct.pack("<6I", *CELLS)
TERRAIN = {"00.00": "clear", "01.00": "dense forest", "02.00": "sea", "01.01": "clear", "02.01": "dense forest"}


@pytest.fixture
def load(tmp_path):
    def run(content):
        found, position = imported(write(tmp_path, {"front.tmx": content}) / "front.tmx", tmp_path / "out")
        return found, position.map

    return run


def packed(data, compression=""):
    data = f'<data encoding="base64" compression="{compression}">\n {base64.b64encode(data).decode()}\n</data>'
    return tmx(f'<layer width="3" height="2">{data}</layer>')


@pytest.mark.parametrize(
    "content",
    [
        tmx(layer(ROWS)),
        tmx(f"<group><group>{layer(ROWS)}</group></group>"),
        tmx('<layer width="3" height="2"><data>' + "".join(f'<tile gid="{n}"/>' for n in CELLS) + "</data></layer>"),
        packed(PACKED),
        packed(zlib.compress(PACKED), "zlib"),
        packed(gzip.compress(PACKED), "gzip"),
        tmx(layer(ROWS)).encode("utf-16"),
        tmj([{"type": "tilelayer", "width": 3, "height": 2, "data": [1.0, *CELLS[1:]]}]),
        tmj([{"type": "tilelayer", "width": 3, "height": 2, "data": base64.b64encode(PACKED).decode()}]),
        tmj([{"type": "tilelayer", "chunks": [{"x": 0, "y": 0, "width": 3, "height": 2, "data": CELLS}]}], infinite=1),
    ],
    ids=range(10),
)
def test_every_way_to_save_gives_the_same_map(load, content):
    found, board = load(content)
    assert (board.hexes, found.counts["hexes"]) == (TERRAIN, 5)
    assert board.costs[board.terrain] == {"leg": None, "track": None, "truck": None}
    assert (board.costs["dense forest"]["truck"], board.costs["sea"]["leg"]) == (3, None)


@pytest.mark.parametrize(("axis", "index", "left", "top"), list(product("xy", ["odd", "even"], [0, -3], [-2, -1])))
def test_hexes_touch_as_they_do_in_tiled(load, axis, index, left, top):
    chunk = f'<chunk x="{left}" y="{top}" width="4" height="4">{",".join(map(str, range(101, 117)))}</chunk>'
    _, board = load(tmx(f'<layer><data encoding="csv">{chunk}</data></layer>', axis, index, infinite=1))

    def drawn(hex):
        row, column = divmod(int(board.hexes[hex].removeprefix("tile ")) - 101, 4)
        line, place = (column + left, row + top) if axis == "x" else (row + top, column + left)
        return 30 * line, 36 * place + 18 * (line % 2 == (index == "odd"))

    assert (len(board.hexes), board.grid.pointy, board.grid.rows_down) == (16, axis == "y", True)
    for one, other in combinations(board.hexes, 2):
        touch = board.grid.distance(board.grid.cell[one], board.grid.cell[other]) == 1
        assert touch == (math.dist(drawn(one), drawn(other)) < 40)


def test_the_topmost_known_terrain_wins(load):
    layers = layer([[1, 1, 5, 0, 0]]) + layer([[4, 5, 0, 0, 99]], 'name="Hills"') + layer([[3] * 5], 'visible="0"')
    found, board = load(tmx(layers))
    assert [board.hexes[f"0{n}.00"] for n in range(5)] == ["marécage", "clear", "lava", "sea", "hills"]
    assert board.costs["marécage"] == {"leg": 2, "track": None, "truck": Fraction(5, 2)}
    assert "unknown terrain is taken as open: lava" in said(found)
    assert "known terrain are left out: lava" in said(found)


def test_tilesets_are_told_apart_by_their_first_number(load):
    brush = '<wangsets><wangset><wangcolor name="Sand"/><wangcolor name="Swamp"/>'
    brush += '<wangtile tileid="1" wangid="0,2,0,2,0,1,0,2"/></wangset></wangsets>'
    dear = '<tile id="0" type="Clear"><properties><property name="leg" value="4"/></properties></tile>'
    _, board = load(tmx(layer([[1, 7, 8]]), tileset=f'<tileset firstgid="7">{dear}{brush}</tileset>{TILESET}'))
    assert board.hexes == {"00.00": "clear", "01.00": "clear (2)", "02.00": "swamp"}
    assert board.costs["clear (2)"]["leg"] == 4


def test_objects_become_places_lines_and_rivers(load):
    objects = """<objectgroup offsetx="30"><object name="Évora" x="20" y="70"/><object id="7" x="1" y="1"/>
    <object name="Évora" gid="1" x="-30" y="72" width="40" height="36"/><object name="Far" x="900" y="0"/>
    <object type="Railway" x="-10" y="18"><polyline points="0,0 0,72"/></object>
    <object name="Blue river" x="5" y="0"><polyline points="0,0 0,50"/></object></objectgroup>"""
    found, board = load(tmx(layer([[1] * 3] * 3) + layer([[0, 0, 6], [0, 0, 6], [0] * 3]) + objects))
    assert board.places == {"Évora": "01.01", "Évora (2)": "00.01"}
    assert [(line.kind, line.hexes) for line in board.lines] == [
        ("road", ("02.00", "02.01")),
        ("rail", ("00.00", "00.01", "00.02")),
    ]
    assert board.hexsides == {"river": (("00.00", "01.00"), ("00.01", "01.00"))}
    assert "left out: #7, Far" in said(found)


def test_supply_is_traced_once_the_example_is_filled_in(load, tmp_path):
    load(tmx(layer([[1, 3, 3, 1]])))
    path = tmp_path / "out/position.toml"
    head, _, example = path.read_text(encoding="utf-8").partition("like this:")
    path.write_text(head + example.replace("# ", "") + 'Cut = { hex = "03.00" }', encoding="utf-8")
    result = supply.trace(read_position(path), "allies")
    assert {name: unit.status for name, unit in result.units.items()} == {"1 Bde": "draw", "Cut": "out"}


def test_a_tileset_is_read_only_within_what_was_given(tmp_path):
    front = tmx(layer([[1]]), tileset='<tileset firstgid="1" source="..\\Tiles\\ground.tsx"/>')
    write(tmp_path, {"maps/front.tmx": front, "maps/other.tmx": tmx(layer([[2]])), "tiles/ground.tsx": TILESET})
    alone = understand(tmp_path / "maps/front.tmx")
    assert alone.details["terrain"] == {"tile 1": 1}
    assert "and choose front.tmx" in said(alone)
    assert understand(tmp_path, file="front.tmx").details["terrain"] == {"clear": 1}
    with pytest.raises(InputError, match=r"give only one: maps/front.tmx, maps/other.tmx"):
        understand(tmp_path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tmx(layer(ROWS)).replace("hexagonal", "isometric"), "this one is isometric"),
        (tmx(layer(ROWS)).replace('staggeraxis="x"', ""), "staggeraxis is missing"),
        (tmx(layer(ROWS)).replace("1,2,3", "1,2"), r"layers\[1\]: the layer is damaged: it should hold 6"),
        (tmx(layer(ROWS)).replace("1,2,3", "1,x,3"), "the layer is damaged"),
        (tmx(layer([[0]])), "no tile in any layer"),
        (packed(b"x", "zstd"), "zstd cannot be read; in Tiled's map properties"),
        (packed(zlib.compress(bytes(10**7)), "zlib"), "the layer is damaged"),
        (packed(zlib.compress(PACKED)[:-3], "zlib"), "the layer is damaged"),
        (tmx('<layer width="99999" height="99999"/>'), "limit of 2000000 cells"),
        (tmx(layer([[1]]) + layer([[1]], 'x="900" y="900"')), "limit of 500000 hexes"),
        (tmx("<group>" * 60 + "</group>" * 60), "nested too deeply"),
        (tmj([])[:-9], "line 1: the JSON is damaged"),
        (tmj([{"type": "tilelayer", "chunks": [{"x": None, "width": 1, "height": 1}]}]), "x: expected a number"),
    ],
    ids=range(13),
)
def test_refusals(load, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)
