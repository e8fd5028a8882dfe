import datetime
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from etatmajor.core.errors import InputError
from etatmajor.formats import campaign, skirmish, supply
from etatmajor.formats.spreadsheets.campaign import Formations, Regions
from etatmajor.formats.spreadsheets.exchange import Options, decode_table, export_table
from etatmajor.formats.spreadsheets.skirmish import Figures
from etatmajor.formats.spreadsheets.supply import Units
from etatmajor.formats.spreadsheets.writing import spreadsheet
from etatmajor.formats.tables import parse_table, read_table, write_table
from tests.campaign.front import TOML, edited
from tests.forums.test_sheets import workbook

FRONT = campaign.parse_position(TOML)
HEXES = """
[map]
first = "40.01"
last = "45.35"
low_columns = "even"
terrain = "open"
places = { Homs = "44.20" }
[costs]
open = { leg = 1, track = 1, truck = 1 }
[sides.axis.units]
HQ = { hex = "43.30", hq = { range = 8, mobility = "truck" } }
"=1/6" = { hex = "43.03", re = "1/3", mode = "move" }
[sides.allies.units]
Foe = { hex = "40.01", re = 1.125 }
"""
LEVANT, VILLAGE = supply.parse_position(HEXES), skirmish.read_example("village")
EUROPE = campaign.read_example("europe-1941")
KINDS = {"regions": Regions(FRONT), "formations": Formations(FRONT), "units": Units(LEVANT), "roster": Figures(VILLAGE)}


def exported(kind, suffix="csv", language="en"):
    return spreadsheet(Path(f"t.{suffix}"), export_table(kind, language), "Sheet", language)


def problems(source, kind, **options):
    with pytest.raises(InputError) as error:
        decode_table(source, kind, Options(**options))
    return str(error.value).split("\n")


@pytest.mark.parametrize(("suffix", "language"), [("csv", "en"), ("csv", "fr"), ("xlsx", "es")])
@pytest.mark.parametrize(
    ("kind", "game"), [(Regions, EUROPE), (Formations, EUROPE), (Units, LEVANT), (Figures, VILLAGE)], ids=list(KINDS)
)
def test_an_export_comes_back_the_same(kind, game, suffix, language):
    imported = decode_table(exported(kind(game), suffix, language), kind(game), Options(replace=True))
    assert imported.game == game
    assert ({change.state for change in imported.changes}, imported.kept, imported.notes) == ({"same"}, 0, ())


def test_an_export_stands_alone():
    roster = decode_table(exported(Figures(VILLAGE), language="fr"), Figures()).game
    assert [unit.figures for unit in roster.units.values()] == [unit.figures for unit in VILLAGE.units.values()]
    position = decode_table(exported(Regions(FRONT), language="fr"), Regions()).game
    assert (position.map.regions, position.owners) == (FRONT.map.regions, FRONT.owners)


@pytest.mark.parametrize("name", KINDS)
def test_no_heading_means_two_columns(name):
    headings = [heading for column in KINDS[name].columns() for heading in column.headings]
    assert len(headings) == len(set(headings))


