"""Posting orders, and locking them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import dropwhile

from etatmajor.campaign import Order, Position, Refusal, StandingOrder, Way, check_order
from etatmajor.campaign.model.orders import Caution
from etatmajor.campaign.model.standings import is_past_its_end
from etatmajor.campaign.turn.order_checks import standing_orders, with_standing_orders
from etatmajor.core import Message, refusal
from etatmajor.formats.format_1 import CAMPAIGN
from etatmajor.formats.forums.doubts import order_warnings, with_doubts_about_stored
from etatmajor.formats.forums.reposting import timed
from etatmajor.store.journal import Journal, require_reason
from etatmajor.store.journal.entry import RESOLUTIONS, Entry
from etatmajor.store.journal.state import State
from etatmajor.store.void_orders import left_cause, refuse_void

ORDER_STEPS = ("order", "withdraw")  # the umpire's steps that change nothing but orders
_PHASES = ("lock", "reopen", *RESOLUTIONS)


def phase(journal: Journal) -> str:
    """Open, locked, reopened, over or ended. A turn whose resolution was undone is reopened."""
    if journal.state.books.ended:
        return "ended"
    if is_past_its_end(journal.position):
        return "over"
    marks = journal.entries(*_PHASES, turn=journal.position.date)
    return "open" if not marks else "locked" if marks[-1].kind == "lock" else "reopened"


def has_new_dice(journal: Journal, side: str | None = None) -> bool:
    """Whether a secret of the open turn has been replaced since its dice could first be known. Both sides are told."""
    kinds = [entry.kind for entry in journal.entries(*_PHASES, "new_secret", turn=journal.position.date)]
    return "new_secret" in dropwhile(lambda kind: kind == "new_secret", kinds)


def require_turn(journal: Journal) -> None:
    if phase(journal) == "ended":
        raise refusal(Message("the campaign has ended; undo that to play on"), journal.name)
    if phase(journal) == "over":
        cause = Message("its last turn has been played; settle its battles and end it, or put off its last day")
        raise refusal(cause, journal.name)


def lock(journal: Journal) -> None:
    """Take no more orders for the open turn (C3)."""
    require_turn(journal)
    if phase(journal) == "locked":
        raise refusal(Message("the orders are already locked"), journal.name)
    journal.note("lock", {})


def reopen(journal: Journal, reason: str) -> None:
    """Take orders again after a lock. Both sides are told of any that change."""
    require_reason(reason)
    if phase(journal) != "locked":
        raise refusal(Message("the orders are not locked"), journal.name)
    journal.note("reopen", {}, reason=reason)


def post(journal: Journal, side: str, given: Iterable[Order | Refusal]) -> tuple[list[Order], list[Refusal]]:
    """Check a side's orders and keep them, the refused ones too. Return those accepted and those refused."""
    require_turn(journal)
    if phase(journal) == "locked":
        raise refusal(Message("the orders are locked; the umpire can reopen them, or enter one"), journal.name, "C3")
    return record_post(journal, side, given)


def post_after_lock(journal: Journal, side: str, given: Iterable[Order | Refusal]) -> tuple[list[Order], list[Refusal]]:
    """As `post`, for orders that were in time on a forum, and that the umpire brings in later. Both sides are told."""
    require_turn(journal)
    orders, refused = record_post(journal, side, given)
    if orders:
        journal.note("post_after_lock", {"side": side})
    return orders, refused


def record_post(
    journal: Journal, side: str, given: Iterable[Order | Refusal], signed: bool = False
) -> tuple[list[Order], list[Refusal]]:
    """As `post`, for a caller who has made sure that the orders are in time."""
    given = list(given)
    check_side(journal.position, side, given)
    orders, refused = check_orders(journal, side, given, signed)
    journal.note("post", _facts(journal.position, side, orders, refused), [side])
    if orders:
        flag_change(journal, side)
    return orders, refused


def check_side(position: Position, side: str, given: Iterable[Order | Refusal]) -> None:
    """Refuse the other side's orders whole: both sides may use a number, so a few would otherwise be taken."""
    known = [each.key in position.formations for each in given if isinstance(each, Order)]
    if len(known) >= 4 and sum(known) < len(known) / 2:
        raise refusal(Message("most of these formations are not this side's; is it the other side's file?"), side)


