"""The railheads that one more enemy would cut off, for every hex where it could stand.

The network is a graph of what keeps what alive, with a spanning tree from the sources. Only what hangs below a cut is
in doubt, and a search back from there stops at the first node that does not.
"""

from collections import defaultdict
from collections.abc import Iterator, Set

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.grid import Cell
from etatmajor.supply.search.detours import Detours
from etatmajor.supply.search.paths import halo_of
from etatmajor.supply.search.suppliers import Survey

_RAIL, _RAILHEAD, _EXTENDER = range(3)
Node = tuple[int, Cell]  # connected rail, a railhead or a working extender
Edge = tuple[Node, Node]  # a node, and one that keeps it alive


def lost_railheads(survey: Survey) -> dict[Cell, frozenset[Cell]]:
    """By the enemy's cell. Those where it would cut off none are left out."""
    lifelines, around = _Lifelines(survey), survey.grid.around
    sections = _sections(survey)
    raiders = {near for cell in sections.keys() - survey.friends for near in around[cell]} | lifelines.broken.keys()
    known: dict[object, frozenset[Cell]] = {}
    found = {}
    for raider in raiders - survey.friends:
        hit = [cell for cell in around[raider] if cell in sections and cell not in survey.friends]
        broken = frozenset(lifelines.broken.get(raider, ()))
        if (cut := (frozenset(map(sections.__getitem__, hit)), broken)) not in known:
            known[cut] = lifelines.lost(hit, broken)
        if known[cut]:
            found[raider] = known[cut]
    return found


class _Lifelines:
    def __init__(self, survey: Survey) -> None:
        network = survey.network
        self._feeders: dict[Node, list[Node]] = {
            (_RAIL, cell): [(_RAIL, near) for near in network.railway[cell] if near in network.connected]
            for cell in network.connected
        }
        for cell in network.railheads:
            halt = cell in network.halts and cell in network.connected
            self._feeders[_RAILHEAD, cell] = [(_RAIL, cell)] if halt else []
        for cell in network.working:
            self._feeders[_EXTENDER, cell] = [(_RAILHEAD, cell)] if cell in network.railheads else []
            for near in filter(network.connected.__contains__, survey.grid.around[cell]):
                self._feeders[_RAIL, near].append((_EXTENDER, cell))
        self.broken: defaultdict[Cell, list[Edge]] = defaultdict(list)  # the extenders' paths, by the enemy's cell
        for edge, raiders in _spans(survey).items():
            self._feeders[edge[0]].append(edge[1])
            for raider in raiders:
                self.broken[raider].append(edge)
        roots = [(kind, cell) for cell in network.sources for kind in (_RAIL, _RAILHEAD)]
        self._grow_tree(list(dict.fromkeys(filter(self._feeders.__contains__, roots))))

    def lost(self, hit: list[Cell], broken: Set[Edge]) -> frozenset[Cell]:
        """The railheads that are lost once these cells are closed and these paths broken."""
        dead = {(kind, cell) for cell in hit for kind in (_RAIL, _RAILHEAD, _EXTENDER)} & self._feeders.keys()
        shaken = [node for node, feeder in broken if node in self._children[feeder]]
        doubtful = [self._below[node] for node in (*dead, *shaken)]
        suspects = [*shaken, *(child for node in dead for child in self._children[node])]
        for suspect in suspects:
            if suspect not in dead:
                check_deadline()
                cut_off = self._cut_off(suspect, dead, broken, doubtful)
                dead |= cut_off
                suspects += [child for node in cut_off for child in self._children[node]]
        return frozenset(cell for kind, cell in dead if kind == _RAILHEAD)

    def _cut_off(self, suspect: Node, dead: Set[Node], broken: Set[Edge], doubtful: list[range]) -> set[Node]:
        """It and all that could keep it alive, or nothing if one of those is beyond doubt."""
        seen, queue = {suspect}, [suspect]
        for node in queue:
            number = self._below[node].start
            for below in doubtful:
                if number in below:
                    break
            else:
                return set()
            for feeder in self._feeders[node]:
                if feeder not in seen and feeder not in dead and (node, feeder) not in broken:
                    seen.add(feeder)
                    queue.append(feeder)
        return seen

    def _grow_tree(self, roots: list[Node]) -> None:
        """Number the nodes so that each, with all that hangs below it, is one range."""
        fed = defaultdict(list)
        for node, feeders in self._feeders.items():
            for feeder in feeders:
                fed[feeder].append(node)
        self._children: dict[Node, list[Node]] = {root: [] for root in roots}
        order = list(roots)
        for node in order:
            for child in fed[node]:
                if child not in self._children:
                    self._children[child] = []
                    self._children[node].append(child)
                    order.append(child)
        size: dict[Node, int] = {}
        for node in reversed(order):
            size[node] = 1 + sum(map(size.__getitem__, self._children[node]))

        def numbered(nodes: list[Node], first: int) -> Iterator[tuple[Node, range]]:
            for node in nodes:
                yield node, range(first, first := first + size[node])

        self._below = dict(numbered(roots, 0))
        for node in order:
            self._below.update(numbered(self._children[node], self._below[node].start + 1))


def _spans(survey: Survey) -> dict[Edge, Set[Cell]]:
    """Each path from a working extender to a railhead or to connected rail, and where an enemy would break it."""
    network, grid, spans = survey.network, survey.grid, dict[Edge, Set[Cell]]()
    for search in (survey.field.search(key) for key in network.extenders if key[0] in network.working):
        targets = [cell for cell in search.served(grid) if cell in network.railheads or cell in network.connected]
        detours = Detours(search, search.links(halo_of(targets, grid)), survey.field, survey.friends)
        for target in targets:
            edges = [((_EXTENDER, search.key[0]), (_RAIL, target))] if target in network.connected else []
            edges += [((_RAILHEAD, search.key[0]), (_RAILHEAD, target))] if target in network.railheads else []
            raiders = detours.breaking(target)
            spans |= {edge: spans.get(edge, raiders) & raiders for edge in edges}  # extenders may share a hex
    return spans


def _sections(survey: Survey) -> dict[Cell, Cell]:
    """The cells of the network, with one name for each run of plain track: a cut anywhere on it is the same cut."""
    network = survey.network
    special = network.railheads.union(*(survey.field.search(key).served(survey.grid) for key in network.extenders))
    plain = {cell for cell in network.connected if len(network.railway[cell]) == 2} - special
    sections = {cell: cell for cell in (*network.railheads, *network.working)}
    for cell, before in network.connected.items():  # each comes after the one before it
        sections[cell] = sections[before] if cell in plain and before in plain else cell
    return sections
