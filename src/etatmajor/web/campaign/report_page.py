"""What the page of a report shows: the reader's own formations and battles, and then the rest by front."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from etatmajor.campaign import Code, Formation, Sighting
from etatmajor.campaign.model.keys import side_of
from etatmajor.campaign.model.records import SettledBattle
from etatmajor.campaign.model.rulings import CampaignRuling
from etatmajor.reports.campaign.report import dissolution_warning, situation
from etatmajor.reports.campaign.sentences import sentence
from etatmajor.reports.campaign.settled import points_lost
from etatmajor.reports.campaign.solo import busiest_first
from etatmajor.reports.campaign.timelines import BETWEEN, STAGES, TAGS, Line, Stage, Timeline, TurnEvents, timelines
from etatmajor.reports.campaign.wording import BATTLES, FRONTS
from etatmajor.reports.document import Paragraph
from etatmajor.store.club import records
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.pages import html, language, say

Card = dict[str, Any]
_MAIN = TAGS.keys() - {"battle"}  # the kinds of line that To do repeats; it lists the battles by themselves
_FEW = 16  # formations: a staff that has no more reads them all at once


@dataclass
class Front:
    name: str
    battles: list[Card] = field(default_factory=list)
    taken: dict[str, dict[str, str]] = field(default_factory=dict)  # the regions' names, by side and by id
    cards: list[Card] = field(default_factory=list)
    enemies: list[tuple[Sighting, str]] = field(default_factory=list)
    lines: list[SafeString] = field(default_factory=list)
    is_open: bool = False

    @property
    def regions(self) -> list[str]:
        taken = [region for regions in self.taken.values() for region in regions]
        return [*(card["region"] for card in self.battles), *taken, *(card["region"] for card in self.cards)]

    @property
    def summary(self) -> str:
        count = language().count
        taken, refused = sum(map(len, self.taken.values())), sum(card["refused"] for card in self.cards)
        parts = [
            self.battles and count("{n} battle", "{n} battles", len(self.battles)),
            taken and count("{n} region taken", "{n} regions taken", taken),
            self.cards and count("{n} formation", "{n} formations", len(self.cards)),
            refused and count("{n} refused", "{n} refused", refused),
        ]
        return " · ".join(part for part in parts if isinstance(part, str))


class ReportPage:
    def __init__(self, visit: Visit, events: TurnEvents) -> None:
        self.visit, self.events = visit, events
        self.words, self._closing = visit.wording(events.turn), visit.wording(events.closing)
        self._pieces: dict[str, Formation | Sighting] = {}
        for view in (events.opening, events.before, events.turn):
            self._pieces |= {**view.formations, **{f"{each.side}/{each.number}": each for each in view.sightings}}
        cards, battles = visit.cached(("report", events.turn.resolved), lambda: (self._cards(), self._battles()))
        keys = self._own_keys([card["formation"] for card in cards])
        self.own = [card for card in cards if card["formation"].key in keys]
        self.own_battles = [card for card in battles if keys & card["keys"]]
        rest = [card for card in cards if card["formation"].key not in keys]
        self.fronts = self._fronts(rest, [card for card in battles if not keys & card["keys"]])

    def _own_keys(self, formations: Sequence[Formation]) -> set[str]:
        """Those that the reader had then, or has now."""
        viewer = self.visit.viewer
        keys = {each.key for each in [*formations, *viewer.now.formations.values()] if viewer.owns(each)}
        side = {each.key for each in formations if each.side == viewer.own_side}
        return side if viewer.is_staff and len(side) <= _FEW and not keys else keys

    @property
    def focus(self) -> list[str]:
        """The regions that the map opens on. If it cannot show them all, it shows the first."""
        if self.own:
            return [self.own[0]["region"], *(region for card in self.own for region in card["route"])]
        return next((self.focus_of(front) for front in self.fronts if front.is_open), [])

    def focus_of(self, front: Front) -> list[str]:
        return busiest_first(self.events.turn, [card["region"] for card in front.battles] or front.regions)

    @property
    def tiles(self) -> list[tuple[int, str]]:
        view, rulings, words = self.events.turn, self.events.rulings, self.words
        taken = [each.facts["side"] for each in rulings if each.code == Code.TAKEN]
        tiles = [
            (sum(sheet.date == view.resolved for sheet in view.battles), say("New battles")),
            (len(self.events.battles(*BETWEEN)), say("Battles settled")),
            *((taken.count(side), say("Regions taken by {side}", side=words.the_side(side))) for side in view.sides),
            *(
                (points_lost(rulings, side), say("Points lost by {side}", side=words.the_side(side)))
                for side in view.sides
                if view.side in (None, side)
            ),
            (len(view.refused), say("Refused orders")),
        ]
        return [tile for tile in tiles if tile[0]]

    def _cards(self) -> list[Card]:
        return [self._card(timeline) for timeline in timelines(self.events, self.words)]

    def _card(self, timeline: Timeline) -> Card:
        formation, words, show = timeline.formation, self._closing, language().show
        labelled, present = any(line.stage != "turn" for line in timeline.lines), not timeline.is_gone
        stages = [
            (show(STAGES[stage]) if labelled else "", _listed(lines))
            for stage, lines in groupby(timeline.lines, lambda line: line.stage)
        ]
        on_map = self.events.turn.formations.get(formation.key)  # the map is from before any later retreat
        about = [words.region(formation.region), words.kind(formation), formation.officer]
        warning = dissolution_warning([formation], words) if present else []
        return {
            "formation": formation,
            "name": f"{words.side(formation.side)} {formation.number}",
            "about": " · ".join(filter(None, [*about, situation(words, formation) if present else ""])),
            "region": (on_map and on_map.region) or timeline.region,
            "route": timeline.route,
            "strength": formation.strength if present else 0,
            "lost": timeline.lost,
            "tags": [(tag, show(TAGS[tag])) for tag in timeline.tags],
            "stages": stages,
            "refused": sum(line.kind == "refused" for line in timeline.lines),
            "warning": _paragraph(warning[0]) if warning else "",
        }

    def _battles(self) -> list[Card]:
        """Those that are settled, and then those that the turn began or left."""
        events, words = self.events, self.words
        later = {(battle.date, battle.id) for battle in events.battles("later")}
        cards = [self._settled(battle, stage) for stage in BETWEEN for battle in events.battles(stage)]
        for sheet in (sheet for sheet in events.turn.battles if (sheet.date, sheet.id) not in later):
            kind = words.term(BATTLES, sheet.type).capitalize()
            is_new = sheet.date == events.turn.resolved
            note = say("{type}, begun this turn", type=kind) if is_new else ""
            keys = [key for side in words.view.sides for key in sheet.keys(side)]
            now = self.visit.sheet(sheet.id)
            cards.append(
                self._battle(sheet.id, sheet.region, keys)
                | {
                    "note": note or say("{battle}, since {turn}", battle=kind, turn=words.turn(sheet.date)),
                    "url": self.visit.url("battle", sheet.id) if now and now.date == sheet.date else "",
                }
            )
        return cards

    def _settled(self, battle: SettledBattle, stage: Stage) -> Card:
        result = say("Abandoned") if battle.abandoned else say("Drawn")
        if battle.winner:
            result = say("Won by {side}", side=self.words.the_side(battle.winner))
        return self._battle(battle.id, battle.region, battle.fighters, battle) | {
            "note": f"{language().show(STAGES[stage])} · {result}",
            "url": self.visit.url("result", battle.date, battle.id),
        }

    def _battle(self, name: str, region: str, keys: Sequence[str], settled: SettledBattle | None = None) -> Card:
        forces = [
            {
                "side": side,
                "pieces": [self._pieces[key] for key in keys if side_of(key) == side and key in self._pieces],
                "lost": points_lost(settled.rulings, side) if settled else 0,
                "won": settled and settled.winner == side,
            }
            for side in self.words.view.sides
        ]
        return {"title": self.words.battle(name), "region": region, "keys": set(keys), "forces": forces}

    def _fronts(self, cards: Iterable[Card], battles: Iterable[Card]) -> list[Front]:
        words, regions = self.words, self.events.turn.map.regions
        names = {region.front for region in regions.values()}
        fronts: defaultdict[str, Front] = defaultdict(lambda: Front(""))
        for card in cards:
            fronts[regions[card["region"]].front].cards.append(card)
        for card in battles:
            fronts[regions[card["region"]].front].battles.append(card)
        for enemy in self.events.closing.sightings:
            fronts[regions[enemy.region].front].enemies.append((enemy, words.region(enemy.region)))
        for ruling in filter(self._is_of_no_formation, self.events.rulings):
            region = str(ruling.facts["region"])
            front = fronts[regions[region].front]
            if ruling.code == Code.TAKEN:
                front.taken.setdefault(str(ruling.facts["side"]), {})[region] = words.region(region)
            else:
                front.lines.append(_paragraph(sentence(ruling, words)))
        for name, front in fronts.items():
            front.name = words.term(FRONTS, name) if len(names) > 1 else say("The front")
        found = sorted(fronts.values(), key=lambda front: (-len(front.battles), -len(front.regions), front.name))
        if found and not self.own:
            seat = self.visit.viewer.seat
            (fronts[seat.front] if seat and seat.front and seat.front in fronts else found[0]).is_open = True
        return sorted(found, key=lambda front: not front.is_open)

    def _is_of_no_formation(self, ruling: CampaignRuling) -> bool:
        if ruling.code == Code.SEEN_LEAVING:  # the umpire has the ruling behind it
            return bool(self.words.view.side)
        return ruling.code in (Code.TAKEN, Code.RETAKEN, Code.AWAITED, Code.CONTINUED, Code.NOT_REDEPLOYED)


def own_summaries(visit: Visit, turn: datetime.date) -> list[Card]:
    """For To do: the report's main lines about each of the reader's own formations."""
    viewer = visit.viewer
    if not (viewer.seat and viewer.seat.officer):
        return []

    def read() -> list[Timeline]:
        events = records.turn_events(viewer, turn)
        return timelines(events, visit.wording(events.turn))

    return [
        {
            "formation": each.formation,
            "tags": [(tag, language().show(TAGS[tag])) for tag in each.tags],
            "lost": each.lost,
            "lines": html([Paragraph(line.text) for line in each.lines if line.kind in _MAIN]),
        }
        for each in visit.cached(("timelines", turn), read)
        if viewer.owns(each.formation) and each.tags
    ]


def _listed(lines: Iterable[Line]) -> SafeString:
    items = format_html_join("", '<li class="{}">{}</li>', ((line.kind, _paragraph(line.text)) for line in lines))
    return format_html("<ol>{}</ol>", items)


def _paragraph(text: str) -> SafeString:
    return html([Paragraph(text)])
