"""A change of setting as sentences, which say only what changed: "Tobruk is now worth 3 points a turn"."""

import datetime
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import tomli

from etatmajor.campaign import Settings
from etatmajor.core import Message, translatable
from etatmajor.reports.campaign.settings import LABELS, entry_name, value_text
from etatmajor.reports.campaign.wording import Wording

_UNKNOWN = object()  # an entry of release 1.0.0 has the new value only


@dataclass(frozen=True)
class Said:
    """`now` may name its number with a unit, as in {points} or {turns}. In a table, {entry} is the row's name."""

    now: Message
    off: Message | None = None  # for no, none or zero
    each: str | None = None  # for a list of numbers: the template of one of them, with its place
    added: Message | None = None  # for a list of names
    removed: Message | None = None


_BY_SIZE, _BY_STEP = translatable("{value} for a battle of {size} points"), translatable("{value} at step {place}")
_BY_SEASON = translatable("{value} in season {place}")
SENTENCES = {
    "title": Said(Message("The campaign's title is now “{value}”"), Message("The campaign no longer has a title")),
    "manoeuvre": Said(
        Message("Formations of the type “{entry}” now have a manoeuvre of {value}"),
        removed=Message("The type “{entry}” no longer exists"),
    ),
    "men_percent": Said(
        Message("Men now make up {value}% of a formation of the type “{entry}”"),
        removed=Message("The type “{entry}” no longer has its own share of men"),
    ),
    "sizes": Said(
        Message("The size “{entry}” now stands for {points}"), removed=Message("The size “{entry}” no longer exists")
    ),
    "absence_turns": Said(Message("A formation is now dissolved after {turns} without an order")),
    "standing_orders": Said(
        Message("Players may now give standing orders"), Message("Players may no longer give standing orders")
    ),
    "computer_officers": Said(
        Message("The computer may now play formations and suggest orders"),
        Message("The computer no longer plays formations or suggests orders"),
    ),
    "standing_turns": Said(
        Message("The staff is now told when a standing order has run for {turns} with no word from its officer")
    ),
    "stand_in_turns": Said(
        Message("The computer now stands in for an officer after {turns} without an order"),
        Message("The computer no longer stands in for an absent officer"),
    ),
    "terrains": Said(Message("The terrains are now, from the easiest: {value}")),
    "timezone": Said(Message("The times of a forum's posts are now read in the zone {value}")),
    "movement_points": Said(Message("A formation can now move {regions} in a turn")),
    "stack_limit": Said(Message("A side may now end a turn with up to {points} in one region")),
    "passing_limit": Said(Message("A region may now hold up to {points} while formations pass through")),
    "flying_types": Said(
        Message("The types that can go by air are now: {value}"),
        Message("No formation can go by air any longer"),
        added=Message("Formations of the type “{value}” can now go by air"),
        removed=Message("Formations of the type “{value}” can no longer go by air"),
    ),
    "air_range": Said(Message("A flight now has a range of {regions}")),
    "cancel_on": Said(Message("A weather roll of {value} or more now cancels a voyage or a flight")),
    "hazard_percent": Said(
        Message("The loss in transit is now {value}"), each=translatable("{value}% on a roll of {place}")
    ),
    "seasons": Said(Message("The weather is now that of {value}"), each=translatable("season {value} in {month}")),
    "sea_modifiers": Said(
        Message("At sea ({entry}), the weather roll now gets {value}"),
        each=_BY_SEASON,
        removed=Message("The weather “{entry}” no longer exists at sea"),
    ),
    "air_modifiers": Said(
        Message("In the air ({entry}), the weather roll now gets {value}"),
        each=_BY_SEASON,
        removed=Message("The front “{entry}” no longer has its own weather"),
    ),
    "posture_percent": Said(Message("The posture “{entry}” now fights an enemy of up to {value}% of its own force")),
    "compare_strengths": Said(
        Message("A posture now compares strengths, and not sizes"),
        Message("A posture now compares sizes, and not strengths"),
    ),
    "entrench_turns": Said(Message("A formation is now entrenched after {turns} without moving")),
    "battle_sizes": Said(Message("The sizes of battles are now {value} points")),
    "battle_turns": Said(
        Message("In turns, the length of a battle of the type “{entry}” is now {value}"), each=_BY_SIZE
    ),
    "map_depths": Said(Message("In metres, a map's depth is now {value}"), each=_BY_SIZE),
    "map_widths": Said(Message("In metres, a map's width is now {value}"), each=_BY_SIZE),
    "extra_turns": Said(
        Message("A battle is now set up with {turns} to spare"), Message("A battle is now set up with no turn to spare")
    ),
    "titles": Said(
        Message("A battle is now played in the first of these games that fits it: {value}"),
        added=Message("Battles may now be played in {value}"),
        removed=Message("Battles are no longer played in {value}"),
    ),
    "force_sizes": Said(Message("A quick battle now offers forces of {value} points")),
    "attacker_percent": Said(
        Message("In a battle of the type “{entry}”, the game now gives the attacker {value}% of the force size")
    ),
    "nations": Said(
        Message("On a battle sheet, the nation for {side} is now “{value}”"),
        Message("On a battle sheet, the nation for {side} is the usual one again"),
    ),
    "silence_days": Said(Message("The umpire may now be called after {days} of silence")),
    "answer_days": Said(Message("A silent commander now has {days} to answer the umpire")),
    "holiday_answer_days": Said(Message("In a holiday period, a silent commander now has {days} to answer the umpire")),
    "holidays": Said(
        Message("The holiday periods are now: {value}"),
        Message("There is no longer any holiday period"),
        added=Message("There is a new holiday period: {value}"),
        removed=Message("This is no longer a holiday period: {value}"),
    ),
    "pursuit_on": Said(Message("A pursuit now succeeds on a roll of {value} or more")),
    "recovery_percent": Said(
        Message("A formation now recovers {value}% of its losses"), Message("Losses are no longer recovered")
    ),
    "supply": Said(Message("Supply is now traced {value}"), Message("Supply is no longer played")),
    "supply_range": Said(Message("Supply now has a range of {regions}")),
    "on_the_table": Said(
        Message("Commanders may now fight a battle on the table"),
        Message("Commanders may no longer fight a battle on the table"),
    ),
    "table_figures": Said(Message("The stronger force now has {value} figures on the table")),
    "by_dice": Said(
        Message("The dice now settle {value}"),
        Message("The dice no longer settle any battle"),
        added=Message("The dice now settle {value}"),
        removed=Message("The dice no longer settle {value}"),
    ),
    "lopsided_percent": Said(Message("A battle is now lopsided when one force is {value}% of the other, or more")),
    "overdue_days": Said(Message("A battle is now overdue after {days}")),
    "picked_battles": Said(Message("Each staff may now pick {battles} a turn to play")),
    "choice_hours": Said(Message("Players now have {hours} to give their choices before the roll")),
    "wait_for_battles": Said(
        Message("The next turn now waits for the battles"), Message("The next turn no longer waits for the battles")
    ),
    "ground_percent": Said(
        Message("On the ground “{entry}”, materiel now counts for {value}%"),
        removed=Message("The ground “{entry}” no longer changes the power of materiel"),
    ),
    "airborne_percent": Said(Message("Materiel that came by air now counts for {value}%")),
    "unsupplied_percent": Said(Message("A formation that is out of supply now counts for {value}%")),
    "defence_percent": Said(Message("In a battle of the type “{entry}”, the defender now counts for {value}%")),
    "bonus_ratios": Said(
        Message("To earn its bonus, the stronger force now needs this percentage of the weaker's power: {value}"),
        each=_BY_STEP,
    ),
    "bonuses": Said(Message("The bonus to the die is now {value}"), each=_BY_STEP),
    "draw_loss": Said(Message("Each side now loses {value}% in a draw by dice")),
    "loss_margins": Said(Message("The margin of a win by dice now begins at {value}"), each=_BY_STEP),
    "winner_losses": Said(Message("The percentage that the winner loses is now {value}"), each=_BY_STEP),
    "loser_losses": Said(Message("The percentage that the loser loses is now {value}"), each=_BY_STEP),
    "replacements": Said(
        Message("Replacements for {side} are now {points} a turn"),
        Message("There are no longer any replacements for {side}"),
    ),
    "objectives": Said(Message("{entry} is now worth {points} a turn"), Message("{entry} is no longer an objective")),
    "end_date": Said(
        Message("The campaign's last day is now {value}"), Message("The campaign no longer has a last day")
    ),
    "ends_by_itself": Said(
        Message("The campaign now ends by itself once its last battles are settled"),
        Message("The campaign no longer ends by itself"),
    ),
    "sudden_end": Said(
        Message("Holding {value} now wins the campaign at once for {side}"),
        Message("No region wins the campaign at once for {side} any longer"),
    ),
    "turn_days": Said(Message("A turn now lasts {days}"), Message("A turn now lasts half a month")),
    "colours": Said(
        Message("The colour for {side} is now {value}"), Message("The colour for {side} is the usual one again")
    ),
    "sheet": Said(Message("Battle sheets are now of the kind “{value}”")),
    "table_turns": Said(Message("In turns, the length of a tabletop game is now {value}"), each=_BY_SIZE),
    "table_depths": Said(Message("In centimetres, a table's depth is now {value}"), each=_BY_SIZE),
    "table_widths": Said(Message("In centimetres, a table's width is now {value}"), each=_BY_SIZE),
    "missions": Said(
        Message("A battle of the type “{entry}” now has the mission “{value}”"),
        Message("A battle of the type “{entry}” has its usual mission again"),
    ),
    "men_yield": Said(Message("{entry} now yields {points} of men a turn"), Message("{entry} no longer yields men")),
    "materiel_yield": Said(
        Message("{entry} now yields {points} of materiel a turn"), Message("{entry} no longer yields materiel")
    ),
    "careers": Said(
        Message("Officers now earn points, and are promoted"), Message("Officers no longer earn points or promotion")
    ),
    "career_points": Said(Message("An officer now earns {points} for {entry}")),
    "rank_points": Said(Message("Promotion now takes {value}"), each=translatable("{value} points for rank {place}")),
    "ranks": Said(
        Message("The ranks for {side} are now, from the lowest: {value}"),
        Message("The ranks for {side} have their usual names again"),
    ),
}
_TABLES = {name for name, value in vars(Settings()).items() if isinstance(value, Mapping)}
_SIGNED = ("sea_modifiers", "air_modifiers", "bonuses")


