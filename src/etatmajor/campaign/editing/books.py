"""Changes to a campaign's books: its officers and their formations, its replacements, and its winner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from etatmajor.campaign.editing import formations
from etatmajor.campaign.model import standings
from etatmajor.campaign.model.careers import rank_earned
from etatmajor.campaign.model.officer import Officer
from etatmajor.campaign.model.position import Position
from etatmajor.campaign.model.reinforcements import Pool, room
from etatmajor.campaign.model.standings import Books
from etatmajor.campaign.turn.supply import unsupplied
from etatmajor.core import Message, fold, refusal, translatable

_TOO_FEW = {
    "points": translatable("its side has {left} replacement points, and cannot give {points}"),
    "men": translatable("its side has {left} points of men, and cannot give {points}"),
    "materiel": translatable("its side has {left} points of materiel, and cannot give {points}"),
}


@dataclass(frozen=True)
class Campaign:
    position: Position
    books: Books


def _with_roster(campaign: Campaign, new: Sequence[Officer] = (), gone: str = "") -> Campaign:
    officers = {key: each for key, each in campaign.books.officers.items() if key != gone}
    officers |= {each.key: each for each in new}
    return replace(campaign, books=replace(campaign.books, officers=dict(sorted(officers.items()))))


def _commanded_by(position: Position, officer: Officer) -> list[str]:
    return [key for key, f in position.order_of_battle.items() if (f.side, f.officer) == (officer.side, officer.name)]


def _hand_over(campaign: Campaign, keys: Sequence[str], officer: Officer | None) -> Campaign:
    """A new officer does not inherit the turns of absence of the old one."""
    name, rank, excused = (officer.name, officer.rank, officer.excused) if officer else (None, 1, False)
    given = [f for key, f in campaign.position.order_of_battle.items() if key in keys]
    changed = [replace(f, officer=name, rank=rank, excused=excused, idle=f.idle * (f.officer == name)) for f in given]
    directive = campaign.books.directive
    changed = [replace(f, computer=officer.computer if officer else directive(f.side).unplayed) for f in changed]
    return replace(campaign, position=formations.with_formations(campaign.position, changed))


def find_officer(books: Books, side: str, name: str) -> Officer | None:
    return next((each for each in books.officers.values() if (each.side, fold(each.name)) == (side, fold(name))), None)


def add_officer(campaign: Campaign, side: str, name: str, rank: int | None = None) -> Campaign:
    if find_officer(campaign.books, side, name):
        raise refusal(Message("its side already has an officer named {name}", name=name))
    return _with_roster(campaign, [Officer(side, name, 1 if rank is None else rank)])


def change_officer(campaign: Campaign, officer: str, **changes: Any) -> Campaign:
    """The formations get only the values that change, since a file may give them different ranks or excuses."""
    position, new = campaign.position, replace(campaign.books.officers[officer], **changes)
    if new.rank < campaign.books.officers[officer].rank:  # C33: or the next turn would undo the demotion
        new = replace(new, points=0)
    changed = [replace(position.order_of_battle[key], **changes) for key in _commanded_by(position, new)]
    return replace(_with_roster(campaign, [new]), position=formations.with_formations(position, changed))


def excuse(campaign: Campaign, officer: str, excused: bool) -> Campaign:
    if (changed := change_officer(campaign, officer, excused=excused)) == campaign:
        name = campaign.books.officers[officer].name
        if excused:
            raise refusal(Message("{name} is excused already", name=name), rule="C5")
        raise refusal(Message("{name} is not excused", name=name), rule="C5")
    return changed


def remove_officer(campaign: Campaign, officer: str) -> Campaign:
    """The formations go to the side's staff, without their standing orders."""
    commanded = _commanded_by(campaign.position, campaign.books.officers[officer])
    released = [replace(campaign.position.order_of_battle[key], standing=None) for key in commanded]
    campaign = replace(campaign, position=formations.with_formations(campaign.position, released))
    return _with_roster(_hand_over(campaign, commanded, None), gone=officer)


def replace_officer(campaign: Campaign, officer: str, name: str, rank: int | None = None) -> Campaign:
    """The successor may be in service already, or new."""
    old = campaign.books.officers[officer]
    new = find_officer(campaign.books, old.side, name) or Officer(old.side, name)
    if new == old:
        raise refusal(Message("an officer cannot be his or her own successor"))
    campaign = _with_roster(_hand_over(campaign, _commanded_by(campaign.position, old), new), [new], gone=officer)
    return campaign if rank is None else change_officer(campaign, new.key, rank=rank)


def assign(campaign: Campaign, formation: str, officer: str | None = None) -> Campaign:
    chosen = campaign.books.officers[officer] if officer else None
    if chosen and chosen.side != campaign.position.formations[formation].side:
        raise refusal(Message("an officer commands formations of one side only"), formation)
    return _hand_over(campaign, [formation], chosen)


def assign_many(campaign: Campaign, keys: Sequence[str], side: str, name: str | None) -> Campaign:
    """They may be yet to arrive. An officer who is not in the roster is added; with no name, they go to the staff."""
    if name is None:
        return _hand_over(campaign, keys, None)
    officer = find_officer(campaign.books, side, name) or Officer(side, name)
    return _with_roster(_hand_over(campaign, keys, officer), [officer])


def create(
    campaign: Campaign, formation: str, type: str, size: int, region: str, officer: str | None = None
) -> Campaign:
    position = formations.create(campaign.position, formation, type, size, region)
    return assign(replace(campaign, position=position), formation, officer)


def allot(campaign: Campaign, formation: str, points: int, of: Pool = "points") -> Campaign:
    """A side's staff gives replacement points, or men or materiel (C32), to a formation that is free to take them."""
    position, chosen = campaign.position, campaign.position.formations[formation]
    left = campaign.books.pool(of).get(chosen.side, 0)
    if not 0 < points <= left:
        raise refusal(Message(_TOO_FEW[of], left=left, points=points))
    if formation in position.engaged or chosen.voyage or chosen.caught:
        raise refusal(Message("it cannot take replacements in battle, at sea or in a pursuit"), formation)
    if of == "points":
        position = formations.reinforce(position, formation, points)
    elif formation in unsupplied(position):
        raise refusal(Message("it is out of supply, and takes no reinforcements"), formation, "C32")
    elif points > (most := room(chosen, of, position.settings)):
        cause = Message("each kind fills only its own losses, so it can take {most} at most", most=most)
        raise refusal(cause, formation, "C32")
    else:
        position = formations.with_formations(position, [chosen.changed(**{of: getattr(chosen, of) + points})])
    return Campaign(position, campaign.books.plus(of, chosen.side, -points))


def promote(campaign: Campaign) -> tuple[Campaign, list[tuple[str, int]]]:
    """C33: give each officer the rank of his or her points. Return those who rise, too.

    It comes with a turn. Just after a result, it would tell the enemy who had fought that battle.
    """
    settings, risen = campaign.position.settings, []
    for key, officer in campaign.books.officers.items() if settings.careers else ():
        if (rank := rank_earned(officer, settings)) > max(officer.rank, 1):
            campaign = change_officer(campaign, key, rank=rank)
            risen.append((key, rank))
    return campaign, risen


def end(campaign: Campaign, winner: str | None = None) -> Campaign:
    books = standings.scored(campaign.books, campaign.position, now=True)
    return replace(
        campaign, books=replace(books, ended=True, winner=winner or standings.winner(books, campaign.position))
    )
