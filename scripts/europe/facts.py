"""The files in `data/`."""

import csv
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shapely import Point

from scripts.europe.projection import project

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Region:
    number: int
    name: str
    names: dict[str, str]
    state: str
    front: str
    terrain: str
    kinds: frozenset[str]  # port, island, city
    town: Point
    claims: frozenset[tuple[str, str]]  # a country's code, and one of its units, a group of them, or "" for the rest


def read_text(name: str) -> str:
    return (DATA / name).read_text(encoding="utf-8")


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(read_text(name))


def read_rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(read_text(name).splitlines()))


def read_regions() -> dict[str, Region]:
    """By name. They are numbered in the order of the file."""
    return {row["name"]: _region(number, row) for number, row in enumerate(read_rows("regions.csv"), 1)}


def _region(number: int, row: dict[str, str]) -> Region:
    countries = [claim.partition(":") for claim in row["units"].split("|") if claim]
    return Region(
        number=number,
        name=row["name"],
        names={language: row[language] for language in ("fr", "es") if row[language]},
        state=row["state"],
        front=row["front"],
        terrain=row["terrain"],
        kinds=frozenset(row["kind"].split()),
        town=Point(project(float(row["lon"]), float(row["lat"]))),
        claims=frozenset((country, unit) for country, _, units in countries for unit in units.split(";")),
    )
