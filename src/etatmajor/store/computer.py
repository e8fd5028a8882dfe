"""C31: the computer's orders in a stored campaign.

Its plan for a side is a note that only that side reads, filed under a hash of all that the plan follows from. So it
is worked out with no lock held, found again after an undo, and known to be stale when a player has ordered since.
"""

import hmac
import threading
from collections import defaultdict
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import product

from cachetools import LRUCache, cached

from etatmajor import computer
from etatmajor.campaign import NEUTRAL, Formation, Order, View, check_order, view
from etatmajor.campaign.editing import books
from etatmajor.campaign.editing.computer import require_computer
from etatmajor.campaign.model.keys import side_of
from etatmajor.campaign.model.records import Notice
from etatmajor.campaign.model.reinforcements import Pool, room
from etatmajor.campaign.model.standings import Directive
from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.computer import replacements
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.formats.canonical_json import canonical
from etatmajor.store.journal import Journal, reading, writing
from etatmajor.store.journal.dice import current_hashes
from etatmajor.store.journal.entry import Entry, digest
from etatmajor.store.journal.state import State
from etatmajor.store.orders import coming_orders, phase

AUTHOR = "etatmajor"
PLAN = "computer"  # the kind of its notes
_MOST_SECONDS = 600.0  # far above any real thinking: a busy server must still finish its turn
_MOST_TRIES = 3

_thinking: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)  # by campaign

Allotted = Mapping[str, Mapping[str, int]]  # by the name of a pool in a turn's input, then by formation
_INPUTS: Mapping[Pool, str] = {"men": "men", "materiel": "materiel", "points": "replacements"}


@dataclass(frozen=True)
class Task:
    """All that the computer is given, to order some formations of one side."""

    side: str
    seen: View
    given: tuple[Order, ...]  # the side's other orders
    only: tuple[str, ...]
    directive: Directive
    seed: str
    state: str  # the hash of the one that `seen` is a view of; it is only a cache's key

    @cached_property
    def basis(self) -> str:
        given = [(o.key, o.posture, o.attitude, o.by, o.to) for o in self.given]
        # The two JSON lists are joined into one, which is what the plans in a journal were hashed from.
        return digest(_known(self)[:-1] + b"," + canonical([given, self.only, self.directive, self.seed])[1:])

    def think(self, apart: bool = False) -> list[Order]:
        """`apart` uses a process of its own, which leaves a server's threads free."""
        if not self.only:
            return []
        aim = self.directive
        take = aim.take if aim.take and self.seen.owners[aim.take] != NEUTRAL else None
        suggest = partial(
            computer.suggest,
            level=aim.level,
            seed=self.seed,
            given=self.given,
            only=self.only,
            hold=aim.hold,
            take=take,
        )
        return in_subprocess(suggest, self.seen, seconds=_MOST_SECONDS) if apart else suggest(self.seen)


@cached(LRUCache(16), key=lambda task: (task.state, task.side), lock=threading.Lock())
def _known(task: Task) -> bytes:
    """The part of its basis that stays the same while the side's orders come in, and is by far the longest."""
    seen = task.seen
    known = seen.formations, seen.sightings, sorted(seen.caught_enemies), seen.owners, seen.battles
    return canonical([*known, seen.settings, seen.supply])


def _task(journal: Journal, side: str, orders: Mapping[str, Order], only: Collection[str]) -> Task:
    # The seed cannot be traced back to the secret, and so tells nothing of the dice.
    secret = journal.rows.get(current_hashes(journal, journal.position.date)[side])
    seed = hmac.digest(secret, b"the computer's seed", "sha256").hex()
    given = tuple(replace(order, standing="", goal=None) for key, order in orders.items() if key not in only)
    directive = journal.state.books.directive(side)
    return Task(side, view(journal.position, side), given, tuple(only), directive, seed, journal.last.state)


def _played(state: State, side: str) -> list[Formation]:
    position = state.position
    return [f for f in position.formations.values() if f.side == side and computer_plays(f, position.settings)]


def tasks(journal: Journal, side: str | None = None) -> list[Task]:
    """One for each side with formations that are the computer's, are ready, and have no other order."""
    position, found = journal.position, []
    for each in [side] if side else position.sides:
        ready = [f.key for f in _played(journal.state, each) if position.takes_orders(f)]
        if ready and phase(journal) not in ("over", "ended"):
            orders = coming_orders(journal, each)[0]
            if only := [key for key in ready if key not in orders]:
                found.append(_task(journal, each, orders, only))
    return found


def plans(journal: Journal, side: str) -> list[Entry]:
    """Those of the open turn, oldest first."""
    return journal.entries(PLAN, turn=journal.position.date, subject=side)


def _plan(journal: Journal, task: Task) -> Entry | None:
    return next((entry for entry in plans(journal, task.side) if entry.input["basis"] == task.basis), None)


