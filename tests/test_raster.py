"""The painter, against typst's drawing of the same SVG."""

import io
import random
from dataclasses import replace
from itertools import product
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
import shapely
from PIL import Image, ImageFilter

from etatmajor.campaign import Atlas, resolve, view
from etatmajor.core.dice import RandomDice
from etatmajor.formats.campaign import read_atlas, read_example
from etatmajor.reports import notes, svg
from etatmajor.reports.campaign.map import placement, png, thinning
from etatmajor.reports.campaign.map.canvas import CELL, Canvas, outline
from etatmajor.reports.campaign.map.geometry import Chart, area, merged
from etatmajor.reports.campaign.map.picture import all_plaques, draw
from etatmajor.reports.campaign.map.symbols import war_hatching
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language
from etatmajor.reports.raster import coverage, series, sprites
from etatmajor.reports.raster.painter import Painter
from etatmajor.reports.raster.pixels import Pixels, Sprite, colour_of
from etatmajor.reports.raster.series import paint
from etatmajor.reports.raster.shapes import Place
from etatmajor.reports.typeset import to_png
from tests.campaign.generators import both_sides_orders


def difference(one, other, blur=0):
    """In levels, for each pixel."""
    opened = (Image.open(io.BytesIO(each)).convert("RGB") for each in (one, other))
    one, other = (each.filter(ImageFilter.BoxBlur(blur)) for each in opened)
    assert one.size == other.size
    return np.abs(np.asarray(one, np.int16) - np.asarray(other)).max(axis=2)


def random_markup(chance):
    points = [(chance.uniform(-20, 220), chance.uniform(-20, 170)) for _ in range(chance.randint(3, 7))]
    d, opacity = svg.path(points, closed=chance.random() < 0.5), chance.choice([1, 0.5])
    style = {"stroke_dasharray": chance.choice([None, "18 7"]), "stroke_linecap": chance.choice(["butt", "round"])}
    return chance.choice(
        [
            svg.tag("path", d=d, fill="#204080", fill_rule=chance.choice(["evenodd", "nonzero"]), fill_opacity=opacity),
            svg.stroke(d, "#802040", chance.choice([1.6, 3, 8]), stroke_opacity=opacity, **style),
            svg.stroke(outline(shapely.LineString(points)), "#208040", 5),
            svg.text("Ångström jy Q", *map(round, points[0]), 21, halo="#fff", font_style="italic"),
        ]
    )


@pytest.mark.parametrize("seed", range(30))
def test_lines_areas_and_words_are_as_typst_draws_them(seed, monkeypatch):
    monkeypatch.setattr(coverage, "_MOST_CROSSINGS", 2000)  # so that it works in bands
    chance = random.Random(seed)
    markup, pixels = random_markup(chance) + random_markup(chance), Pixels(np.empty((150, 200), "<u4"))
    pixels.rows.fill(colour_of(svg.PAPER))
    (painter := Painter()).paint(pixels, painter.read(markup, Place(0, 0, 1)), (0, 0, 200, 150))
    found = difference(pixels.png(), to_png(svg.picture(200, 150, "", markup), 200))
    assert found.mean() < 1
    assert (found > 90).sum() < 10


def painted(*markups):
    painter, pixels = Painter(), Pixels(np.full((40, 40), 0xFFFFFF, "<u4"))
    for markup in markups:
        painter.paint(pixels, painter.read(markup, Place(0, 0, 1)), (0, 0, 40, 40))
    return pixels.rows != 0xFFFFFF


@pytest.mark.parametrize("d", ["", "M5 5", "M5 5 5 5Z", "M-90000000-50 90000000-60 0-70Z"])
def test_a_path_with_nothing_in_sight_paints_nothing(d):
    assert not painted(
        svg.tag("path", d=d, stroke="#000"), svg.stroke(d, "#000", 4, stroke_dasharray="9999 9999")
    ).any()


def test_a_line_that_needs_no_smoothing_covers_the_pixels_that_it_would_half_cover():
    def greys(**style):
        painter, pixels = Painter(), Pixels(np.full((90, 90), 0xFFFFFF, "<u4"))
        line = svg.stroke("M-9 20 50 31 40 99", "#000", 22, stroke_linecap="round", **style)
        painter.paint(pixels, painter.read(line, Place(0, 0, 1)), (0, 0, 90, 90))
        return pixels.rows & 0xFF

    rough, smooth = greys(shape_rendering="optimizeSpeed"), greys()
    assert set(np.unique(rough)) == {0, 255}
    assert np.abs(rough.astype(int) - smooth).max() < 170


