"""Who is looking at a campaign, and so what they may see and do. Every page and reply starts from a `Viewer`."""

import datetime
from dataclasses import dataclass, replace
from functools import cached_property

from etatmajor.campaign import NEUTRAL, Formation, Outcome, Position, Sheet, View, view
from etatmajor.campaign.secrecy import public_view
from etatmajor.store import journal as journals
from etatmajor.store.club.models import Schedule, Seat
from etatmajor.store.journal import Journal

UNVEILED_FOR = datetime.timedelta(hours=1)


def has_neutral_umpire(journal: Journal) -> bool:
    return Seat.objects.filter(campaign=journal.rows.campaign, role="umpire", side="").exists()


@dataclass
class Viewer:
    journal: Journal
    seat: Seat | None  # None for a spectator
    schedule: Schedule

    @property
    def role(self) -> str:
        return self.seat.role if self.seat else "spectator"

    @property
    def own_side(self) -> str:
        """The side that he or she plays for, if any."""
        return self.seat.side if self.seat else ""

    @property
    def ended(self) -> bool:
        return self.journal.state.books.ended

    @property
    def is_umpire(self) -> bool:
        return self.role == "umpire"

    @property
    def is_unveiled(self) -> bool:
        until = self.seat.unveiled_until if self.seat else None
        return until is not None and until > journals.now()

    @property
    def umpires_all(self) -> bool:
        """A neutral umpire, or a playing one who has told both sides that he or she is looking."""
        return self.is_umpire and (not self.own_side or self.is_unveiled or self.ended)

    @property
    def is_staff(self) -> bool:
        return bool(self.own_side) and self.role != "officer"

    @property
    def leads(self) -> bool:
        return self.is_staff or self.is_umpire

    @property
    def side(self) -> str | None:
        """Whose view this is: a side's, None for all of it, or neutral for the public's."""
        return None if self.umpires_all or self.ended else self.own_side or NEUTRAL

    @property
    def sees_history(self) -> bool:
        return self.side != NEUTRAL

    @cached_property
    def has_neutral_umpire(self) -> bool:
        return has_neutral_umpire(self.journal)

    @cached_property
    def now(self) -> View:
        return self.sees(self.journal.position)

    def sees(self, seen: Position | Outcome) -> View:
        if self.side == NEUTRAL:
            return public_view(seen if isinstance(seen, Position) else seen.position)
        return self.as_set_up(view(seen, self.side))

    def as_set_up(self, seen: View) -> View:
        return replace(seen, battles=tuple(map(self._as_set_up, seen.battles)))

    def whole_sheet(self, battle: str) -> Sheet:
        """C27: a commander also gets the enemy's points."""
        sheet = next(sheet for sheet in self.now.battles if sheet.id == battle)
        if self.commands(sheet):
            return self._as_set_up(next(b.sheet for b in self.journal.position.battles if b.sheet.id == battle))
        return sheet

    def _as_set_up(self, sheet: Sheet) -> Sheet:
        """With no neutral umpire to read the last turn's file, a battle is played to its true end."""
        return sheet if self.has_neutral_umpire else replace(sheet, setup_turns=sheet.turns)

    def owns(self, formation: Formation) -> bool:
        return self.seat is not None and (formation.side, formation.officer) == (self.own_side, self.seat.officer)

    def may_order(self, formation: Formation) -> bool:
        return self.owns(formation) or (self.is_staff and formation.side == self.own_side)

    def commands(self, sheet: Sheet) -> bool:
        """The staff stands in for a commanding formation that no one plays."""
        if not self.own_side:
            return False
        leader = self.journal.position.formations[f"{self.own_side}/{sheet.commanders[self.own_side]}"]
        return self.owns(leader) or (self.is_staff and not self.is_played(leader))

    def is_played(self, formation: Formation) -> bool:
        return (formation.side, formation.officer) in self._played

    @cached_property
    def _played(self) -> set[tuple[str, str]]:
        return set(Seat.objects.filter(campaign=self.journal.rows.campaign).values_list("side", "officer"))

    def fighters(self, sheet: Sheet) -> list[Formation]:
        """Those in that battle that he or she may decide for."""
        formations = self.journal.position.formations
        return (
            [formations[key] for key in sheet.keys(self.own_side) if self.may_order(formations[key])]
            if self.own_side
            else []
        )


def unveil(journal: Journal, seat: Seat, reason: str) -> None:
    """A playing umpire sees everything for an hour, and both sides are told."""
    journals.require_reason(reason)
    journal.note("unveiled", {"side": seat.side}, reason=reason)
    Seat.objects.filter(pk=seat.pk).update(unveiled_until=journals.now() + UNVEILED_FOR)


def veil(seat: Seat) -> None:
    Seat.objects.filter(pk=seat.pk).update(unveiled_until=None)
