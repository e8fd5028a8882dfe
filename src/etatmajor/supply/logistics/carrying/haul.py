"""How much supply can be brought to a hex this phase, and by which trips (S19)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from etatmajor.core import Message, Problem, Ruling, refuse
from etatmajor.supply.logistics.carrying.depots import Depots
from etatmajor.supply.logistics.carrying.legs import Leg, after_legs, entries_of
from etatmajor.supply.logistics.carrying.schedule import Job, Schedule, Train
from etatmajor.supply.logistics.carrying.search import Search
from etatmajor.supply.logistics.checks import Checks
from etatmajor.supply.logistics.ledger import Store, post
from etatmajor.supply.logistics.transport import part_name, transport_faults
from etatmajor.supply.position import Entry, Position, Transport, spelled
from etatmajor.supply.search.suppliers import Survey

MOST_HAULING = 300  # transport points


@dataclass(frozen=True)
class Haul:
    """The most supply that can be brought to a hex, and the position once that is done."""

    side: str
    to: str
    tokens: int  # more than were there
    legs: tuple[Leg, ...]  # in an order in which they can be made
    rulings: tuple[Ruling, ...]
    entries: tuple[Entry, ...] = field(repr=False)
    exact: bool  # whether it is proved that no plan brings more
    position: Position = field(repr=False)
    survey: Survey = field(repr=False, compare=False)  # of the position before


def haul(
    position: Position,
    side: str,
    to: str,
    *,
    transports: Iterable[str] | None = None,
    formation: str | None = None,
    dumps: Iterable[str] | None = None,
    most: int | None = None,
    rail: bool = True,
    relays: bool = True,
    aboard: bool = True,
) -> Haul:
    """Bring all that can be brought to a hex or a place, with these transports or else with all but the organic ones.

    With `formation`, its organic trucks join in. `dumps` are the only ones to take from, and `most` is the tokens that
    are enough. Without `rail` no train runs, without `relays` no token changes vehicles, and without `aboard` only what
    is unloaded counts.
    """
    side = position.side_name(side)
    checks = Checks(position, side)
    to, pieces = checks.free_hex(to), _pieces(checks, transports, formation)
    hexes = list(position.sides[side].dumps if dumps is None else filter(None, map(checks.hex, dumps)))
    for hex in hexes:
        checks.in_dump(hex, 0)
    if most is not None and most < 1:
        checks.fail(Message("ask for at least one token"), rule="")
    refuse(checks.problems + [Problem(cause, name, rule) for _, name, cause, rule in transport_faults(position)])

    survey = Survey(position, side)
    depots = Depots(survey, side, survey.grid.cell[to], pieces, hexes, rail)
    search = Search(depots, relays, aboard, most)
    schedule = _in_convoys(depots, search.best, aboard)
    split, names, transfers = _split(position, side, schedule)
    legs = tuple(_legs(depots, schedule, names))
    after = after_legs(split, side, legs)
    idle = [piece.name for piece in pieces if all(job.piece != piece.name for job in schedule.jobs)]
    rulings = tuple(_rulings(depots, search, idle, after.sides[side].dumps.get(to, 0), rail))
    entries = (*transfers, *entries_of(legs, position.turn))
    return Haul(side, to, schedule.gain, legs, rulings, entries, search.exact, after, survey)


def _pieces(checks: Checks, names: Iterable[str] | None, formation: str | None) -> list[Transport]:
    position, side, own = checks.position, checks.side, checks.position.sides[checks.side]
    if formation is not None:
        known = {each.formation for each in own.units.values()} | {each.formation for each in own.transports.values()}
        unknown = Message("{side} has no formation named {name}", side=position.side_label(side), name=formation)
        formation = checks.run(spelled, formation, sorted(filter(None, known)), unknown)
    if names is None:
        pieces = [piece for piece in own.transports.values() if piece.formation in (None, formation)]
    else:
        pieces = checks.transports(names)
    if (count := sum(piece.points for piece in pieces)) > MOST_HAULING:
        cause = Message(
            "a haul takes at most {most} transport points, not {count}; name the transports to use",
            most=MOST_HAULING,
            count=count,
        )
        checks.fail(cause, rule="")
    return pieces


def _in_convoys(depots: Depots, found: Schedule, aboard: bool) -> Schedule:
    """Without the stops that came to nothing, and with the points that do the same thing kept together."""
    first = dict.fromkeys(event.job for event in found.events if not isinstance(event, Train))
    alike = Counter(found.jobs[index]._replace(stops=found.made(index)) for index in first)
    trains = [event for event in found.events if isinstance(event, Train)]
    together = Schedule(depots, [job._replace(points=count) for job, count in alike.items()], trains, aboard)
    return (together if together.gain >= found.gain else found).without_idle()


def _split(position: Position, side: str, schedule: Schedule) -> tuple[Position, list[str], list[Entry]]:
    """Make a piece of each job. The points that stay behind keep the name."""
    pieces, names, entries = dict(position.sides[side].transports), [], []
    jobs: defaultdict[str, list[Job]] = defaultdict(list)
    for job in schedule.jobs:
        jobs[job.piece].append(job)
    whole = {name for name, own in jobs.items() if sum(job.points for job in own) == pieces[name].points}
    for job in schedule.jobs:
        if job.piece in whole:
            whole.remove(job.piece)
            names.append(job.piece)
            continue
        piece, name, load = pieces[job.piece], part_name(job.piece, pieces), job.points * job.point.load
        pieces[piece.name] = replace(piece, points=piece.points - job.points)
        pieces[name] = replace(piece, name=name, points=job.points, load=0)
        names.append(name)
        for each, tokens in ((piece.name, -load), (name, load)) if load else ():
            entries.append(Store(transport=each).entry(position.turn, "S19", "transfer", tokens))
    return post(position.with_side(side, transports=pieces), side, entries), names, entries


def _legs(depots: Depots, schedule: Schedule, names: list[str]) -> Iterator[Leg]:
    ground, label = depots.survey.ground, depots.survey.grid.label.__getitem__
    cells, loads = [job.point.cell for job in schedule.jobs], [job.point.load for job in schedule.jobs]
    for event in schedule.events:
        if isinstance(event, Train):
            factor, route = depots.railway.factor(event.start, event.end), depots.railway.route(event.start, event.end)
            assert factor
            yield Leg(None, tuple(map(label, route)), factor * event.tokens / depots.room, event.tokens)
            continue
        index, there, loaded = event
        (_, point, points, _), here = schedule.jobs[index], cells[index]
        if here == point.cell and there == depots.target and depots.needs_whole_move(point):
            path, cost = [here, there], point.budget
        else:
            path, cost = depots.path(point.kind, here, there), depots.distance(point.kind, here, there)
        yield Leg(
            names[index],
            tuple(map(label, path)),
            ground.points[cost],
            loads[index] * points,
            loaded * points,
            point.kind.handling // ground.scale if loaded else 0,
            here != there and depots.stops(point.kind, there),
        )
        cells[index], loads[index] = there, loads[index] + loaded


def _rulings(depots: Depots, search: Search, idle: list[str], on_ground: int, rail: bool) -> Iterator[Ruling]:
    """What held the haul back."""
    own, target = depots.survey.side, depots.target
    if not depots.points and not depots.ends:
        yield Ruling("S19", "no transport")
    elif not search.deliverable:
        yield Ruling("S19", "out of reach")
    elif search.best.gain == search.in_reach:
        yield Ruling("S19", "all brought" if search.in_reach else "nothing in reach")
    if depots.points and target not in depots.unloading and not on_ground:
        yield Ruling("S19", "no unloading")
    if rail and own.rail_capacity and not depots.railway.left:
        yield Ruling("S19", "rail used up")
    elif rail and own.rail_capacity and not depots.ends:
        yield Ruling("S19", "no open rail")
    if idle:
        yield Ruling("S19", "idle", facts={"transports": idle})
    if not search.exact:
        yield Ruling("S19", "not proved", facts={"direct": search.direct})
