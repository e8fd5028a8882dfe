"""The rulings of a view, under headings and in the order that tells the story."""

from collections import defaultdict

from etatmajor.campaign.model.position import key_order
from etatmajor.core.messages import Message
from etatmajor.core.names import id_order
from etatmajor.core.rulings import Ruling
from etatmajor.reports.campaign.sentences import sentence
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Bullets, Document, Heading

_CONTACT = Message("Contact")
_VOYAGES = Message("Sea and air")
# Each section has the codes of its rulings, in order.
_OF_A_TURN = {
    Message("The umpire's verdicts"): "overruled",
    Message("Dissolved"): "dissolved",
    _VOYAGES: "cancelled goes_ahead unharmed hazard_loss destroyed landed at_sea dropped",
    Message("Orders cut short"): "at_war over_passing over_stacked head_on stopped",
    _CONTACT: "attacks willing unwilling no_points cannot_withdraw no_way_out pinned withdrew stands_aside unpaired "
    "joins_first seen_leaving commands battle",
    Message("Control"): "taken retaken",
    Message("Entrenchment"): "entrenched",
    Message("Ties"): "tie",
}
_OF_A_RESULT = {
    Message("The battle"): "won drawn abandoned redeployed not_redeployed lost lost_for_good destroyed garrison_fell "
    "retreated holds_on trapped seen_leaving pursuit_failed pursued caught continued",
    Message("Control"): "taken retaken",
    Message("Ties"): "tie",
}


def tell_rulings(words: Wording) -> Document:
    view = words.view
    sections = _OF_A_RESULT if view.settled else _OF_A_TURN
    places = {code: (title, step) for title, codes in sections.items() for step, code in enumerate(codes.split())}
    told: dict[Message, list[Ruling]] = {title: [] for title in sections}
    for ruling in sorted(view.rulings, key=lambda ruling: places[ruling.code][1]):
        if view.side or ruling.code != "seen_leaving":  # the umpire has the ruling behind it
            told[places[ruling.code][0]].append(ruling)

    document: Document = []
    for title, rulings in told.items():
        if title == _VOYAGES:
            rulings.sort(key=lambda ruling: key_order(ruling.about or "/0"))
        for heading, group in (_by_region(rulings, words) if title == _CONTACT else {title: rulings}).items():
            if group:
                document += [Heading(words.language.show(heading), 3), Bullets([sentence(r, words) for r in group])]
    return document


def _by_region(rulings: list[Ruling], words: Wording) -> dict[Message, list[Ruling]]:
    groups: defaultdict[str, list[Ruling]] = defaultdict(list)
    for ruling in rulings:
        groups[ruling.facts["region"]].append(ruling)
    return {
        Message("Contact in {region}", region=words.region(name)): groups[name] for name in sorted(groups, key=id_order)
    }
