"""position.toml and the opening orders."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

from etatmajor.formats.toml import toml_table
from scripts.europe.facts import Region, read_rows, read_text, read_toml

SIDES = ("axis", "allies")
HEADING = """\
# Europe on 15 June 1941. The map is made with Natural Earth. Owners, terrain, depots and railways are
# model-labelled; the forces and their officers are invented.
"""


def position_text(regions: dict[str, Region], borders: dict[str, list[str]], seas: dict[str, list[str]]) -> str:
    world = read_toml("world.toml")
    top = {"format": 1, "title": world["title"], "atlas": world["atlas"], "date": world["date"], "sides": SIDES}
    straits = {
        key: strait | {"shores": [regions[shore].number for shore in strait["shores"]]}
        for key, strait in world["straits"].items()
    }
    return "".join(
        [
            HEADING,
            toml_table((), top),
            toml_table(("regions",), _regions(regions, borders, seas, world)),
            toml_table(("seas",), {key: sea | {"waters": None} for key, sea in world["seas"].items()}),
            toml_table(("straits",), straits),
            *(toml_table(("formations", side), _formations(side, regions)) for side in SIDES),
        ]
    )


def orders_text(side: str, regions: dict[str, Region]) -> str:
    """The side's orders, with each {Name} turned into that region's number."""
    return read_text(f"{side}.txt").format_map({name: region.number for name, region in regions.items()})


def _regions(
    regions: dict[str, Region], borders: dict[str, list[str]], seas: dict[str, list[str]], world: dict[str, Any]
) -> dict[str, object]:
    owners = {state: side for side, states in world["states"].items() for state in states}
    air_links = defaultdict(list)
    for name, others in world["air_links"].items():
        for other in others:
            air_links[name].append(other)
            air_links[other].append(name)
    supply = read_toml("supply.toml")
    depots, rails = {regions[name].number for name in supply["depots"]}, _rails(supply["railways"], borders)

    def numbers(names: list[str]) -> list[int] | None:
        return sorted(regions[name].number for name in names) or None

    return {
        str(region.number): {
            "name": name,
            "names": region.names or None,
            "owner": world["exceptions"]["owners"].get(name, owners[region.state]),
            "country": region.state if owners[region.state] == "neutral" else None,
            "terrain": None if region.terrain == "open" else region.terrain,
            "front": None if region.front == "east-centre" else region.front,
            "borders": numbers(borders.get(name, [])),
            "air_links": numbers(air_links[name]),
            "rails": numbers(list(rails[name])),
            "seas": world["exceptions"]["seas"].get(name, seas.get(name)),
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


def _formations(side: str, regions: dict[str, Region]) -> dict[str, object]:
    ranks = {row["officer"]: int(row["rank"]) for row in read_rows("officers.csv")}
    rows = [row for row in read_rows("formations.csv") if row["side"] == side]
    return {
        row["number"]: {
            "type": row["type"],
            "size": int(row["size"]),
            "region": regions[row["region"]].number,
            "officer": row["officer"] or None,
            "rank": ranks[row["officer"]] if row["officer"] and ranks[row["officer"]] > 1 else None,
            "entrenched": row["entrenched"] == "yes" or None,
        }
        for row in sorted(rows, key=lambda row: int(row["number"]))
    }
