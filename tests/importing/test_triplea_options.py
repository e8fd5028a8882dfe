"""TripleA's alliances, relationships and other options that give something to another player or place."""

import json
from itertools import combinations, product

import pytest

from etatmajor import InputError
from etatmajor.formats.campaign import parse_position
from etatmajor.formats.importing import read_import
from etatmajor.store.documents.map_uploads import map_upload
from etatmajor.store.documents.uploads import Sent
from tests.importing.samples import GAME, TRIPLEA, element, said, write


def attachment(target, kind, *options, **keys):
    own = (element("option", name=name, value=value) for name, value in options)
    return element("attachment", *own, attachTo=target, type=kind, **keys)


def world(alliances, relationships=(), types=None, hidden=""):
    """Players are letters. One that comes earlier in `alliances` has more land."""
    players = list(dict.fromkeys("".join(alliances.values())))
    lands = [(f"{player}{n}", player) for rank, player in enumerate(players) for n in range(len(players) - rank)]
    parts = [
        element("map", *(element("territory", name=name) for name, _ in lands)),
        element("playerList", *(element("player", name=player, isHidden=player in hidden) for player in players)),
        *(
            element("alliance", player=player, alliance=name)
            for name in alliances
            if name
            for player in alliances[name]
        ),
        *(attachment(name, "relationship", ("archeType", own)) for name, own in (types or {}).items()),
        *(element("territoryOwner", territory=name, owner=player) for name, player in lands),
        *(element("relationship", type=kind, player1=a, player2=b) for kind, (a, b) in relationships),
    ]
    return element("game", *parts)


@pytest.fixture
def load(tmp_path):
    def run(game, **keys):
        found = read_import(write(tmp_path, {"game.xml": game}) / "game.xml", **keys)
        return found, parse_position(found.files["position.toml"])

    return run


def teams(position):
    held = {(position.owners[id], region.country) for id, region in position.map.regions.items()}
    return {side: "".join(sorted(player for own, player in held if own == side)) for side, _ in held}


def among(kind, *groups):
    return [(kind, pair) for pair in (product(*groups) if groups[1:] else combinations(groups[0], 2))]


# Eight alliances, in the pattern of Total World War.
BLOCS = {"Allies-Britain": "BC", "Allies-Russia": "R", "Axis-Germany": "GF", "Axis-Japan": "J", "Neutral": "ST"}
BLOCS |= {"Allies-Usa": "U", "Allies-China": "H", "Axis-Italy": "I"}
TIES = [*among("Allied", "GFJI"), *among("Allied", "BCU"), *among("Cooperative", "RH", "BCU"), ("Cooperative", "RH")]
TIES += [*among("War", "BCRUH", "GFJI"), *among("Neutral", "ST", "BCRUHGFJI")]


@pytest.mark.parametrize("cooperative", ["allied", "neutral"])
def test_many_alliances_make_two_sides(load, cooperative):
    found, position = load(world(BLOCS, TIES, {"Cooperative": cooperative}))
    assert (position.sides, teams(position)) == (
        ("axis", "allies"),
        {"axis": "FGIJ", "allies": "BCHRU", "neutral": "ST"},
    )
    assert "so their lands are neutral: S, T\n" in said(found)


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (world({"": "ABC"}, [("Pact", "BC")], {"Pact": "allied"}), {"a": "A", "b": "BC"}),
        (world({"": "ABC"}, [("Allied", "BC")], {"Allied": "war"}), {"a": "A", "b": "B", "neutral": "C"}),
        (world({"": "ABCD"}, [("Allied", "AD"), ("Allied", "BD")]), {"a": "ABD", "c": "C"}),
        (world({"": "ABC"}, among("Neutral", "A", "BC")), {"neutral": "A", "b": "B", "c": "C"}),
        (world({"": "ABC"}, hidden="A"), {"neutral": "A", "b": "B", "c": "C"}),
        (world({"Red": "AB", "Blue": "C"}, [("Neutral", "AB")]), {"red": "AB", "blue": "C"}),
        (world({"Red": "AB", "": "C"}, [("War", "AB"), ("Allied", "BC")]), {"red": "A", "b": "BC"}),
        (world({"Red": "AB", "Aid": "BC", "Blue": "D"}), {"red": "ABC", "blue": "D"}),
    ],
    ids=["by type", "not by name", "a chain", "at peace", "hidden", "not yet at war", "a civil war", "two alliances"],
)
def test_sides_follow_relationships(load, game, expected):
    assert teams(load(game)[1]) == expected


