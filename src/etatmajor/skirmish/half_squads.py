"""Splitting a squad into two half-squads, and joining them again (K11)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from etatmajor.core import InputError, Message, Problem, Ruling, refuse
from etatmajor.skirmish.formation import Umpire, split_verdict
from etatmajor.skirmish.links import length
from etatmajor.skirmish.outcome import Outcome, ruling
from etatmajor.skirmish.roster import Figure, Roster, Split, Unit, ids
from etatmajor.skirmish.turn import begin, write_up
from etatmajor.skirmish.validation import LONGEST_NAME, pick_living


def split(roster: Roster, unit: str, *, first: Iterable[str] = (), names: tuple[str, str] | None = None) -> Outcome:
    """Split a squad. The `first` half has the figures named, or else the first half of those listed."""
    roster = begin(roster)
    squad = roster.unit(unit)
    names = names or (f"{squad.id}-a", f"{squad.id}-b")
    problems = _phase_problems(roster, squad.id) + _name_problems(roster, names)
    verdict = split_verdict(squad, roster.settings)
    if verdict.code != "may-split":
        raise InputError(Problem(why_not_split(verdict), squad.id, "K11"), *problems)
    chosen = pick_living(squad, first, problems) or squad.living[: (len(squad.living) + 1) // 2]
    refuse(problems)

    shares = [tuple(figure for figure in squad.living if (figure in chosen) == wanted) for wanted in (True, False)]
    least, most = roster.settings.half_squad_size
    if not all(least <= len(share) <= most for share in shares):
        sizes = {"least": least, "most": most, "one": len(shares[0]), "other": len(shares[1])}
        cause = Message("each half needs {least} to {most} figures, not {one} and {other}", **sizes)
        raise InputError(Problem(cause, squad.id, "K11"))

    halves = [_half(squad, *parts) for parts in zip(names, "AB", shares, strict=True)]
    fallen = tuple(figure for figure in squad.figures if figure.casualty)
    splits = {**roster.splits, squad.id: Split(replace(squad, figures=fallen), ids(squad.figures))}
    told = [ruling("K11", "split", half.id, squad=squad.title, figures=ids(half.figures)) for half in halves]
    return _reorganised(replace(roster, splits=splits), [squad], halves, told)


def why_not_split(verdict: Ruling) -> Message:
    return {
        "not-a-squad": Message("only a unit that began as a squad may split"),
        "wrong-nation": Message("only squads of these nations may split: {nations}", **verdict.facts),
        "wrong-size": Message("a split takes {least} to {most} living figures, not {living}", **verdict.facts),
        "few-veterans": Message("a split takes a majority of veterans, not {veterans} of {living}", **verdict.facts),
    }[verdict.code]


def _half(squad: Unit, name: str, letter: str, figures: tuple[Figure, ...]) -> Unit:
    return replace(
        squad,
        id=name,
        name=squad.name and f"{squad.name[: LONGEST_NAME - 2]} {letter}",
        kind="half-squad",
        figures=figures,
        keep=squad.keep if squad.keep in ids(figures) else None,
        half_of=squad.id,
        sheet=(),
    )


def join(roster: Roster, unit: str) -> Outcome:
    """Join the halves of a squad, named by its own id or by either half's. Without positions, they count as linked."""
    roster = begin(roster)
    name = unit if unit in roster.splits else roster.unit(unit).half_of
    if name is None:
        raise InputError(Problem(Message("only the two halves of a split squad may join"), unit, "K11"))
    halves, record = roster.halves(name), roster.splits[name]
    rank = {figure: index for index, figure in enumerate(record.order)}
    figures = [figure for part in (*halves, record.squad) for figure in part.figures]
    squad = replace(record.squad, figures=tuple(sorted(figures, key=lambda figure: rank.get(figure.id, len(rank)))))
    gap = _gap(roster, squad, *halves)
    refuse(_phase_problems(roster, name) + ([Problem(gap, name, "K11")] if gap else []))

    splits = {other: kept for other, kept in roster.splits.items() if other != name}
    losses = tuple(len(part.figures) - len(part.living) for part in (record.squad, *halves))
    told = ruling("K11", "joined", name, halves=tuple(half.title for half in halves), casualties=losses)
    return _reorganised(replace(roster, splits=splits), halves, [squad], [told])


def _gap(roster: Roster, squad: Unit, one: Unit, other: Unit) -> Message | None:
    """Why the halves are not linked, if they are not: a chain must run from the formation of one to the other's."""
    for half in (one, other):
        if not half.living:
            return Message("{half} has no living figure to join", half=half.id)
    if bool(one.positions) != bool(other.positions):
        return Message("one half has positions and the other has none")
    if not (at := squad.positions):
        return None
    ours, theirs = (ids(half.formed or half.living) for half in (one, other))
    (linked,) = Umpire(roster).chains([squad])
    if any(set(group) & set(ours) and set(group) & set(theirs) for group in linked.groups):
        return None
    distance, a, b = min((length(at[a], at[b]), a, b) for a in ours for b in theirs)
    return Message(
        "the halves are not linked: {one} and {other}, the nearest, are {distance} m apart with no sight link",
        one=a,
        other=b,
        distance=f"{distance:.4g}",
    )


def _phase_problems(roster: Roster, unit: str) -> list[Problem]:
    cause = Message("squads split and join in the morale phase; play it first")
    return [Problem(cause, unit, "K11")] if roster.in_action else []


def _name_problems(roster: Roster, names: Sequence[str]) -> list[Problem]:
    taken = {*roster.units, *roster.splits}
    return [
        Problem(Message('a half cannot be named "{name}"; choose two new names', name=name), rule="K11")
        for index, name in enumerate(names)
        if name in taken or name in names[:index] or not name.strip() or len(name) > LONGEST_NAME
    ]


def _reorganised(roster: Roster, old: list[Unit], new: list[Unit], told: list[Ruling]) -> Outcome:
    """The new units take the place of the old in the roster, and their sheets are written at once."""
    gone = {unit.id for unit in old}
    units = {each.id: each for unit in roster.units.values() for each in (new if unit.id in gone else [unit])}
    written = write_up(replace(roster, units=units), new)
    return Outcome(written.roster, (*told, *(found for found in written.rulings if found.rule not in ("K8", "K13"))))
