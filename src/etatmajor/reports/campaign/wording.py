"""What things are called in a campaign report."""

import datetime
import re
from collections.abc import Mapping

from etatmajor.campaign import Formation, Order, Posture, Settings, Sighting, Standing, View, Way
from etatmajor.campaign.model import settings
from etatmajor.campaign.model.calendar import last_day
from etatmajor.campaign.model.keys import battle_region
from etatmajor.campaign.model.map import Place
from etatmajor.campaign.model.reinforcements import POOLS
from etatmajor.core import Message, Term, terms
from etatmajor.reports.language import Language, clock_time

SIDES = {"axis": Term("side", "Axis"), "allies": Term("side", "Allies"), "neutral": Term("side", "Neutral")}
_THE_SIDES = {"axis": Message("the Axis"), "allies": Message("the Allies")}
SIDE_COLUMN = Term("column", "Side")
TYPES = terms("formation", settings.TYPES) | {"combined": Term("formation", "combined arms")}
SIZES = terms("size", Settings().sizes)
POSTURES = terms("posture", (posture.value for posture in Posture))
WAYS: Mapping[str, Message] = {Way.SEA: Term("order", "Sea"), Way.AIR: Term("order", "Air")}
TERRAINS = terms("region", Settings().terrains)
FRONTS = {
    "south": Message("South Front"),
    "west-north": Message("West Front (North)"),
    "west-south": Message("West Front (South)"),
    "east-north": Message("East Front (North)"),
    "east-centre": Message("East Front (Centre)"),
    "east-south": Message("East Front (South)"),
}
BATTLES = terms("battle", settings.BATTLE_TYPES)
LEVELS = terms("level", ("easy", "normal", "hard"))
AIMS = terms("aim", ("free", "hold", "take"))
POOL_NAMES = terms("pool", POOLS)
RANKS = terms("rank", ("captain", "major", "lieutenant-colonel", "colonel", "general"))
TITLES = terms(
    "scenario", ("Western Desert 1942", "Stalingrad 1942", "Normandy 1944", "Europe 1941", "Europe 1941: Barbarossa")
)
SOURCES = {"standing": Message("standing order"), "computer": Message("by the computer")}


def capital(sentence: str) -> str:
    """For one that begins with a formation's article. A user's name that begins one keeps its case."""
    return re.sub(r"^la(?= \d)", "La", sentence)


