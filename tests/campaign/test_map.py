import json
import math
import random
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
import shapely
from PIL import Image

from etatmajor import InputError
from etatmajor.campaign import Atlas, Result, resolve, settle, view
from etatmajor.core.dice import RandomDice
from etatmajor.core.shared_work import SharedWork
from etatmajor.formats.campaign import parse_position, read_atlas, read_example, read_orders
from etatmajor.formats.examples import example_folder
from etatmajor.reports import notes
from etatmajor.reports.campaign import draw_map
from etatmajor.reports.campaign.folder import report_folder
from etatmajor.reports.campaign.map import files as map_files
from etatmajor.reports.campaign.map.canvas import Canvas
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.reports.campaign.map.layout import automatic_layout
from etatmajor.reports.campaign.map.picture import draw
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language
from etatmajor.reports.svg import picture
from etatmajor.reports.typeset import to_png
from tests.campaign.front import TOML, edited, turn
from tests.campaign.generators import both_sides_orders, random_position


def words_in(svg):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def check_plaques(seen, chart, front, language="en"):
    canvas = Canvas(chart, front)
    placed = draw(canvas, Wording(seen, Language(language))).placed
    assert {name for name, region in seen.map.regions.items() if front in (None, region.front)} <= set(placed)
    boxes = [shapely.box(*row).buffer(-0.01) for each in placed.values() for row in each.rows()]
    assert shapely.STRtree(boxes).query(boxes, "intersects").shape[1] == len(boxes)  # each meets only itself
    assert shapely.box(0, 0, canvas.width, canvas.height).contains(shapely.union_all(boxes))
    return canvas, placed


@pytest.mark.parametrize(("front", "language"), [(None, "fr"), ("east-centre", "es"), ("south", "en")])
@pytest.mark.slow
def test_on_europe_no_plaque_hides_another_or_strays(front, language):
    position, folder = read_example("europe-1941"), example_folder("campaign", "europe-1941")
    orders = [order for side in position.sides for order in read_orders(folder / f"{side}.txt", side, position)]
    seen = view(resolve(position, orders, dice=RandomDice(1)))
    canvas, placed = check_plaques(seen, Chart(position.map, read_atlas(position.map)), front, language)
    own = [name for name in placed if front in (None, position.map.regions[name].front)]
    assert [name for name in own if canvas.shapes[name].distance(shapely.box(*placed[name].box)) > 10] == []


def test_on_a_crowded_front_no_plaque_hides_another():
    chance = random.Random(0)
    position = random_position(chance, regions=30, formations=90)
    seen = view(resolve(position, both_sides_orders(chance, position), dice=RandomDice(0)))
    check_plaques(seen, Chart(position.map, read_atlas(position.map)), None)


@pytest.mark.parametrize("regions", [2, 3, 10, 60])
def test_the_automatic_layout_keeps_regions_apart_and_neighbours_close(regions):
    game_map = random_position(random.Random(regions), regions, 0).map
    places = automatic_layout(game_map)
    assert min(math.dist(a, b) for a, b in combinations(places.values(), 2)) > 0.99
    lengths = [
        math.dist(places[name], places[other]) for name, region in game_map.regions.items() for other in region.borders
    ]
    assert sum(lengths) <= 1.7 * len(lengths)


def test_a_position_draws_itself_in_a_notebook():
    position = parse_position(TOML)
    assert {"Saint-Lô", "180", "54", "3k"} <= set(words_in(position._repr_svg_()))
    assert "54" not in words_in(view(position, "axis")._repr_svg_())


def test_one_region_is_a_map():
    assert "solo" in words_in(parse_position('date = 1941-06-01\nregions.solo.owner = "axis"')._repr_svg_())


def test_names_stay_text():
    name = "<script>&#x;</text>"
    svg = draw_map(view(turn(edited(("Minsk", name + "\\u0001")), "180 - Héroïque - A - 2")))
    assert any(words.startswith("<script>&#x;") for words in words_in(svg))
    assert to_png(svg, 200).startswith(b"\x89PNG")


def test_shapes_points_and_an_image_of_the_users_own(tmp_path):
    (tmp_path / "map.png").write_bytes(to_png(picture(600, 300, ""), 600))
    toml = edited(
        ("format = 1", 'image = "map.png"'),
        ('"Minsk"', '"Minsk", shape = [[0, 0], [100, 0], [100, 100], [0, 100]]'),
        ('"Saint-Lô"', '"Saint-Lô", shape = [[100, 0], [200, 0], [100, 100], [200, 100]]'),  # it crosses itself
        ('"Vyazma"', '"Vyazma", at = [400, 200]'),
    )
    position = parse_position(toml, folder=tmp_path)
    chart = Chart(position.map, read_atlas(position.map))
    assert chart.atlas.size == (600, 300)
    assert chart.anchors["1"] == pytest.approx((50, 50))
    assert chart.anchors["4"] == pytest.approx((400, 200))
    check_plaques(view(position), chart, None)
    assert "data:image/png;base64" in position._repr_svg_()


