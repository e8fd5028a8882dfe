"""What a TripleA game file says, in TripleA's own terms."""

from collections import defaultdict
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from etatmajor.core import Message, Problem, refuse, tidy, with_hint
from etatmajor.formats.importing.result import Warnings
from etatmajor.formats.importing.xml_and_json import attributes, integer, string, truth
from etatmajor.formats.text import file_error

MOST_TERRITORIES = 10_000
MOST_PROBLEMS = 50

Options = dict[str, list[str]]  # an option may be repeated


@dataclass(frozen=True)
class Placement:
    territory: str
    owner: str
    unit: str
    quantity: int


@dataclass
class Canal:
    zones: list[str] = field(default_factory=list)
    shores: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Game:
    title: str
    land: list[str]
    water: list[str]
    connections: set[tuple[str, str]]  # each from both ends
    owners: dict[str, str]
    alliances: dict[str, set[str]]  # the players of each
    options: dict[str, Options]  # by territory
    units: dict[str, Options]  # by type
    placements: list[Placement]
    canals: dict[str, Canal]


def read_game(root: Element, file: str, warnings: Warnings) -> Game:
    is_water = _territories(root, file)
    problems: list[Problem] = []

    def territory(element: Element, key: str) -> str:
        name = tidy(attributes(element, file).need(key, string))
        if name not in is_water and len(problems) < MOST_PROBLEMS:
            cause = with_hint(Message("there is no territory {name}", name=name), name, is_water)
            problems.append(Problem(cause, element.tag, file=file))
        return name

    pairs = [(territory(each, "t1"), territory(each, "t2")) for each in root.iterfind("map/connection")]
    owners = {territory(each, "territory"): tidy(each.get("owner", "")) for each in root.iter("territoryOwner")}
    placements = [
        Placement(territory(each, "territory"), it.name("owner"), it.name("unitType"), it.get("quantity", integer, 1))
        for each in root.iter("unitPlacement")
        for it in [attributes(each, file)]
    ]
    refuse(problems)
    alliances = defaultdict(set)
    for each in root.iter("alliance"):
        alliances[tidy(each.get("alliance", ""))].add(tidy(each.get("player", "")))
    options, units, canals = _attachments(root, warnings)
    return Game(
        next((tidy(info.get("name", "")) for info in root.iterfind("info")), ""),
        [name for name, water in is_water.items() if not water],
        [name for name, water in is_water.items() if water],
        {pair for one, other in pairs if one != other for pair in ((one, other), (other, one))},
        owners,
        dict(alliances),
        options,
        units,
        placements,
        canals,
    )


def _territories(root: Element, file: str) -> dict[str, bool]:
    is_water: dict[str, bool] = {}
    for element in root.iterfind("map/territory"):
        fields = attributes(element, file)
        if not (name := fields.name()):
            raise fields.error(Message("{key} is missing", key="name"))
        if name in is_water:
            raise fields.error(Message("this name is given twice"))
        is_water[name] = fields.get("water", truth, False)
    if all(is_water.values()):
        raise file_error(file, Message("this game has no land territory"))
    if len(is_water) > MOST_TERRITORIES:
        raise file_error(file, Message("the map has more than the limit of {most} territories", most=MOST_TERRITORIES))
    return is_water


def _attachments(root: Element, warnings: Warnings) -> tuple[dict[str, Options], dict[str, Options], dict[str, Canal]]:
    territories, units = defaultdict[str, Options](dict), defaultdict[str, Options](dict)
    canals = defaultdict[str, Canal](Canal)
    templates = []
    for element in (each for each in root.iter() if each.tag in ("attachment", "attatchment")):
        target = tidy(element.get("attachTo") or element.get("attatchTo") or "")
        options: Options = {}
        for option in element.iterfind("option"):
            options.setdefault(option.get("name", ""), []).append(option.get("value", ""))
        if "foreach" in element.attrib:
            templates.append(tidy(element.get("name", "")))
        elif "canalName" in options:
            canal = canals[tidy(options["canalName"][0])]
            canal.zones.append(target)
            canal.shores += listed(options, "landTerritories")
        elif element.get("type") == "territory":
            territories[target] |= options
        elif element.get("type", "unitType") == "unitType":
            units[target] |= options
    warnings.about(Message("attachments written with foreach were not read"), templates)
    return dict(territories), dict(units), dict(canals)


def listed(options: Options, key: str) -> list[str]:
    return [name for value in options.get(key, []) for part in value.split(":") if (name := tidy(part))]


def is_set(options: Options, *keys: str) -> bool:
    return any(value.lower() not in ("false", "0") for key in keys for value in listed(options, key))