def enter_orders(journal: Journal, side: str, given: Iterable[Order | Refusal], reason: str) -> list[Order]:
    """Orders that the umpire enters for a player: all or none are taken, even after the lock. This can be undone."""
    require_reason(reason)
    require_turn(journal)
    orders, refused = check_orders(journal, side, given, signed=True)
    if refused:
        raise refusal(refused[0].cause, refused[0].text, refused[0].rule)
    journal.step("order", journal.edited_state(), _facts(journal.position, side, orders, []), [side], reason=reason)
    flag_change(journal, side)
    return orders


def withdraw_post(journal: Journal, number: int, reason: str) -> None:
    """Strike out a post of the open turn, with its refused lines, if it still stands. This can be undone."""
    require_reason(reason)
    entry = journal.entry(number)
    if (entry.kind, entry.turn) != ("post", journal.position.date):
        raise refusal(Message("entry {number} is not a post of the open turn", number=number))
    if number in struck_out(journal, None):
        return
    side = entry.facts["side"]
    journal.step("withdraw", journal.edited_state(), {"side": side}, [side], input={"entry": number}, reason=reason)
    flag_change(journal, side)


def struck_out(journal: Journal, side: str | None) -> set[int]:
    """The numbers of the open turn's posts that are struck out: one side's, or all."""
    steps = [e for e in journal.entries("withdraw", turn=journal.position.date) if e.number in journal.state.edits]
    return {step.input["entry"] for step in steps if side in (None, step.facts["side"])}


def check_renumbering(journal: Journal, key: str) -> None:
    """A roll follows from its formation's number, so a new number would be a new roll."""
    if journal.entries("lock", *RESOLUTIONS, turn=journal.position.date) and any(
        isinstance(order, Order) and order.key == key and order.by != Way.LAND
        for order in given_orders(journal, journal.state)
    ):
        raise refusal(Message("its dice for this turn may be known; give it a new number next turn"), key, "C13")


def require_some(given: Collection[Order | Refusal]) -> None:
    if not given:
        raise refusal(Message("there is no order in it; one looks like 180 – Prudente – C – 14"))


def stored_orders(journal: Journal, side: str) -> list[Order]:
    """All that the side has given for the open turn, replaced or not, but for the void ones."""
    return [each for each in given_orders(journal, journal.state) if isinstance(each, Order) and each.side == side]


def check_orders(
    journal: Journal, side: str, given: Iterable[Order | Refusal], signed: bool = False
) -> tuple[list[Order], list[Refusal]]:
    """The valid orders, each with its time of posting, and the refusals.

    They are `signed` if the person who sends them gives them as his or her own, and so may give a void one anew.
    """
    given, orders, refused = list(given), [], []
    require_some(given)
    stored = stored_orders(journal, side)
    given = given if signed else refuse_void(journal, side, given, stored)
    has_times = any(isinstance(each, Order) and each.time for each in given)
    past = _past_orders(journal, side) if has_times else {}
    for each in given:
        if each.side != side:
            raise ValueError(f"an order of {each.side} among those of {side}")
        if isinstance(each, Refusal):
            refused.append(each)
        elif turn := past.get(_identity(each)):
            cause = Message("this order was already posted, for the turn of {turn}", turn=turn)
            refused.append(Refusal(side, each.line, each.text, cause))
        elif fault := check_order(journal.position, each):
            refused.append(fault)
        else:
            orders.append(each)
    orders = timed(orders, stored, journal.next_order_time())
    return with_doubts_about_stored(journal.position, orders, stored, signed), refused


def _past_orders(journal: Journal, side: str) -> dict[object, str]:
    """The turn of each earlier order: a channel's export, or a long topic, has them all again."""
    today = journal.position.date
    entries = [entry for entry in journal.entries("post") if entry.facts["side"] == side and entry.turn < today]
    return {_identity(order): str(entry.turn) for entry in entries for order in entry.orders}


def _identity(order: Order) -> object:
    return order.author, order.text, order.time and order.time.replace(microsecond=0)


def _facts(position: Position, side: str, orders: list[Order], refused: list[Refusal]) -> dict[str, object]:
    officers = [position.formations[order.key].officer for order in orders]
    return {"side": side, "orders": orders, "officers": officers, "refused": refused}