class Wording:
    """The names of one view, in one language."""

    def __init__(self, view: View, language: Language, zone: datetime.tzinfo = datetime.UTC) -> None:
        self.view = view
        self.language = language
        self.say = language.say
        self._zone = zone

    def when(self, time: datetime.datetime) -> str:
        """A real time, in the reader's zone."""
        return f"{self.language.day((local := time.astimezone(self._zone)).date())}, {clock_time(local)}"

    def moment(self, time: datetime.datetime) -> str:
        """The same, with the day of the week."""
        return self.language.time(time.astimezone(self._zone))

    def term(self, known: Mapping[str, Message], name: str) -> str:
        """A word of ours is translated; one that a campaign has added stays as it is."""
        return self.language.show(known.get(name, name))

    def title(self) -> str:
        return self.term(TITLES, self.view.title)

    def side(self, side: str) -> str:
        return self.term(SIDES, side)

    def the_side(self, side: str) -> str:
        """Within a sentence, after "by", "for" or "with"."""
        return self.language.show(_THE_SIDES.get(side) or Message("the side “{name}”", name=side))

    def rank(self, side: str, rank: int) -> str:
        """C33. One above the last that has a name is given that name."""
        names = self.view.settings.ranks.get(side) or tuple(RANKS)
        return self.term(RANKS, names[min(max(rank, 1), len(names)) - 1])

    def reader(self) -> str:
        return self.side(self.view.side) if self.view.side else self.say("Umpire")

    def labelled(self, label: object, text: object) -> str:
        """French has a space before the colon."""
        return self.say("{why}: {text}", why=label, text=text)

    def battle(self, battle: str) -> str:
        return self.say("Battle {battle}: {region}", battle=battle, region=self.region(battle_region(battle)))

    def formation(self, key: str) -> str:
        side, _, number = key.rpartition("/")
        name = self._own_name(key)
        return f"{self.side(side)} {number}" + (f" ({name})" if name else "")

    def subject(self, key: str) -> str:
        """A formation within a sentence, where French and Spanish want an article."""
        side, _, number = key.rpartition("/")
        if name := self._own_name(key):
            return self.say("{side} {number} ({name})", side=self.side(side), number=number, name=name)
        return self.say("{side} {number}", side=self.side(side), number=number)

    def _own_name(self, key: str) -> str:
        """C35. The enemy's names are not in a side's view."""
        formation = self.view.formations.get(key) or self.view.removed.get(key) or self.view.arrivals.get(key)
        return formation.name if formation and formation.name else ""

    def name(self, place: Place) -> str:
        return place.name_in(self.language.code)

    def name_or_id(self, place: Place) -> str:
        return self.name(place) or place.id

    def region(self, region: str | None) -> str:
        if region is None:
            return self.say("at sea")
        name = self.name(self.view.map.regions[region])
        if name and not region.isdigit():
            return name if name.casefold() == region.casefold() else f"{name} ({region})"
        return f"{region} {name}".strip()

    def kind(self, formation: Formation | Sighting) -> str:
        name = f"{formation.name}, " if isinstance(formation, Formation) and formation.name else ""
        return f"{name}{self.term(TYPES, formation.type)} {formation.size}"

    def order(self, order: Order) -> str:
        """As an officer would write it: it can be read back."""
        if order.standing == Standing.END:
            return f"{order.number} – {self.language.show(Term('order', 'End standing order'))}"
        to = " – ".join(order.to) or self.language.show(Term("order", "Hold"))
        if order.standing:
            to = self.say("March to {to}", to=order.goal) if order.goal else self.say("Hold until further notice")
        way = f"{self.term(WAYS, order.by)} " if order.by in WAYS else ""
        return f"{order.number} – {self.term(POSTURES, order.posture).capitalize()} – {order.attitude} – {way}{to}"

    def reason(self, order: Order) -> str:
        """Why the computer gave it, if it did."""
        if order.reason is None:
            return ""
        values = order.reason.values
        names = {key: self.region(str(values[key])) for key in ("region", "to") if key in values}
        if isinstance(others := values.get("others"), tuple | list):
            names["others"] = self.language.join(others)
        return self.say(order.reason.template, **{**values, **names})

    def order_body(self, order: Order) -> str:
        """Without its number, and marked if no one typed it (C31)."""
        body = self.order(order).partition(" – ")[2]
        return f"{body} ({self.term(SOURCES, order.source)})" if order.source else body

    def turn(self, date: datetime.date) -> str:
        """C3: "1er – 14 Novembre 1941"."""
        from babel.dates import get_month_names  # slow to import, and JSON has no use for it

        if days := self.view.settings.turn_days:
            return self.language.period(date, last_day(date, days))
        month = get_month_names("wide", locale=self.language.code)[date.month]
        if self.language.code != "es":
            month = month.capitalize()
        if date.day == 1:
            return self.say("1 – 14 {month} {year}", month=month, year=date.year)
        return self.say("15 – {last} {month} {year}", last=last_day(date).day, month=month, year=date.year)

    def open_turn(self) -> str:
        return self.view.turn_name or self.turn(self.view.date)

    def occasion(self) -> str:
        """What the report or the map is about."""
        view = self.view
        if view.settled:
            return self.say("Result of battle {battle}", battle=view.settled.id)
        if view.resolved:
            return view.resolved_name or self.turn(view.resolved)
        return self.open_turn()
