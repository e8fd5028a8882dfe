"""The rulings of a view, under headings and in the order of a report."""

from collections import defaultdict
from collections.abc import Iterable

from etatmajor.campaign.model.position import key_order
from etatmajor.campaign.model.rulings import CampaignRuling, Code
from etatmajor.core import Message, id_order
from etatmajor.reports.campaign.sentences import is_worth_telling, sentence
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Bullets, Document, Heading

_CONTACT = Message("Contact")
_VOYAGES = Message("Sea and air")
# Each section has the codes of its rulings, in order.
_OF_A_TURN: dict[Message, tuple[Code, ...]] = {
    Message("The umpire's verdicts"): (Code.OVERRULED,),
    Message("Dissolved"): (Code.DISSOLVED,),
    Message("Standing orders"): (Code.ARRIVED, Code.HALTED, Code.ROUTE_CUT, Code.UNHEARD),
    _VOYAGES: (
        Code.CANCELLED, Code.GOES_AHEAD, Code.UNHARMED, Code.HAZARD_LOSS, Code.DESTROYED, Code.LANDED, Code.AT_SEA,
        Code.DROPPED,
    ),
    Message("Orders cut short"): (Code.AT_WAR, Code.OVER_PASSING, Code.OVER_STACKED, Code.HEAD_ON, Code.STOPPED),
    _CONTACT: (
        Code.ATTACKS, Code.WILLING, Code.UNWILLING, Code.NO_POINTS, Code.CANNOT_WITHDRAW, Code.NO_WAY_OUT, Code.PINNED,
        Code.WITHDREW, Code.STANDS_ASIDE, Code.UNPAIRED, Code.JOINS_FIRST, Code.SEEN_LEAVING, Code.COMMANDS,
        Code.BATTLE,
    ),
    Message("Arrivals"): (Code.BROUGHT_ON, Code.AWAITED),
    Message("Control"): (Code.TAKEN, Code.RETAKEN),
    Message("Entrenchment"): (Code.ENTRENCHED,),
    Message("Ties"): (Code.TIE,),
}  # fmt: skip
_OF_A_RESULT: dict[Message, tuple[Code, ...]] = {
    Message("The dice"): (Code.POWER, Code.FORCE_POWER, Code.ROLLED),
    Message("The battle"): (
        Code.WON, Code.DRAWN, Code.ABANDONED, Code.REDEPLOYED, Code.NOT_REDEPLOYED, Code.LOST, Code.LOST_FOR_GOOD,
        Code.DESTROYED, Code.GARRISON_FELL, Code.RETREATED, Code.HOLDS_ON, Code.TRAPPED, Code.SEEN_LEAVING,
        Code.PURSUIT_FAILED, Code.PURSUED, Code.RAN_DOWN, Code.CANNOT_ESCAPE, Code.CAUGHT, Code.CONTINUED, Code.LAPSED,
    ),
    Message("Control"): (Code.TAKEN, Code.RETAKEN),
    Message("Ties"): (Code.TIE,),
}  # fmt: skip


def tell_rulings(words: Wording) -> Document:
    view = words.view
    sections = _OF_A_RESULT if view.settled else _OF_A_TURN
    places = {code: (title, step) for title, codes in sections.items() for step, code in enumerate(codes)}
    told: dict[Message, list[CampaignRuling]] = {title: [] for title in sections}
    for ruling in sorted(view.rulings, key=lambda ruling: places[ruling.code][1]):
        if is_worth_telling(ruling, words):
            told[places[ruling.code][0]].append(ruling)

    document: Document = []
    for title, rulings in told.items():
        if title == _VOYAGES:
            rulings.sort(key=lambda ruling: key_order(ruling.about or "/0"))
        for heading, group in (_by_region(rulings, words) if title == _CONTACT else {title: rulings}).items():
            if group:
                document += [Heading(words.language.show(heading), 3), Bullets([sentence(r, words) for r in group])]
    return document


def in_turn_order(rulings: Iterable[CampaignRuling]) -> list[CampaignRuling]:
    return _in_order(rulings, _OF_A_TURN)


def in_result_order(rulings: Iterable[CampaignRuling]) -> list[CampaignRuling]:
    return _in_order(rulings, _OF_A_RESULT)


def _in_order(rulings: Iterable[CampaignRuling], sections: dict[Message, tuple[Code, ...]]) -> list[CampaignRuling]:
    codes = [code for section in sections.values() for code in section]
    return sorted(rulings, key=lambda ruling: codes.index(ruling.code))


def _by_region(rulings: list[CampaignRuling], words: Wording) -> dict[Message, list[CampaignRuling]]:
    groups: defaultdict[str, list[CampaignRuling]] = defaultdict(list)
    for ruling in rulings:
        groups[ruling.facts["region"] or ""].append(ruling)
    return {
        Message("Contact in {region}", region=words.region(name)): groups[name] for name in sorted(groups, key=id_order)
    }
