"""The bundled Europe 1941 scenario: its map, its atlas, its forces and its opening turn."""

import json
import tomllib
from collections import Counter, defaultdict

import networkx
import pytest
import shapely
from shapely import affinity

from etatmajor.core.names import fold
from etatmajor.formats.examples import example_folder
from etatmajor.reports.svg import text_width
from scripts.scenarios.facts import Facts

FOLDER = example_folder("campaign", "europe-1941")
POSITION = tomllib.loads((FOLDER / "position.toml").read_text(encoding="utf-8"))
ATLAS = json.loads((FOLDER / "atlas.json").read_text(encoding="utf-8"))
REGIONS = {int(number): region for number, region in POSITION["regions"].items()}
NUMBERS = {region["name"]: number for number, region in REGIONS.items()}
CITIES = [
    "Berlin",
    "Moscow",
    "Paris",
    "Stalingrad",
    "Warsaw",
    "Tobruk",
    "Gibraltar",
    "Sevastopol",
    "Leningrad",
    "Tunis",
]
ISLANDS = ["Copenhagen", "Corsica", "Crete", "Cyprus", "Malta", "Rhodes", "Sardinia", "Sicily"]


def points(flat):
    return list(zip(flat[::2], flat[1::2], strict=True))


def shape(polygons):
    return shapely.MultiPolygon([(points(outer), [points(hole) for hole in holes]) for outer, *holes in polygons])


SHAPES = {int(number): shape(region["polygons"]) for number, region in ATLAS["regions"].items()}
BACKGROUND = shape(ATLAS["land"])


def named(name):
    return REGIONS[NUMBERS[name]]


def links(*keys):
    return {(number, other) for number, region in REGIONS.items() for key in keys for other in region.get(key, [])}


def test_the_scenario_is_small_enough_to_bundle():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 2_000_000


def test_regions_are_numbered_from_one_and_each_has_a_shape():
    assert 235 <= len(REGIONS) <= 270
    assert list(REGIONS) == list(SHAPES) == list(range(1, len(REGIONS) + 1))


def test_a_name_in_any_language_means_one_region_and_cannot_be_taken_for_an_order_word():
    meanings = defaultdict(set)
    for number, region in REGIONS.items():
        for name in (region["name"], *region.get("names", {}).values()):
            meanings[fold(name)].add(number)
    assert [name for name, numbers in meanings.items() if len(numbers) > 1] == []
    words = {"mer", "sea", "mar", "air", "aire", "non", "no", "hold"}
    assert [name for name in meanings if name[0].isdigit() or name.replace("-", " ").split()[0] in words] == []


def test_the_shapes_tile_the_land_with_shared_vertices():
    shapes = [*SHAPES.values(), BACKGROUND]
    assert shapely.is_valid(shapes).all()
    assert shapely.coverage_is_valid(shapes)
    land = shapely.union_all(shapes)
    assert shapely.box(0, 0, *ATLAS["size"]).covers(land)
    assert [hole for part in land.geoms for hole in part.interiors] == []


@pytest.mark.slow
def test_regions_border_each_other_exactly_where_their_shapes_share_a_clear_edge():
    numbers, shapes = list(SHAPES), list(SHAPES.values())
    touching = zip(*shapely.STRtree(shapes).query(shapes, "intersects"), strict=True)
    edges = {(numbers[a], numbers[b]): shapes[a].intersection(shapes[b]) for a, b in touching if a != b}
    assert min(edge.length for edge in edges.values()) > 12
    lakes = shape(ATLAS["lakes"]).buffer(1)
    assert links("borders") == {pair for pair, edge in edges.items() if edge.difference(lakes).length > 10}


def test_only_islands_are_detached_from_their_region():
    mainlands = shapely.STRtree([max(area.geoms, key=lambda part: part.area) for area in SHAPES.values()])
    for number, area in SHAPES.items():
        *smaller, _ = sorted(area.geoms, key=lambda part: part.area)
        assert not any(mainlands.query(part, "intersects").size for part in smaller), REGIONS[number]["name"]


