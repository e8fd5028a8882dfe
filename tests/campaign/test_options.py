"""C28 as a side foresees and sees it, and C29."""

from dataclasses import replace

import pytest

from etatmajor import InputError, skirmish
from etatmajor.campaign import Settings, view
from etatmajor.campaign.aftermath.miniatures import figure_counts
from etatmajor.campaign.legal_moves import forecast, left_unsupplied, outruns_supply
from etatmajor.campaign.secrecy import public_view
from etatmajor.campaign.turn.supply import supplied_regions, unsupplied
from etatmajor.formats.campaign import parse_orders, parse_position, read_position
from etatmajor.formats.campaign.rosters import Toll, propose_roster, tolls
from etatmajor.formats.examples import example_folder
from etatmajor.formats.skirmish import roster_from_data, roster_to_data
from etatmajor.reports.campaign import draw_map
from etatmajor.reports.campaign.map.supply import shown_as_supplied
from tests.campaign.front import TOML, edited, turn

# 1 is the Axis depot and 4 the Allied one. A depot reaches one border.
SUPPLIED = edited(
    ("sides =", 'supply = "range"\nsettings = { supply_range = 1 }\nsides ='),
    ('"Minsk"', '"Minsk", depot = true, rails = [2]'),
    ('"Saint-Lô"', '"Saint-Lô", rails = [3]'),
    ('"Vyazma"', '"Vyazma", depot = true'),
    ('region = 2, officer = "Orlov"', 'region = 7, officer = "Orlov"'),
)
SHEET = turn(TOML, "180 heroic A 2", "53 heroic A hold").position.battles[0].sheet


def sheet_of(axis, allies):
    return replace(SHEET, points={"axis": axis, "allies": allies})


@pytest.mark.parametrize(("supply", "outruns"), [("range", True), ("rail", False), (None, False)])
def test_an_advance_outruns_its_depot_unless_it_takes_the_railway(supply, outruns):
    position = replace(parse_position(SUPPLIED), supply=supply)
    assert not outruns_supply(position, "axis", ("2",))
    assert outruns_supply(position, "axis", ("2", "3")) == outruns
    outcome = forecast(view(position, "axis"), parse_orders("180 heroic A 2 3\n12 heroic A hold", "axis", position))
    assert left_unsupplied(outcome, "axis") == ({"axis/180": "3"} if outruns else {})


def test_each_reader_is_shown_its_own_supply_and_the_public_none():
    position = parse_position(SUPPLIED)
    shown = {side: shown_as_supplied(view(position, side)) for side in ("axis", "allies", None)}
    assert shown == {"axis": ["1", "2", "6"], "allies": ["3", "4"], None: ["1", "3", "4", "6"]}
    assert shown_as_supplied(public_view(position)) == []


@pytest.mark.parametrize(
    ("supply", "signs"), [(None, []), ("range", ["in supply", "depot"]), ("rail", ["in supply", "depot", "railway"])]
)
def test_the_legend_has_only_what_is_played(supply, signs):
    picture = draw_map(view(replace(parse_position(SUPPLIED), supply=supply), "axis"))
    assert [sign for sign in ("in supply", "depot", "railway") if f">{sign}<" in picture] == signs


def test_europe_starts_in_supply_and_its_railways_reach_further():
    position = read_position(example_folder("campaign", "europe-1941") / "position.toml")
    assert position.supply is None
    assert not position.settings.on_the_table
    by_range, by_rail = (replace(position, supply=kind) for kind in ("range", "rail"))
    assert unsupplied(by_range) == unsupplied(by_rail) == frozenset()
    numbers = {region.name: name for name, region in position.map.regions.items()}
    taken = {numbers[name]: "axis" for name in ("Brest-Litovsk", "Minsk", "Vitebsk", "Smolensk")}
    for before, reaches in ((by_range, False), (by_rail, True)):
        advanced = replace(before, owners={**before.owners, **taken}, formations={})
        assert (numbers["Smolensk"] in supplied_regions(advanced, "axis")) == reaches


@pytest.mark.parametrize(
    ("points", "figures"),
    [((2000, 2000), (40, 40)), ((7000, 1000), (40, 6)), ((1050, 4000), (11, 40)), ((1, 900), (2, 40))],
)
def test_figures_are_in_proportion(points, figures):
    assert tuple(figure_counts(sheet_of(*points), Settings()).values()) == figures


@pytest.mark.slow
def test_every_proposal_is_a_roster_with_no_warning():
    for figures in range(2, 61):
        roster = propose_roster(sheet_of(1000, 1000), Settings(table_figures=figures))
        assert not skirmish.check(roster_from_data(roster_to_data(roster))).warnings
        assert tolls(SHEET, roster)["allies"] == Toll(figures, 0, 0)


def test_points_lost_are_rounded_down_and_the_wounded_do_not_count():
    sheet = sheet_of(1999, 1000)
    roster = skirmish.take_casualties(propose_roster(sheet, Settings()), "axis-2", 3).roster
    roster = skirmish.wound(roster, "allies-1", "A", boxes=3).roster
    assert tolls(sheet, roster) == {"axis": Toll(40, 3, 149), "allies": Toll(20, 0, 0)}


def test_a_split_squad_keeps_its_earlier_casualties():
    units = {
        "a": {"side": "Axis", "nation": "german", "kind": "squad", "figures": ["12 veteran riflemen"]},
        "b": {"side": "allies", "kind": "squad", "figures": ["8 regular riflemen"]},
    }
    roster = skirmish.take_casualties(roster_from_data({"format": 1, "morale": 17, "units": units}), "a", 2).roster
    roster = skirmish.split(replace(roster, in_action=False), "a").roster
    roster = skirmish.take_casualties(roster, "a-a", 1).roster
    assert tolls(SHEET, roster)["axis"] == Toll(12, 3, 500)


def test_a_roster_with_other_sides_is_refused():
    roster = propose_roster(SHEET, Settings(table_figures=10))
    with pytest.raises(InputError) as refused:
        tolls(SHEET, roster.with_units([replace(roster.units["allies-1"], side="red")]))
    assert [(problem.place, problem.rule) for problem in refused.value.problems] == [
        ("allies #1", "C29"),
        ("allies", "C29"),
    ]
