"""C31: who on the site may hand what to the computer, and what follows when a player comes or goes."""

from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.core import Message, refusal
from etatmajor.store import journal as journals
from etatmajor.store.club.models import Invitation, Seat
from etatmajor.store.club.schedule import deadlines
from etatmajor.store.club.viewer import Viewer, changed_meanwhile
from etatmajor.store.computer import Task, intentions, suggestion_task
from etatmajor.store.journal import Journal
from etatmajor.store.orders import coming_orders, require_turn
from etatmajor.store.powers import use_power, use_power_among


def seated_officers(journal: Journal) -> set[str]:
    """The keys of the officers who have an account."""
    seats = Seat.objects.filter(campaign=journal.rows.campaign).exclude(officer="")
    return {f"{side}/{name}" for side, name in seats.values_list("side", "officer")}


def claimed_officers(journal: Journal) -> set[str]:
    """The same, with those for whom an invitation is still open."""
    invited = Invitation.objects.filter(campaign=journal.rows.campaign, expires__gt=journals.now()).exclude(officer="")
    return seated_officers(journal) | {f"{side}/{name}" for side, name in invited.values_list("side", "officer")}


def direct_computer(viewer: Viewer, kind: str, reason: str, typed: dict[str, object]) -> None:
    """Use one of the computer's powers. It changes the turn's orders, so a player must be in time."""
    if not viewer.umpires_all and not viewer.takes_orders:
        raise refusal(Message("the orders are locked, so only the umpire can change this now"), rule="C3")
    viewer.do(use_power_among, seated_officers(viewer._journal), kind, reason, typed)


def hand_over(viewer: Viewer, wanted: dict[str, bool]) -> None:
    """Say of each of the reader's formations whether the computer is to play it. It takes as few steps as it can."""
    seen, side = viewer.own_view, viewer.own_side
    if not all(key in seen.formations and viewer.may_order(seen.formations[key]) for key in wanted):
        raise changed_meanwhile()
    played = {key: computer_plays(each, seen.settings) for key, each in seen.formations.items()}
    changes = {key: computer for key, computer in wanted.items() if computer != played[key]}

    def use(computer: bool, what: str, value: str) -> None:
        direct_computer(viewer, f"computer-{'' if computer else 'return-'}{what}", "", {what: value})

    mobile = {wanted.get(key, played[key]) for key, each in seen.formations.items() if not each.territorial}
    if viewer.is_staff and len(changes) > 1 and len(mobile) == 1:
        use(mobile.pop(), "side", side)
        return
    for key, officer in viewer.books.officers.items():
        own = [f.key for f in seen.formations.values() if (f.side, f.officer) == (side, officer.name)]
        after = {wanted.get(each, played[each]) for each in own}
        if officer.side == side and len(after) == 1 and changes.keys() & own:
            use(after.pop(), "officer", key)
            changes = {each: computer for each, computer in changes.items() if each not in own}
    for key, computer in changes.items():
        use(computer, "formation", key)


def set_directive(viewer: Viewer, level: str, aim: str, region: str | None) -> None:
    """For the staff. Only what changes is written."""
    side, old = viewer.own_side, viewer.books.directive(viewer.own_side)
    if level != old.level:
        direct_computer(viewer, "computer-level", "", {"side": side, "level": level})
    if (aim == "hold", region) != (old.hold, old.take):
        direct_computer(viewer, "computer-aim", "", {"side": side, "aim": aim, "region": region})


def suggestions_task(viewer: Viewer, all_of_them: bool) -> Task:
    """For the reader's formations that have no order and are not left to the computer, or for `all_of_them`."""
    journal, seen, side = viewer._journal, viewer.own_view, viewer.own_side
    require_turn(journal)
    ordered = () if all_of_them else {*coming_orders(journal, side)[0], *intentions(journal, side)}
    keys = [key for key in seen.ready if key not in ordered and viewer.may_order(seen.formations[key])]
    return suggestion_task(journal, side, keys)


def is_replaced(viewer: Viewer) -> bool:
    """Whether the turn can be resolved early without the reader's word."""
    return viewer.seat is not None and deadlines.is_replaced(viewer._journal, viewer.seat)


def player_came(journal: Journal, seat: Seat) -> None:
    """An officer's new player takes over from the computer."""
    officer = journal.state.books.officers.get(f"{seat.side}/{seat.officer}")
    if officer and officer.computer and not officer.excused and not journal.state.books.ended:
        use_power(journal, "computer-return-officer", officer=officer.key)


def player_left(journal: Journal, seat: Seat, by_choice: bool = False) -> None:
    """The computer takes the place of one who leaves by choice, and of anyone where it plays all that no one does."""
    books = journal.state.books
    officer = books.officers.get(f"{seat.side}/{seat.officer}")
    takes_over = (by_choice or books.directive(seat.side).unplayed) and journal.position.settings.computer_officers
    if officer and takes_over and not officer.computer and not books.ended:
        use_power(journal, "computer-officer", officer=officer.key)
