"""From pixels to hexes."""

import io
import math
import re
from itertools import combinations, product

import pytest
from PIL import Image

from etatmajor import InputError
from etatmajor.formats.importing.detection import understand
from tests.importing import samples
from tests.importing.samples import board, build_file, centre, element, game, gif, hex_grid, numbering, piece, png, said


@pytest.fixture
def place(tmp_path):
    """Import a piece on each point. Returns what was understood, the position, and what was found for each."""

    def run(points, *boards, edge=0, laid="West\t0\t0", images=None):
        pieces = (piece(n, f"Axis {n}", at=("Main", *point)) for n, point in enumerate(points))
        module = {"buildFile.xml": build_file(*boards, edge=edge)} | {
            f"images/{k}": v for k, v in (images or {}).items()
        }
        samples.write(tmp_path, {"a.vsav": samples.vsav(game(*pieces, boards=laid)), "m.vmod": samples.zipped(module)})
        found, position = samples.imported(tmp_path / "a.vsav", tmp_path / "out", tmp_path / "m.vmod")
        return found, position, found.details["placed"]

    return run


def hexes(placed):
    return [each["hex"] for each in placed]


def assert_same_shape(grid, placed, points):
    """Every piece lies from every other as it does in VASSAL."""
    drawn = [grid.centre(grid.cell[hex]) for hex in hexes(placed)]
    for (a, p), (b, q) in combinations(zip(drawn, points, strict=True), 2):
        assert math.dist([34 * (b[0] - a[0]), 34 * (b[1] - a[1])], [q[0] - p[0], q[1] - p[1]]) < 9


@pytest.mark.parametrize(
    ("keys", "printed", "hex"),
    [
        ({}, "0403", "04.03"),
        ({"stagger": "true"}, "0404", "04.04"),
        ({"hOff": 10, "vOff": -1, "sep": "."}, "13.01", "13.01"),
        ({"hDescend": "true"}, "0703", "07.03"),  # 300 / 34 rounds to 9
        ({"vDescend": "true"}, "0406", "04.06"),  # 204 / 30 rounds to 7
        ({"vDescend": "true", "stagger": "true"}, "0405", "04.05"),
        ({"hType": "A", "hOff": 0, "vLeading": 0}, "D3", "04.03"),
        ({"hType": "A", "hOff": 24}, "BB03", "28.03"),
        ({"first": "V"}, "0304", "04.03"),
    ],
)
def test_numbering(place, keys, printed, hex):
    found, _, (only,) = place([centre(3, 2, 75)], board(hex_grid(numbering(**keys))), edge=75)
    assert (only["raw"], only["printed"], only["hex"]) == ((3, 2), printed, hex)
    assert (f"VASSAL's {printed} is {hex}" in said(found)) == ("hType" in keys or "first" in keys)


@pytest.mark.parametrize(("sideways", "across", "down", "stagger"), list(product(["true", "false"], repeat=4)))
def test_every_numbering_keeps_the_shape_of_the_map(place, sideways, across, down, stagger):
    points = [centre(*raw)[:: -1 if sideways == "true" else 1] for raw in product(range(1, 5), range(1, 4))]
    own = numbering(hDescend=across, vDescend=down, stagger=stagger, hOff=2 if across == down else 1)
    _, position, placed = place(points, board(hex_grid(own, sideways=sideways)))
    assert_same_shape(position.map.grid, placed, points)
    for each in placed:
        assert each["printed"] == "".join(each["hex"].split(".")[:: -1 if sideways == "true" else 1])


@pytest.mark.parametrize(
    ("own", "why"),
    [
        ("", "does not number"),
        (element("game.ObliqueHexGridNumbering"), "its own code"),
        (numbering(vDescend="true"), "need the size"),
    ],
)
def test_an_unknown_numbering_gives_raw_hexes(place, own, why):
    found, position, placed = place([centre(3, 2)], board(hex_grid(own), image="gone.png"))
    assert (hexes(placed), position.map.image) == (["03.02"], None)
    assert why in said(found)
    assert "gone.png" in said(found)


def zone(name, path, *children, **keys):
    return element("a.Zone", *children, name=name, path=path, **keys)


def test_the_first_zone_wins(place):
    zones = zone("Dead", "0,0;60,0;60,60;0,60"), zone("Land", "0,0;90,0;90,99;0,99", useParentGrid="true")
    points = [centre(0, 0), centre(2, 1), centre(5, 3), (400, 20), (centre(5, 3)[0] + 13, centre(5, 3)[1])]
    found, _, placed = place(points, board(element("a.ZonedGrid", *zones, hex_grid(numbering()))))
    assert hexes(placed) == [None, "03.02", "06.04", None, "06.04"]
    assert re.search(r"zones.*: Dead\n.*off the grid.*: Axis 3\n.*far from.*: Axis 4", said(found))


