"""Changes to a campaign's books: its officers and their formations, its replacements, and its winner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from etatmajor.campaign.editing import formations
from etatmajor.campaign.model import standings
from etatmajor.campaign.model.position import Position
from etatmajor.campaign.model.standings import Books, Officer
from etatmajor.core import Message, fold, refusal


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


def create(
    campaign: Campaign, formation: str, type: str, size: int, region: str, officer: str | None = None
) -> Campaign:
    position = formations.create(campaign.position, formation, type, size, region)
    return assign(replace(campaign, position=position), formation, officer)


def allot(campaign: Campaign, formation: str, points: int) -> Campaign:
    """A side's staff gives some of its replacement points to a formation that is on the map and out of battle."""
    position, chosen = campaign.position, campaign.position.formations[formation]
    left = campaign.books.reserve[chosen.side]
    if not 0 < points <= left:
        raise refusal(
            Message("its side has {left} replacement points, and cannot give {points}", left=left, points=points)
        )
    if formation in position.engaged or chosen.voyage or chosen.caught:
        raise refusal(Message("it cannot take replacements in battle, at sea or in a pursuit"), formation)
    books = replace(campaign.books, reserve={**campaign.books.reserve, chosen.side: left - points})
    return replace(campaign, position=formations.reinforce(position, formation, points), books=books)


def end(campaign: Campaign, winner: str | None = None) -> Campaign:
    books = standings.scored(campaign.books, campaign.position, now=True)
    return replace(
        campaign, books=replace(books, ended=True, winner=winner or standings.winner(books, campaign.position))
    )