@pytest.mark.parametrize(
    ("sides", "expected"),
    [
        ({"Allies": ["s"]}, {"axis": "FGIJ", "allies": "BCHRSU", "neutral": "T"}),
        ({"neutral": ["Axis-Japan", "U"]}, {"axis": "FGI", "allies": "BCHR", "neutral": "JSTU"}),
        ({"axis": ["S"], "allies": ["T"]}, {"axis": "FGIJS", "allies": "BCHRTU"}),
        ({"AXIS": ["S"], "axis": ["S", "T"]}, {"axis": "FGIJST", "allies": "BCHRU"}),
        ({"West": ["B"], "East": ["G", "S"]}, {"West": "BCHRU", "East": "FGIJS", "neutral": "T"}),
        ({"West": ["B"], "East": ["G"]}, {"West": "BCHRU", "East": "FGIJ", "neutral": "ST"}),
        ({"W": ["Allies-Britain"], "E": ["R", "C"], "neutral": ["G"]}, {"W": "B", "E": "CR", "neutral": "FGHIJSTU"}),
    ],
)
def test_the_user_chooses_and_allies_follow(load, sides, expected):
    found, position = load(world(BLOCS, TIES, {"Cooperative": "neutral"}), sides=sides)
    assert teams(position) == expected
    assert ("go against the relationships of these players: B – C" in said(found)) == ("W" in sides)


@pytest.mark.parametrize(
    ("sides", "cause"),
    [
        ({"axis": ["Axis-Itlay"]}, "no player or alliance Axis-Itlay: did you mean Axis-Italy"),
        ({"a": ["G"], "b": ["G"]}, "G is given to two sides: a, b"),
        ({"a": ["G"]}, "name both sides, or add players to one of these: axis, allies"),
        ({"a": ["G"], "b": ["B"], "c": ["R"]}, "more than two sides: a, b, c; .* give them to neutral"),
        ({"a": ["G"], "umpire": ["B"]}, "a side cannot be named umpire"),
    ],
)
def test_a_bad_choice_is_refused(load, sides, cause):
    with pytest.raises(InputError, match=cause):
        load(world(BLOCS, TIES), sides=sides)


def test_the_command_chooses_sides(cli, tmp_path):
    write(tmp_path, TRIPLEA)
    flags = ["import", "map", "--preview", "--side", "North = Reds, Greys", "--side", "Entente"]
    shown = json.loads(cli(*flags, "--json").stdout)
    assert shown["sides"] == ["North", "Entente"]
    assert {"name": "Pinks", "side": "North", "regions": 1} in shown["players"]
    assert "Reds, Pinks, Greys" in cli(*flags).stdout
    assert "name both sides (--side)" in cli(*flags[:5], code=2).stderr


@pytest.mark.parametrize("file", ["a.xml", ""], ids=["a file", "pasted"])
def test_the_site_chooses_sides(file):
    def upload(first):
        rows = [("", first), ("", "East"), ("Reds", "1"), ("Pinks", "neutral"), ("Blues", "0"), ("Greys", "0")]
        return map_upload(None, Sent(file, GAME.encode(), {}, {}, {"rows": rows}, "en"))

    sides = {player["name"]: player["side"] for player in upload(" West ").players}
    assert sides == {"Reds": "East", "Pinks": "neutral", "Blues": "West", "Greys": "West"}
    with pytest.raises(InputError, match="cannot be named umpire"):
        upload("umpire")


def more(*attachments, variables=""):
    return GAME.replace("</attachmentList>", "".join(attachments) + f"</attachmentList>{variables}")


def variables(**lists):
    own = (element("variable", *(element("element", name=n) for n in lists[name]), name=name) for name in lists)
    return element("variableList", *own)


def test_variables_and_loops_are_written_out(load):
    lists = variables(South=["Sud"], Lands=["$South$", "Isle"], Worth=["3", ""], Wet=["Swamp"])
    options = ("VictoryCity", "@Worth@"), ("territoryEffect", "$Wet$")
    _, position = load(
        more(attachment("@Lands@", "territory", *options, foreach="$Lands$:$Worth$^$Wet$"), variables=lists)
    )
    names = {region.id: region.name for region in position.map.regions.values()}
    assert {names[id]: points for id, points in position.settings.objectives.items()} == {"Nord": 1, "Sud": 3}
    assert {region.name for region in position.map.regions.values() if region.terrain == "marsh"} == {"Sud", "Isle"}


