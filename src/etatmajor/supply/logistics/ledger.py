"""The record of every token that a side gains or spends, and the turns that it is kept by."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from etatmajor.core import Message, Problem, refuse
from etatmajor.supply.logistics.transport import with_fresh_transports
from etatmajor.supply.position import Entry, Position, Purpose, Side

MOST_TOKENS = 100_000  # in a dump
MOST_ENTRIES = 1000  # a side. Older ones are summed


class Store(NamedTuple):
    """Where tokens are kept: a dump, by its hex, or the load of a transport, by its name."""

    dump: str | None = None
    transport: str | None = None

    def entry(
        self, turn: int, rule: str, purpose: Purpose, tokens: int, hq: str | None = None, units: Iterable[str] = ()
    ) -> Entry:
        return Entry(turn, rule, purpose, tokens, self.dump, self.transport, hq, tuple(units))


def store_of(entry: Entry) -> Store:
    return Store(entry.dump, entry.transport)


def holdings(side: Side) -> dict[Store, int]:
    """The tokens of every dump and transport, the empty ones included."""
    loads = {Store(transport=name): transport.load for name, transport in side.transports.items()}
    return {Store(hex): tokens for hex, tokens in side.dumps.items()} | loads


def totals(entries: Iterable[Entry]) -> Counter[Store]:
    """The net change of each store."""
    found = Counter[Store]()
    for entry in entries:
        found[store_of(entry)] += entry.tokens
    return found


def opening(side: Side) -> dict[Store, int]:
    """What each store held before the first entry. Nothing that happens in play changes it."""
    held = Counter(holdings(side))
    held.subtract(totals(side.ledger))
    return {store: tokens for store, tokens in held.items() if tokens}


def post(position: Position, side: str, entries: Iterable[Entry]) -> Position:
    """Apply these entries and record them. A dump is made where there was none; a transport must be on the map."""
    own, entries = position.sides[side], [entry for entry in entries if entry.tokens]
    if not entries:
        return position
    held, dumps, transports, problems = holdings(own), dict(own.dumps), dict(own.transports), []
    for store, change in totals(entries).items():
        if (tokens := held.get(store, 0) + change) < 0:
            cause = Message("it has too few tokens: {held} of {wanted}", held=held.get(store, 0), wanted=-change)
            problems.append(Problem(cause, store.dump or store.transport or ""))
        elif change > 0 and tokens > MOST_TOKENS:
            problems.append(Problem(Message("a dump holds at most {most} tokens", most=MOST_TOKENS), store.dump or ""))
        elif store.transport:
            transports[store.transport] = replace(transports[store.transport], load=tokens)
        elif store.dump:
            dumps[store.dump] = tokens
    refuse(problems)
    return position.with_side(side, dumps=dumps, transports=transports, ledger=_bounded([*own.ledger, *entries]))


def record_edits(before: Position, after: Position, purpose: Purpose = "edit") -> Position:
    """`after`, with an entry for each change of tokens that was made by hand, and so has none yet."""
    for name, side in after.sides.items():
        if (old := before.sides.get(name, side)) is not side:
            changes = Counter(opening(side))
            changes.subtract(opening(old))
            if entries := [store.entry(after.turn, "", purpose, tokens) for store, tokens in changes.items() if tokens]:
                after = after.with_side(name, ledger=_bounded([*side.ledger, *entries]))
    return after


def clean_up(position: Position, side: str) -> Position:
    """The end of one side's own turn, when its fuel markers come off (S18)."""
    return position.with_side(position.side_name(side), fueled={})


def next_turn(position: Position, *, keep_fuel: Collection[str] = ()) -> Position:
    """Every side cleans up, but for those in `keep_fuel`, which have paid for fuel since their own clean-up."""
    kept = set(map(position.side_name, keep_fuel))
    for side in position.sides.keys() - kept:
        position = clean_up(position, side)
    return replace(
        position,
        turn=position.turn + 1,
        sides={name: with_fresh_transports(own) for name, own in position.sides.items()},
    )


def _bounded(entries: list[Entry]) -> tuple[Entry, ...]:
    """Sum the oldest turns into one entry for each store. A turn is split only if it is too long by itself."""
    listed = [index for index, entry in enumerate(entries) if entry.purpose != "earlier"]
    if len(listed) <= MOST_ENTRIES:
        return tuple(entries)
    last = listed[-MOST_ENTRIES - 1]
    turn = entries[last].turn
    cut = next((index for index in range(last, len(entries)) if entries[index].turn != turn), last + 1)
    sums = (store.entry(turn, "", "earlier", tokens) for store, tokens in totals(entries[:cut]).items() if tokens)
    return (*sums, *entries[cut:])
