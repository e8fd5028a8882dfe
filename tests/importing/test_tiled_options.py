"""The options of a Tiled map that move or hide something. Hexes are 40 by 36, and 03.03 has its centre at 110, 144."""

import json

import pytest

from tests.importing.samples import imported, layer, said, tmj, tmx, write

GROUND, SEA = layer([[1] * 8] * 8), layer([[3, 3]], 'name="Sea"')


@pytest.fixture
def load(tmp_path):
    def run(content, **others):
        files = {"front.tmx": content} | {name.replace("_", "."): text for name, text in others.items()}
        found, position = imported(write(tmp_path, files) / "front.tmx", tmp_path / "out")
        return position.map, said(found)

    return run


def town(keys, group=""):
    return f'<objectgroup {group}><object name="Town" {keys}/></objectgroup>'


def tileset(keys="", inside="", first=1):
    return f'<tileset firstgid="{first}" name="art" tilewidth="80" tileheight="80" {keys}>{inside}</tileset>'


@pytest.mark.parametrize(
    ("alignment", "right", "down"),
    [
        *[("topleft", -1, -1), ("top", 0, -1), ("topright", 1, -1), ("left", -1, 0), ("center", 0, 0), ("right", 1, 0)],
        *[("bottomleft", -1, 1), ("bottom", 0, 1), ("bottomright", 1, 1), ("unspecified", -1, 1)],
    ],
)
@pytest.mark.parametrize("size", ['width="80" height="80"', ""], ids=["sized", "as its tile"])
def test_a_tile_object_is_aligned_as_its_tileset_says(load, alignment, right, down, size):
    own = town(f'gid="{9 | 2**31}" x="{110 + 40 * right}" y="{144 + 40 * down}" {size}')
    sets = tileset() + tileset(f'objectalignment="{alignment}"', first=9)
    assert load(tmx(GROUND + own, tileset=sets))[0].places == {"Town": "03.03"}


@pytest.mark.parametrize(
    ("inside", "keys"),
    [
        ('<tileoffset x="30" y="0"/>', 'x="-30" y="224" width="160" height="160"'),
        ('<tile id="0"><image source="a.png" width="200" height="10"/></tile>', 'x="10" y="149"'),
        ("", 'x="70" y="104" rotation="90"'),
    ],
)
def test_the_offset_size_and_rotation_of_a_tile_object(load, inside, keys):
    assert load(tmx(GROUND + town(f'gid="1" {keys}'), tileset=tileset("", inside)))[0].places == {"Town": "03.03"}


def test_alignment_and_offset_in_json(load):
    own = {"type": "objectgroup", "objects": [{"name": "Town", "gid": 1, "x": 50, "y": 144, "width": 80, "height": 80}]}
    sets = [{"firstgid": 1, "objectalignment": "center", "tileoffset": {"x": 60, "y": 0}}]
    ground = {"type": "tilelayer", "width": 8, "height": 8, "data": [1] * 64}
    assert load(tmj([ground, own], tilesets=sets))[0].places == {"Town": "03.03"}


@pytest.mark.parametrize(
    "template",
    [
        '<template><tileset firstgid="1" source="art.tsx"/><object name="Fort" gid="1"/></template>',
        json.dumps({"tileset": {"firstgid": 1, "source": "art.tsx"}, "object": {"name": "Fort", "gid": 1}}),
    ],
    ids=["xml", "json"],
)
def test_an_object_takes_from_its_template_what_it_does_not_say(load, template):
    objects = """<objectgroup><object template="fort.tx" x="150" y="104"/>
    <object template="fort.tx" name="Keep" x="120" y="134" width="20" height="20"/></objectgroup>"""
    board, _ = load(tmx(GROUND + objects), fort_tx=template, art_tsx=tileset('objectalignment="topright"'))
    assert board.places == {"Fort": "03.03", "Keep": "03.03"}


@pytest.mark.parametrize(
    ("keys", "group"), [('visible="0"', ""), ('opacity="0"', ""), ("", 'visible="0"'), ("", 'opacity="0"')]
)
def test_a_hidden_object_is_left_out(load, keys, group):
    board, warnings = load(tmx(GROUND + town(f'x="110" y="144" {keys}', group)))
    assert not board.places
    assert "hidden objects are left out: Town" in warnings


def test_a_layer_that_cannot_be_seen_only_fills_gaps(load):
    assert load(tmx(layer([[1, 0]]) + layer([[3, 3]], 'opacity="0"')))[0].hexes == {"00.00": "clear", "01.00": "sea"}


@pytest.mark.parametrize(
    ("axis", "offset", "seas"),
    [
        ("x", 'offsetx="30" offsety="18"', {"01.00", "02.01"}),
        ("x", 'offsety="72"', {"00.02", "01.02"}),
        ("y", 'offsetx="18" offsety="30"', {"00.01", "01.01"}),
        ("x", 'offsetx="3" offsety="-4"', {"00.00", "01.00"}),
    ],
)
def test_an_offset_moves_a_layers_tiles(load, axis, offset, seas):
    board, warnings = load(tmx(f"{GROUND}<group {offset}>{SEA}</group>", axis))
    assert {hex for hex, kind in board.hexes.items() if kind == "sea"} == seas
    assert ("where they are drawn: Sea" in warnings) == ("00.00" not in seas)


def test_objects_stay_on_a_ground_that_is_offset_by_part_of_a_hex(load):
    ground = layer([[1] * 8] * 8, 'offsety="15"')
    assert load(tmx(ground + town('x="110" y="170"')))[0].places == {"Town": "03.03"}


@pytest.mark.parametrize(
    ("shape", "step"),
    [
        ('tilewidth="41" tileheight="37" hexsidelength="20"', 30),
        ('tilewidth="40" tileheight="37" hexsidelength="21"', 30),
        ('tilewidth="41" tileheight="37" hexsidelength="21" tiledversion="1.10.2"', 31),
        ('tilewidth="41" tileheight="37" hexsidelength="21" tiledversion="1.9.2"', 30),
        ('tilewidth="80" tileheight="37" hexsidelength="-20"', 30),
    ],
)
@pytest.mark.parametrize("axis", "xy")
def test_sizes_are_halved_as_tiled_does(load, shape, step, axis):
    at = 40 * step + (40 if "-" in shape else 20), 40 * 36 + 18
    if axis == "y":
        at, shape = at[::-1], shape.replace("width", "@").replace("height", "width").replace("@", "height")
    head = f'<map orientation="hexagonal" staggeraxis="{axis}" staggerindex="odd" {shape}>'
    board, _ = load(head + layer([[1] * 44] * 44) + town(f'x="{at[0]}" y="{at[1]}"') + "</map>")
    assert board.places == {"Town": "40.40"}


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (tmx(layer([[1]], 'name="Far" parallaxx="0.5"')), "parallax of these layers is ignored: Far"),
        (tmx(GROUND, tileset=tileset("", '<tileoffset x="0" y="30"/>')), "their tiles keep their cells: art"),
        (tmx(GROUND + town('template="gone.tx" x="9" y="9"')), "objects may be misplaced: gone.tx"),
        (tmx(GROUND + town('gid="1" x="9" y="9"'), tileset='<tileset firstgid="1" source="a"/>'), "a hex out: Town"),
    ],
    ids=range(4),
)
def test_what_is_not_followed_is_named(load, content, warning):
    assert warning in load(content)[1]