def test_colours_keep_to_their_own_bytes_at_every_opacity():
    opacities = np.arange(256, dtype="<u4")
    for under, over in product((0xFFFFFF, 0x0180FE, 0), repeat=2):
        pixels, colours = Pixels(np.full((1, 256), under, "<u4")), sprites.multiplied(over | opacities << 24)
        sprite = Sprite(opacities.astype("i2"), np.zeros(256, "i2"), colours, (0, 0, 256, 1))
        pixels.stamp(sprite, [(0, 0)], sprite.box)
        for shift in (0, 8, 16):
            exact = np.linspace(under >> shift & 255, over >> shift & 255, 256)
            assert np.abs((pixels.rows[0] >> shift & 255) - exact).max() < 1.6
        assert (pixels.rows[0, [0, -1]] & 0xFFFFFF).tolist() == [under, over]


@pytest.mark.parametrize("other", [(4, 0, 8, 4), (4, 1, 8, 3), (2, 2, 6, 6), (1, 1, 2, 2), (0, 0, 4, 4), (8, 8, 9, 9)])
def test_regions_are_merged_whether_they_touch_overlap_or_lie_one_in_another(other):
    shapes = [shapely.box(0, 0, 4, 4), shapely.box(*other)]
    assert merged(shapes).equals(shapely.union(*shapes))


@pytest.mark.parametrize("way", [1, -1])
def test_a_hole_in_a_region_stays_open_whichever_way_it_was_drawn(way):
    rings = ((0, 0), (40, 0), (40, 40), (0, 40)), ((10, 10), (30, 10), (30, 30), (10, 30))[::way]
    for shape in (area((rings,)), merged([area((rings,)), shapely.box(40, 0, 50, 40)])):
        assert painted(svg.tag("path", d=outline(shape))).sum() == 40 * 40 - 20 * 20


def test_a_sign_in_the_legend_has_the_pattern_of_the_map():
    swatch = svg.placed((0, 0), svg.tag("path", d="M0 0H40V40H0Z", fill="url(#war)"))
    assert 0.2 < painted(svg.tag("defs", war_hatching()), swatch).mean() < 0.6


def test_a_sign_of_any_size_keeps_every_row_and_column():
    def chequers(width, height):
        d = [f"M{x} 0h1v{height}h-1z" for x in range(0, width, 2)] + [
            f"M0 {y}v1h{width}v-1z" for y in range(0, height, 2)
        ]
        return sprites.Sign(svg.tag("path", d="".join(d), fill_rule="evenodd"), 1, (0, 0, width, height))

    for _, cell in sprites.typeset_signs(chequers(width, height) for width in range(20, 200, 7) for height in (23, 45)):
        assert np.abs((cell >> 24) - 255 * (np.indices(cell.shape).sum(axis=0) % 2)).max() < 10


@pytest.mark.parametrize("words", ["ÆÆÆÆ", "Œ—…", "¼½", "fjord f", "Ẫ Việt", "ЩЖШЮ", "ΨΩ", "ירושלים"])
def test_no_letter_is_cut_off(words):
    looks = {"bold": True, "text_anchor": "start"}, {"font_style": "italic", "text_anchor": "end"}
    signs = [sprites.sign_of([fromstring(svg.text(words, 0, 0, 40, **look))], 1) for look in looks]
    roomy = (sign._replace(box=tuple(np.add(sign.box, (-40, -40, 40, 40)).tolist())) for sign in signs)
    for _, cell in sprites.typeset_signs(roomy):
        assert np.count_nonzero(cell >> 24) == np.count_nonzero(cell[40:-40, 40:-40] >> 24) > 0


@pytest.fixture(scope="module")
def drawings():
    position = read_example("normandy-1944")
    position = replace(position, supply="rail")
    outcome = resolve(position, both_sides_orders(random.Random(1), position), dice=RandomDice(1))
    canvas = Canvas(Chart(position.map, read_atlas(position.map)), None)
    return [draw(canvas, Wording(view(outcome, side), Language("fr"))) for side in (None, *position.sides)]


def pngs(drawings, scale):
    return paint(png.series(drawings, scale), Painter())


@pytest.mark.slow
def test_a_whole_map_is_as_typst_draws_it(drawings):
    ours = png.png(drawings[0])
    found = difference(ours, to_png(drawings[0].svg, Image.open(io.BytesIO(ours)).width), blur=3)
    assert found.mean() < 6
    assert (found > 70).sum() == 0  # a missing counter or word would be


