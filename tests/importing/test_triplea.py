import pytest
import shapely

from etatmajor import InputError
from etatmajor.campaign.turn.voyages import sea_route
from etatmajor.formats.campaign import limits, read_atlas, read_position
from etatmajor.formats.importing import write_import
from etatmajor.formats.importing.detection import understand
from tests.importing.samples import GAME, POLYGONS, TRIPLEA, said, write, zipped


@pytest.fixture
def source(tmp_path):
    return write(tmp_path / "isthmus", TRIPLEA)


def position_of(path, out):
    write_import(found := understand(path), out)
    return found, read_position(out / "position.toml")


def by_name(position):
    return {region.name: region for region in position.map.regions.values()}


def test_regions_owners_and_formations(source, tmp_path):
    found, position = position_of(source, tmp_path / "out")
    regions = by_name(position)
    assert list(found.counts.items()) == [
        *[("regions", 6), ("borders", 3), ("seas", 3), ("coastal", 3)],
        *[("canals", 1), ("owned", 6), ("unconnected", 1), ("formations", 3)],
    ]
    assert {name: position.owners[region.id] for name, region in regions.items()} == {
        **dict.fromkeys(["Nord", "Évora"], "central-powers"),
        **dict.fromkeys(["Sud", "Isle"], "entente"),
        **dict.fromkeys(["Peak", "Old Town"], "neutral"),
    }
    nord = regions["Nord"]
    assert (nord.terrain, nord.depot, nord.port, nord.country) == ("mountain", True, True, "Reds")
    assert set(nord.borders) == {regions["Évora"].id, regions["Old Town"].id}
    assert (position.settings.objectives, position.date.year) == ({nord.id: 1}, 1914)
    forces = {position.map.regions[f.region].name: (f.type, f.size) for f in position.formations.values()}
    assert forces == {"Nord": ("infantry", 2000), "Évora": ("armoured", 5000), "Sud": ("combined", 1000)}
    for lost in ("open: Tundra", "not territories: Legend, SUD", "left out: plane", "neutral: Greys", "discs: Peak"):
        assert lost in said(found)


def test_a_map_too_large_to_open_is_warned_of(source, monkeypatch):
    assert "will not open" not in said(understand(source))
    monkeypatch.setitem(limits.MOST, "regions", 5)
    assert "until you shorten regions: there are 6, above the limit of 5" in said(understand(source))


def test_a_canal_is_open_only_to_the_side_that_holds_its_shores(source, tmp_path):
    _, position = position_of(source, tmp_path / "out")
    nord, sud, isle = (by_name(position)[name].id for name in ("Nord", "Sud", "Isle"))
    assert sea_route(position, "central-powers", nord, isle)
    assert sea_route(position, "entente", sud, isle)
    assert not sea_route(position, "entente", sud, nord)


def test_shapes_meet_and_a_town_is_a_hole_in_its_land(source, tmp_path):
    _, position = position_of(source, tmp_path / "out")
    atlas, regions = read_atlas(position.map), by_name(position)
    nord, evora, town, isle = (
        shapely.MultiPolygon([(rings[0], rings[1:]) for rings in atlas.regions[regions[name].id]])
        for name in ("Nord", "Évora", "Old Town", "Isle")
    )
    assert nord.touches(evora) and nord.touches(town)
    assert len(isle.geoms) == 2
    assert (atlas.size, regions["Peak"].at) == ((300, 320), (40, 250))


def test_a_turn_resolves_and_draws(source, cli, tmp_path):
    cli("import", source, "--out", "game")
    (tmp_path / "orders.txt").write_text("1 - heroic - C - Sud", encoding="utf-8")
    cli("campaign", "resolve", "game/position.toml", "--orders", "central-powers=orders.txt", "--out", "next.toml")
    after = read_position("next.toml")
    assert after.formations["central-powers/1"].region == by_name(after)["Sud"].id
    assert "West Sea" in after._repr_svg_()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_zip_and_windows_text_give_the_same(source, tmp_path, encoding):
    files = {f"isthmus-master\\{name}": text.replace("\n", "\r\n").encode(encoding) for name, text in TRIPLEA.items()}
    files["isthmus-master/map/Polygons.TXT"] = files.pop("isthmus-master\\map/polygons.txt")
    write(tmp_path, {"download": zipped(files | {"__MACOSX/map/games/._isthmus.xml": GAME})})
    assert understand(tmp_path / "download") == understand(source) == understand(source / "map/games/isthmus.xml")


def test_without_shapes_it_still_plays(tmp_path):
    found, position = position_of(write(tmp_path, {"game.xml": GAME}) / "game.xml", tmp_path / "out")
    assert "polygons.txt is missing" in said(found)
    assert (position.map.atlas, len(position.map.regions)) == (None, 6)


def test_the_first_of_several_games_is_taken_and_the_others_named(source):
    write(source, {"map/games/later.xml": GAME.replace("1914", "1917")})
    assert "other games: map/games/later.xml" in said(understand(source))
    assert understand(source, file="LATER").title == "Isthmus 1917"


@pytest.mark.parametrize(
    ("alliances", "sides"),
    [
        ("", ("blues", "reds")),
        (
            "".join(f'<alliance player="{p}" alliance="All"/>' for p in ("Reds", "Pinks", "Blues", "Greys")),
            ("blues", "reds"),
        ),
        (
            '<alliance player="Blues" alliance="Umpire"/><alliance player="Pinks" alliance="../Pinks"/>'
            '<alliance player="Reds" alliance="../Pinks"/>',
            ("axis", "pinks"),
        ),
    ],
)
def test_sides_without_two_plain_alliances(source, tmp_path, alliances, sides):
    before, _, rest = GAME.partition("<playerList>")
    write(source, {"map/games/isthmus.xml": before + alliances + rest.partition("</playerList>")[2]})
    _, position = position_of(source, tmp_path / "out")
    assert len(set(position.owners.values())) == 3
    assert position.sides == sides


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("games/isthmus.xml", GAME.replace('t2="Sud"', 't2="Sudd"'), "no territory Sudd: did you mean Sud?"),
        ("games/isthmus.xml", GAME.replace('name="Isle"', 'name="Sud"'), "territory Sud: this name is given twice"),
        ("games/isthmus.xml", GAME.replace('quantity="3"', 'quantity="x"'), "unitPlacement.quantity: expected a num"),
        ("games/isthmus.xml", "\n" + GAME[:300], "line 8: the XML is damaged"),
        ("polygons.txt", POLYGONS[:70], "polygons.txt, line 2: expected a name and its points"),
    ],
)
def test_damage_is_named(source, name, content, cause):
    with pytest.raises(InputError) as error:
        understand(write(source / "map", {name: content}))
    assert cause in str(error.value)
