"""The parts that the board and the pictures are made of."""

import io
import math
import random
from dataclasses import replace
from itertools import combinations, product

import pytest
from PIL import Image, ImageChops

from etatmajor.formats.examples import example_folder
from etatmajor.formats.supply import read_example, read_plan
from etatmajor.reports import svg
from etatmajor.reports.supply import canvas, draw_bill, draw_haul, draw_position, draw_trace, png, to_png
from etatmajor.reports.supply.canvas import HEX, RADIUS, Canvas, Plane, chains
from etatmajor.reports.supply.map import pieces
from etatmajor.reports.supply.map.counters import draw_face, face_of
from etatmajor.reports.supply.map.lettering import draw_names
from etatmajor.reports.supply.map.pieces import Pieces
from etatmajor.reports.supply.map.routes import lay
from etatmajor.reports.supply.map.style import side_looks
from etatmajor.reports.supply.map.terrain import draw_terrain
from etatmajor.reports.supply.map.ways import draw_lines
from etatmajor.reports.supply.words import Words
from etatmajor.supply import HQ, Unit, bill, haul, trace
from etatmajor.supply.grid import Grid, Sheet
from etatmajor.supply.position import Port, Transport
from tests.supply.positions import corridor, full_position
from tests.supply.test_commands import texts


def on_grid(grid, **map):
    position = corridor("")
    return replace(position, sides={}, map=replace(position.map, grid=grid, hexes={}, hexsides={}, lines=(), **map))


def letters(part):
    """The box of a name, from the top of its capitals to its baseline."""
    return part["x"], part["y"] - 0.33 * part["size"], part["width"] / 1.04, 0.66 * part["size"]


def overlap(one, other):
    return all(abs(one[axis] - other[axis]) < (one[axis + 2] + other[axis + 2]) / 2 - 1 for axis in (0, 1))


@pytest.mark.parametrize(
    ("shifted", "pointy", "mirrored"), list(product(["even", "odd"], [False, True], [False, True]))
)
def test_an_outline_encloses_its_hexes_and_a_hexside_parts_its_two(shifted, pointy, mirrored):
    grid = Grid((Sheet((0, 0), (6, 6)),), shifted, pointy, mirrored, mirrored)
    plane, cells = Canvas(on_grid(grid, places={})), set(random.Random(1).sample(sorted(grid.cells), 30))
    sides = [side for loop in plane.outlines(cells) for side in zip(loop, [*loop[1:], loop[0]], strict=True)]
    area = sum(x * v - u * y for (x, y), (u, v) in sides) / 2
    assert area / (1.5 * RADIUS * HEX) == pytest.approx(30, abs=0.3)
    for cell in cells:
        for other in grid.around[cell][1:]:
            distances = [math.dist(end, plane.at(one)) for end in plane.hexside(cell, other) for one in (cell, other)]
            assert distances == pytest.approx([RADIUS] * 4, abs=1)


def test_a_network_is_cut_at_junctions_and_stops_and_keeps_its_rings():
    joins = [(1, 2), (2, 3), (3, 4), (3, 5), (5, 6), (7, 8), (8, 9), (9, 7)]
    assert list(chains(joins, {5})) == [[1, 2, 3], [3, 4], [3, 5], [5, 6], [7, 8, 9, 7]]


def test_no_name_of_the_levant_touches_a_counter_or_another_name():
    position = read_example("levant-1941")
    plane = Plane(position)
    pieces = Pieces(plane, Words(position))
    names = draw_names(plane, pieces.room([]))
    assert " ".join(name["text"] for name in names) == " ".join(position.map.place_at.values())
    boxes, counters = list(map(letters, names)), [(*plane.at(cell), 52, 50) for cell in pieces.stacks]
    assert [pair for pair in [*combinations(boxes, 2), *product(boxes, counters)] if overlap(*pair)] == []


