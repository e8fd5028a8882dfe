"""What formations do once their battle is over: retreat (C22), hold on (C24) or pursue (C23)."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from django import forms

from etatmajor import store
from etatmajor.campaign import Formation, Result, Sheet, Sighting
from etatmajor.campaign.aftermath.result_checks import find_battle
from etatmajor.store.battles import battle_file
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.visit import Visit
from etatmajor.web.common.pages import Data, choice_field, say, tick_field

_HOLD = "/"  # no region's id


class Wishes:
    """The fields for some of a battle's formations. Only what the rules could allow is offered."""

    def __init__(self, visit: Visit, sheet: Sheet, formations: Iterable[Formation]) -> None:
        self._visit, self._sheet = visit, sheet
        self._formations = dict(enumerate(each for each in formations if not each.territorial))

    def fields(self, winners: Collection[str | None] | None = None) -> dict[str, forms.Field]:
        """`winners` are those still possible, with None for a draw. By default the battle may end in any way."""
        visit, fields = self._visit, dict[str, forms.Field]()
        winners = [None, *self._sheet.forces] if winners is None else winners
        file = battle_file(visit.journal, self._sheet, visit.viewer.side)
        for number, formation in self._formations.items():
            key, who = formation.key, visit.words.formation(formation.key)
            if any(winner != formation.side for winner in winners):
                chosen = _HOLD if key in file.hold else file.retreats.get(key, "")
                ways = self._ways_out(formation, may_lose=any(each not in (None, formation.side) for each in winners))
                label = (
                    say("{who}, unless it wins", who=who)
                    if formation.side in winners
                    else say("Where {who} goes", who=who)
                )
                fields[f"beaten{number}"] = choice_field(label, ways, say("As the rules decide"), initial=chosen)
                fields[f"was{number}"] = forms.CharField(widget=forms.HiddenInput, initial=chosen, required=False)
            if formation.side in winners and self._could_pursue(formation):
                label = say("{who} pursues if it wins. This cannot be taken back.", who=who)
                fields[f"pursue{number}"] = tick_field(label, key in file.pursue)
                fields[f"pursue{number}"].disabled = key in file.pursue
        return fields

    def _ways_out(self, formation: Formation, may_lose: bool) -> list[tuple[str, str]]:
        seen, words = self._visit.viewer.now, self._visit.words
        place, ways = seen.map.regions[self._sheet.region], []
        steadfast = find_battle(self._visit.journal.position, self._sheet.id).steadfast
        if may_lose and formation.key in steadfast and (place.stronghold or place.port):
            ways.append((_HOLD, say("Hold on, where C24 allows it")))
        for name in place.borders:
            if seen.owners[name] == formation.side:
                label = say("Fall back to {region}", region=words.region(name))
                ways.append((name, label if self._is_open(name, formation) else say("{move}, closed now", move=label)))
        return ways

    def _is_open(self, region: str, formation: Formation) -> bool:
        """C10, as far as the reader can see. It may change before the result is in."""
        seen = self._visit.viewer.now
        known: list[Formation | Sighting] = [*seen.formations.values(), *seen.sightings]
        there = [each for each in known if each.region == region]
        has_room = sum(each.size for each in there) + formation.size <= seen.settings.stack_limit
        at_war = any(sheet.region == region for sheet in seen.battles)
        return has_room and not at_war and all(each.side == formation.side for each in there)

    def _could_pursue(self, formation: Formation) -> bool:
        """The enemy's types are on the sheet."""
        position = self._visit.journal.position
        enemies = [position.formations[key] for key in self._sheet.keys(position.enemy_of(formation.side))]
        manoeuvre = position.settings.manoeuvre
        return any(manoeuvre[formation.type] > manoeuvre[each.type] for each in enemies if not each.territorial)

    def _changed(self, data: Data) -> dict[str, str]:
        """Only what was changed on this form counts: another officer may have chosen since it was opened."""
        return {
            formation.key: data[f"beaten{number}"]
            for number, formation in self._formations.items()
            if data.get(f"beaten{number}") != data.get(f"was{number}")
        }

    def _pursuers(self, data: Data) -> list[str]:
        return [formation.key for number, formation in self._formations.items() if data.get(f"pursue{number}")]

    def record(self, viewer: Viewer, sheet: Sheet, data: Data) -> None:
        for side in sheet.forces:
            changed = {key: to for key, to in self._changed(data).items() if key in sheet.keys(side)}
            if changed:
                file = battle_file(viewer.journal, sheet, side)
                wishes = {**file.retreats, **dict.fromkeys(file.hold, _HOLD), **changed}
                store.choose(viewer.journal, sheet.id, side, *_split(wishes))
            if pursuers := [key for key in self._pursuers(data) if key in sheet.keys(side)]:
                store.declare_pursuit(viewer.journal, sheet.id, side, pursuers)

    def added_to(self, result: Result, data: Data) -> Result:
        """The umpire's own retreats and holds are refused if the rules forbid them, where a player's would lapse."""
        beaten = {key: to for key, to in self._changed(data).items() if not key.startswith(f"{result.winner}/")}
        retreats, hold = _split(beaten)
        return replace(result, retreats=retreats, hold=tuple(hold) if result.winner else ())


def _split(wishes: dict[str, str]) -> tuple[dict[str, str], list[str]]:
    retreats = {key: to for key, to in wishes.items() if to not in ("", _HOLD)}
    return retreats, [key for key, to in wishes.items() if to == _HOLD]