def test_a_loop_needs_its_variable_and_has_a_limit(load):
    with pytest.raises(InputError, match=r"foreach: there is no variable \$A\$"):
        load(more(attachment("Sud", "territory", foreach="$A$")))
    doubling = {f"V{n}": [f"$V{n - 1}$"] * 2 for n in range(40)}
    with pytest.raises(InputError, match="variables expand beyond the limit"):
        load(more(variables=variables(**doubling)))


def test_the_last_word_on_a_territory_counts(load):
    closed = attachment("Sud", "territory", ("isImpassible", "true"), name="territoryAttatchment")
    opened = attachment("Sud", "territory", name="territoryAttachment")
    twice = attachment("Isle", "territory", ("isImpassable", "true"), ("isImpassable", "false"))
    assert "no one enters them: Sud, Peak\n" in said(load(more(closed))[0]).replace("Peak, Sud", "Sud, Peak")
    assert "no one enters them: Peak\n" in said(load(more(closed, opened, twice))[0])


def test_an_impassable_sea_is_left_out(load):
    found, position = load(more(attachment("Deep", "territory", ("isImpassable", "true"))))
    assert {name: sea.joins for name, sea in position.map.seas.items()} == {"East Sea": (), "West Sea": ()}
    assert "no one sails through them: Deep" in said(found)


IN_PLAY = """changeOwnership placement removeUnits purchase relationshipChange relationshipTypeProperty
territoryProperty originalOwner whenCapturedByGoesTo changeUnitOwners captureUnitOnEnteringBy giveUnitControl
movementRestrictionTerritories unitsNotAllowed excludedUnits canNotMoveThroughDuringCombatMove unitProperty
playerProperty territoryEffectProperty givesBackOriginalTerritories canTakeOverOwnedTerritory alliancesCanChainTogether
canMoveLandUnitsOverOwnedLand canBeGivenByTerritoryTo canBeCapturedOnEnteringBy whenCapturedChangesInto
destroyedWhenCapturedBy destroyedWhenCapturedFrom createsUnitsList requiresUnitsToMove"""
CANALS = "Control All Canals Between Territories To Pass"


@pytest.mark.parametrize(
    ("name", "part"),
    [
        *((name, attachment("Reds", "player", (name, "Blues"))) for name in IN_PLAY.split()),
        ("changeOwnership", attachment("Reds", "player", ("changeOwnership", "Sud:Blues:Reds:false"))),
        ("originalOwner", attachment("Sud", "territory", ("occupiedTerrOf", "Reds"))),
        ("heldUnits", element("heldUnits", unitType="foot", player="Reds", quantity=1)),
        *((key, element("unitPlacement", territory="Sud", **{key: 1})) for key in ("hitsTaken", "unitDamage")),
        ("RandomStartDelegate", element("delegate", javaClass="games.RandomStartDelegate")),
        (CANALS, element("property", name=CANALS, value="true")),
    ],
    ids=range(37),
)
def test_what_is_not_applied_is_named(load, name, part):
    assert f"these options of TripleA are not applied: {name}\n" in said(load(more(part))[0])


@pytest.mark.parametrize("value", ["false", "default"])
def test_an_option_that_is_off_is_not_named(load, value):
    game = more(attachment("War", "relationship", ("givesBackOriginalTerritories", value)))
    assert "not applied" not in said(load(game)[0])


@pytest.mark.parametrize(
    ("properties", "deep", "wraps"),
    [
        ("map.scrollWrapX=true", 150, "x"),
        ("map.scrollWrapX=false \nmap.scrollWrapY = TRUE", 295, "y"),
        ("", 295, "x"),
        ("", 150, None),
    ],
)
def test_a_world_map_has_a_seam(tmp_path, properties, deep, wraps):
    files = {"map/map.properties": properties, "map/centers.txt": f"East Sea (5,5)\nDeep ({deep},5)"}
    assert json.loads(read_import(write(tmp_path, TRIPLEA | files)).files["atlas.json"]).get("wraps") == wraps


def test_a_map_that_scrolls_round_but_joins_nothing_has_no_seam(tmp_path):
    centres = "East Sea (200,150)\nWest Sea (100,150)\nDeep (250,150)"
    files = {"map/map.properties": "map.scrollWrapX=true", "map/centers.txt": centres}
    assert "wraps" not in json.loads(read_import(write(tmp_path, TRIPLEA | files)).files["atlas.json"])
