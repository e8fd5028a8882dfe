"""The umpire's powers, as a table from which commands and forms are made. Each use is a step, and can be undone."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from etatmajor.campaign import Position
from etatmajor.campaign.editing import battles, books, computer, formations, map, settings
from etatmajor.campaign.editing.books import Campaign
from etatmajor.campaign.model.keys import side_of
from etatmajor.campaign.model.standings import scored
from etatmajor.core import InputError, Message, Problem, refusal, refuse, translatable, with_hint
from etatmajor.store.ending import end_if_finished
from etatmajor.store.journal import Journal, require_reason
from etatmajor.store.journal.entry import Entry
from etatmajor.store.journal.state import State, checked
from etatmajor.store.orders import check_renumbering, flag_change
from etatmajor.store.powers.fields import Field
from etatmajor.store.powers.setting import change_setting, old_and_new, typed_changes


@dataclass(frozen=True)
class Power:
    help: str
    apply: Callable[..., Campaign]
    fields: tuple[Field, ...]
    public: bool = False  # both sides are told; otherwise only the side that its first field names
    needs_reason: bool = True


def _on_position(edit: Callable[..., Position]) -> Callable[..., Campaign]:
    return lambda campaign, **given: replace(campaign, position=edit(campaign.position, **given))


def _computer_power(help: str, apply: Callable[..., Campaign], *fields: Field) -> Power:
    return Power(help, apply, fields, needs_reason=False)


_FORMATION, _REGION, _OFFICER = Field("formation", "formation"), Field("region", "region"), Field("officer", "officer")
_SIDE, _BATTLE, _NAME = Field("side", "side"), Field("battle", "battle"), Field("name", "text")
_NUMBER, _SIZE, _POINTS = Field("number", "number"), Field("size", "size"), Field("points", "points")
_ANY_OFFICER, _ANY_RANK = Field("officer", "officer", required=False), Field("rank", "number", required=False)

POWERS = {
    "move": Power(translatable("Put a formation in any region."), _on_position(formations.move), (_FORMATION, _REGION)),
    "create": Power(
        translatable("Create a formation."),
        books.create,
        (Field("formation", "new formation"), Field("type", "type"), _SIZE, _REGION, _ANY_OFFICER),
    ),
    "reinforce": Power(
        translatable("Add points to a formation's strength, or take some away, and perhaps change its size."),
        _on_position(formations.reinforce),
        (_FORMATION, _POINTS, Field("size", "size", required=False)),
    ),
    "merge": Power(
        translatable("Merge a formation into another of the same region."),
        _on_position(formations.merge),
        (_FORMATION, Field("into", "formation")),
    ),
    "split": Power(
        translatable("Detach part of a formation under a new number."),
        _on_position(formations.split),
        (_FORMATION, _NUMBER, _SIZE),
    ),
    "rename": Power(
        translatable("Give a formation a new number."), _on_position(formations.rename), (_FORMATION, _NUMBER)
    ),
    "name": Power(
        translatable("Give a formation a name, or take its name away."),
        _on_position(formations.give_name),
        (_FORMATION, Field("name", "text", required=False)),
        needs_reason=False,
    ),
    "disband": Power(translatable("Disband a formation."), _on_position(formations.remove), (_FORMATION,)),
    "evacuate": Power(
        translatable("Evacuate a formation to a region of its side (C22)."),
        _on_position(formations.evacuate),
        (_FORMATION, _REGION),
    ),
    "surrender": Power(
        translatable("Have a formation surrender (C22)."), _on_position(formations.remove), (_FORMATION,)
    ),
    "divert": Power(
        translatable("Send a formation that is at sea to another coast (C11)."),
        _on_position(formations.divert),
        (_FORMATION, _REGION),
    ),
    "assign": Power(
        translatable("Give a formation to an officer, or to its staff."), books.assign, (_FORMATION, _ANY_OFFICER)
    ),
    "owner": Power(
        translatable("Change a region's owner."),
        _on_position(map.set_owner),
        (_REGION, Field("owner", "owner")),
        public=True,
    ),
    "enter-war": Power(
        translatable("Bring neutral countries or regions, with commas between them, into the war."),
        _on_position(map.enter_war),
        (_SIDE, Field("regions", "neutral regions")),
        public=True,
    ),
    "turn-name": Power(
        translatable("Rename the open turn (C3)."), _on_position(settings.name_turn), (_NAME,), public=True
    ),
    "setting": Power(
        translatable("Change a setting from now on. The value default takes a change back."),
        _on_position(change_setting),
        (_NAME, Field("value", "setting")),
        public=True,
    ),
    "holiday": Power(
        translatable("Add a holiday period, in real dates (C21)."),
        _on_position(settings.add_holiday),
        (Field("first", "date"), Field("last", "date")),
        public=True,
    ),
    "officer-add": Power(translatable("Add an officer."), books.add_officer, (_SIDE, _NAME, _ANY_RANK)),
    "officer-promote": Power(
        translatable("Change an officer's rank."), books.change_officer, (_OFFICER, Field("rank", "number"))
    ),
    "officer-excuse": Power(
        translatable("Excuse an officer's absence (C5)."), partial(books.excuse, excused=True), (_OFFICER,)
    ),
    "officer-recall": Power(
        translatable("End an officer's excuse."), partial(books.excuse, excused=False), (_OFFICER,)
    ),
    "officer-replace": Power(
        translatable("Give all an officer's formations to a successor."),
        books.replace_officer,
        (_OFFICER, _NAME, _ANY_RANK),
    ),
    "officer-remove": Power(
        translatable("Remove an officer, whose standing orders then do not run."), books.remove_officer, (_OFFICER,)
    ),
    "computer-formation": _computer_power(
        translatable("Hand a formation to the computer."), partial(computer.hand_formation, computer=True), _FORMATION
    ),
    "computer-officer": _computer_power(
        translatable("Have the computer take an officer's place."),
        partial(computer.hand_officer, computer=True),
        _OFFICER,
    ),
    "computer-unplayed": _computer_power(
        translatable("Hand all of a side's formations that no one plays to the computer."),
        computer.hand_unplayed,
        _SIDE,
    ),
    "computer-side": _computer_power(
        translatable("Hand a whole side to the computer."), partial(computer.hand_side, computer=True), _SIDE
    ),
    "computer-return-formation": _computer_power(
        translatable("Take a formation back from the computer."),
        partial(computer.hand_formation, computer=False),
        _FORMATION,
    ),
    "computer-return-officer": _computer_power(
        translatable("Give an officer his or her place back."), partial(computer.hand_officer, computer=False), _OFFICER
    ),
    "computer-return-side": _computer_power(
        translatable("Take all of a side's formations back from the computer."),
        partial(computer.hand_side, computer=False),
        _SIDE,
    ),
    "computer-level": _computer_power(
        translatable("Set how well the computer plays for a side. The levels are easy, normal and hard."),
        computer.set_level,
        _SIDE,
        Field("level", "level"),
    ),
    "computer-aim": _computer_power(
        translatable("Set the computer's aim for a side. It is free to choose, or is to hold, or is to take a region."),
        computer.set_aim,
        _SIDE,
        Field("aim", "aim"),
        Field("region", "region", required=False),
    ),
    "battle-commander": Power(
        translatable("Record the commander that a force has agreed on (C19)."),
        _on_position(battles.agree_commander),
        (_BATTLE, _FORMATION),
        public=True,
        needs_reason=False,
    ),
    "battle-title": Power(
        translatable("Record the game in which a battle is played."),
        _on_position(battles.choose_title),
        (_BATTLE, Field("title", "text")),
        public=True,
        needs_reason=False,
    ),
    "allot": Power(
        translatable("Give some of a side's replacement points, men or materiel to a formation."),
        books.allot,
        (_FORMATION, _POINTS, Field("of", "pool", required=False)),
        needs_reason=False,
    ),
    "end": Power(
        translatable("End the campaign, and reveal all its dice. By default the higher score wins."),
        books.end,
        (Field("winner", "side", required=False),),
        public=True,
        needs_reason=False,
    ),
}


def use_power(journal: Journal, kind: str, /, reason: str = "", **typed: object) -> Entry:
    """Apply one of `POWERS`. Its values are given as they would be typed: `formation="axis/180", region="Minsk"`."""
    return use_power_among(journal, None, kind, reason, typed)


def use_power_among(
    journal: Journal, players: Collection[str] | None, kind: str, reason: str, typed: dict[str, object]
) -> Entry:
    """The same, for a site, which knows the keys of the officers who have `players`."""
    if kind not in POWERS:
        raise refusal(with_hint(Message("unknown value {value}", value=kind), kind, POWERS))
    power, before = POWERS[kind], journal.state
    if power.needs_reason:
        require_reason(reason)
    given = _read(before, power, typed)
    if kind == "rename":
        check_renumbering(journal, given["formation"])
    more = {"players": players} if kind == "computer-unplayed" else {}
    changed = power.apply(Campaign(before.position, before.books), **given, **more)
    position = checked(changed.position, before.position)
    if position.settings.turn_days != before.position.settings.turn_days and position.date != journal.entry(1).turn:
        raise refusal(Message("the length of a turn cannot change once a turn has been played"), "turn_days", "C35")
    # A verdict given ahead follows its formation to a new number, and goes if the formation does.
    renamed = {given["formation"]: f"{_side(given)}/{given['number']}"} if kind == "rename" else {}
    followed = [replace(each, formation=renamed.get(each.formation, each.formation)) for each in before.verdicts]
    verdicts = tuple(verdict for verdict in followed if verdict.formation in position.formations)
    state = replace(journal.edited_state(), position=position, books=scored(changed.books, position), verdicts=verdicts)
    facts = {field.name: given.get(field.name) for field in power.fields}
    if kind == "setting":
        facts |= old_and_new(before.position, position, given["name"])
    if kind == "reinforce" and facts["size"] == before.position.formations[given["formation"]].size:
        facts["size"] = None  # an announcement says only what changed
    if kind == "end":
        facts["winner"] = state.books.winner
    entry = journal.step(kind, state, facts, None if power.public else [_side(given)], reason=reason)
    if kind.startswith("computer-"):  # it changes the turn's orders
        flag_change(journal, _side(given))
    # Removing the last battle ends a campaign too. A setting never does: a mistyped date would reveal every secret.
    if before.position.battles and not position.battles:
        end_if_finished(journal)
    return entry


def change_settings(journal: Journal, values: Mapping[str, object], reason: str) -> None:
    """Each by the power "setting". None takes a setting back to its default."""
    for name, value in typed_changes(journal.position.settings, values):
        use_power(journal, "setting", reason, name=name, value=value)


def _side(given: dict[str, Any]) -> str:
    return side_of(str(next(iter(given.values()))))


def _read(state: State, power: Power, typed: dict[str, object]) -> dict[str, Any]:
    names = [field.name for field in power.fields]
    problems = [
        Problem(with_hint(Message("unknown key {key}", key=key), key, names)) for key in typed if key not in names
    ]
    given = {}
    for field in power.fields:
        try:
            if typed.get(field.name) is not None:
                given[field.name] = field.read(state, str(typed[field.name]))
            elif field.required:
                problems.append(Problem(Message("{key} is missing", key=field.name)))
        except InputError as error:
            problems += error.problems
    refuse(problems)
    return given