def test_the_names_of_neighbouring_towns_keep_apart_and_inside_the_picture():
    grid = Grid((Sheet((1, 1), (5, 4)),))
    position = on_grid(grid, places={f"Villeneuve{n}": hex for n, hex in enumerate(grid.label.values())})
    canvas = Canvas(position)
    boxes = list(map(letters, draw_names(canvas, Pieces(canvas, Words(position)).room([]))))
    assert len(boxes) == 20
    assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    assert all(width / 2 - 1 <= x <= canvas.width - width / 2 + 1 for x, _, width, _ in boxes)


def test_each_thing_that_a_counter_tells_changes_its_shapes_and_not_only_its_colours():
    plain = Unit("A", "10.10")
    changes = [
        *({"mobility": mobility} for mobility in ("leg", "track", "truck")),
        *({"mode": mode} for mode in ("move", "strat", "reserve", "disorganized", "exploit")),
        *({"stocks": stocks} for stocks in ("low", "exhausted")),
        *({"hq": HQ(8, "truck", move_range=4), "face": face} for face in ("combat", "move")),
        *({"steps": steps, "full_steps": full} for steps, full in [(2, 2), (1, 2), (5, 6), (4, 6)]),
        *({key: 3} for key in ("re", "rating", "barrage")),
        *({key: True} for key in ("engineer", "out_of_supply")),
        {"can_attack": False},
        {"mode": "reserve", "face": "combat"},
    ]
    look = side_looks(["allies"])["allies"]
    faces = [face_of(replace(plain, **change), look, None, False) for change in changes]
    faces += [face_of(plain, look, status, False) for status in ("draw", "throw", "eats", "out")]
    faces.append(face_of(plain, look, None, True))

    def shapes(parts):
        return tuple(
            shapes(part["parts"]) if "parts" in part else (part.get("d") or part["text"], "fill" in part)
            for part in parts
        )

    drawn = [shapes(draw_face(face, "en").parts) for face in faces]
    assert len(set(drawn)) == len(drawn)


def test_the_axis_has_the_same_colour_wherever_it_is_listed():
    assert side_looks(["Axis", "soviet"])["Axis"] == side_looks(["allies", "axis"])["axis"]


def test_a_picture_shows_the_pieces_of_logistics_and_the_routes_that_it_is_given():
    position = corridor('A = { hex = "10.20" }').with_side(
        "allies",
        transports={"T": Transport("T", "10.20", 2, load=5), "W": Transport("W", "10.21", allowance=10)},
        ports={"10.10": Port(4, 2)},
    )
    trip = {"hexes": ["10.20", "10.21", "10.22"], "label": "<2 SP>", "kind": "trip"}
    alone = {"hexes": ["10.25"], "label": "1T", "kind": "draw"}
    shown = set(texts(draw_position(position, routes=[trip, trip | {"label": "3T"}, alone])))
    assert {"5/8", "0/4", "port, with its hits", "wagons: load and room, in tokens", "<2 SP> · 3T", "1T"} <= shown
    assert "<2 SP>" not in texts(draw_position(position, routes=[trip], area=("10.10", "10.12")))


def test_routes_that_share_a_road_run_side_by_side_whichever_way_they_go():
    hexes = ["10.20", "10.21", "10.22"]
    routes = [(hexes, "trip"), (hexes, "draw"), (hexes[::-1], "trip"), (hexes[::-1], "draw")]
    laid = lay(Plane(corridor("")), [{"hexes": way, "label": "", "kind": kind} for way, kind in routes], set())
    assert all(math.dist(one.points[1], other.points[1]) > 9 for one, other in combinations(laid, 2))


def test_the_throws_of_one_hq_share_their_way_until_they_part():
    throws = [{"hexes": [f"10.{row}" for row in range(20, end)], "label": "", "kind": "throw"} for end in (23, 25, 27)]
    assert len({route.points[1] for route in lay(Plane(corridor("")), throws, set())}) == 1