@pytest.mark.slow
def test_a_map_with_a_palette_keeps_its_rare_colours(drawings, monkeypatch):
    paletted = png.png(drawings[1])
    monkeypatch.setattr(series, "Paletted", lambda *_: None)
    true = png.png(drawings[1])
    assert difference(paletted, true).mean() < 2
    assert difference(paletted, true, blur=1).max() < 24


@pytest.mark.slow
def test_a_map_owes_nothing_to_what_its_painter_has_seen(drawings):
    """Its legend has the patterns of the map, and either of two processes may paint it."""
    painter, smaller = Painter(), png.series(drawings[:1], 0.3)
    painter.read(drawings[0].backdrop, Place(0, 0, 1))
    assert paint(smaller, painter) == paint(smaller, Painter())


@pytest.mark.slow
def test_a_sides_map_owes_nothing_to_those_painted_before_it(drawings):
    same_backdrop = [replace(each, backdrop=drawings[0].backdrop) for each in drawings]
    for each in (drawings, same_backdrop):
        assert pngs(each, 0.4)[2] == pngs(each[2:], 0.4)[0]


@pytest.mark.slow
def test_a_scan_of_another_shape_than_its_atlas_lies_where_the_svg_has_it(drawings):
    Image.new("RGB", (60, 20), "#008000").save(scan := io.BytesIO(), "PNG")
    chart = drawings[0].canvas.chart
    atlas = replace(chart.atlas, image=scan.getvalue(), image_type="image/png")
    drawing = draw(Canvas(Chart(chart.map, atlas), None), drawings[0].words)
    ours, typeset = (Image.open(io.BytesIO(each)) for each in (pngs([drawing], 0.2)[0], to_png(drawing.svg, 300)))
    one, other = (
        np.asarray(each.convert("RGB").resize((30, 40), Image.Resampling.BOX), int) for each in (ours, typeset)
    )
    assert np.abs(one - other).mean() < 5


def test_plaques_stand_where_a_plain_search_puts_them(drawings):
    class Plain(placement.Ground):
        def _place(self, region, plaques):
            order, left, top = next(filter(None, (self._search(region, plaques, reach) for reach in (170, 500))))
            return placement.Placed(plaques[order], left, top)

    for each in drawings:
        choices = all_plaques(each.canvas, each.words)
        assert placement.Ground(each.canvas).place_all(choices) == Plain(each.canvas).place_all(choices)


def test_shapes_that_threads_share_are_not_prepared(drawings):
    """GEOS builds a prepared shape's index at its first use, with no lock."""
    assert drawings[0].words.view.moves
    assert not any(shapely.is_prepared(each.room) for each in drawings[0].placed.values())


def test_a_map_that_must_be_smaller_says_so(drawings, monkeypatch):
    monkeypatch.setattr(png, "MOST_PIXELS", 100_000)
    with notes.collecting() as noted:
        assert png.scale_of(drawings[0], 200) == 200 / drawings[0].size[0]
        assert not noted.messages
        assert png.scale_of(drawings[0]) ** 2 * np.prod(drawings[0].size) == pytest.approx(100_000, rel=0.15)
    assert "drawn smaller" in Language().show(*noted.messages)


def test_a_cell_belongs_to_the_region_that_has_its_middle(drawings):
    canvas = drawings[0].canvas
    ys, xs = (np.indices(canvas.cells.shape)[:, ::5, ::5] + 0.5) * CELL
    for name, shape in canvas.shapes.items():
        wrong = (canvas.cells[::5, ::5] == canvas.numbers[name]) != shapely.contains_xy(shape, xs, ys)
        assert shapely.dwithin(shape.boundary, shapely.points(xs[wrong], ys[wrong]), 0.01).all()


def test_a_thinned_atlas_keeps_its_regions_touching(monkeypatch):
    monkeypatch.setattr(thinning, "MOST_POINTS", 300)
    border = tuple((50 + 5 * np.sin(y / 50), y / 10) for y in range(1001))
    regions = {"west": (((*border, (0, 100), (0, 0)),),), "east": (((*border[::-1], (100, 0), (100, 100)),),)}
    thin = thinning.thinned(Atlas(regions=regions, rivers=((1, ((3, 3), (3.01, 3))),)))
    west, east = (shapely.Polygon(thin.regions[name][0][0]) for name in regions)
    assert (thin.rivers, len(west.exterior.coords) <= 150) == ((), True)
    assert west.area + east.area == pytest.approx(west.union(east).area) == pytest.approx(10_000, rel=0.03)
    assert not west.union(east).interiors
