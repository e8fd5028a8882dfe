"""Saves, logs, and what is remembered about their pieces."""

import json
import lzma
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etatmajor import InputError
from etatmajor.formats.importing.detection import understand
from etatmajor.formats.importing.vassal.commands import split
from etatmajor.formats.importing.vassal.traits import chain
from etatmajor.supply import HQ, Extender
from tests.importing import samples
from tests.importing.samples import (
    PASSWORD,
    build_file,
    centre,
    faces,
    game,
    join,
    mark,
    nest,
    piece,
    said,
    stack,
    vsav,
)

MODES = ("Combat", "+ (Move)")
WEEK = [
    piece(1, "Pz Bn 1/5", faces(2, *MODES), mark(Side="Axis", Formation="5 Pz"), at=("Card", 1, 1)),
    piece(2, "XL HQ", mark(Side="Axis", Throw="8")),
    piece(3, "ru-inf-23", faces(1, *MODES), at=("Main", *centre(9, 0))),
    piece(4, "Reinforcement", mark(Side="Soviet")),
    stack(10, *centre(1, 1), 1, 2),
    stack(11, 5, 5, 4, map="Card"),
    stack(12, *centre(4, 4)),
]


@pytest.fixture
def load(tmp_path):
    def run(text, kinds=None, module=None):
        files = {"week.vsav": vsav(text), "buildFile.xml": module or build_file()}
        samples.write(tmp_path, files | ({"out/pieces.toml": kinds} if kinds else {}))
        return samples.imported(tmp_path / "week.vsav", tmp_path / "out")

    return run


def units(position):
    return {unit.name: unit for side in position.sides.values() for unit in side.units.values()}


def where(position):
    return {name: unit.hex for name, unit in units(position).items()}


def test_lists_are_split_as_vassal_does():
    assert split(r"a\;b;c\d;'e\';;'", ";") == ["a;b", r"c\d", "e\\", "", "'"]


def test_pieces_stand_where_their_stacks_do_and_are_guessed_at(load):
    found, position = load(game(*WEEK))
    assert found.counts == {"pieces": 4, "on_map": 3, "stacks": 2, "on_hexes": 3, "units": 3, "steps": 0}
    assert where(position) == {"Pz Bn 1/5": "02.02", "XL HQ": "02.02", "ru-inf-23": "10.01"}
    tanks, staff, foot = units(position).values()
    assert (tanks.mode, tanks.re, tanks.formation) == ("move", Fraction(1, 2), "5 Pz")
    assert (staff.hq, foot.mode, list(position.sides)) == (HQ(8, "truck"), "combat", ["Axis", "Soviet"])
    assert "other maps are left out: Card (1)" in said(found)


TEXT = game(*WEEK)


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        samples.obfuscated(TEXT, 0) + b"\r\n",
        samples.zipped({"savedGame": TEXT}),
        samples.zipped({"savedGame": b"!VOBS\x07" + bytes(byte ^ 7 for byte in TEXT.encode())}),
        samples.zipped({"savedGame": lzma.compress(TEXT.encode(), preset=0)}),
        samples.zipped({"mail/week.vsav": vsav(TEXT)}),
    ],
    ids=range(6),
)
def test_every_form_of_save(load, tmp_path, content):
    found, _ = load(TEXT)
    samples.write(tmp_path, {"renamed.txt": content})
    assert understand(tmp_path / "renamed.txt").details == found.details


def test_flat_traits_and_a_layer_that_follows_a_property(load):
    layer, _ = faces(1, *MODES, follows="Side Up")
    flat = join("/", "+", 1, f"{layer}\tPROP;Side Up;\tpiece;;;;Axis 1", "1\t2\tMain;15;17")
    assert units(load(game(flat))[1])["Axis 1"].mode == "move"


def test_a_layer_that_is_off_shows_nothing_and_old_layers_are_read(load):
    old = "emb;;;;;;;0;0;a.gif,Combat;b.gif,Strat"
    traits = faces(-2, *MODES), (old, 2), (old, -2)
    _, position = load(game(*(piece(n, f"Axis {n}", own, at=("Main", 15, 17)) for n, own in enumerate(traits))))
    assert [unit.mode for unit in units(position).values()] == ["combat", "strat", "combat"]


