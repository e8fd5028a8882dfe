"""The files in one folder of `data/`."""

import csv
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from shapely import Point

from scripts.scenarios.projection import Projection

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Region:
    number: int
    name: str
    names: dict[str, str]
    state: str
    owner: str  # or "", if it is its state's side
    front: str
    terrain: str
    kinds: frozenset[str]  # port, island, city
    town: Point
    claims: frozenset[tuple[str, str]]  # a country's code, and one of its units, a group of them, or "" for the rest


@dataclass(frozen=True)
class Facts:
    name: str

    def has(self, file: str) -> bool:
        return (DATA / self.name / file).exists()

    def text(self, file: str) -> str:
        return (DATA / self.name / file).read_text(encoding="utf-8")

    def toml(self, file: str) -> dict[str, Any]:
        return tomllib.loads(self.text(file))

    def rows(self, file: str) -> list[dict[str, str]]:
        return list(csv.DictReader(self.text(file).splitlines()))

    @cached_property
    def projection(self) -> Projection:
        return Projection(**self.toml("world.toml")["projection"])

    @cached_property
    def regions(self) -> dict[str, Region]:
        """By name. They are numbered in the order of the file."""
        rows = enumerate(self.rows("regions.csv"), 1)
        return {row["name"]: _region(number, row, self.projection) for number, row in rows}


def _region(number: int, row: dict[str, str], projection: Projection) -> Region:
    countries = [claim.partition(":") for claim in row.get("units", "").split("|") if claim]
    return Region(
        number=number,
        name=row["name"],
        names={language: row[language] for language in ("fr", "es") if row[language]},
        state=row["state"],
        owner=row.get("owner", ""),
        front=row["front"],
        terrain=row["terrain"],
        kinds=frozenset(row["kind"].split()),
        town=Point(projection.point(float(row["lon"]), float(row["lat"]))),
        claims=frozenset((country, unit) for country, _, units in countries for unit in units.split(";")),
    )