def unplanned(journal: Journal) -> list[Task]:
    """The thinking that is still to do before the turn can be resolved."""
    return [task for task in tasks(journal) if not _plan(journal, task)]


def is_behind(journal: Journal, side: str | None = None) -> bool:
    """For either side, whoever asks: use it only to put off a turn."""
    return bool(unplanned(journal))


def _keep(journal: Journal, task: Task, orders: list[Order]) -> Entry:
    facts, basis = {"side": task.side, "orders": orders}, {"basis": task.basis}
    return journal.note(PLAN, facts, [task.side], input=basis, subject=task.side)


def prepare(name: str, *, apart: bool = True) -> None:
    """Work out the computer's orders for the open turn, with no lock held, so that `advance` has them at once.

    Each side is thought about in a process of its own, unless `apart` is false. If a player orders meanwhile, it
    thinks again.
    """
    with _thinking[name]:  # a second caller waits, and finds the work done
        for _ in range(_MOST_TRIES):
            with reading(name) as journal:
                to_do = unplanned(journal)
            if not to_do:
                return
            with ThreadPoolExecutor() as pool:
                found = list(pool.map(partial(Task.think, apart=True), to_do) if apart else map(Task.think, to_do))
            by_basis = {task.basis: orders for task, orders in zip(to_do, found, strict=True)}
            with writing(name, AUTHOR) as journal:
                still = unplanned(journal)
                kept = [_keep(journal, task, by_basis[task.basis]) for task in still if task.basis in by_basis]
            if len(kept) == len(still):
                return


def final_plans(journal: Journal) -> list[int]:
    """The entries to resolve the open turn with. What `prepare` has not done is done here, under the caller's lock."""
    return [(_plan(journal, task) or _keep(journal, task, task.think())).number for task in tasks(journal)]


def preview_orders(journal: Journal, apart: bool = False) -> list[Order]:
    """Those that `final_plans` would give. Nothing is kept."""
    found: list[Order] = []
    for task in tasks(journal):
        found += plan.orders if (plan := _plan(journal, task)) else task.think(apart)
    return found


def intentions(journal: Journal, side: str | None) -> dict[str, Order | None]:
    """For each formation that the computer is to order, what it has in mind so far. This does no thinking."""
    found: dict[str, Order | None] = {}
    for task in tasks(journal, side):
        plan = _plan(journal, task) or next(reversed(plans(journal, task.side)), None)
        orders = {order.key: order for order in plan.orders} if plan else {}
        for key in task.only:
            found[key] = order if (order := orders.get(key)) and not check_order(journal.position, order) else None
    return found


def suggestion_task(journal: Journal, side: str, keys: Collection[str]) -> Task:
    """To suggest orders for some of a side's formations, around those that the others have."""
    require_computer(journal.position.settings)
    planned = {key: order for key, order in intentions(journal, side).items() if order}
    return _task(journal, side, coming_orders(journal, side)[0] | planned, keys)


def allotments(state: State) -> Allotted:
    """The replacements that it gives as the turn is resolved.

    Of a side's points it takes the share of the side's losses that its own formations bear, and leaves the rest.
    """
    found: dict[str, dict[str, int]] = {}
    for pool, name in _INPUTS.items():
        position, settings, given = state.position, state.position.settings, dict[str, int]()
        for side, points in state.books.pool(pool).items():
            own = _played(state, side) if points else []
            if lacking := sum(room(f, pool, settings) for f in own):
                seen = view(position, side)
                share = points * lacking // sum(room(f, pool, settings) for f in seen.formations.values())
                ready = tuple(f.key for f in own if position.takes_orders(f))
                given |= replacements.allot(replace(seen, ready=ready), share, pool)
        if given:
            found[name], state = given, with_allotments(state, {name: given})
    return found


def with_allotments(state: State, allotted: Allotted) -> State:
    campaign = books.Campaign(state.position, state.books)
    for pool, name in _INPUTS.items():
        for key, points in allotted.get(name, {}).items():
            campaign = books.allot(campaign, key, points, pool)
    return replace(state, position=campaign.position, books=campaign.books)


def allotted_to(resolution: Entry, side: str | None) -> list[Notice]:
    """What it gave to the reader's formations as that turn was resolved, each told as a staff's allotment is."""
    return [
        Notice(
            None, resolution.time, resolution.turn, "allot", "", "", {"formation": key, "points": points, "of": pool}
        )
        for pool, name in _INPUTS.items()
        for key, points in resolution.input.get(name, {}).items()
        if side in (None, side_of(key))
    ]


def announce_allotments(journal: Journal, allotted: Allotted) -> None:
    for (pool, name), side in product(_INPUTS.items(), journal.position.sides):
        if own := {key: points for key, points in allotted.get(name, {}).items() if key.startswith(f"{side}/")}:
            journal.note("computer-allot", {"allotted": own, "of": pool}, [side])