@pytest.mark.parametrize(
    "table",
    [
        "side,formation,type,size,region,officer,entrenched\naxis,9,armoured,2000,6,Émile,yes",
        "Ordre de bataille, 1941\n\n;;\nOFFICIER;Région;Taille (points);TYPE;N°;Camp;Retranchée\n\n"
        "Émile;brest;2 000;Blindée;9;Axe;x",
        "Bando\tFormación\tTipo\tTamaño\tRegión\tOficial\tAtrincherada\n"
        "Eje\t9,0\tacorazada\tbatallón\t6.0\tÉmile\tSÍ\nTotal\t1",
        "side|formation|type|size|region|officer|entrenched\naxis|9|armoured|2,0E+03|6.0E+00|Émile|1",
        'sep=,\r\nSide,Number,Type,Size,Region,Officer,Entrenched,\r\n"axis", 9 ,armored,"2,000",6,Émile,TRUE,\r\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_table_as_people_save_it(table, encoding):
    line = '9 = { type = "armoured", size = 2000, region = 6, officer = "Émile", entrenched = true }\n'
    expected = campaign.parse_position(edited(("[formations.axis]\n", f"[formations.axis]\n{line}")))
    assert decode_table(table.encode(encoding), Formations(FRONT)).game == expected


def test_a_missing_column_keeps_its_values_and_a_blank_cell_clears_one():
    imported = decode_table("Formation;Size;Officer;Oficer\n180;3000;;Graf", Formations(FRONT), Options(side="Axe"))
    formation = imported.game.formations["axis/180"]
    assert (formation.strength, formation.officer, formation.region) == (3000, None, "1")
    assert [(change.state, change.changed) for change in imported.changes] == [("changed", ("Size", "Officer"))]
    assert (imported.kept, list(map(str, imported.notes))) == (
        3,
        ["column D (Oficer) is not read: did you mean Officer?"],
    )


def test_replacing_spares_the_other_side():
    imported = decode_table("Side;Formation\naxis;180", Formations(FRONT), Options(replace=True))
    assert list(imported.game.formations) == ["allies/53", "allies/54", "axis/180"]
    assert [(change.state, change.cells) for change in imported.changes][1] == ("removed", ("Axis", 12))


def test_a_row_has_the_last_word_on_its_borders():
    regions = decode_table("Region;Borders\n1;Brest, 3 4", Regions(FRONT)).game.map.regions
    assert (regions["1"].borders, regions["2"].borders, regions["4"].borders) == (
        ("3", "4", "6"),
        ("3", "5"),
        ("1", "3"),
    )


def test_a_new_map_from_names_alone():
    table = "Nom;Camp;Voisins;Mer;X;Y\nLe Mans;Bleus;Saint-Lô;;1,5;2\nSaint-Lô;Rouges;;Manche;-3;4"
    position = (imported := decode_table(table, Regions())).game
    assert (position.sides, list(position.map.seas)) == (("Bleus", "Rouges"), ["Manche"])
    assert (position.map.regions["Saint-Lô"].borders, position.map.regions["Le Mans"].at) == (("Le Mans",), (1.5, 2))
    assert "Manche is a new sea" in str(imported.notes[0])


def test_a_region_may_be_named_like_a_total():
    assert list(decode_table("Nom;Camp\nSomme;Axe\nTotal;1", Regions()).game.owners) == ["Somme"]


def test_units_take_decimal_commas_fractions_and_places():
    table = "Camp;Unité;Hex;ER;Portée;Mobilité\naxe;A;４３，２９;0,5;;\naxe;B;homs;1/3;4,5;à pied"
    units = decode_table(table, Units(LEVANT)).game.sides["axis"].units
    assert (units["A"].hex, units["A"].re, units["B"].hex, units["B"].re) == ("43.29", 0.5, "44.20", Fraction(1, 3))
    assert (units["B"].hq.range, units["B"].hq.mobility) == (4.5, "leg")


@pytest.mark.parametrize(
    "table",
    [
        "Side;Unit;Hex\naxis;A;43.3",
        "Side;Unit;Hex\naxis;A;43,3",
        workbook(A=[["Side", "Unit", "Hex"], ["axis", "A", 43.30]]),
    ],
    ids=range(3),
)
def test_a_hex_that_lost_its_zero_is_not_guessed(table):
    (problem,) = problems(table, Units(LEVANT))
    assert problem.startswith("row 2, column C (Hex): 43")
    assert "could be 43.03 or 43.30" in problem


def test_a_roster_says_each_unit_once_and_counts_figures():
    table = (
        "Unité;Camp;Type d'unité;Effectif;Type;Arme;Moral\n"
        "Alpha;Axe;escouade;;vétéran;PM;20\n;;;7;réguliers;fusil;17\nBravo;Axe;équipe;2;novice;mortier;15"
    )
    units = decode_table(table, Figures()).game.units
    assert [(unit.id, unit.side, unit.kind, len(unit.figures)) for unit in units.values()] == [
        ("Alpha", "axis", "squad", 8),
        ("Bravo", "axis", "crew", 2),
    ]
    assert [(figure.weapon, figure.morale) for figure in units["Alpha"].figures[:2]] == [("smg", 20), ("rifle", 17)]


def test_every_problem_comes_at_once_with_its_row_and_column():
    table = (
        "Title\n\nSide;Formation;Type;Size;Region;Entrenched\naxis;1;tank;1000;1;\naxis;2;infantry;1000;99;\n"
        "axis;3;infantry;;1;\naxis;2;infantry;1000;1;\naxes;5;infantry;1000;1;\naxis;;infantry;1000;1;\n"
        "axis;7;infantry;1000;1;maybe\nreds;8;infantry;1000;1;"
    )
    assert [problem.partition(":")[0] for problem in problems(table, Formations(FRONT))] == [
        "row 4, column C (Type)",
        "row 5, column E (Region)",
        "row 6, column D (Size)",
        "row 7, column B (Formation)",
        "row 9, column B (Formation)",
        "row 10, column F (Entrenched)",
        "row 11, column A (Side)",
    ]


ROSTER = "Unit;Side;Kind;Figure;Type;Weapon;Morale;X;Y\n"


@pytest.mark.parametrize(
    ("name", "table", "cause"),
    [
        ("regions", "", "the file is empty"),
        ("regions", "Region;Owner", "no row under its headings"),
        ("regions", "Region;Owner;Propriétaire\n1;axis;axis", "row 1: columns B and C are both"),
        ("regions", "Region,Borders\n1,2,6", "row 2: it has more cells"),
        ("regions", "Region;Borders\n1;2 99", "row 2, column B (Borders): there is no region 99"),
        ("regions", "Region;Name\n8;Kiev", "row 2: the column Owner is missing"),
        ("regions", "Region;Seas\n1;chanel", "row 2, column B (Seas): there is no sea chanel: did you mean channel?"),
        ("regions", "Region;X;Y\n1;1,250;3", "column B (X): 1,250 is ambiguous"),
        ("regions", "Region;X;Y\n1;1;", "row 2, column B (X): a point is two numbers"),
        ("regions", workbook(A=[["Region", "Borders"], [1, 2.6]]), "took for a number"),
        ("regions", workbook(A=[["Region", "Name"], [1, "#N/A"]]), "column B (Name): its formula gives no value"),
        ("regions", workbook(A=[["Region", "Name"]], B=[["Region", "Name"]]), "several sheets"),
        ("regions", "Region;Name\n#REF!;Kiev", "row 2, column A (Region): its formula"),
        ("formations", "Side;Formation\naxis;n/a", "row 2, column B (Formation): expected a whole number"),
        ("formations", "Formation;Size\n180;1000", "the column Side is missing"),
        ("formations", "Side;Formation;Size\naxis;180;8000", "row 2: the stack in region 1"),
        ("units", workbook(A=[["Side", "Unit", "RE"], ["axis", "HQ", datetime.date(2025, 2, 1)]]), "made a date"),
        ("units", "Side;Unit;Hex\naxis;A;99.99", "row 2, column C (Hex): hex 99.99 is off the map"),
        ("units", "Side;Unit;Hex\nallies;A;43.30", "row 2, column C (Hex): it shares 43.30 with an enemy"),
        ("units", "Side;Unit;Range;Mobility\naxis;HQ;8;", "row 2, column D (Mobility): this cell cannot be empty"),
        ("roster", ROSTER + "u;axis;crew;A;novice;rifle;9;;\n;;;B;novice;bow;9;;", "row 3, column F (Weapon)"),
        ("roster", ROSTER + "u;axis;gang;;novice;rifle;9;;", "row 2, column C (Kind)"),
        ("roster", ROSTER + "u;axis;crew;A;novice;rifle;9;;\nu;allies;;B;novice;rifle;9;;", "row 3, column B (Side)"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_bad_table_names_its_place_and_cause(name, table, cause):
    (problem,) = problems(table, KINDS[name])
    assert cause in problem


def test_the_sheet_can_be_named():
    book = workbook(A=[["Region", "Name"], [1, "Un"]], B=[["Region", "Name"], [1, "Deux"]])
    assert decode_table(book, Regions(FRONT), Options(sheet="b")).game.map.regions["1"].name == "Deux"


CELLS = [
    "",
    "0",
    "-1",
    "1,5",
    "x",
    "9" * 30,
    "axis",
    "1",
    "43.30",
    "a.b",
    "[1]",
    "²",
    "٣",
    "neutral",
    '"',
    "\n",
    ";",
    "1e9",
    ".",
]
TABLES = {name: [list(map(str, row)) for row in export_table(kind)[:6]] for name, kind in KINDS.items()}


@settings(max_examples=300)
@given(
    st.sampled_from(list(KINDS)),
    st.lists(
        st.tuples(st.integers(0, 5), st.integers(0, 18), st.sampled_from(CELLS) | st.text(max_size=4)), max_size=4
    ),
    st.booleans(),
)
@pytest.mark.slow
def test_damage_gives_a_sound_game_or_a_clean_refusal(name, edits, replace):
    rows, kind = [list(row) for row in TABLES[name]], KINDS[name]
    for row, column, cell in edits:
        rows[row % len(rows)][column % len(rows[0])] = cell
    try:
        game = decode_table("\n".join(map("\t".join, rows)), kind, Options(replace=replace)).game
    except InputError as error:
        assert error.problems
        assert str(error)
        return
    if name == "roster":
        assert skirmish.parse_roster(skirmish.roster_to_toml(game)) == game
    else:
        files = supply if name == "units" else campaign
        assert files.parse_position(files.position_to_toml(game)) == game


@pytest.mark.parametrize(
    ("kind", "game"), [("regions", FRONT), ("formations", FRONT), ("units", LEVANT), ("roster", VILLAGE)]
)
def test_the_library_names_a_table_as_the_command_does(kind, game, tmp_path):
    write_table(game, tmp_path / "t.csv", kind, language="fr")
    assert read_table(tmp_path / "t.csv", kind, game).game == game
    pasted = parse_table((tmp_path / "t.csv").read_text("utf-8-sig"), kind, game)
    assert {change.state for change in pasted.changes} == {"same"}


def test_a_table_of_another_game_is_the_callers_mistake():
    with pytest.raises(ValueError, match=r"no table 'units' of a .*Roster"):
        parse_table("Unit;Hex", "units", VILLAGE)


@pytest.mark.parametrize("rows", ["1;axis\n" * 20_001, "1;axis\n" * 100_001, "1" + ";" * 10**6 + "x"], ids=len)
def test_a_table_above_the_limit_is_refused(rows):
    assert problems(f"Region;Owner\n{rows}", Regions()) == ["a table has at most 20000 rows and 1000000 cells"]


def test_empty_rows_at_the_end_do_not_count():
    assert len(parse_table("Region;Owner;Name\n1;axis;\n" + ";;\n" * 10**6, "regions").changes) == 1