@pytest.mark.parametrize(("key", "cause"), [("image", "PNG or JPEG"), ("atlas", "not an atlas")])
def test_a_wrong_file_is_named(tmp_path, key, cause):
    (tmp_path / "notes").write_text("[1]", encoding="utf-8")
    position = parse_position(edited(("format = 1", f'{key} = "notes"')), folder=tmp_path)
    with pytest.raises(InputError, match=f"notes: .*{cause}"):
        read_atlas(position.map)


@pytest.mark.parametrize(
    "wrong",
    [
        {"size": [0, 0]},
        {"size": [-5, 10]},
        {"kilometres": math.nan},
        {"land": [[[0, 0, 1e300, 0, 5, 5]]]},
        {"labels": [{"kind": "sea", "at": [1, 1], "size": 9, "angle": math.inf, "names": {}}]},
    ],
)
def test_an_atlas_with_an_absurd_number_is_refused(tmp_path, wrong):
    position = parse_position(edited(("format = 1", 'atlas = "atlas.json"')), folder=tmp_path)
    sound = {"size": [10, 10], "regions": {}}
    (tmp_path / "atlas.json").write_text(json.dumps(sound), encoding="utf-8")
    assert read_atlas(position.map).size == (10, 10)
    (tmp_path / "atlas.json").write_text(json.dumps(sound | wrong), encoding="utf-8")
    with pytest.raises(InputError, match="not an atlas"):
        read_atlas(position.map)


@pytest.mark.parametrize("front", [None, "east-centre"])
def test_only_a_fronts_map_explains_its_paler_regions(front):
    position = read_example("europe-1941")
    assert (">paler: another front<" in draw_map(view(position), front=front)) == bool(front)


def test_an_unknown_front_is_named():
    with pytest.raises(InputError, match="did you mean east-centre"):
        draw_map(view(parse_position(TOML)), front="east-center")


@pytest.mark.slow
def test_a_canvas_that_is_drawn_again_follows_the_owners():
    position = read_example("europe-1941")
    chart = Chart(position.map, read_atlas(position.map))
    later = Wording(view(replace(position, owners={**position.owners, "131": "axis"})), Language())
    draw(canvas := Canvas(chart, "east-north"), Wording(view(position), Language()))
    assert draw(canvas, later).svg == draw(Canvas(chart, "east-north"), later).svg


def test_a_result_has_the_map_of_its_own_front_and_progress_is_told():
    toml = edited(('"Le Havre"', '"Le Havre", front = "west-north"'))
    fought = turn(toml, "180 - Héroïque - A - 2", "53 - Héroïque - A - Non")
    for outcome, fronts in [(fought, 2), (settle(fought.position, Result("2-1")), 1)]:
        told = []
        files = report_folder([view(outcome)], Atlas(), Language(), progress=lambda *step, told=told: told.append(step))
        maps = ["umpire/map.png", "umpire/map-east-centre.png", "umpire/map-west-north.png"][: 1 + fronts]
        assert sorted(name for name, _ in files if name.endswith(".png")) == sorted(maps)
        assert told[-1] == (len(maps), len(maps))


@pytest.mark.slow
def test_the_second_process_changes_no_file_and_loses_no_warning(monkeypatch):
    position = turn(edited(('"Le Havre"', '"Le Havre \U0010fffc", front = "west-north"'))).position
    views, folders = [view(position, side) for side in (None, *position.sides)], []
    monkeypatch.setattr(SharedWork, "result", lambda self, name: self._jobs.pop(name)[1].result())  # it does them all
    for most_regions in (1000, 0):
        monkeypatch.setattr(map_files, "_MOST_REGIONS_SHARED", most_regions)
        with notes.collecting() as noted:
            folders.append((dict(report_folder(views, Atlas(), Language())), noted))
    assert folders[0] == folders[1]
    assert noted.letters


@pytest.mark.parametrize(("which", "maps"), [("none", []), ("whole", ["map.png", "map.svg"])])
def test_a_report_can_have_fewer_and_smaller_maps(cli, which, maps):
    Path("two.toml").write_text(edited(('"Le Havre"', '"Le Havre", front = "west-north"')), encoding="utf-8")
    cli("campaign", "report", "two.toml", "--out", "out", "--maps", which, "--map-width", "300")
    assert sorted(path.name for path in Path("out/axis").glob("map*")) == maps
    assert Path("out/axis/report.md").read_text(encoding="utf-8").count(".png") == len(maps[:1])
    for path in Path("out").glob("*/*.png"):
        with Image.open(path) as picture:
            assert picture.width == 300
