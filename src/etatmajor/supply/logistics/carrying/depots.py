"""What a haul has to work with: the transport points, the hexes where they may stop, and the ways between those."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from etatmajor.supply.grid import Cell
from etatmajor.supply.logistics.carrying.railway import Railway
from etatmajor.supply.logistics.carrying.roads import Roads, Tree
from etatmajor.supply.logistics.transport import handling, unloading_hexes
from etatmajor.supply.position import Transport
from etatmajor.supply.search.lazy_tables import Memo
from etatmajor.supply.search.suppliers import Survey
from etatmajor.supply.settings import Mobility

FAR = 1 << 60  # more ticks than anything has


class Kind(NamedTuple):
    mobility: Mobility
    handling: int  # in ticks, like every cost here


class Point(NamedTuple):
    """One transport point as the haul finds it. Those that are alike are equal."""

    kind: Kind
    cell: Cell
    budget: int
    load: int
    organic: bool
    fresh: bool  # it has spent nothing yet


class Depots:
    """A depot is a hex where transport may unload, or where a train may leave supply for it."""

    def __init__(
        self,
        survey: Survey,
        side: str,
        target: Cell,
        transports: Iterable[Transport],
        dumps: Iterable[str],
        by_rail: bool,
    ) -> None:
        cell, held, settings = survey.grid.cell, survey.field.held, survey.position.settings
        self.survey, self.target, self.room = survey, target, settings.tokens_per_point
        stock = {cell[hex]: survey.side.dumps[hex] for hex in dumps}
        self.stock = {at: tokens for at, tokens in stock.items() if tokens and at not in held}
        self.unloading = {cell[hex] for hex in unloading_hexes(survey.side)} - held
        self.railway = Railway(survey, side)
        self.ends = self.railway.ends if by_rail and self.railway.left else frozenset[Cell]()
        self.points: defaultdict[Point, list[str]] = defaultdict(list)  # the piece that each is part of
        for piece in transports:
            if cell[piece.hex] not in held:
                for point in self._points_of(piece):
                    self.points[point].append(piece.name)
        amounts = [*(tokens for at, tokens in self.stock.items() if at != target), *(each.load for each in self.points)]
        self.whole_loads = not any(tokens % self.room for tokens in amounts)
        self.budgets = {point.kind: point.budget for point in sorted(self.points, key=lambda point: point.budget)}
        self.roads: Memo[Mobility, Roads] = Memo(lambda mobility: Roads(survey.field, mobility))
        self._left = {kind: self._left_on_arrival(kind) for kind in self.budgets}
        self.area = sum(map(len, self._left.values()))  # the hexes that one search may cover
        candidates = sorted({*self.unloading, *self.ends})
        self.touched = [at for at in candidates if any(self.left(kind, at) >= kind.handling for kind in self.budgets)]
        self._goals = {target, *self.touched, *(point.cell for point in self.points)}
        self._trees: Memo[tuple[Mobility, Cell], Tree] = Memo(self._tree)

    def narrow(self, cells: Iterable[Cell]) -> None:
        """Make the searches quicker, by asking from now on only for ways from these cells and the points' own."""
        self._goals = {self.target, *cells, *(point.cell for point in self.points)}

    def left(self, kind: Kind, cell: Cell) -> int:
        """The most that any point of this kind has left when it gets there. Negative if none does."""
        return self.budgets[kind] - self._left[kind].get(cell, FAR)

    def distance(self, kind: Kind, start: Cell, end: Cell) -> int:
        return 0 if start == end else self._trees[kind.mobility, end].cost.get(start, FAR)

    def path(self, kind: Kind, start: Cell, end: Cell) -> list[Cell]:
        return [start] if start == end else self._trees[kind.mobility, end].path(start)

    def stops(self, kind: Kind, cell: Cell) -> bool:
        return cell in self.roads[kind.mobility].stops

    def needs_whole_move(self, point: Point) -> bool:
        """Whether it can get to the target only by a step that takes its whole move."""
        far = self.distance(point.kind, point.cell, self.target) > point.budget
        return point.fresh and far and self.roads[point.kind.mobility].takes_whole_move(point.cell, self.target)

    def delivers(self, cell: Cell) -> bool:
        """Whether some point can load there and still get to the target."""
        return any(
            self.left(kind, cell) >= kind.handling + self.distance(kind, cell, self.target) for kind in self.budgets
        )

    def distance_to_target(self, cell: Cell) -> int:
        return min((self.distance(kind, cell, self.target) for kind in self.budgets), default=FAR)

    def left_loaded(self, kind: Kind, sources: Iterable[Cell]) -> Mapping[Cell, int]:
        """As `left`, for each depot to which a point can bring a load from one of these, once it has unloaded."""
        most, spare = self.budgets[kind], {cell: self.left(kind, cell) - kind.handling for cell in sources}
        starts = {cell: most - left for cell, left in spare.items() if left >= 0}
        starts |= {point.cell: most - point.budget for point in self.points if point.kind == kind and point.load}
        cost = self.roads[kind.mobility].outward(starts, most - kind.handling).cost
        return {cell: most - kind.handling - cost[cell] for cell in self.touched if cell in cost}

    def _points_of(self, piece: Transport) -> Iterable[Point]:
        """Its load fills one point after another."""
        ground, settings = self.survey.ground, self.survey.position.settings
        kind = Kind(piece.mobility, handling(piece, settings) * ground.scale)
        cell, budget = self.survey.grid.cell[piece.hex], ground.ticks(piece.allowance - piece.spent)
        for index in range(piece.points if piece.spent < piece.allowance else 0):
            load = min(max(piece.load - index * self.room, 0), self.room)
            yield Point(kind, cell, budget, load, piece.formation is not None, not piece.spent)

    def _left_on_arrival(self, kind: Kind) -> Mapping[Cell, int]:
        points = sorted((point for point in self.points if point.kind == kind), key=lambda point: point.budget)
        most = self.budgets[kind]
        return self.roads[kind.mobility].outward({point.cell: most - point.budget for point in points}, most).cost

    def _tree(self, key: tuple[Mobility, Cell]) -> Tree:
        kinds = [kind for kind in self.budgets if kind.mobility == key[0]]
        goals = [cell for cell in self._goals if any(self.left(kind, cell) >= 0 for kind in kinds)]
        moves = 3 if key[1] == self.target else 1  # supply may come to the target in relays
        return self.roads[key[0]].inward(key[1], moves * max(map(self.budgets.__getitem__, kinds)), goals)