def test_a_log_is_played_to_its_end(load):
    flipped = [faces(2, *MODES)]
    steps = [
        join("/", "M", 2, "Main", *centre(2, 2), "null", "Main", *centre(1, 1), 1, PASSWORD),
        join("\x1b", "CHAT moves", join("/", "M", 10, "Main", *centre(3, 3), "null", "Main", *centre(1, 1))),
        join("/", "D", 3, samples.state(flipped), samples.state([faces(1, *MODES)])),
        join("/", "D", 12, join(";", "Main", *centre(4, 4), 4), join(";", "Main", *centre(4, 4))),
        piece(5, "ru-inf-24", at=("Main", *centre(8, 0))),
        piece(6, "ru-inf-25", at=("Main", *centre(7, 0))),
        "-/5",
    ]
    found, position = load(game(*WEEK, steps=steps))
    assert where(position) == {
        **{"Pz Bn 1/5": "04.04", "XL HQ": "03.03"},
        **{"ru-inf-23": "10.01", "Reinforcement": "05.05", "ru-inf-25": "08.01"},
    }
    assert (units(position)["ru-inf-23"].mode, found.counts["steps"], found.counts["pieces"]) == ("move", 7, 5)


def test_cards_lie_where_their_deck_does(load):
    deck = join("/", "+", 9, "deck;true", join(";", "Card", 5, 5, "true", "1,2"))
    found, _ = load(game(*(piece(n, "Axis", at=("Main", 15, 17)) for n in (1, 2, 3)), deck))
    assert (found.counts["pieces"], found.counts["on_map"]) == (3, 1)


def test_markers_dumps_sources_and_extenders(load):
    names = [
        "Axis 1",
        "Axis 2",
        "DG",
        "Axis 3",
        "2 SP",
        "Axis 3T",
        "Axis Wagon Extender",
        "Axis Source",
        "Weather",
    ]
    commands = [*(piece(n, name) for n, name in enumerate(names)), stack(20, *centre(0, 0), *range(9))]
    moves = join("/", "M", 1, "Map1", *centre(0, 0), 2), join("/", "M", 0, "Map1", *centre(0, 0), "null")
    side = load(game(*commands, steps=moves))[1].sides["Axis"]
    modes = {name: unit.mode for name, unit in side.units.items()}
    assert modes == {"Axis 1": "disorganized", "Axis 2": "combat", "Axis 3": "combat"}
    assert (side.dumps, side.sources, side.extenders) == ({"01.01": 11}, ("01.01",), (Extender("01.01", 10, "leg"),))


@pytest.mark.parametrize("name", ["Soviet 1 T-34", "Soviet 2 SP Gun", "Soviet Arty 3 SP", "Soviet 4 Reserve Div"])
def test_a_unit_is_not_taken_for_a_dump_or_a_marker(load, name):
    assert list(units(load(game(piece(1, name, at=("Main", 15, 17))))[1])) == [name]


def test_the_users_word_comes_first(load):
    kinds = """
    module = "STEPPE"
    [faces]
    "Mode:1" = { rating = 2 }
    [kinds]
    "*" = { role = "ignore" }
    "pz bn #/#" = {side = "Blue", re = "1/3", faces = { face1 = { mode = "strat" }, "Formation=5 Pz" = { steps = 2 } } }
    "ru-*" = { side = "blue" }
    [[suggested]]
    "ru-inf-23" = { side = "Red" }
    [sides.Blue]
    sources = ["1.1"]
    [settings]
    draw_range = 3
    """
    found, position = load(TEXT, kinds)
    tanks, foot = position.sides["Blue"].units.values()
    assert (tanks.re, tanks.mode, tanks.steps, tanks.rating, foot.rating) == (Fraction(1, 3), "strat", 2, 0, 2)
    assert (position.sides["Blue"].sources, position.settings.draw_range) == (("01.01",), 3)
    assert "pieces.toml" not in said(found)