def change_text(facts: Mapping[str, Any], words: Wording) -> str:
    """The journal has the dotted name and the value as they were typed. Since 1.0.0 it has `old` and `new` too."""
    setting, _, entry = facts["name"].partition(".")
    label = LABELS.get(setting, setting)
    if "new" in facts:
        old, new = facts["old"], facts["new"]
    elif facts["value"] == "default" and not (entry and not getattr(Settings(), setting, None)):
        named = f"{words.language.show(label)}, {entry_name(setting, entry, words)}" if entry else label
        return words.say("This setting is back to its default: {setting}", setting=named)
    else:
        typed = _typed(facts["value"])
        old, new = _UNKNOWN, {entry: typed} if entry else typed
    rows = [("", old, new)]
    if setting in _TABLES and isinstance(new, Mapping):
        before = dict.fromkeys(new, _UNKNOWN) if old is _UNKNOWN else old
        rows = [(name, before.get(name), new.get(name)) for name in {**before, **new}]
    sizes = facts.get("battle_sizes") or words.view.settings.battle_sizes
    said = [text for row in rows if row[1] != row[2] for text in _sentences(setting, *row, sizes, words)]
    return ". ".join(said) or words.say("This setting stays as it was: {setting}", setting=label)


def _typed(text: str) -> object:
    try:
        return None if text == "default" else tomli.loads(f"value = {text}")["value"]
    except tomli.TOMLDecodeError:
        return text


