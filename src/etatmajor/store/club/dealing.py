"""Who commands what: the deal at the start, a latecomer's share, and the staff's changes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from statistics import mean

from etatmajor.campaign import Formation
from etatmajor.campaign.editing.books import Campaign, assign_many, find_officer, remove_officer
from etatmajor.campaign.editing.computer import hand_unplayed
from etatmajor.campaign.editing.dealing import deal, strength
from etatmajor.campaign.model.keys import name_of, side_of
from etatmajor.core import InputError, fold
from etatmajor.store.club import handover
from etatmajor.store.club.models import Seat
from etatmajor.store.club.viewer import Viewer, changed_meanwhile
from etatmajor.store.journal import Journal
from etatmajor.store.journal.entry import Entry
from etatmajor.store.journal.state import checked
from etatmajor.store.orders import flag_change

USUAL_HAND, LARGEST_HAND = 6, 30  # formations for one player


def deal_side(journal: Journal, side: str, most: int) -> None:
    """Officers with no player give way. Each player with no formation gets a hand, and the computer gets the rest."""
    campaign, claimed = _campaign(journal), _claimed(journal, side)
    for officer in list(campaign.books.officers.values()):
        if officer.side == side and officer.name not in claimed:
            campaign = remove_officer(campaign, officer.key)
    with suppress(InputError):  # the campaign is played without the computer, or it has them already
        campaign = hand_unplayed(campaign, side, handover.seated_officers(journal))
    own = _mobile(campaign, side)
    players = Seat.objects.filter(campaign=journal.rows.campaign, side=side).order_by("pk")
    seats = [seat for seat in players if not any(f.officer == seat.officer for f in own)]
    hands = deal(campaign.position, [f for f in own if not f.officer], len(seats), most)
    _give_hands(journal, campaign, side, dict(zip(seats, hands, strict=True)))


def deal_latecomer(journal: Journal, seat: Seat, limit: int = LARGEST_HAND) -> bool:
    """From the computer, a hand like those of the side's other players. Return whether it had any to give.

    One who has played for this side before gets his or her old command back.
    """
    campaign, claimed = _campaign(journal), _claimed(journal, seat.side)
    own = _mobile(campaign, seat.side)
    if _has_played(journal, seat) and (former := find_officer(campaign.books, seat.side, seat.person.name)):
        if former.name not in claimed:
            _name_officer(seat, former.name)
            handover.player_came(journal, seat)
            campaign = _campaign(journal)
        if any(f.officer == seat.officer for f in own):
            return True
    others = [hand for name in claimed if (hand := [f for f in own if f.officer == name and not f.arrives])]
    most = min(max(map(len, others), default=USUAL_HAND), limit)
    free = [f for f in own if f.computer and f.officer not in claimed]
    (hand,) = deal(campaign.position, free, 1, most, mean(map(strength, others)) if others else 0)
    _give_hands(journal, campaign, seat.side, {seat: hand})
    return bool(hand)


def undealt(viewer: Viewer) -> list[Seat]:
    """For an umpire, the players whose hand an undo or a rollback has taken back, of the sides that he or she sees."""
    journal = viewer._journal
    if not viewer.is_umpire or not (returns := journal.entries("undo", "rollback")):
        return []
    leading = {(f.side, f.officer) for f in journal.position.order_of_battle.values()}
    deals = {(e.facts["side"], name): e for e in journal.entries("deal") for name in e.facts["hands"]}
    lost = {player for player, entry in deals.items() if player not in leading and _is_taken_back(entry, returns)}
    seats = Seat.objects.filter(campaign=viewer.campaign).select_related("person").order_by("pk") if lost else ()
    return [s for s in seats if (s.side, s.officer) in lost and (viewer.umpires_all or s.side == viewer.own_side)]


def deal_again(viewer: Viewer, most: int) -> None:
    """They have kept their seats, since they have seen their side's secrets."""
    journal = viewer._journal
    if not (seats := undealt(viewer)):
        raise changed_meanwhile()
    returns = journal.entries("undo", "rollback")
    dealt = {entry.facts["side"] for entry in journal.entries("deal") if not _is_taken_back(entry, returns)}
    for side in dict.fromkeys(seat.side for seat in seats):
        if side not in dealt and journal.entries("started"):
            deal_side(journal, side, most)
            continue
        for seat in (seat for seat in seats if seat.side == side):
            deal_latecomer(journal, seat, most)


