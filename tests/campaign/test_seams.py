"""On a map whose edges meet, arrows and borders take the short way."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
import shapely

from etatmajor.campaign import MoveKind, resolve, view
from etatmajor.core.dice import RandomDice
from etatmajor.formats.campaign import parse_position, read_atlas, read_orders
from etatmajor.reports.campaign.map.arrows import arrows
from etatmajor.reports.campaign.map.background import links
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.reports.campaign.map.picture import draw
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language

FOLDER = Path(__file__).parents[1] / "importing/faults/world-seam"
WORLD = (FOLDER / "position.toml").read_text(encoding="utf-8")
UPRIGHT = re.sub(r"\[(\d+),(\d+)\]", r"[\2,\1]", WORLD)
APART = WORLD.replace("borders = [2, 3]", "borders = [2]").replace("100,0],[1900,0],[1900,", "400,0],[1600,0],[1600,")
APART = APART.replace("[[0,0],[100,0],[100,200],[0,200]]", "[[200,0],[300,0],[300,200],[200,200]]")


def tracks(toml, route, kind=MoveKind.LAND, **atlas):
    """Where each arrow begins and ends, in hundreds of the map's units along its length; and the borders' lines."""
    start = parse_position(WORLD)
    seen = view(resolve(start, read_orders(FOLDER / "axis.txt", "axis", start), dice=RandomDice(1)))
    game_map = parse_position(toml).map
    seen = replace(seen, map=game_map, moves=(replace(seen.moves[0], route=tuple(route), kind=kind),))
    canvas = Canvas(Chart(game_map, replace(read_atlas(game_map), **atlas)), None)
    _, lines = arrows(seen, canvas, draw(canvas, Wording(seen, Language("en"))).placed)
    ends = (shapely.get_coordinates(line)[[0, -1]] - canvas.point((0, 0)) for line in lines.geoms)
    along = [tuple((pair[:, int(toml is UPRIGHT)] / canvas.scale / 100).round(1)) for pair in ends]
    return sorted(along), links(canvas, seen)


@pytest.mark.parametrize("toml", [WORLD, UPRIGHT], ids=["x", "y"])
def test_a_move_leaves_by_one_edge_and_comes_in_by_the_other(toml):
    ((start, out), (back, end)), borders = tracks(toml, "13")
    assert (out, back) == (0, 20)
    assert 0 < start < 1
    assert 19 < end < 20
    assert {path.count("M") for path in re.findall(r' d="([^"]+)"', borders)} == {2}


def test_a_route_may_cross_on_its_way():
    (_, end), (_, out) = tracks(WORLD, "231")[0]
    assert (0 < end < 1, out) == (True, 20)


def test_neighbours_that_meet_within_the_map_are_joined_within_it():
    wide = WORLD.replace("[[100,0],[1900,0],[1900,200],[100,200]]", "[[100,0],[1900,0],[1900,200],[1500,200],[1500,9]]")
    ((start, end),), _ = tracks(wide, "12")
    assert start < 1 < 15 < end


@pytest.mark.parametrize("kind", [MoveKind.AIR, MoveKind.SEA])
def test_without_a_border_across_it_only_the_atlas_tells_of_a_seam(kind):
    assert len(tracks(APART, "13", kind, size=(2000, 200))[0]) == 1
    (_, out), (back, _) = tracks(APART, "13", kind, size=(2000, 200), wraps="x")[0]
    assert (out, back) == (0, 20)