def _sentences(setting: str, entry: str, old: Any, new: Any, sizes: Any, words: Wording) -> Iterator[str]:
    said = SENTENCES[setting]
    names = {"entry": entry_name(setting, entry, words), "side": words.the_side(entry)}

    def say(message: Message, value: str = "") -> str:
        return words.say(message.template, value=value, **names, **_with_units(new, words))

    if new is None or (not new and said.off):
        yield say(said.off or said.removed or said.now)
    elif said.added and said.removed and isinstance(old, list) and (changes := _added_and_removed(old, new)):
        yield from (
            say(said.added if added else said.removed, _text(setting, [each], words)) for each, added in changes
        )
    elif said.each and isinstance(new, list):
        yield say(said.now, _changed_places(setting, said.each, old, new, sizes, words))
    else:
        yield say(said.now, _text(setting, new, words))


def _added_and_removed(old: list[Any], new: list[Any]) -> list[tuple[Any, bool]]:
    return [(each, False) for each in old if each not in new] + [(each, True) for each in new if each not in old]


def _with_units(value: object, words: Wording) -> dict[str, str]:
    count, n = words.language.count, int(value) if isinstance(value, int | str) and str(value).isdecimal() else 0
    return {
        "points": count("{n} point", "{n} points", n),
        "turns": count("{n} turn", "{n} turns", n),
        "days": count("{n} day", "{n} days", n),
        "hours": count("{n} hour", "{n} hours", n),
        "regions": count("{n} region", "{n} regions", n),
        "battles": count("{n} battle", "{n} battles", n),
    }


def _changed_places(setting: str, each: str, old: Any, new: list[int], sizes: Any, words: Wording) -> str:
    """All of them, if the list's length has changed. One value alone stands for every size of battle."""
    if each == _BY_SIZE and len(new) == 1:
        return str(new[0])
    same = old if isinstance(old, list) and len(old) == len(new) else [None] * len(new)
    return words.language.join(
        words.say(
            each,
            value=f"{value:+}" if setting in _SIGNED and isinstance(value, int) else value,
            place=at + 1,
            size=sizes[min(at, len(sizes) - 1)],
            month=words.language.day(datetime.date(2000, at % 12 + 1, 1), "MMMM"),
        )
        for at, value in enumerate(new)
        if value != same[at]
    )


def _text(setting: str, value: Any, words: Wording) -> str:
    if setting == "sudden_end" and isinstance(value, list):
        return words.language.join(entry_name("objectives", str(region), words) for region in value)
    if setting in ("end_date", "holidays", "titles"):
        value = _with_dates(value)
    if isinstance(value, list):
        return words.language.join(value_text(setting, each, words) for each in value)
    return value_text(setting, value, words)


def _with_dates(value: Any) -> Any:
    """The journal keeps a date as text."""
    if isinstance(value, list):
        return [_with_dates(each) for each in value]
    if isinstance(value, Mapping):
        return {**value, "since": _with_dates(value.get("since"))}
    with suppress(TypeError, ValueError):
        return datetime.date.fromisoformat(value)
    return value
