"""The best purchases if no store ran out. That gives the full price, and often the bill itself, with no solver."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from etatmajor.core.time_limit import check_deadline
from etatmajor.supply.logistics.ledger import Store
from etatmajor.supply.logistics.spending.purchases import Choice, Market, Need, Purchase, connected

MOST_TRIED = 20_000  # sets of lasting fuel purchases, among those that overlap
_DIGIT = 2**24  # more than any count of tokens or markers, so that a score can hold each as one digit


def with_plenty(market: Market) -> Choice:
    """Each purchase is paid from its lowest store."""
    scores = _scores(market)
    chosen, exact = list[Purchase](), True
    for indexes in connected([[*each.covers, each.group or each] for each in market.purchases]):
        rivals = [market.purchases[index] for index in indexes]
        if rivals[0].purpose == "barrage":
            needs = [need for need in market.needs if need.stage == rivals[0].stage]
            chosen.append(max(rivals, key=lambda p: (len(p.covers), [n in p.covers for n in needs], -scores[p])))
        else:
            search = _Cover(rivals, scores)
            chosen += search.best
            met = frozenset().union(*(each.covers for each in search.best))
            exact &= search.tried <= MOST_TRIED and all(each.covers <= met for each in rivals)
    return Choice(chosen, exact)


def fits(market: Market, purchases: Iterable[Purchase]) -> bool:
    """Whether the lowest stores can pay for it all, and no defender finds its own reach emptied beforehand."""
    left = Counter(market.tokens)
    for purchase in sorted(purchases, key=lambda purchase: purchase.stage):
        reaches = [market.needs[need] for need in purchase.covers if purchase.purpose == "defence"]
        if any(reach and not any(left[store] for store in reach) for reach in reaches):
            return False
        left[purchase.stores[0]] -= purchase.cost
    return min(left.values(), default=0) >= 0


def _scores(market: Market) -> dict[Purchase, int]:
    """The least total is the fewest tokens, then the lowest hexes stage by stage, then the most markers."""
    order: Mapping[Store, int] = {store: index for index, store in enumerate(market.tokens)}
    places = {p: (p.stage, order.get(p.stores[0], 0) if p.stores else 0) for p in market.purchases}
    worth = {place: _DIGIT**rank for rank, place in enumerate(sorted(set(places.values()), reverse=True), 1)}
    token = _DIGIT ** (len(worth) + 1)
    return {p: p.cost * (token - worth[place]) - len(p.marks) for p, place in places.items()}


class _Cover:
    """The cheapest way to meet all these needs: each is met by its own purchase unless a lasting one covers it."""

    def __init__(self, purchases: Sequence[Purchase], scores: Mapping[Purchase, int]) -> None:
        self._scores = scores
        self._singles = {min(each.covers): each for each in purchases if not each.group}
        needs = {need for each in purchases if each.group for need in each.covers} | self._singles.keys()
        unmet = (sum(abs(scores[each]) for each in purchases) + 1) * 2  # dearer than anything that can be bought
        self._alone = {need: scores[self._singles[need]] if need in self._singles else unmet for need in needs}
        self._saved, self.tried = -1, 0
        self.best: list[Purchase] = []
        self._extend([], frozenset(), 0, [each for each in purchases if each.group])

    def _extend(self, bought: list[Purchase], met: frozenset[Need], saved: int, offers: Sequence[Purchase]) -> None:
        check_deadline()
        self.tried += 1
        if saved > self._saved:
            self._saved, self.best = saved, bought + [each for need, each in self._singles.items() if need not in met]
        gains = {each: sum(self._alone[need] for need in each.covers - met) - self._scores[each] for each in offers}
        offers = sorted((each for each in offers if gains[each] > 0), key=lambda each: -gains[each])
        for index, offer in enumerate(offers):
            # A gain only shrinks as more is bought, so the sum of the gains bounds what is left to save.
            if self.tried > MOST_TRIED or saved + sum(gains[each] for each in offers[index:]) <= self._saved:
                return
            others = [each for each in offers[index + 1 :] if each.group != offer.group]
            self._extend([*bought, offer], met | offer.covers, saved + gains[offer], others)
