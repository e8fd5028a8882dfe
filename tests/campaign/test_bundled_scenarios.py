"""The campaigns that come with etatmajor. test_europe.py has what is particular to Europe."""

import tomllib

import pytest

from etatmajor.campaign.model.calendar import turns_until
from etatmajor.campaign.turn.supply import supplied_regions
from etatmajor.computer.self_play import play
from etatmajor.core import InputError
from etatmajor.formats.campaign import parse_position, read_example, read_position
from etatmajor.formats.campaign.atlas import read_atlas
from etatmajor.formats.examples import SCENARIOS, example_names, write_example
from scripts.scenarios.facts import DATA, Facts
from scripts.scenarios.position import example_files

TURNS = {"desert-1942": 8, "stalingrad-1942": 10, "normandy-1944": 10}
PRESET = "europe-1941-objectives"


@pytest.mark.parametrize("name", sorted(folder.name for folder in DATA.iterdir()))
def test_the_bundled_files_follow_the_builders_data(name):
    """Borders and seas need Natural Earth, so they are handed back to the builder."""
    regions = read_example(name).map.regions
    borders = {region.name: [regions[other].name for other in region.borders] for region in regions.values()}
    listed = tomllib.loads((SCENARIOS / "campaign" / name / "position.toml").read_text(encoding="utf-8"))["regions"]
    seas = {region["name"]: region.get("seas") for region in listed.values()}
    files = example_files(Facts(name), borders, seas)
    assert f"{name}/position.toml" in files
    for path, text in files.items():
        assert text == (SCENARIOS / "campaign" / path).read_text(encoding="utf-8"), path


@pytest.mark.parametrize("name", example_names("campaign"))
def test_a_copy_of_an_example_has_its_map_and_briefings(name, tmp_path):
    write_example("campaign", name, tmp_path)
    position = read_position(tmp_path / "position.toml")
    assert read_atlas(position.map).regions.keys() == position.map.regions.keys()
    assert "model-labelled" in position.briefings["public"]["en"]
    assert all(texts.keys() == {"en", "fr", "es"} for texts in position.briefings.values())


@pytest.mark.parametrize(("name", "turns"), [*TURNS.items(), (PRESET, 12)])
def test_a_scenario_starts_in_supply_and_lasts_as_long_as_its_briefing_says(name, turns):
    position = read_example(name)
    assert turns_until(position.date, position.settings.end_date, position.settings.turn_days) == turns
    assert position.supply == "mcp"
    fed = {side: supplied_regions(position, side) for side in position.sides}
    assert [key for key, each in position.formations.items() if each.region not in fed[each.side]] == []


@pytest.mark.slow
@pytest.mark.parametrize(("name", "turns"), TURNS.items())
def test_a_scenario_plays_to_its_end_by_itself(name, turns):
    start = read_example(name)
    assert all(each.name and not each.officer for each in (*start.formations.values(), *start.arrivals.values()))
    outcomes, books = zip(*play(start, dict.fromkeys(start.sides, "easy"), 1), strict=True)
    end = outcomes[-1].position
    assert sum(not outcome.settled for outcome in outcomes) == turns < len(outcomes)
    assert end.owners != start.owners
    assert end.formations.keys() & start.arrivals.keys()
    assert all(books[-1].score[side] > 0 for side in start.sides)


def test_the_preset_has_the_map_and_forces_of_europe():
    europe, preset = read_example("europe-1941"), read_example(PRESET)
    assert (preset.map, preset.owners, preset.formations) == (europe.map, europe.owners, europe.formations)


def test_an_example_with_no_atlas_of_its_own_cannot_be_named_as_one():
    with pytest.raises(InputError, match="cannot name another"):
        parse_position(f'format = 1\natlas = "{PRESET}"')