def test_regions_are_of_comparable_size_and_hold_their_town():
    for number, region in REGIONS.items():
        assert SHAPES[number].contains(shapely.Point(ATLAS["regions"][str(number)]["town"])), region["name"]
        if region["name"] in CITIES:
            assert 2000 < SHAPES[number].area < 8000, region["name"]
        elif region["name"] not in ISLANDS:
            assert 13_000 < SHAPES[number].area < 110_000, region["name"]


def test_coastal_regions_and_no_others_lie_on_a_sea():
    coast = shapely.union_all([*SHAPES.values(), BACKGROUND]).boundary
    shapely.prepare(coast)
    coastal = {number for number, area in SHAPES.items() if coast.intersects(area)}
    assert coastal == {number for number, region in REGIONS.items() if "seas" in region}
    assert {number for number, region in REGIONS.items() if region.get("port")} <= coastal


@pytest.mark.parametrize(
    ("place", "longitude", "latitude", "region", "owner"),
    [
        ("Memel", 21.2, 55.7, "Königsberg", "axis"),
        ("Suwałki", 22.93, 54.1, "Masuria", "axis"),
        ("Łomża", 22.08, 53.17, "Białystok", "allies"),
        ("Chełm", 23.47, 51.13, "Lublin", "axis"),
        ("Lubaczów", 23.12, 50.16, "Lwów", "allies"),
        ("Kassa", 21.26, 48.7, "Ruthenia", "axis"),
        ("Izmail", 28.84, 45.4, "Kishinev", "allies"),
        ("Nikel", 30.22, 69.4, "Petsamo", "axis"),
        ("Sortavala", 30.65, 61.72, "Vyborg", "allies"),
        ("Pola", 13.9, 44.9, "Trieste", "axis"),
        ("Fort Capuzzo", 24.95, 31.6, "Bardia", "axis"),
        ("Sidi Barrani", 25.92, 31.55, "Mersa Matruh", "allies"),
        ("Quneitra", 35.8, 33.1, "Damascus", "axis"),
        ("Antioch", 36.16, 36.2, "Adana", "neutral"),
    ],
)
def test_frontier_towns_are_on_their_side_of_june_1941(place, longitude, latitude, region, owner):
    assert SHAPES[NUMBERS[region]].contains(
        shapely.Point(Facts("europe-1941").projection.point(longitude, latitude))
    ), place
    assert named(region)["owner"] == owner


def test_the_strongholds_are_the_cities_of_c24_and_the_islands():
    assert {region["name"] for region in REGIONS.values() if region.get("stronghold")} == {*CITIES, *ISLANDS}
    assert {named(city)["terrain"] for city in CITIES} == {"town"}
    assert all(named(island)["air_links"] and "borders" not in named(island) for island in ISLANDS)


def test_tobruk_is_besieged():
    assert named("Tobruk")["owner"] == "allies"
    assert {REGIONS[other]["owner"] for other in named("Tobruk")["borders"]} == {"axis"}


@pytest.mark.parametrize("key", ["gibraltar", "bosphorus"])
def test_nothing_bypasses_a_strait(key):
    strait = POSITION["straits"][key]
    seas = networkx.Graph({name: sea.get("joins", []) for name, sea in POSITION["seas"].items()})
    near, far = (networkx.node_connected_component(seas, sea) for sea in strait["seas"])
    assert not near & far
    ports = [region for region in REGIONS.values() if region.get("port")]
    assert [port["name"] for port in ports if near & set(port["seas"]) and far & set(port["seas"])] == []
    assert tuple(strait["shores"]) not in links("borders")


