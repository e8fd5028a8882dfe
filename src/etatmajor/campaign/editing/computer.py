"""C31: handing formations to the computer and back, and telling it how to play for a side."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from etatmajor.campaign.editing.books import Campaign
from etatmajor.campaign.editing.formations import with_formations
from etatmajor.campaign.model.map import NEUTRAL
from etatmajor.campaign.model.officer import Officer
from etatmajor.campaign.model.position import Formation
from etatmajor.campaign.model.settings import Settings
from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.core import Message, refusal


def require_computer(settings: Settings) -> None:
    if not settings.computer_officers:
        cause = Message("this campaign is played without the computer; its umpire can turn it on in the settings")
        raise refusal(cause, rule="C31")


def hand_formation(campaign: Campaign, formation: str, computer: bool) -> Campaign:
    return _changed(campaign, _hand(campaign, computer, lambda f: f.key == formation, lambda _: False), computer)


def hand_officer(campaign: Campaign, officer: str, computer: bool) -> Campaign:
    """With his or her formations, and those that he or she is given later."""
    after = _hand(campaign, computer, lambda f: _officer_key(f) == officer, lambda each: each.key == officer)
    return _changed(campaign, after, computer)


def hand_side(campaign: Campaign, side: str, computer: bool) -> Campaign:
    after = _hand(campaign, computer, lambda f: f.side == side, lambda each: each.side == side)
    return _changed(campaign, _direct(after, side, unplayed=computer, whole_side=computer), computer)


def hand_unplayed(campaign: Campaign, side: str, players: Collection[str] | None = None) -> Campaign:
    """Those with no officer, and those of the officers whose keys are not among `players`, if that is known."""
    played = campaign.books.officers if players is None else players
    after = _hand(
        campaign,
        True,
        lambda f: f.side == side and _officer_key(f) not in played,
        lambda each: each.side == side and each.key not in played,
    )
    return _changed(campaign, _direct(after, side, unplayed=True, whole_side=False), True)


def set_level(campaign: Campaign, side: str, level: str) -> Campaign:
    require_computer(campaign.position.settings)
    return _direct(campaign, side, level=level)


def set_aim(campaign: Campaign, side: str, aim: str, region: str | None = None) -> Campaign:
    """The aim is "free", "hold", or "take" with a region."""
    require_computer(campaign.position.settings)
    if (aim == "take") != (region is not None):
        raise refusal(Message("the aim to take a region needs that region, and no other aim has one"), "region")
    if region and campaign.position.owners[region] == NEUTRAL:
        raise refusal(Message("{region} is neutral", region=region), "region")
    return _direct(campaign, side, hold=aim == "hold", take=region)


def _officer_key(formation: Formation) -> str | None:
    return formation.officer and f"{formation.side}/{formation.officer}"


def _hand(
    campaign: Campaign, computer: bool, formations: Callable[[Formation], bool], officers: Callable[[Officer], bool]
) -> Campaign:
    """A formation that is taken back starts its count of absences afresh, or the computer would stand in again."""
    position, books = campaign.position, campaign.books
    if computer:
        require_computer(position.settings)
    changed = [
        replace(f, computer=computer, idle=0 if computer_plays(f, position.settings) and not computer else f.idle)
        for f in filter(formations, position.order_of_battle.values())
    ]
    if changed and not computer and all(computer_plays(f, position.settings) for f in changed):
        raise refusal(Message("the computer stands in for an officer who is excused; end the excuse first"), rule="C31")
    roster = {key: replace(each, computer=computer) if officers(each) else each for key, each in books.officers.items()}
    return Campaign(with_formations(position, changed), replace(books, officers=roster))


def _direct(campaign: Campaign, side: str, **changes: Any) -> Campaign:
    books = campaign.books
    if (new := replace(books.directive(side), **changes)) == books.directive(side):
        return campaign
    return replace(campaign, books=replace(books, directives={**books.directives, side: new}))


def _changed(before: Campaign, after: Campaign, computer: bool) -> Campaign:
    if after != before:
        return after
    if computer:
        raise refusal(Message("this has been handed to the computer already"), rule="C31")
    raise refusal(Message("this has not been handed to the computer"), rule="C31")
