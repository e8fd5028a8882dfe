"""The options of a VASSAL module that move, renumber or hide something."""

import pytest

from etatmajor import InputError
from etatmajor.formats.importing.vassal.expressions import Unknown, evaluate
from tests.importing import samples
from tests.importing.samples import (
    board,
    build_file,
    centre,
    element,
    game,
    hex_grid,
    join,
    mark,
    numbering,
    piece,
    said,
)

WEST, EAST = "0,0;150,0;150,204;0,204", "150,0;300,0;300,204;150,204"
HERE = ("Main", *centre(1, 1))


@pytest.fixture
def load(tmp_path):
    def run(*commands, module=None, files=None, **keys):
        made = {"a.vsav": samples.vsav(game(*commands, **keys)), "buildFile": module or build_file()}
        return samples.imported(samples.write(tmp_path / "in", made | (files or {})), tmp_path / "out")

    return run


def placed(found, key="hex"):
    return [each[key] for each in found.details["placed"]]


def two_pieces():
    return (piece(n, f"Axis {n}", at=("Main", *centre(n, 2))) for n in (2, 7))


def zone(name, path, form, *children, **keys):
    return element("a.Zone", *children, name=name, path=path, locationFormat=form, **keys)


def zoned(*children):
    return build_file(board(element("a.ZonedGrid", *children)))


@pytest.mark.parametrize(
    ("west", "east", "hexes"),
    [
        ("C$gridLocation$", "A$gridLocation$", ["C03.03", "A03.03"]),
        ("Map C $gridLocation$", "$gridLocation$ (d)", ["C03.03", "D03.03"]),
        ("{&quot;NW&quot; + gridLocation}", "$name$ $gridLocation$", ["NW03.03", "E03.03"]),
        ("$gridLocation$", "A$gridLocation$", ["B03.03", "A03.03"]),
    ],
)
@pytest.mark.parametrize("background", ["", hex_grid(numbering(hOff=40))], ids=["bare", "numbered"])
def test_a_zone_has_the_letter_of_its_location_format(load, west, east, hexes, background):
    zones = zone("E", EAST, east, hex_grid(numbering(hOff=-4))), zone("West", WEST, west, hex_grid(numbering()))
    assert placed(load(*two_pieces(), module=zoned(*zones, background))[0]) == hexes


@pytest.mark.parametrize(("west", "hexes"), [("B", ["B03.03", "A08.03"]), ("A", ["A03.03", "A08.03"])])
def test_zones_on_their_boards_grid_have_letters_too(load, west, hexes):
    zones = (zone("", path, f"{own}$gridLocation$", useParentGrid="true") for path, own in ((WEST, west), (EAST, "A")))
    found, _ = load(*two_pieces(), module=zoned(*zones, hex_grid(numbering())))
    assert placed(found) == hexes
    assert "written column.row" not in said(found)


@pytest.mark.parametrize(
    ("keys", "printed", "hex", "warning"),
    [
        ({"locationFormat": "K$column$.$row$"}, "K03.02", "K03.02", ""),
        ({"locationFormat": "$row$-$column$"}, "02-03", "03.02", "VASSAL's 02-03 is 03.02"),
        ({"locationFormat": "{gridLocation.trim()}"}, "0302", "03.02", "cannot be worked out, so hexes may have other"),
        ({"first": "Vertical first", "hType": "Alphabetic", "hOff": 0}, "02C", "03.02", "VASSAL's 02C is 03.02"),
    ],
)
def test_the_format_of_a_numbering(load, keys, printed, hex, warning):
    found, _ = load(piece(1, "Axis", at=("Main", *centre(2, 1))), module=build_file(board(hex_grid(numbering(**keys)))))
    assert (placed(found, "printed"), placed(found)) == ([printed], [hex])
    assert warning in said(found) if warning else "written column.row" not in said(found)


