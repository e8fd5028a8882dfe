"""A map's lines, cut into small paths for a browser."""

import re
from itertools import accumulate, pairwise

import shapely

from etatmajor.reports.campaign.map import patches


def runs(markup):
    """The corners of each run of steps."""
    for run in re.findall(r"M([^M\"]+)", markup):
        numbers = list(map(float, re.findall(r"-?[\d.]+", run)))
        yield [(round(x, 6), round(y, 6)) for x, y in zip(*(accumulate(numbers[n::2]) for n in (0, 1)), strict=True)]


def test_every_edge_is_drawn_once_and_no_path_goes_far():
    areas = [shapely.box(x, -40, x + 500, 300).segmentize(20) for x in (0, 500)]
    river = shapely.LineString([(-7.5, 3), (900, 803)]).segmentize(50)
    markup = patches.paths(shapely.GeometryCollection([shapely.MultiPolygon(areas[:1]), river]), areas[1])
    drawn = shapely.MultiLineString([edge for run in runs(markup) for edge in pairwise(run)])
    drawn = shapely.transform(drawn, lambda points: points / 10)
    wanted = shapely.union_all([*shapely.boundary(areas), river])
    assert abs(drawn.length - wanted.length) < 1
    assert drawn.hausdorff_distance(wanted) < 0.1
    for path in markup.split("/>")[:-1]:
        left, top, right, bottom = shapely.MultiLineString(list(runs(path))).bounds
        assert max(right - left, bottom - top) < 4000


def test_nothing_is_drawn_of_nothing():
    assert patches.stroked(patches.paths(shapely.Polygon(), shapely.MultiLineString()), "#000", 1) == ""
