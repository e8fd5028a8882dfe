"""One change to a roster in a few words, for Undo and Redo."""

from collections.abc import Iterable, Iterator, Sequence

from etatmajor.core import Message, translatable
from etatmajor.reports.skirmish.words import OBSTACLES, WEAPONS
from etatmajor.skirmish import Figure, Obstacle, Roster, Unit
from etatmajor.skirmish.editing.roster import has_begun
from etatmajor.skirmish.roster import ids

_MOST_NAMES = 4
# A change of play brings others with it, such as new marks of dispersal. The first of these that applies names it.
_OF_FIGURES = (
    translatable("return of {names}"),
    translatable("loss of {names}"),
    translatable("wound of {names}"),
    translatable("wound rubbed out for {names}"),
    translatable("change to {names}"),
    translatable("move of {names}"),
    translatable("dispersal of {names}"),
    translatable("return of {names} to the formation"),
)


def change_summary(before: Roster, after: Roster) -> Message:
    return next(_changes(before, after), Message("end of movement"))


def _changes(before: Roster, after: Roster) -> Iterator[Message]:
    if after.turn > before.turn:
        yield Message("morale phase of turn {turn}", turn=after.turn)
    for name in after.splits.keys() - before.splits.keys():
        yield Message("split of {names}", names=after.splits[name].squad.title)
    if before.units.keys() > after.units.keys():
        yield Message("removal of {names}", names=_few(_titles(before, after)))
    if has_begun(before) and not has_begun(after):
        yield Message("fresh start of the battle")
    for name in before.splits.keys() - after.splits.keys():
        yield Message("joining of {names}", names=before.splits[name].squad.title)
    if added := _titles(after, before):
        yield Message("addition of {names}", names=_few(added))
    if len(after.obstacles) != len(before.obstacles):
        yield _of_obstacles(before.obstacles, after.obstacles)
    yield from _of_the_scenario(before, after)
    pairs = [(before.units[name], unit) for name, unit in after.units.items()]
    for old, new in pairs:
        yield from _of_a_unit(old, new)
    yield from _of_figures(pairs)


def _of_the_scenario(before: Roster, after: Roster) -> Iterator[Message]:
    for name, weapon in after.settings.weapons.items():
        if weapon != before.settings.weapons.get(name):
            yield Message("change to {names}", names=WEAPONS.get(name, name))
    if after.settings != before.settings:
        yield Message("change of the settings")
    if after.title != before.title:
        yield Message("change of the title")
    if after.morale != before.morale:
        yield Message("change of the scenario's morale")


def _titles(roster: Roster, other: Roster) -> list[str]:
    return [unit.title for name, unit in roster.units.items() if name not in other.units]


def _of_obstacles(before: Sequence[Obstacle], after: Sequence[Obstacle]) -> Message:
    names = _few(each.name or OBSTACLES[each.kind] for each in {*before} ^ {*after})
    if len(after) > len(before):
        return Message("drawing ({names})", names=names)
    return Message("erasing ({names})", names=names)


def _of_a_unit(old: Unit, new: Unit) -> Iterator[Message]:
    gone, come = ([name for name in ids(a.figures) if name not in ids(b.figures)] for a, b in ((old, new), (new, old)))
    if gone and come:
        yield Message("renaming of {names} as {name}", names=_who(old, gone), name=_few(come))
    if come:
        yield Message("addition of {names}", names=_who(new, come))
    if gone:
        yield Message("removal of {names}", names=_who(old, gone))
    if any(getattr(old, key) != getattr(new, key) for key in ("name", "side", "nation", "kind", "morale", "keep")):
        yield Message("change to {names}", names=new.title)
    if len(old.living) == len(new.living) and bool(old.positions) != bool(new.positions):
        said = (
            translatable("{names} put on the table") if new.positions else translatable("{names} taken off the table")
        )
        yield Message(said, names=new.title)


def _of_figures(pairs: list[tuple[Unit, Unit]]) -> Iterator[Message]:
    found = [
        (_differences(a, b, marked=not new.positions), new, b.id)
        for old, new in pairs
        for a, b in zip(old.figures, new.figures, strict=True)
    ]
    for kind, said in enumerate(_OF_FIGURES):
        if changed := [(unit, name) for differences, unit, name in found if differences[kind]]:
            yield Message(said, names=_who(changed[0][0], [name for unit, name in changed if unit is changed[0][0]]))


def _differences(old: Figure, new: Figure, marked: bool) -> tuple[bool, ...]:
    """Whether each of `_OF_FIGURES` applies."""
    return (
        old.casualty > new.casualty,
        old.casualty < new.casualty,
        old.wounds < new.wounds,
        old.wounds > new.wounds,
        any(getattr(old, key) != getattr(new, key) for key in ("type", "weapon", "morale", "own_morale")),
        old.at != new.at,
        marked and old.dispersed < new.dispersed,
        marked and old.dispersed > new.dispersed,
    )


def _who(unit: Unit, figures: list[str]) -> tuple[object, ...]:
    return _few([f"{unit.title} {figures[0]}", *figures[1:]])


def _few(names: Iterable[object]) -> tuple[object, ...]:
    listed = tuple(names)
    return listed if len(listed) <= _MOST_NAMES else (*listed[: _MOST_NAMES - 1], "…")
