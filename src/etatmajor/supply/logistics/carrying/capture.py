"""Capturing the enemy's supply and transport, and blowing one's own dump (S20)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, NamedTuple

from etatmajor.core import Dice, Message, Ruling
from etatmajor.supply.logistics.carrying.extenders import collapsed
from etatmajor.supply.logistics.carrying.legs import Act
from etatmajor.supply.logistics.carrying.retreats import hexes_on_trace, hexes_to_flee
from etatmajor.supply.logistics.checks import Checks
from etatmajor.supply.logistics.ledger import Store, post
from etatmajor.supply.logistics.transport import can_capture, capacity, is_wagon, part_name
from etatmajor.supply.position import Position, Transport, Unit, rounded, spelled

Kind = Literal["dump", "trucks", "wagons", "demolition"]
RETREATS = ("trucks", "wagons", "extender")


class Loss(NamedTuple):
    """What one roll takes or destroys."""

    percent: int
    points: int
    tokens: int


@dataclass(frozen=True)
class Stake:
    """One row of the table, which gets a die of its own."""

    kind: Kind
    owner: str
    points: int
    tokens: int
    losses: tuple[Loss, ...]  # for a roll of 1 to 6
    retreat: str | None = None  # where the rest of the transport goes; None if it has nowhere to go


@dataclass(frozen=True)
class Odds:
    """What each roll would do. Nothing has been rolled."""

    side: str
    hex: str
    stakes: tuple[Stake, ...]  # in the order of their dice
    rulings: tuple[Ruling, ...]  # what becomes of the extenders
    position: Position = field(repr=False)  # just before the roll


def capture_odds(
    position: Position, side: str, unit: str, to: str | None = None, *, retreats: Mapping[str, str] = {}
) -> Odds:
    """For a unit that enters a hex with enemy supply, or that already stands in one.

    `retreats` has the owner's choice of a hex for the "trucks", the "wagons" or the "extender". By default each goes to
    the nearest safe one.
    """
    side = position.side_name(side)
    checks = Checks(position, side, "S20")
    captors = checks.units([unit])
    hex = checks.free_hex(to) if to is not None else captors[0].hex if captors else ""
    if captors and not can_capture(captors[0]):
        checks.fail(Message("only a unit that can attack captures supply"), captors[0].name)
    owners = owners_of_supply(position, side, hex)
    if hex and not owners:
        checks.fail(Message("there is no enemy supply, transport or extender at {hex}", hex=hex))
    chosen = {
        checks.run(spelled, kind, RETREATS, Message("unknown value {value}", value=kind)) or "": checks.hex(at)
        for kind, at in retreats.items()
    }
    checks.finish()

    position, stakes, rulings = _entered(position, side, captors[0], hex), list[Stake](), list[Ruling]()
    for owner in owners:
        position = _overrun(checks, position, owner, hex, chosen.get("extender"), rulings)
        stakes += _stakes(checks, position, owner, hex, chosen)
    for kind in chosen.keys() - {stake.kind for stake in stakes} - ({"extender"} if rulings else set()):
        checks.fail(Message("nothing of this kind has to leave {hex}", hex=hex), kind)
    checks.finish()
    return Odds(side, hex, tuple(stakes), tuple(rulings), position)


def capture(
    position: Position, side: str, unit: str, to: str | None = None, *, dice: Dice, retreats: Mapping[str, str] = {}
) -> Act:
    """Move the unit there, and roll a die for each row of `capture_odds`: the dump, the trucks, then the wagons."""
    return roll_for(capture_odds(position, side, unit, to, retreats=retreats), dice)


def demolition_odds(position: Position, side: str, hex: str, tokens: int | None = None) -> Odds:
    """For blowing some tokens of one's own dump, or else all of them."""
    side = position.side_name(side)
    checks = Checks(position, side, "S20")
    if hex := checks.free_hex(hex):
        checks.in_dump(hex, 1 if tokens is None else tokens)
    if tokens is not None and tokens < 1:
        checks.fail(Message("blow at least one token"))
    checks.finish()
    tokens = tokens or position.sides[side].dumps[hex]
    return Odds(side, hex, (_stake("demolition", side, 0, tokens, position.settings.demolition),), (), position)


def demolish(position: Position, side: str, hex: str, tokens: int | None = None, *, dice: Dice) -> Act:
    """Roll one die for that demolition."""
    return roll_for(demolition_odds(position, side, hex, tokens), dice)


def roll_for(odds: Odds, dice: Dice) -> Act:
    """Roll a die for each stake of a capture or a demolition, and apply it."""
    position, rulings = odds.position, list(odds.rulings)
    for stake in odds.stakes:
        ruling, loss = _roll(odds, stake, dice)
        apply = {"dump": _take_dump, "demolition": _destroy}.get(stake.kind, _take_transport)
        position = apply(position, odds.side, odds.hex, stake, loss)
        rulings.append(ruling)
    return Act(odds.side, tuple(rulings), (), position)


def owners_of_supply(position: Position, side: str, hex: str) -> list[str]:
    """The enemies of this side that have tokens, a transport or an extender there."""
    return [
        name
        for name, own in position.sides.items()
        if name != side
        if own.dumps.get(hex) or hex in [*(t.hex for t in own.transports.values()), *(e.hex for e in own.extenders)]
    ]


def _entered(position: Position, side: str, unit: Unit, hex: str) -> Position:
    return position.with_units(side, [replace(unit, hex=hex)]).entered(side, [hex])


