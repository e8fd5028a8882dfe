"""A ruling as a sentence."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from etatmajor.core import Ruling, translatable
from etatmajor.core.numbers import figure
from etatmajor.reports.language import Language
from etatmajor.reports.supply.words import MOBILITIES, STOCKS, Words
from etatmajor.supply import Trace, explain

Facts = Mapping[str, Any]

_RULINGS = {
    "draws": translatable("Draws from {railhead}: {cost} of {limit}"),
    "thrown": translatable("{hq} throws to it: {cost} of {limit}, with supply drawn from {railhead}"),
    "is_source": translatable("It is a source of supply itself"),
    "thrown_by_source": translatable("{hq}, which is a source itself, throws to it: {cost} of {limit}"),
    "eats": translatable("Eats {re} from the dump at {dump}, {cost_points} away"),
    "eats_here": translatable("Eats {re} from the dump at {dump}"),
    "eats_thrown": translatable("Eats {re} from the dump at {dump}, thrown {cost_points} by {hq}"),
    "eats_load": translatable("Eats {re} from the load of {transports} at {dump}"),
    "eats_load_thrown": translatable("Eats {re} from the load of {transports} at {dump}, thrown {cost_points} by {hq}"),
    "refilled": translatable("Its stocks go from {before} to {stocks}, for {paid} from {dumps}"),
    "refill_short": translatable(
        "Its stocks are still {stocks}: a level costs {needed}, and too little is left at {dumps}, which is all spent"
    ),
    "refill_no_dump": translatable("Its stocks stay {stocks}: only a dump can refill them, and none is in reach"),
    "pinned": translatable("The player has pinned {pin}"),
    "pin_set_aside": translatable("The pin on {pin} is set aside, as it would serve nobody"),
    "split": translatable("Alone it could use {alone}, but {formation} must trace as one, and uses {uses}. {gap}"),
    "split_divisional": translatable(
        "Alone it could use {alone}, but {formation} must trace as one, and uses {uses}, which may not feed it"
    ),
    "draw_short": "{gap}",
    "no_source": translatable("The side has no supply source"),
    "sources_closed": translatable("No source is open: {obstacle}"),
    "railhead_closed": translatable("It reaches {hex}, which is no railhead: {obstacle}"),
    "hq_not_halted": translatable(
        "It reaches {hq} on the railway at {hex}, but only combat mode makes an HQ a railhead"
    ),
    "hq_on_move_face": translatable(
        "It reaches {hq} on the railway at {hex}, but an HQ is a railhead only with its combat face up"
    ),
    "hq_no_engineer": translatable(
        "It reaches {hq} on the railway at {hex}, but an HQ that cannot bridge is no railhead"
    ),
    "port_too_small": translatable("The port at {port} is no source: it handles {capacity}, and needs {needed}"),
    "rail_to_small_port": translatable(
        "It reaches {hex}, but the port behind it, {port}, is no source: it handles {capacity}, and needs {needed}"
    ),
    "rail_cut": translatable("It reaches {hex}, but the railway behind is cut: {obstacle}"),
    "extender_idle": translatable("It reaches the extender at {hex}, which finds no railhead. {gap}"),
    "wrong_gauge": translatable("It reaches {hex}, but from {at} the railway is of a gauge that the side cannot use"),
    "rail_leads_nowhere": translatable("It reaches {hex}, but no railway runs from there to a source"),
    "throw_short": "{gap}",
    "hq_cannot_draw": translatable("{hq} is in range, but cannot throw what it does not draw. {hq}: {cause}"),
    "hq_told": translatable("{hq} is in range, but cannot throw what it does not draw"),
    "hq_in_strat": translatable("{hq} is in range, but cannot throw in strat mode"),
    "hq_national": translatable("{hq} is in range, but feeds only the units of {nations}"),
    "hq_divisional": translatable(
        "{hq} is in range, but feeds only {division} and the one-step units of its nation that are in no formation"
    ),
    "strat_cannot_eat": translatable("It cannot eat in strat mode"),
    "told_not_to_eat": translatable("Its owner has chosen not to let it eat"),
    "no_dump": translatable("There is no dump to eat from"),
    "dump_captured": translatable("It cannot eat from the dump in reach: {obstacle}"),
    "dump_empty": translatable("The dump at {dump} is empty"),
    "dump_short": translatable("No dump is in reach. {gap}"),
    "dump_as_far": translatable("The dump at {dump} is out of reach too"),
    "pinned_dump_useless": translatable("It is pinned to the dump at {dump}, which is empty or out of reach"),
    "dumps_too_small": translatable(
        "It needs {re}, and is fed whole or not at all: at {dumps} there is food for {feeds}"
    ),
    "refills_first": translatable(
        "Internal stocks are refilled first, and take {refills} at {dumps}. That leaves food for {feeds} there"
    ),
    "organic_trucks": translatable("The trucks at {dump} feed only their own formation"),
    "no_bridged": translatable(
        "Bridges were not counted, as the map does not say what a bridged hexside costs (“bridged”). "
        "These stand at a hexside: {units}"
    ),
    "no_face": translatable(
        "These disorganized units have no “face”, so they count as on their move face, where they make no bridge and "
        "no railhead: {units}"
    ),
    "no_move_range": translatable(
        "These HQs are on their move face and have no “move_range”, so their full range was counted: {units}"
    ),
    "no_full_steps": translatable(
        "These units have more RE than steps. If they have lost steps, lower their “re” and give their “full_steps”: "
        "{units}"
    ),
    "no_stations": translatable(
        "No side lists these among its “stations”, so the railway was traced through them, though they are nearer to "
        "the enemy: {hexes}"
    ),
    "dumps_used_up": translatable("At {dumps} there is food for only {feeds}, which the plan gives to other units"),
}
_GAPS = {
    "short": (translatable("{points} short of {target}"), translatable("The throw of {hq} falls {points} short")),
    "closed": (translatable("The {mobility} path to {target} is closed"), translatable("The throw of {hq} is blocked")),
    "barred": (translatable("No {mobility} path leads to {target}"), translatable("The throw of {hq} is blocked")),
    "far": (
        translatable("{target}, {hexes} away, is far beyond the reach of {points}"),
        translatable("It is {hexes} from {hq}, far beyond a throw of {points}"),
    ),
}
_OBSTACLES = {
    "enemy": translatable("{hex} is held by {by}"),
    "zone": translatable("{hex} is in the zone of {by}"),
    "station": translatable("the station at {hex} belongs to {by}"),
    "enter": translatable("a {mobility} path cannot enter {hex} ({terrain})"),
    "leave": translatable("a {mobility} path can leave {start} ({terrain}) only along a line"),
    "cross": translatable("a {mobility} path cannot cross from {start} to {hex} ({terrain})"),
    "dear": translatable("entering {hex} costs {cost} ({terrain})"),
}


def messages(result: Trace, *, language: Language | None = None, units: Iterable[str] | None = None) -> dict[str, str]:
    """For each unit, or for those named, how it is supplied or why it is not."""
    words = Words(result.position, language)
    return {name: message(rulings, words) for name, rulings in explain(result, units=units).items()}


def message(rulings: Iterable[Ruling], words: Words) -> str:
    return " ".join(sentence(ruling, words) for ruling in rulings)


def sentence(ruling: Ruling, words: Words) -> str:
    rule = ruling.facts["cause"]["rule"] + ", " + ruling.rule if "cause" in ruling.facts else ruling.rule
    rule += ", S14" if "bridges" in ruling.facts else ", S15" if "full_range" in ruling.facts else ""
    return f"{_clause(ruling.code, ruling.facts, words)} ({rule})."


def _clause(code: str, facts: Facts, words: Words) -> str:
    values = {
        key: _SHOWN[key](words, value) if key in _SHOWN else value for key, value in facts.items() if value is not None
    }
    if facts.get("gap"):
        values["gap"] = _gap(words, facts["gap"], facts.get("hq") or facts.get("uses", {}).get("hq"))
    if "limit" in facts:
        values["limit"] = words.points(facts["limit"], facts["mobility"])
    elif code == "eats":
        code = "eats_thrown" if facts["hq"] else code if facts["cost"] else "eats_here"
        if "transports" in facts:
            code = "eats_load_thrown" if facts["hq"] else "eats_load"
        values["cost_points"] = words.points(facts["cost"], facts["mobility"])
    elif code == "split" and not facts["gap"]:
        code = "split_divisional"
    elif code.startswith("pin"):
        values["pin"] = values.get("railhead") or values.get("hq")
    said = words.say(_RULINGS[code], **values)
    if "bridges" in facts:
        return words.say("{path}, over a bridge made at {hexes}", path=said, hexes=words.places(facts["bridges"]))
    if "full_range" in facts:
        return words.say("{gap}. On its move face it throws {range}, not {full_range}", **values | {"gap": said})
    return said


def _gap(words: Words, gap: Facts, hq: str | None) -> str:
    """How a path to a place falls short or, with `hq`, a throw to the unit."""
    mobility = gap["mobility"]
    how = "short" if gap["short"] is not None else "closed" if gap["enemy_alone"] else "far"
    if how == "far" and gap["distance"] - 1 <= gap["limit"] and gap["obstacle"]:
        how = "barred"
    said = words.say(
        _GAPS[how][bool(hq)],
        hq=hq,
        target=words.place(gap["target"]),
        points=words.points(gap["short"] or gap["limit"], mobility),
        mobility=MOBILITIES[mobility],
        hexes=words.hexes(gap["distance"]),
    )
    if not gap["obstacle"]:
        return said
    return words.say("{where}: {cause}", where=said, cause=_obstacle(words, {**gap["obstacle"], "mobility": mobility}))


def _obstacle(words: Words, facts: Facts) -> str:
    return words.say(
        _OBSTACLES[facts["kind"]],
        hex=facts["hex"],
        start=facts.get("from"),
        by=words.some(map(words.side if facts["kind"] == "station" else str, facts.get("by", ())), 3),
        terrain=words.kinds(facts.get("terrain", ())),
        cost=figure(facts.get("cost", 0)),
        mobility=MOBILITIES.get(facts.get("mobility", "")),
    )


def _supplier(words: Words, facts: Facts) -> str:
    return str(facts.get("hq") or words.place(facts["railhead"]))


_SHOWN: Mapping[str, Callable[[Words, Any], str]] = {
    "railhead": Words.place,
    "hex": Words.place,
    "at": Words.place,
    "dump": Words.place,
    "dumps": Words.places,
    "port": Words.place,
    "hexes": lambda words, hexes: words.some(map(words.place, hexes)),
    "units": Words.some,
    "transports": Words.some,
    "before": lambda words, level: words.show(STOCKS[level]),
    "stocks": lambda words, level: words.show(STOCKS[level]),
    "paid": Words.stock,
    "refills": Words.stock,
    "capacity": Words.stock,
    "needed": Words.stock,
    "nations": lambda words, nations: words.join(nations),
    "range": lambda _, points: figure(points),
    "full_range": lambda _, points: figure(points),
    "re": Words.re,
    "feeds": Words.re,
    "cost": lambda _, cost: figure(cost),
    "alone": _supplier,
    "uses": _supplier,
    "obstacle": _obstacle,
    "cause": lambda words, cause: _clause(cause["code"], cause["facts"], words),
}