def test_next_week_is_one_command_from_an_audit(cli, tmp_path):
    module = build_file(samples.board(image="gone.png"))
    samples.write(tmp_path, {"1.vsav": vsav(TEXT), "steppe.vmod": samples.zipped({"buildFile.xml": module})})
    cli("import", "1.vsav", "--module", "steppe.vmod", "--out", "game")
    kinds, board = tmp_path / "game/pieces.toml", tmp_path / "game/map.toml"
    mine = (
        kinds.read_text("utf-8").replace("\n[[suggested]]", "\n[[kinds]]") + '[sides.Axis] # à moi\nsources = ["1.1"]'
    )
    kinds.write_bytes(mine.replace("\n", "\r\n").encode("cp1252"))
    board.write_text(board.read_text("utf-8") + '[map.places]\nKiev = "2.2"\n', "utf-8")

    later = piece(7, "ru-inf-50", faces(2, *MODES), at=("Main", *centre(30, 9))), piece(8, "Axis Inf")
    samples.write(tmp_path, {"2.vsav": vsav(game(*WEEK, *later, stack(13, *centre(20, 1), 8)))})
    summary = json.loads(cli("import", "2.vsav", "--out", "game", "--json").stdout)
    assert "these kinds are only suggestions; check them in pieces.toml: Axis Inf" in summary["warnings"]
    assert kinds.read_text("utf-8") == mine + '\n[[suggested]]\n"Axis Inf" = { side = "Axis" }\n'
    assert 'Kiev = "2.2"' in board.read_text("utf-8")
    audit = json.loads(cli("supply", "trace", "game/position.toml", "--side", "Axis", "--json").stdout)
    statuses = {name: unit["status"] for name, unit in audit["units"].items()}
    assert statuses == {"Pz Bn 1/5": "draw", "XL HQ": "draw", "Axis Inf": "out"}


def test_a_formation_is_not_lent_to_next_weeks_piece(load):
    load(TEXT)
    other = piece(9, "Pz Bn 1/7", mark(Side="Axis", Formation="7 Pz"), at=("Main", 15, 17))
    assert units(load(game(*WEEK, other))[1])["Pz Bn 1/7"].formation == "7 Pz"


def test_pieces_of_one_name_are_told_apart(load):
    pieces = [
        piece(n, "Infantry", image=image, at=("Main", *centre(n, 0))) for n, image in enumerate(["ge", "ru", "ge"])
    ]
    sides = load(game(*pieces))[1].sides
    assert {name: list(side.units) for name, side in sides.items()} == {
        "Axis": ["Infantry", "Infantry (2)"],
        "Soviet": ["Infantry"],
    }


def test_an_unknown_piece_is_no_ones_enemy(load):
    found, position = load(game(*WEEK, piece(9, "Oil rig", at=("Main", 15, 17))))
    assert "Oil rig" not in units(position)
    assert "give them one in pieces.toml: Oil rig" in said(found)
    assert list(load(game(piece(9, "Oil rig", at=("Main", 15, 17))))[1].sides["unknown"].units) == ["Oil rig"]


def test_enemies_in_one_hex(load):
    found, position = load(game(*WEEK, piece(9, "ru-inf-9", at=("Main", *centre(1, 1)))))
    assert "ru-inf-9" not in units(position)
    assert "share a hex with the enemy, and are left out: ru-inf-9 (02.02)" in said(found)


@pytest.mark.parametrize("concealed", [False, True])
def test_no_password_is_shown_or_kept(cli, tmp_path, concealed):
    secrets = [("hide;H;Hide", PASSWORD), ("obs;M;back.png;Mask", f"{PASSWORD};"), ("obs;M;back.png;Mask", "null;")]
    pieces = [piece(n, f"Axis {'Spy' if n < 2 else 'Inf'}", s, at=("Main", 15, 17)) for n, s in enumerate(secrets)]
    text = game(*pieces, f"PNOTE\t{PASSWORD}\tplans")
    files = {"a.vsav": vsav(text), "b.vsav": vsav(text + f"\x1bM/1/Main/{PASSWORD}/x"), "buildFile": build_file()}
    samples.write(tmp_path, files | ({"out/pieces.toml": "concealed = true\n"} if concealed else {}))
    summary = cli("import", "a.vsav", "--out", "out", "--json").output
    everything = summary + cli("import", "b.vsav", "--out", "out", code=2).output
    everything += "".join(path.read_text("utf-8") for path in (tmp_path / "out").iterdir())
    assert '"pieces": 3' in summary
    assert (PASSWORD in everything, "Spy" in everything, "Inf" in everything) == (False, concealed, True)