def flag_change(journal: Journal, side: str) -> None:
    """Once the dice could be known, both sides are told that orders have changed: once for each lock, and no more."""
    marks = journal.entries("lock", *RESOLUTIONS, "changed", turn=journal.position.date)
    marks = [entry for entry in marks if entry.kind != "changed" or entry.facts["side"] == side]
    if marks and marks[-1].kind != "changed":
        journal.note("changed", {"side": side})


def given_orders(journal: Journal, state: State, until: int | None = None) -> list[Order | Refusal]:
    """All that was given for the turn of that state, up to an entry, as `resolve` takes it."""
    given: list[Order | Refusal] = []
    entries = journal.entries("post", "order", "rename", "withdraw", turn=state.position.date)
    entries = [e for e in entries if e.number <= (until or e.number) and (not e.is_step or e.number in state.edits)]
    withdrawn = {entry.input["entry"] for entry in entries if entry.kind == "withdraw"}
    for entry in (entry for entry in entries if entry.kind != "withdraw" and entry.number not in withdrawn):
        if entry.kind == "rename":  # an order follows its formation to its new number
            old, number = entry.facts["formation"], entry.facts["number"]
            given = [replace(o, number=number) if isinstance(o, Order) and o.key == old else o for o in given]
        else:
            given += _posted(entry, state)
    # A topic that is posted again has the same bad lines.
    return list({each if isinstance(each, Refusal) else index: each for index, each in enumerate(given)}.values())


def orders_in_force(journal: Journal, side: str | None) -> tuple[dict[str, Order], list[Refusal]]:
    """The open turn's typed orders that count, by formation, and its refusals: one side's, or all."""
    given = given_orders(journal, journal.state)
    return standing_orders(journal.position, [each for each in given if side in (None, each.side)])


def coming_orders(journal: Journal, side: str | None) -> tuple[dict[str, Order], dict[str, StandingOrder]]:
    """By formation, the open turn's orders with those that standing orders give (C31), and the standing orders."""
    return with_standing_orders(journal.position, given_orders(journal, journal.state), side)


def lapsed_orders(journal: Journal, side: str | None, state: State | None = None) -> list[tuple[Order, Refusal]]:
    """Each formation's last order, where it was valid when it was given and a correction has since made it void."""
    state = state or journal.state
    given = [each for each in given_orders(journal, state) if side in (None, each.side)]
    standing, refused = standing_orders(state.position, given)
    if not refused:
        return []
    posted: list[tuple[Order, Refusal | None]] = [(each, None) for each in given if isinstance(each, Order)]
    for entry in journal.entries("post", "order", turn=state.position.date):
        posted += [(order, left) for order, left in _with_departures(entry, state) if left and left in refused]
    last = {pair[0].key: pair for pair in sorted(posted, key=lambda pair: pair[0].posted)}
    return [
        (order, cause)
        for key, (order, left) in last.items()
        if order is not standing.get(key) and (cause := left or check_order(state.position, order))
    ]


def order_entries(journal: Journal, side: str | None) -> list[Entry]:
    """Those that gave orders for the open turn, whether or not they still stand."""
    entries = journal.entries("post", "order", turn=journal.position.date)
    return [entry for entry in entries if side in (None, entry.facts["side"])]


def cautions(journal: Journal, taken: Iterable[Order]) -> list[Caution]:
    """What the umpire should look at, in orders that have just been taken."""
    return order_warnings(journal.position, taken, given_orders(journal, journal.state))


def _posted(entry: Entry, state: State) -> list[Order | Refusal]:
    posted: list[Order | Refusal] = [CAMPAIGN.load(Refusal, each) for each in entry.facts["refused"]]
    return posted + [left or order for order, left in _with_departures(entry, state)]


def _with_departures(entry: Entry, state: State) -> Iterator[tuple[Order, Refusal | None]]:
    """Each of its orders, with a refusal if its officer is gone."""
    for order, officer in zip(entry.orders, entry.facts["officers"], strict=True):
        if officer and f"{order.side}/{officer}" not in state.books.officers:
            yield order, Refusal(order.side, order.line, order.text, left_cause(officer))
        else:
            yield order, None