@pytest.mark.parametrize(
    ("size", "in_zone", "hex"),
    [
        ({"image": "w.png"}, False, "07.07"),  # 240 / 34 and 204 / 30 round to 7
        ({"image": "w.png"}, True, "04.03"),  # a zone is not magnified: 4 and 3
        ({"width": 120, "height": 170}, False, "04.06"),  # nor is a board with no image: 4 and 6
    ],
)
def test_numbers_count_down_from_the_magnified_size(load, size, in_zone, hex):
    grid = hex_grid(numbering(hDescend="true", vDescend="true"))
    grid = element("a.ZonedGrid", zone("All", "0,0;120,0;120,102;0,102", "", grid)) if in_zone else grid
    module, image = build_file(board(grid, magnification=2, **size)), {"images/w.png": samples.png(120, 102)}
    found, _ = load(piece(1, "Axis", at=("Main", 90, 136)), module=module, files=image)
    assert placed(found) == [hex]


def test_a_board_that_cannot_be_reversed_is_not(load):
    module = build_file(board(width=300, height=204, reversible="false"))
    assert placed(load(piece(1, "Axis", at=HERE), module=module, boards="West/rev\t0\t0")[0]) == ["02.02"]


def layer(level=1, follows="", only_if="", state="true", name="Supply", following=True):
    fields = ["a.png,b.png,c.png", "One,Two,Three", "true", name, "", "", str(following).lower(), follows, 1, 1]
    return join(";", "emb2", *[""] * 15, *fields, "true", "", "", "", "", "1.0", only_if, state), level


def dynamic(name, value):
    return f"PROP;{name};false,0,100,false;", value


def calculated(name, expression):
    return join(";", "calcProp", name, expression, ""), ""


@pytest.mark.parametrize(
    ("traits", "faces"),
    [
        *(([layer(only_if="Cut"), dynamic("Cut", value)], []) for value in ("false", "0", "")),
        ([layer(only_if="Cut"), mark(Cut="yes")], ["One"]),
        ([layer(only_if="Cut", state="false"), dynamic("Cut", "true")], []),
        ([layer(only_if="Cut", state="false"), dynamic("Cut", "0")], ["One"]),
        ([layer(only_if="Cut", following=False), dynamic("Cut", "false")], ["One"]),
        ([layer(only_if="Cut"), calculated("Cut", "Days > 2 && !Fed"), mark(Days=3, Fed="false")], ["One"]),
        ([layer(-1, "Step"), dynamic("Step", 2)], []),
        ([layer(3, "Step"), dynamic("Step", "")], ["One"]),
        ([layer(1, "Step"), mark(Step=2), dynamic("Step", 3)], ["Two"]),
        ([layer(1, "{Step + 1}"), dynamic("Step", 9)], ["Three"]),
        ([layer(1, "Mode_Level"), layer(2, name="Mode")], ["Two", "Two"]),
        ([layer(only_if="Mode_Active"), layer(-2, name="Mode")], []),
        ([layer(1, '{BasicName == "Tank" ? 3 : 2}'), ("basicName;Tank", "")], ["Three"]),
    ],
    ids=range(15),
)
def test_a_layer_follows_its_properties(load, traits, faces):
    found, _ = load(piece(1, "Axis", *traits, at=HERE))
    assert placed(found, "faces") == [faces]
    assert "only VASSAL can work out" not in said(found)


@pytest.mark.parametrize(
    ("commands", "face"),
    [
        ([], "Three"),
        (["GlobalProperty\t;Mud;2;Module"], "Two"),
        (["GlobalProperty\t;Mud;2;Module", "LOG\tMutableProperty\tMud\t2\t1\tModule"], "One"),
    ],
)
def test_a_layer_follows_a_property_of_the_game(load, commands, face):
    mud = element("a.GlobalProperty", name="Mud", initialValue=3)
    module = build_file().replace("<a.PlayerRoster", f"{mud}<a.PlayerRoster")
    found, _ = load(piece(1, "Axis", layer(2, "Mud"), at=HERE), *commands, module=module)
    assert placed(found, "faces") == [[face]]


