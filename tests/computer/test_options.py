import random
from itertools import product

from etatmajor.computer.assessment import Assessment
from etatmajor.computer.options import MOST_VOYAGES, Options
from etatmajor.formats.campaign import read_example
from tests.campaign.generators import random_position


def test_the_best_coasts_are_those_that_ranking_them_all_would_give():
    for position in (read_example("europe-1941"), *(random_position(random.Random(seed)) for seed in range(4))):
        assessment, regions = Assessment(position, position.sides[0], {}), position.map.regions
        options = Options(assessment, [])
        for port, own in product((name for name in assessment.land if regions[name].port), (True, False)):
            side = position.owners[port]
            seas = assessment.seas(side, port)
            appeals = {
                name: (assessment.pull[side][name] if own else options._appeal(side, name))
                * 0.6 ** assessment.seas_between(port, name)
                for name in assessment.land
                if name != port and seas.intersection(regions[name].seas) and (position.owners[name] == side) == own
            }
            ranked = sorted(appeals, key=appeals.get, reverse=True)
            assert options._best_coasts(side, port, own, {port}) == ranked[:MOST_VOYAGES]