def _is_taken_back(step: Entry, returns: Sequence[Entry]) -> bool:
    """Whether one of these undos and rollbacks has gone back to before it."""
    return any((each.follows or each.head) < step.number < each.number for each in returns)


def reassign(viewer: Viewer, side: str, keys: Sequence[str], name: str | None) -> None:
    """Give formations of one side to an officer or, with no name, to whoever has those that no one plays."""
    viewer.require_sight(side)
    campaign = _campaign(viewer._journal)
    listed = campaign.position.order_of_battle
    if any(key not in listed or listed[key].side != side for key in keys) or name not in (None, *names(viewer, side)):
        raise changed_meanwhile()
    facts = {"numbers": [listed[key].number for key in keys], "officer": name and f"{side}/{name}"}
    viewer.do(_record, "assign-many", assign_many(campaign, keys, side, name), side, facts)


def names(viewer: Viewer, side: str) -> list[str]:
    """The side's players, even one whose officer an undo has taken away; then its other officers."""
    viewer.require_sight(side)
    seats = Seat.objects.filter(campaign=viewer.campaign, side=side).exclude(officer="").order_by("pk")
    officers = [each.name for each in viewer.books.officers.values() if each.side == side]
    return list(dict.fromkeys([*seats.values_list("officer", flat=True), *officers]))


def _campaign(journal: Journal) -> Campaign:
    return Campaign(journal.position, journal.state.books)


def _mobile(campaign: Campaign, side: str) -> list[Formation]:
    return [f for f in campaign.position.order_of_battle.values() if f.side == side and not f.territorial]


def _claimed(journal: Journal, side: str) -> set[str]:
    """The officers who have a player, or an invitation for one."""
    return {name_of(key) for key in handover.claimed_officers(journal) if side_of(key) == side}


def _has_played(journal: Journal, seat: Seat) -> bool:
    has_left = any(entry.facts["name"] == seat.person.name for entry in journal.entries("unseated"))
    return has_left or seat.side in sides_dealt(journal, seat.person.name)


def sides_dealt(journal: Journal, name: str) -> set[str]:
    """Where a player of that name has had a hand. A restored export has no other trace of its players."""
    return {entry.facts["side"] for entry in journal.entries("deal") if name in entry.facts["hands"]}


def _name_officer(seat: Seat, name: str) -> None:
    seat.officer = name
    seat.save(update_fields=["officer"])


def _give_hands(journal: Journal, campaign: Campaign, side: str, hands: Mapping[Seat, Sequence[Formation]]) -> None:
    """A player's officer has the account's name, with a number after it if the side has that name already."""
    for seat, hand in hands.items():
        if not seat.officer:
            taken = {*_claimed(journal, side), *(e.name for e in campaign.books.officers.values() if e.side == side)}
            tries = (f"{seat.person.name} {number}" if number > 1 else seat.person.name for number in count(1))
            _name_officer(seat, next(name for name in tries if fold(name) not in set(map(fold, taken))))
        campaign = assign_many(campaign, [f.key for f in hand], side, seat.officer)
    numbers = {seat.officer: sorted(f.number for f in hand) for seat, hand in hands.items()}
    _record(journal, "deal", campaign, side, {"side": side, "hands": numbers})


def _record(journal: Journal, kind: str, campaign: Campaign, side: str, facts: Mapping[str, object]) -> None:
    """One step, however many formations it concerns."""
    before = journal.position
    position = checked(campaign.position, before)
    journal.step(kind, replace(journal.edited_state(), position=position, books=campaign.books), facts, [side])
    if any(f.computer != before.formations[key].computer for key, f in position.formations.items()):
        flag_change(journal, side)  # the computer's orders are among the turn's