@pytest.mark.parametrize(
    ("text", "kinds", "cause"),
    [
        (TEXT[: TEXT.index("ru-inf")], None, "the save is damaged"),
        (TEXT[: TEXT.index("end_save")], None, "the save is damaged"),
        ("a letter", None, "the save is damaged"),
        (TEXT.replace("Main", "Mars").replace("Card", "Moon"), None, "not the save's module: it has no map Mars, Moon"),
        (TEXT, 'module = "Desert"', "for the module Desert, not Steppe"),
        (TEXT, 'map = "Mian"', "did you mean Main"),
        (TEXT, '[kinds]\nA = { sied = "x" }', "line 2, kinds.A.sied: unknown key sied: did you mean side"),
        (TEXT, '[kinds]\nA = { faces.b.mode = "mvoe" }', "did you mean move"),
        (TEXT, '[kinds]\nA = { role = "extender" }', "extender is missing"),
        (TEXT, '[sides.Axis]\nsources = ["99.1"]', "line 2.*hex 99.1 is off the map"),
    ],
    ids=range(10),
)
def test_refusals(load, text, kinds, cause):
    with pytest.raises(InputError, match=cause):
        load(text, kinds)


def test_a_kept_map_must_be_of_the_same_grid(load):
    load(TEXT)
    with pytest.raises(InputError, match=r"map\.toml: this map was not made for these boards"):
        load(TEXT, module=build_file(samples.board(samples.hex_grid(samples.numbering(hOff=3)))))


def test_another_version_of_the_module_is_a_warning(tmp_path):
    samples.write(tmp_path, {"a.vsav": vsav(TEXT, "2"), "buildFile": build_file()})
    assert "made with Steppe 2, and the module is Steppe 1" in said(understand(tmp_path))


@given(st.lists(st.text("ab;\\\t'", max_size=4), min_size=1, max_size=5))
@pytest.mark.slow
def test_a_chain_of_traits_is_read_as_by_unescaping_each_link_in_turn(links):
    rest, expected = nest(links), []
    while "\t" in rest:
        *outer, rest = split(rest, "\t")
        expected += outer
    assert chain(nest(links)) == [*expected, rest]


KINDS_43 = """format = 1
[[kinds]]
"Korps #" = { side = "Axis", hq = { range = 8, mobility = "leg" }, faces = { "Mode:2".mode = "move", DG.mode = "dg" } }
"Div #" = { side = "Axis", re = 4, steps = 4, faces = { "Loss:2".steps_lost = 1 } }
"Loss" = { role = "marker", steps_lost = 2 }
"Exploit" = { role = "marker", mode = "exploit" }
"""


def test_a_marker_lies_on_the_face_that_shows_and_a_loss_marker_on_the_unit_under_it(load):
    pieces = [
        piece(1, "Korps 1", faces(1, "Front", "Back"), faces(2, "Fit", "DG", layer="State")),
        piece(2, "Korps 2", faces(2, "Fit", "DG", layer="State"), faces(2, "Front", "Back")),
        piece(3, "Div 1", faces(2, "Whole", "Hit", layer="Loss")),
        piece(4, "Div 2", faces(1, "Whole", "Hit", layer="Loss")),
        piece(5, "Loss"),
        piece(6, "Low internals"),
        piece(7, "Korps 3", faces(1, "Front", "Back")),
        piece(8, "Exploit"),
        piece(9, "Pioneer Bn", mark(Side="Axis")),
    ]
    stacks = [stack(20, *centre(1, 1), 1, 2), stack(21, *centre(2, 2), 3, 4, 5, 6), stack(22, *centre(3, 3), 9, 7, 8)]
    position = load(game(*pieces, *stacks), KINDS_43)[1]
    units = position.sides["Axis"].units
    assert [(units[f"Korps {n}"].mode, units[f"Korps {n}"].shown_face) for n in (1, 2, 3)] == [
        ("disorganized", "combat"),
        ("disorganized", "move"),
        ("exploit", "combat"),
    ]
    assert [(unit.steps, unit.re, unit.full_steps, unit.stocks) for unit in (units["Div 1"], units["Div 2"])] == [
        (3, 3, 4, "full"),
        (2, 2, 4, "low"),
    ]
    assert units["Pioneer Bn"].engineer
    assert position.map.bridged["major river"] == "river"


def test_trucks_are_transports_if_the_user_says_so(load):
    kinds = """[kinds]
    Truck = { side = "Axis", transport = { points = 2, load = 5 } }
    Cart = { side = "Axis", role = "transport" }
    """
    text = game(*(piece(n, name, at=("Main", 15, 17)) for n, name in enumerate(["Truck", "Truck", "Cart"])))
    found = {name: (own.points, own.load) for name, own in load(text, kinds)[1].sides["Axis"].transports.items()}
    assert found == {"Truck": (2, 5), "Truck #2": (2, 5), "Cart": (1, 0)}
    with pytest.raises(InputError, match="4 tokens at most, not 5"):
        load(text, kinds.replace("points = 2", "points = 1"))