def test_every_region_in_play_can_be_reached_without_crossing_a_neutral():
    routes = networkx.Graph(list(links("borders")))
    routes.add_edges_from(
        (number, sea) for number, region in REGIONS.items() if region.get("port") for sea in region["seas"]
    )
    routes.add_edges_from((name, other) for name, sea in POSITION["seas"].items() for other in sea.get("joins", []))
    routes.remove_nodes_from(number for number, region in REGIONS.items() if region["owner"] == "neutral")
    in_play = {number for number, region in REGIONS.items() if region["owner"] != "neutral"}
    assert in_play <= networkx.node_connected_component(routes, NUMBERS["Berlin"])


def test_each_of_the_six_fronts_is_one_block():
    fronts = defaultdict(list)
    for number, region in REGIONS.items():
        fronts[region.get("front", "east-centre")].append(number)
    assert len(fronts) == 6
    neighbours = networkx.Graph(list(links("borders", "air_links")))
    neighbours.add_edges_from(strait["shores"] for strait in POSITION["straits"].values())
    assert [front for front, numbers in fronts.items() if not networkx.is_connected(neighbours.subgraph(numbers))] == []


def test_sea_names_fit_in_open_water_in_every_language():
    land = shapely.union_all([*SHAPES.values(), BACKGROUND])
    for label in ATLAS["labels"]:
        (x, y), size = label["at"], label["size"]
        width = max(text_width(name, size) + 0.15 * size * len(name) for name in label["names"].values())
        upright = shapely.box(x - width / 2, y - size / 2, x + width / 2, y + size / 2)
        box = affinity.rotate(upright, label["angle"])
        assert land.disjoint(box) if label["kind"] == "sea" else BACKGROUND.contains(box), label["names"]["en"]


@pytest.mark.parametrize("side", ["axis", "allies"])
def test_each_side_has_a_full_order_of_battle_that_fits_on_the_map(side):
    formations = POSITION["formations"][side].values()
    assert len(formations) >= 60
    assert len({formation["type"] for formation in formations}) == 5
    assert {formation["size"] for formation in formations} == {1000, 2000, 3000, 5000}
    assert len({REGIONS[formation["region"]].get("front") for formation in formations}) >= 5
    assert all(REGIONS[formation["region"]]["owner"] == side for formation in formations)
    assert all(("officer" in formation) != (formation["type"] == "territorial") for formation in formations)
    commands = Counter(formation["officer"] for formation in formations if "officer" in formation)
    assert set(commands.values()) <= {2, 3, 4}
    for number, count in Counter(formation["region"] for formation in formations).items():
        assert count <= (2 if REGIONS[number].get("stronghold") else 4), REGIONS[number]["name"]


def open_the_campaign(cli, dice):
    cli("campaign", "example", "europe-1941", "--out", ".")
    orders = ["--orders", "axis=axis.txt", "--orders", "allies=allies.txt"]
    return json.loads(cli("campaign", "resolve", "position.toml", *orders, "--dice", dice, "--json").stdout)


@pytest.mark.parametrize("rolls", ["1,1", "6,6", "1,6", "6,1,1,5", "1,5,6,1"])
def test_the_opening_brings_battles_and_a_withdrawal_whatever_the_dice(cli, rolls):
    turn = open_the_campaign(cli, ",".join([rolls] * 12))
    assert turn["refused"] == []
    assert len(turn["battles"]) >= 8
    assert {battle["type"] for battle in turn["battles"]} == {"meeting", "reconnaissance", "attack"}
    assert len({REGIONS[int(battle["region"])].get("front") for battle in turn["battles"]}) >= 4
    assert turn["formations"]["allies/84"]["region"] == str(NUMBERS["Dvinsk"])
    assert ("allies/84", "C15") in {(ruling["formation"], ruling["rule"]) for ruling in turn["rulings"]}


@pytest.mark.parametrize("by", ["sea", "air"])
def test_in_fair_weather_both_sides_land_and_drop_on_enemy_ground(cli, by):
    turn = open_the_campaign(cli, ",".join("1" * 24))
    for side, orders in turn["orders"].items():
        arrivals = [turn["formations"][f"{side}/{order['number']}"]["region"] for order in orders if order["by"] == by]
        assert any(REGIONS[int(region)]["owner"] != side for region in arrivals)