def _overrun(
    checks: Checks, position: Position, owner: str, hex: str, chosen: str | None, rulings: list[Ruling]
) -> Position:
    """Each extender there becomes points, which leave if they can."""
    overrun = []
    for extender in (each for each in position.sides[owner].extenders if each.hex == hex):
        position, piece = collapsed(position, owner, extender)
        overrun.append((extender, piece))
    for extender, piece in overrun:
        refuge = next(hexes_on_trace(position, owner, extender, chosen), None)
        if chosen and not refuge:
            checks.fail(Message("{hex} is not on trace within the extender’s range", hex=chosen))
        position = position.with_transports(owner, [replace(piece, hex=refuge or hex)])
        rulings.append(Ruling("S20", "extender overrun", piece.name, {"points": piece.points, "retreat": refuge}))
    return position


def _pieces(position: Position, owner: str, hex: str, kind: Kind) -> list[Transport]:
    """In the order in which their points are taken: organic trucks last."""
    there = [each for each in position.sides[owner].transports.values() if each.hex == hex]
    there = [each for each in there if is_wagon(each, position.settings) == (kind == "wagons")]
    return sorted(there, key=lambda each: (each.formation is not None, each.name))


def _stakes(checks: Checks, position: Position, owner: str, hex: str, chosen: Mapping[str, str]) -> list[Stake]:
    settings, tokens = position.settings, position.sides[owner].dumps.get(hex, 0)
    stakes = [_stake("dump", owner, 0, tokens, settings.capture_dump)] if tokens else []
    rows: list[tuple[Kind, Sequence[int], int]] = [
        ("trucks", settings.capture_trucks, settings.truck_retreat),
        ("wagons", settings.capture_wagons, settings.wagon_retreat),
    ]
    for kind, row, hexes in rows:
        if pieces := _pieces(position, owner, hex, kind):
            open = hexes_to_flee(position, owner, hex, hexes, {each.mobility for each in pieces})
            if kind in chosen and chosen[kind] not in open:
                cause = Message(
                    "{hex} is more than {count} hexes away, or held by the enemy, or closed to this transport",
                    hex=chosen[kind],
                    count=hexes,
                )
                checks.fail(cause)
            stake = _stake(kind, owner, sum(each.points for each in pieces), sum(each.load for each in pieces), row)
            stakes.append(replace(stake, retreat=chosen.get(kind, next(iter(open), None))))
    return stakes


def _stake(kind: Kind, owner: str, points: int, tokens: int, row: Sequence[int]) -> Stake:
    losses = (Loss(percent, *(rounded(Fraction(percent * each, 100)) for each in (points, tokens))) for percent in row)
    return Stake(kind, owner, points, tokens, tuple(losses))


def _roll(odds: Odds, stake: Stake, dice: Dice) -> tuple[Ruling, Loss]:
    roll = dice.roll(f"{stake.owner} {odds.hex} {stake.kind} ({odds.position.turn})")
    loss = stake.losses[roll - 1]
    rest = {"points_left": stake.points - loss.points, "tokens_left": stake.tokens - loss.tokens}
    facts = {"hex": odds.hex, "roll": roll, **loss._asdict(), **rest, "retreat": stake.retreat}
    return Ruling("S20", stake.kind, stake.owner, facts), loss


def _destroy(position: Position, side: str, hex: str, stake: Stake, loss: Loss) -> Position:
    return post(position, side, [Store(hex).entry(position.turn, "S20", "demolition", -loss.tokens)])


def _take_dump(position: Position, side: str, hex: str, stake: Stake, loss: Loss) -> Position:
    dump, turn = Store(hex), position.turn
    lost = [
        dump.entry(turn, "S20", "capture", -loss.tokens),
        dump.entry(turn, "S20", "demolition", loss.tokens - stake.tokens),
    ]
    position = post(post(position, stake.owner, lost), side, [dump.entry(turn, "S20", "capture", loss.tokens)])
    dumps = {at: tokens for at, tokens in position.sides[stake.owner].dumps.items() if at != hex}
    return position.with_side(stake.owner, dumps=dumps).with_units(stake.owner)  # which drops the pins on that dump


def _take_transport(position: Position, side: str, hex: str, stake: Stake, loss: Loss) -> Position:
    taken, kept, wanted = list[Transport](), list[Transport](), loss.points
    for piece in _pieces(position, stake.owner, hex, stake.kind):
        points = min(wanted, piece.points)
        name = part_name(piece.name, [*position.sides[side].transports, *(each.name for each in taken)])
        taken += [Transport(name, hex, points, piece.allowance, piece.mobility)] if points else []
        kept.append(replace(piece, hex=stake.retreat or hex, points=piece.points - points if stake.retreat else 0))
        wanted -= points
    position = _loaded(position, side, taken, loss.tokens, hex)
    return _loaded(
        position, stake.owner, kept, stake.tokens - loss.tokens if stake.retreat else 0, stake.retreat or hex
    )


def _loaded(position: Position, side: str, pieces: Sequence[Transport], tokens: int, hex: str) -> Position:
    """With these pieces holding that many tokens in all. What they cannot carry is put down in the hex."""
    loads = Counter[str]()
    for keeps in (True, False):  # each keeps what it had, as far as that is possible
        for piece in reversed(pieces):
            room = capacity(piece, position.settings) - loads[piece.name]
            loads[piece.name] += min(min(room, piece.load) if keeps else room, tokens - loads.total())
    changes = {Store(transport=piece.name): loads[piece.name] - piece.load for piece in pieces}
    changes[Store(hex)] = tokens - loads.total()
    entries = [store.entry(position.turn, "S20", "capture", change) for store, change in changes.items()]
    position = post(position.with_transports(side, pieces), side, entries)
    return position.with_transports(side, without=[piece.name for piece in pieces if not piece.points])
