"""A turn that has not been played, for What if and the umpire: what needs attention, the contacts, then the rest."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.utils.safestring import SafeString

from etatmajor.campaign import Code, Move, Sheet, View
from etatmajor.campaign.model.orders import doubts
from etatmajor.campaign.model.position import key_order
from etatmajor.campaign.model.rulings import CampaignRuling
from etatmajor.core import fold, id_order
from etatmajor.reports.campaign.report import absence, orders_to_check, refused_orders
from etatmajor.reports.campaign.sentences import sentence
from etatmajor.reports.campaign.sheets import sheet_lines
from etatmajor.reports.campaign.wording import BATTLES, FRONTS, Wording
from etatmajor.reports.document import Bullets, Paragraph
from etatmajor.web.campaign.orders.receipts import Line
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.pages import html, say

_THWARTED = (
    Code.DISSOLVED, Code.DESTROYED, Code.CANCELLED, Code.AT_WAR, Code.OVER_PASSING, Code.OVER_STACKED, Code.HEAD_ON,
    Code.STOPPED, Code.ROUTE_CUT,
)  # fmt: skip
_IN_CONTACT = (  # in the order in which they are told
    Code.ATTACKS, Code.WILLING, Code.UNWILLING, Code.NO_POINTS, Code.CANNOT_WITHDRAW, Code.NO_WAY_OUT, Code.PINNED,
    Code.WITHDREW, Code.STANDS_ASIDE, Code.UNPAIRED, Code.JOINS_FIRST, Code.COMMANDS, Code.BATTLE,
)  # fmt: skip
_CONTROL = (Code.TAKEN, Code.RETAKEN)
_FOR_THE_UMPIRE = (Code.OVERRULED, Code.TIE)
_FORCED = (Code.NO_POINTS, Code.CANNOT_WITHDRAW, Code.NO_WAY_OUT, Code.PINNED)
_MOST_UNFOLDED = 6  # contacts, or orders cut short


class TurnPreview:
    """`side` is the one that looks ahead, or None for an umpire. The formations in `focus` come first, in order."""

    def __init__(self, visit: Visit, after: View, side: str | None, focus: Iterable[str]) -> None:
        self._visit, self._after, self._side, self._words = visit, after, side, visit.wording(after)
        self._before = visit.own_words.view if side else visit.viewer.now
        self._formations = {**after.removed, **after.formations}
        self._focus = {key: place for place, key in enumerate(dict.fromkeys(focus))}
        self._orders = {order.key: order for order in after.orders}
        self._moves: defaultdict[str, list[Move]] = defaultdict(list)
        for move in after.moves:
            self._moves[move.formation].append(move)
        self._rulings: defaultdict[str | None, list[CampaignRuling]] = defaultdict(list)
        for ruling in after.rulings:
            self._rulings[ruling.about].append(ruling)

    def context(self, problems: list[Line], refused: int, odds: Mapping[str, object] = {}) -> dict[str, Any]:
        """For `turn_preview.html`. `odds` has a bar for each battle, by its id."""
        contacts, thwarted = self._contacts(odds), self._thwarted()
        own = [self._row(key) for key in self._focus if key in self._formations and self._is_own(key)]
        shown = sum(each["key"] in self._focus for each in thwarted) or _unfolded(thwarted)
        first = sum(each["rank"] < len(self._focus) for each in contacts) if self._focus else len(contacts)
        return {
            "headline": self._headline(refused, len(thwarted), contacts),
            "is_calm": not (problems or thwarted or contacts),
            "problems": problems,
            "thwarted": thwarted[:shown],
            "more_thwarted": thwarted[shown:],
            "verdicts": "" if self._side else self._told(self._having(_FOR_THE_UMPIRE)),
            "contacts": contacts[:first],
            "unfolded": _unfolded(contacts[:first]) or (1 if self._focus else 0),
            "more_contacts": contacts[first:],
            "own": own,
            "groups": self._groups(),
            "control": self._control(),
            "participation": [] if self._side else self._participation(),
            "drawn": self._drawn([each["id"] for each in contacts]),
        }

    def _headline(self, refused: int, thwarted: int, contacts: list[dict[str, Any]]) -> str:
        language = self._words.language
        battles, others = sum(len(each["battles"]) for each in contacts), sum(not each["battles"] for each in contacts)
        figures = [
            refused and language.count("{n} order refused", "{n} orders refused", refused),
            thwarted and language.count("{n} formation held up", "{n} formations held up", thwarted),
            battles and language.count("{n} new battle", "{n} new battles", battles),
            others and language.count("{n} contact with no battle", "{n} contacts with no battle", others),
        ]
        return language.join(filter(None, figures)) or say("No refusal, and no contact")

    def _thwarted(self) -> list[dict[str, Any]]:
        found = {r.about for r in self._having(_THWARTED) if r.about and self._is_own(r.about)}
        return [
            {"key": key, "piece": self._formations[key], "told": self._told(self._having(_THWARTED, key))}
            for key in sorted(found, key=self._rank)
        ]

    def _contacts(self, odds: Mapping[str, object]) -> list[dict[str, Any]]:
        by_region: defaultdict[str, list[CampaignRuling]] = defaultdict(list)
        for ruling in sorted(self._having(_IN_CONTACT), key=lambda ruling: _IN_CONTACT.index(ruling.code)):
            by_region[ruling.facts["region"] or ""].append(ruling)
        contacts = [self._contact(region, rulings, odds) for region, rulings in by_region.items()]
        return sorted(contacts, key=lambda each: (each["rank"], not each["battles"], id_order(each["id"])))

    def _contact(self, region: str, rulings: list[CampaignRuling], odds: Mapping[str, object]) -> dict[str, Any]:
        after, words = self._after, self._words
        sheets = [sheet for sheet in after.battles if (sheet.region, sheet.date) == (region, after.resolved)]
        fighting = {key for sheet in sheets for side in after.sides for key in sheet.keys(side)}
        keys = sorted(fighting | {ruling.about for ruling in rulings if ruling.about}, key=key_order)

        def unit(key: str) -> dict[str, Any]:
            piece = self._formations[key]
            return {"piece": piece, "what": words.kind(piece), "fate": self._fate(key, rulings, fighting)}

        return {
            "id": region,
            "name": words.region(region),
            "rank": min(self._rank(key)[0] for key in keys),
            "battles": [self._battle(sheet, odds.get(sheet.id)) for sheet in sheets],
            "forces": [
                (side, [unit(key) for key in keys if self._formations[key].side == side])
                for side in sorted(after.sides, key=lambda each: each != self._side)
            ],
            "is_one_sided": len({self._formations[key].side for key in keys}) == 1,
            "why": self._told(rulings),
        }

    def _battle(self, sheet: Sheet, odds: object) -> dict[str, Any]:
        words = self._words
        title = say("Battle {battle}: {type}", battle=sheet.id, type=words.term(BATTLES, sheet.type))
        return {"title": title, "odds": odds, "sheet": html([Bullets(sheet_lines(sheet, words))])}

    def _fate(self, key: str, rulings: list[CampaignRuling], fighting: Collection[str]) -> str:
        own = {ruling.code: ruling for ruling in rulings if ruling.about == key}
        if key in fighting:
            return say("Is forced to fight") if own.keys() & _FORCED else say("Fights")
        if left := own.get(Code.WITHDREW) or own.get(Code.UNPAIRED):
            return say("Withdraws to {region}", region=self._words.region(left.facts["to"]))
        return say("Stays")

    def _row(self, key: str) -> dict[str, Any]:
        after, words, formation = self._after, self._words, self._formations[key]
        order, start = self._orders.get(key), self._before.formations.get(key, formation)
        stages = [start.region, *(region for move in self._moves[key] for region in move.route[1:])]
        elsewhere = (*_THWARTED, *_IN_CONTACT, *_CONTROL, Code.SEEN_LEAVING, *(() if self._side else _FOR_THE_UMPIRE))
        tags = [
            any(key in sheet.keys(formation.side) for sheet in after.battles) and say("in battle"),
            formation.voyage and say("at sea"),
            key in (after.unsupplied or ()) and say("Out of supply"),
            key in after.absent and words.labelled(say("No order"), absence(words, formation)),
        ]
        return {
            "piece": formation,
            "start": start.region,
            "route": " → ".join(map(words.region, stages)),
            "what": " · ".join(filter(None, [words.kind(formation), formation.officer])),
            "order": words.order_body(order) if order else "",
            "reason": words.reason(order) if order else "",
            "tags": list(filter(None, tags)),
            "lost": max(start.strength - formation.strength, 0),
            "told": self._told([ruling for ruling in self._rulings[key] if ruling.code not in elsewhere]),
        }

    def _groups(self) -> list[dict[str, Any]]:
        """The formations that are not in focus, by side and front. A garrison is listed only if it does something."""
        groups: defaultdict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
        for key in sorted(self._formations.keys() - self._focus.keys(), key=key_order):
            if self._is_own(key) and (self._rulings[key] or not self._formations[key].territorial):
                row = self._row(key)
                front = self._after.map.regions[row["start"]].front if row["start"] else ""
                groups[row["piece"].side, front].append(row)
        return [
            {"side": side, "front": self._words.term(FRONTS, front) or say("at sea"), "rows": rows}
            for (side, front), rows in sorted(groups.items())
        ]

    def _control(self) -> list[dict[str, Any]]:
        rulings = sorted(self._having(_CONTROL), key=lambda ruling: id_order(ruling.facts["region"] or ""))
        return [{"id": ruling.facts["region"], "text": self._told([ruling])} for ruling in rulings]

    def _participation(self) -> list[tuple[str, SafeString]]:
        return [
            (
                side,
                html([Paragraph(say("A participation point (C5) for {officers}.", officers=sorted(names, key=fold)))]),
            )
            for side, names in self._after.participation.items()
            if names
        ]

    def _drawn(self, contacts: list[str]) -> dict[str, Any]:
        """For `turn_preview.js`."""
        moves = [
            {"side": self._formations[move.formation].side, "by": move.kind, "route": move.route}
            for move in self._after.moves
        ]
        starts = [each.region for key in self._focus if (each := self._before.formations.get(key)) and each.region]
        return {"moves": moves, "contacts": contacts, "focus": starts[:1] or contacts[:1]}

    def _having(self, codes: Collection[Code], about: str | None = None) -> list[CampaignRuling]:
        return [ruling for ruling in (self._rulings[about] if about else self._after.rulings) if ruling.code in codes]

    def _told(self, rulings: Iterable[CampaignRuling]) -> SafeString:
        return html([Paragraph(sentence(ruling, self._words)) for ruling in rulings])

    def _is_own(self, key: str) -> bool:
        return self._side in (None, self._formations[key].side)

    def _rank(self, key: str) -> tuple[int, object]:
        return self._focus.get(key, len(self._focus)), key_order(key)


def order_problems(words: Wording) -> list[Line]:
    """The orders of that view that are refused, and those that are doubtful."""
    parts = {
        "error": refused_orders(words, words.view.refused),
        "warning": orders_to_check(words, doubts(words.view.orders)),
    }
    return [
        Line(level, text)
        for level, blocks in parts.items()
        for block in blocks
        if isinstance(block, Bullets)
        for text in block.items
    ]


def _unfolded(items: Collection[object]) -> int:
    """A long list is easier to scan if it is all folded."""
    return len(items) if len(items) <= _MOST_UNFOLDED else 0
