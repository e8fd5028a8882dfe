"""What a TripleA game file says, in TripleA's own terms."""

from collections import defaultdict
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from etatmajor.core import Message, Problem, refuse, tidy, with_hint
from etatmajor.formats.importing.result import Warnings
from etatmajor.formats.importing.triplea.attachments import Attachment, Options, is_set, listed, read_attachments
from etatmajor.formats.importing.xml_and_json import attributes, integer, string, truth
from etatmajor.formats.text import file_error

MOST_TERRITORIES = 10_000
MOST_PLAYERS = 250
MOST_PROBLEMS = 50

# The options that move or reassign something once the game has begun, or keep some units out of a place.
_NOT_APPLIED = (
    *("changeOwnership", "placement", "removeUnits", "purchase", "relationshipChange", "relationshipTypeProperty"),
    *("territoryProperty", "originalOwner", "whenCapturedByGoesTo", "changeUnitOwners", "captureUnitOnEnteringBy"),
    *("giveUnitControl", "movementRestrictionTerritories", "unitsNotAllowed", "excludedUnits"),
    *("canNotMoveThroughDuringCombatMove", "unitProperty", "playerProperty", "territoryEffectProperty"),
    *("givesBackOriginalTerritories", "canTakeOverOwnedTerritory", "canMoveLandUnitsOverOwnedLand"),
    *("alliancesCanChainTogether", "canBeGivenByTerritoryTo", "canBeCapturedOnEnteringBy", "whenCapturedChangesInto"),
    *("destroyedWhenCapturedBy", "destroyedWhenCapturedFrom", "createsUnitsList", "requiresUnitsToMove"),
)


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
    closed_water: set[str]
    connections: set[tuple[str, str]]  # each from both ends
    owners: dict[str, str]
    players: dict[str, bool]  # whether each takes part: some are hidden, or do nothing
    relationships: dict[tuple[str, str], str]  # "allied", "neutral" or "war", each from both ends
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
    attachments = read_attachments(root, file)
    options, units, canals = _sorted_out(attachments)
    closed = [name for name, water in is_water.items() if water and is_set(options.get(name, {}), "isImpassable")]
    warnings.about(Message("impassable sea zones are left out, so that no one sails through them"), closed)
    if unapplied := tuple(dict.fromkeys(_not_applied(root, attachments))):
        warnings.append(Message("these options of TripleA are not applied: {names}", names=unapplied))
    players = _players(root, file, [*owners.values(), *sorted(set[str]().union(*alliances.values()))])
    return Game(
        next((tidy(info.get("name", "")) for info in root.iterfind("info")), ""),
        [name for name, water in is_water.items() if not water],
        [name for name, water in is_water.items() if water],
        set(closed),
        {pair for one, other in pairs if one != other for pair in ((one, other), (other, one))},
        owners,
        players,
        _relationships(root, attachments),
        {name: members - {""} for name, members in alliances.items()},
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


def _players(root: Element, file: str, mentioned: list[str]) -> dict[str, bool]:
    players = {
        fields.name(): not fields.get("isHidden", truth, False) and fields.name("defaultType") != "DoesNothing"
        for fields in (attributes(each, file) for each in root.iterfind("playerList/player"))
    }
    players = {name: players.get(name, True) for name in (*players, *mentioned) if name}
    if len(players) > MOST_PLAYERS:
        raise file_error(file, Message("the game has more than the limit of {most} players", most=MOST_PLAYERS))
    return players


def _relationships(root: Element, attachments: list[Attachment]) -> dict[tuple[str, str], str]:
    """A type that has no attachment goes by its name."""
    types = {each.target: listed(each.options, "archeType") for each in attachments if each.type == "relationship"}
    found = {}
    for each in root.iter("relationship"):
        kind, one, other = (tidy(each.get(key, "")) for key in ("type", "player1", "player2"))
        said = (types.get(kind, [kind]) or ["war"])[-1].lower()
        stance = "neutral" if "neutral" in said else "allied" if "allied" in said or "alliance" in said else "war"
        found[one, other] = found[other, one] = stance
    return found


def _sorted_out(attachments: list[Attachment]) -> tuple[dict[str, Options], dict[str, Options], dict[str, Canal]]:
    territories, units = defaultdict[str, Options](dict), defaultdict[str, Options](dict)
    canals = defaultdict[str, Canal](Canal)
    for each in attachments:
        if "canalName" in each.options:
            canal = canals[tidy(each.options["canalName"][-1])]
            canal.zones.append(each.target)
            canal.shores += listed(each.options, "landTerritories")
        elif each.type in ("territory", "unitType"):
            (territories if each.type == "territory" else units)[each.target] |= each.options
    return dict(territories), dict(units), dict(canals)


def _not_applied(root: Element, attachments: list[Attachment]) -> list[str]:
    # By the whole value, as "Nord:Reds:Blues:false" is a change of owner too.
    given = ((name, value) for each in attachments for name, values in each.options.items() for value in values)
    used = {name for name, value in given if value.strip().lower() not in ("", "false", "0", "default")}
    found = [name for name in _NOT_APPLIED if name in used]
    found += ["heldUnits" for _ in root.iter("heldUnits")]
    placed = list(root.iter("unitPlacement"))
    found += [key for key in ("hitsTaken", "unitDamage") if any(each.get(key, "0") != "0" for each in placed)]
    if any("RandomStartDelegate" in each.get("javaClass", "") for each in root.iter("delegate")):
        found.append("RandomStartDelegate")
    every_canal = "Control All Canals Between Territories To Pass"
    if any(each.get("name") == every_canal and truth(each.get("value")) for each in root.iter("property")):
        found.append(every_canal)
    return found