def test_the_picture_of_a_bill_shows_what_its_dump_pays():
    position = read_example("levant-1941")
    plan = read_plan(example_folder("supply", "levant-1941") / "offensive.toml", position, "allies")
    assert {"−8", "2 SP"} <= set(texts(draw_bill(bill(position, "allies", plan), area=("28.20", "31.29"))))


def test_a_board_that_is_edited_is_drawn_as_a_new_one_would_be():
    def drawn(position):
        plane, words = Plane(position), Words(position)
        names = draw_names(plane, Pieces(plane, words).room([]))
        return draw_terrain(plane, words), draw_lines(plane, words), names

    first = read_example("levant-1941")
    map, grid = first.map, first.map.grid
    beside = [grid.label[grid.around[grid.cell[hex]][1]] for hex in map.place_at]
    allies = first.sides["allies"].units.values()
    moved = first.with_units("allies", [replace(unit, hex=hex) for unit, hex in zip(allies, beside, strict=False)])
    edited = replace(moved, map=replace(map, hexes=map.hexes | dict.fromkeys(beside, "rough"), lines=map.lines[1:]))
    before, after = drawn(first), drawn(edited)
    canvas._shared_tables.cache_clear()
    assert after == drawn(edited)
    assert all(old != new for old, new in zip(before, after, strict=True))


@pytest.mark.slow
def test_the_picture_of_a_haul_says_what_it_brings():
    plan = haul(read_example("levant-1941"), "allies", "21.28", most=4, relays=False)
    shown = " ".join(texts(draw_haul(plan, area=("15.22", "24.29"))))
    assert "Haul to 21.28" in shown
    assert "1 SP can be brought" in shown


@pytest.mark.slow
def test_a_picture_drawn_in_layers_looks_like_one_drawn_at_once(monkeypatch):
    picture = draw_trace(trace(full_position(3), "allies"))
    monkeypatch.setattr(png, "MOST_PIXELS", 400_000)
    whole = Image.open(io.BytesIO(to_png(picture))).convert("RGB")
    monkeypatch.setattr(png, "LAYER_KILOBYTES", 1000)
    monkeypatch.setattr(png, "SMALLEST_LETTERS", 0)
    assert len(list(png._layers(picture, 0))) > 3
    layered = Image.open(io.BytesIO(to_png(picture)))
    assert ImageChops.difference(whole, layered).convert("L").getextrema()[1] < 12


def test_a_scan_with_more_pixels_than_the_png_is_shrunk_in_place(monkeypatch):
    scan, saved = Image.new("RGB", (900, 600), "blue"), io.BytesIO()
    scan.paste("red", (450, 0, 900, 600))
    scan.save(saved, "PNG")
    picture = svg.picture(90, 60, "", svg.image(saved.getvalue(), "image/png", 900, 600, transform="scale(0.1)"))
    monkeypatch.setattr(png, "MOST_PIXELS", 5400)
    assert "image/jpeg" in png._SCAN.sub(png._smaller_scan, picture)
    drawn = Image.open(io.BytesIO(to_png(picture)))
    assert drawn.getpixel((40, 58))[:3] == pytest.approx((0, 0, 255), abs=12)
    assert drawn.getpixel((88, 1))[:3] == pytest.approx((255, 0, 0), abs=12)


def test_a_crowded_picture_shows_each_stack_as_one_plain_counter(monkeypatch):
    result = trace(full_position(3), "allies")
    stacks = {unit.hex for side in result.position.sides.values() for unit in side.units.values()}
    assert ">U1<" in draw_trace(result)
    monkeypatch.setattr(pieces, "MOST_NAMED", len(stacks) - 1)
    assert ">U1<" not in draw_trace(result)
    drawn = pieces.Pieces(Canvas(result.position), Words(result.position)).draw()
    assert sum(len(part["at"]) // 2 for part in drawn if "stamp" in part) == len(stacks)
