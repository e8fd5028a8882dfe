"""The pieces on the table, and the questions that both a turn and a settlement ask of them."""

import math
from dataclasses import dataclass, field, fields, replace

from etatmajor.campaign import Formation, Position

MANOEUVRE = {"infantry": 1, "territorial": 1, "combined": 2, "armoured": 3, "mechanised": 4}
TERRAINS = ["open", "desert", "forest", "hills", "town", "marsh", "mountain"]
STACK = 7000
KEPT = [each.name for each in fields(Formation) if each.init]


@dataclass
class Verdict:
    position: Position
    owed: set  # (formation, rule), for each ruling that must be given
    refused: list = field(default_factory=list)  # (side, line)
    participation: set = field(default_factory=set)  # (side, officer)


def by_id(region):
    return (0, int(region), "") if region.isdigit() else (1, 0, region)


class Piece:
    """A formation that can be changed, with what it has done in this turn."""

    def __init__(self, formation):
        vars(self).update({name: getattr(formation, name) for name in KEPT})
        self.key, self.territorial = formation.key, formation.territorial
        self.manoeuvre = MANOEUVRE[self.type]
        self.origin = self.region
        self.posture, self.attitude, self.line = "discreet", "A", math.inf
        self.by, self.path, self.slow = "land", [], False
        self.points, self.moved, self.flew = 2, False, False
        self.entered = 0  # how many regions
        self.left = None  # the last region that it left by land
        self.halfway = self.region  # where it is after step one

    @property
    def strength(self):
        return self.men + self.materiel

    def lose(self, points):
        men = (2 * points * self.men + self.strength) // (2 * self.strength)
        self.men, self.materiel = self.men - men, self.materiel - (points - men)

    def leave_for(self, region):
        self.region, self.entrenched, self.still = region, False, 0

    def formation(self):
        return Formation(**{name: getattr(self, name) for name in KEPT})


class Table:
    def __init__(self, position):
        self.before, self.sides, self.regions = position, position.sides, position.map.regions
        self.pieces = [Piece(formation) for formation in position.formations.values()]
        self.owners = dict(position.owners)
        self.battles = list(position.battles)
        self.continued = set(position.continued)
        self.owed = set()

    def at(self, region, side=None):
        return [piece for piece in self.pieces if piece.region == region and side in (None, piece.side)]

    def other(self, side):
        return next(each for each in self.sides if each != side)

    def enemies(self, piece):
        return self.at(piece.region, self.other(piece.side))

    def at_war(self, region):
        return any(battle.sheet.region == region for battle in self.battles)

    def engaged(self, piece):
        return any(piece.number in battle.sheet.forces[piece.side] for battle in self.battles)

    def shared(self, region):
        return all(self.at(region, side) for side in self.sides)

    def has_room(self, region, side, size):
        return size + sum(piece.size for piece in self.at(region, side)) <= STACK

    def neighbours_owned(self, region, side):
        return sum(self.owners[other] == side for other in self.regions[region].borders)

    def open_neighbours(self, piece):
        """C10, in the order in which C15 prefers them."""
        enemy = self.other(piece.side)
        found = [
            region
            for region in self.regions[piece.region].borders
            if self.owners[region] == piece.side
            and not self.at(region, enemy)
            and not self.at_war(region)
            and self.has_room(region, piece.side, piece.size)
        ]
        return sorted(found, key=lambda region: (self.neighbours_owned(region, enemy), by_id(region)))

    def take_control(self):
        """C10."""
        for region in self.regions:
            sides = {piece.side for piece in self.at(region)}
            if len(sides) == 1 and not self.at_war(region):
                self.owners[region] = sides.pop()

    def lapse_marks(self):
        """C24."""
        self.continued = {region for region in self.continued if self.shared(region)}

    def position(self, date):
        return replace(
            self.before,
            date=date,
            owners=self.owners,
            formations={piece.key: piece.formation() for piece in self.pieces},
            battles=tuple(sorted(self.battles, key=lambda each: (by_id(each.sheet.region), each.sheet.number))),
            continued=frozenset(self.continued),
        )
