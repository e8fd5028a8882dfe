"""The position.toml of each example that is played on a map, and its opening orders."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

from etatmajor.formats.campaign.briefings import paragraphs
from etatmajor.formats.toml import toml_table
from scripts.scenarios.facts import Facts

SIDES = ("axis", "allies")
BY_REGION = ("objectives", "men_yield", "materiel_yield")

Neighbours = dict[str, list[str]]


def example_files(facts: Facts, borders: Neighbours, seas: Neighbours) -> dict[str, str]:
    """By path. In the orders, each {Name} is turned into that region's number."""
    numbers = {name: region.number for name, region in facts.regions.items()}
    files = {}
    for name, example in facts.toml("examples.toml").items():
        files[f"{name}/position.toml"] = _position_text(facts, example, borders, seas)
        for orders in filter(facts.has, (f"{side}.txt" for side in SIDES)):
            files[f"{name}/{orders}"] = facts.text(orders).format_map(numbers)
    return files


def _position_text(facts: Facts, example: dict[str, Any], borders: Neighbours, seas: Neighbours) -> str:
    world = facts.toml("world.toml")
    top = {"format": 1, "title": example["title"], "atlas": facts.name, "date": world["date"], "sides": SIDES}
    straits = {
        key: strait | {"shores": [facts.regions[shore].number for shore in strait["shores"]]}
        for key, strait in world.get("straits", {}).items()
    }
    tables: dict[tuple[str, ...], dict[str, Any]] = {
        (): top | {"supply": example.get("supply")},
        ("settings",): _settings(facts, example.get("settings", {})),
        ("regions",): _regions(facts, borders, seas, world),
        ("seas",): {key: sea | {"waters": None} for key, sea in world["seas"].items()},
        ("straits",): straits,
        **{("formations", side): _formations(facts, side, arriving=False) for side in SIDES},
        **{("arrivals", side): _formations(facts, side, arriving=True) for side in SIDES},
        **{("briefings", reader): texts for reader, texts in _briefings(facts, example).items()},
    }
    heading = "".join(f"# {line}\n" for line in world["heading"].splitlines())
    return heading + "".join(toml_table(path, entries) for path, entries in tables.items() if entries)


def _settings(facts: Facts, settings: dict[str, Any]) -> dict[str, Any]:
    """With regions' numbers in place of their names."""
    return settings | {
        key: {str(facts.regions[name].number): value for name, value in settings[key].items()}
        for key in BY_REGION
        if key in settings
    }


def _briefings(facts: Facts, example: dict[str, Any]) -> dict[str, dict[str, str]]:
    """An example may add its own paragraphs to the public one."""
    briefings = facts.toml("briefings.toml")
    for language, more in example.get("briefing", {}).items():
        briefings["public"][language] += f"\n\n{more}"
    return {
        reader: {language: paragraphs(text) for language, text in texts.items()} for reader, texts in briefings.items()
    }


def _regions(facts: Facts, borders: Neighbours, seas: Neighbours, world: dict[str, Any]) -> dict[str, object]:
    regions, exceptions = facts.regions, world.get("exceptions", {})
    owners = {state: side for side, states in world.get("states", {}).items() for state in states}
    air_links = defaultdict(list)
    for name, others in world.get("air_links", {}).items():
        for other in others:
            air_links[name].append(other)
            air_links[other].append(name)
    supply = facts.toml("supply.toml")
    depots, rails = {regions[name].number for name in supply["depots"]}, _rails(supply.get("railways", []), borders)

    def numbers(names: list[str]) -> list[int] | None:
        return sorted(regions[name].number for name in names) or None

    return {
        str(region.number): {
            "name": name,
            "names": region.names or None,
            "owner": region.owner or exceptions.get("owners", {}).get(name, owners[region.state]),
            "country": region.state if owners.get(region.state) == "neutral" else None,
            "terrain": None if region.terrain == "open" else region.terrain,
            "front": None if region.front == "east-centre" else region.front,
            "borders": numbers(borders.get(name, [])),
            "air_links": numbers(air_links[name]),
            "rails": numbers(list(rails[name])),
            "seas": exceptions.get("seas", {}).get(name, seas.get(name)),
            "port": "port" in region.kinds or None,
            "stronghold": bool(region.kinds & {"city", "island"}) or None,
            "depot": region.number in depots or None,
        }
        for name, region in regions.items()
    }


def _rails(lines: list[str], borders: dict[str, list[str]]) -> dict[str, set[str]]:
    rails = defaultdict(set)
    for one, other in (pair for line in lines for pair in pairwise(line.split(" > "))):
        if other not in borders.get(one, ()):
            raise ValueError(f"supply.toml: a railway runs from {one} to {other}, which share no border")
        rails[one].add(other)
        rails[other].add(one)
    return rails


def _formations(facts: Facts, side: str, arriving: bool) -> dict[str, object]:
    officers = facts.rows("officers.csv") if facts.has("officers.csv") else []
    ranks = {row["officer"]: int(row["rank"]) for row in officers if int(row["rank"]) > 1}
    rows = [row for row in facts.rows("formations.csv") if row["side"] == side and bool(row.get("turn")) == arriving]
    if len({row["number"] for row in rows}) < len(rows):
        raise ValueError(f"formations.csv: two formations of the {side} have the same number")
    return {
        row["number"]: {
            "name": row.get("name"),
            "type": row["type"],
            "size": int(row["size"]),
            "region": facts.regions[row["region"]].number,
            "officer": row.get("officer") or None,
            "rank": ranks.get(row.get("officer", "")),
            "entrenched": row["entrenched"] == "yes" or None,
            "turn": int(row["turn"]) if arriving else None,
        }
        for row in sorted(rows, key=lambda row: int(row["number"]))
    }