@pytest.mark.parametrize(
    ("traits", "faces"),
    [
        ([layer(2, "CurrentZone")], ["Two"]),
        ([layer(2, "A"), calculated("A", "B"), calculated("B", "A")], ["Two"]),
        ([layer(only_if="Cut"), calculated("Cut", 'SumStack("SP") == 0')], []),
    ],
)
def test_a_layer_that_cannot_be_worked_out_is_named(load, traits, faces):
    found, _ = load(piece(1, "Axis", *traits, at=HERE))
    assert placed(found, "faces") == [faces]
    assert "only VASSAL can work out; check their faces: Supply" in said(found)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("{1 + 2 * N - -7 / 2}", "10"),
        ("{(N - 10) % 4}", "-3"),
        ('{N >= 3 ? N == 4 ? "a" : "b" : "c"}', "b"),
        ('{If(N != 3 || GetProperty("N") < 4, "x" + N, 0)}', "x3"),
        ("$N$ of $N$", "3 of 3"),
    ],
)
def test_expressions(text, value):
    assert evaluate(text, {"N": "3"}.__getitem__) == value


@pytest.mark.parametrize(
    "text", ["{}", "{1 +}", "{1 / 0}", "{1 2}", "{1.5}", "{!3}", '{"a" * 2}', "{" + "(" * 900 + "}"]
)
def test_other_expressions_are_unknown(text):
    with pytest.raises(Unknown):
        evaluate(text, str)


@pytest.mark.parametrize(("face_down", "warning"), [("false", "in decks are on no hex"), ("true", "concealed pieces")])
def test_a_deck_is_not_a_stack(load, face_down, warning):
    found, _ = load(piece(1, "Axis Spy"), piece(2, "Axis", at=HERE), f"+/3/deck;x/{join(';', *HERE, face_down, 1)}")
    assert placed(found, "name") == ["Axis"]
    assert warning in said(found)
    assert ("Spy" in said(found)) == (face_down == "false")


def test_pieces_with_no_number_are_all_kept(load):
    assert placed(load(piece("null", "Axis A", at=HERE), piece("null", "Axis B", at=HERE))[0]) == ["02.02"] * 2


@pytest.mark.parametrize(("order", "mode"), [("Unit,Marker", "disorganized"), ("Marker,Unit", "combat")])
def test_game_piece_layers_put_a_marker_above_or_below(load, order, mode):
    layers = element("a.LayeredPieceCollection", property="Layer", layerOrder=order)
    module = build_file().replace('edgeHeight="0">', f'edgeHeight="0">{layers}')
    pieces = piece(1, "DG", mark(Layer="Marker"), at=HERE), piece(2, "Axis", mark(Layer="Unit"), at=HERE)
    assert load(*pieces, module=module)[1].sides["Axis"].units["Axis"].mode == mode


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("a.Map", "a.PrivateMap", "Main is a private window"),
        (
            "a.HexGrid",
            "game.TerrainHexGrid",
            "read as the standard ones; check the hexes: a.Board, game.TerrainHexGrid",
        ),
        (".HexGridNumbering", ".ObliqueHexGridNumbering", "numbers its hexes along a slant"),
    ],
)
def test_what_is_not_followed_is_named(load, old, new, warning):
    assert warning in said(load(piece(1, "Axis", at=HERE), module=build_file().replace(old, new))[0])


def test_a_piece_with_no_name_or_image_has_that_of_its_basic_name_trait(load):
    assert placed(load(piece(1, "", ("basicName;Tank", ""), at=HERE, image=""))[0], "name") == ["Tank"]


def test_a_control_character_in_a_note_or_a_description_does_not_damage_a_save(load):
    about = "<data><description>a&#11;b</description></data>"
    save = samples.zipped({"savedGame": game(piece(1, "Axis", at=HERE)), "moduledata": about})
    found, _ = load(files={"a.vsav": save})
    assert (placed(found), "the versions were not compared" in said(found)) == (["02.02"], True)
    assert placed(load(piece(1, "Axis", at=HERE), "NOTES\ta\0b")[0]) == ["02.02"]


def test_an_extension_is_not_a_module(load):
    with pytest.raises(InputError, match="this is an extension of a VASSAL module"):
        load(module="<VASSAL.build.module.ModuleExtension/>")


def test_extensions_are_named(load):
    assert "zones are not read: Winter" in said(load(piece(1, "Axis", at=HERE), "EXT\tWinter\t1.0")[0])
    with pytest.raises(InputError, match="no board Snow; the save uses extensions, which are not read: Winter"):
        load("EXT\tWinter\t1.0", boards="Snow\t0\t0")