def test_zones_with_their_own_numbers_become_sheets(place):
    west = zone("Map A", "0,0;150,0;150,204;0,204", hex_grid(numbering()))
    east = zone("Map B", "150,0;300,0;300,204;150,204", hex_grid(numbering(hOff=-4)))
    points = [centre(4, 2), centre(5, 2), centre(8, 0)]
    found, position, placed = place(points, board(element("a.ZonedGrid", west, east, hex_grid())))
    assert hexes(placed) == ["A05.03", "B01.03", "B04.01"]
    assert_same_shape(position.map.grid, placed, points)
    assert "VASSAL's" not in said(found).replace("VASSAL's terrain", "")


def test_a_grid_of_another_size_is_not_forced_onto_the_map(place):
    inset = zone("Inset", "200,0;300,0;300,99;200,99", hex_grid(dx=15, dy=17))
    found, _, placed = place([centre(8, 1), centre(1, 1)], board(element("a.ZonedGrid", inset, hex_grid(numbering()))))
    assert hexes(placed) == [None, "02.02"]
    assert "pieces are left out: Inset" in said(found)


def test_boards_side_by_side_are_joined_with_their_images(place):
    boards = board(image="w.png"), board(name="East", image="e")
    images = {"w.png": png(120, 102), "e.gif": gif(120, 102)}
    points = [centre(3, 1), centre(4, 1), centre(7, 0)]
    _, position, placed = place(points, *boards, laid="West\t0\t0\tEast\t1\t0", images=images)
    assert hexes(placed) == ["A04.02", "B01.02", "B04.01"]
    assert_same_shape(position.map.grid, placed, points)
    image = position.map.image
    assert (image.size, image.first, image.last) == ((240, 102), centre(0, 0), centre(7, 2))


def test_a_reversed_board_is_drawn_upside_down_beside_the_main_one(place):
    boards = board(image="w.png"), board(name="East", image="e.png")
    scan = png(120, 102, lambda x, y: 0 if x < 60 and y < 51 else 200)  # dark at its top left
    images = {"w.png": scan, "e.png": scan}
    _, position, _ = place([centre(1, 1)], *boards, laid="West\t0\t0\tEast/rev\t1\t0", images=images)
    joined = Image.open(io.BytesIO(position.map.image.data)).convert("L")
    assert [joined.getpixel(at) for at in ((9, 9), (110, 90), (130, 9), (230, 90))] == [0, 200, 200, 0]


def test_a_reversed_and_magnified_board(place):
    x, y = centre(3, 1)
    scan = png(120, 102)
    point = 10 + 2 * (120 - x), 10 + 2 * (102 - y)
    own = board(image="w.png", magnification=2)
    _, position, placed = place([point], own, edge=10, laid="West/rev\t0\t0", images={"w.png": scan})
    assert (hexes(placed), position.map.image.data, position.map.image.last) == (["04.02"], scan, centre(3, 2))


def test_nothing_is_guessed_on_a_reversed_board_of_unknown_size(place):
    found, _, placed = place([centre(1, 1)], board(image="gone.png"), laid="West/rev\t0\t0")
    assert hexes(placed) == [None]
    assert "upside down: West" in said(found)


def test_a_damaged_image_is_only_a_warning(place):
    found, position, placed = place([centre(1, 1)], board(image="w.gif"), images={"w.gif": gif(120, 102)[:420]})
    assert (hexes(placed), position.map.image) == (["02.02"], None)
    assert "image is damaged" in said(found)


@pytest.mark.parametrize(
    ("own", "laid", "cause"),
    [
        (board(), "North\t0\t0", "the module has no board North"),
        (board(element("a.SquareGrid")), "West\t0\t0", "no map of this game has a hex grid"),
        (board(hex_grid(dx=0)), "West\t0\t0", "HexGrid.dx: expected a length above 0"),
        (board(hex_grid(dx=0.1, dy=0.1)), "West\t0\t0", "limit of 500000 hexes"),
    ],
)
def test_refusals(place, own, laid, cause):
    with pytest.raises(InputError, match=cause):
        place([centre(1, 1)], own, laid=laid)


def test_old_saves_number_their_maps_and_may_not_name_the_board(tmp_path):
    text = "begin_save\x1b" + piece(1, "Axis", at=("Map1", *centre(1, 1))) + "\x1bend_save"
    samples.write(tmp_path, {"old.sav": text, "buildFile": build_file()})
    assert hexes(understand(tmp_path / "old.sav").details["placed"]) == ["02.02"]
