"""Each cause of failure, in the words that a player reads."""

import pytest

from etatmajor.core.numbers import figure
from etatmajor.reports.language import Language
from etatmajor.reports.supply import messages
from etatmajor.supply import trace
from tests.supply.positions import corridor, rail

SOURCE = 'sources = ["10.10"]\n'
TOWN = f'places.Town = "10.20"\nlines = [{rail(10, 20)}]'
HQ = 'HQ = { hex = "10.16", hq = { range = 3, mobility = "truck" } }\n'
OPEN = "hexes.open = [{}]\n".format(", ".join(f'"10.{row}"' for row in range(10, 31) if row != 12))


def at(row, keys=""):
    return f'A = {{ hex = "10.{row}"{keys} }}\n'


def foe(hex):
    return f'Foe = {{ hex = "{hex}" }}'


CAUSES = {
    "2 truck points short of 10.10 (S6).": corridor(at(18)),
    "10.10, 20 hexes away, is far beyond the reach of 5 truck points (S6).": corridor(at(30)),
    "The truck path to 10.10 is closed: 10.13 is in the zone of Foe (S6).": corridor(at(15), foe("11.12")),
    "The truck path to 10.10 is closed: 10.12 is held by Foe (S6).": corridor(
        at(15), 'Foe = { hex = "10.12", mode = "move" }'
    ),
    "1 truck point short of 10.10: entering 10.12 costs 4 (rough) (S6).": corridor(
        at(14), map=OPEN + 'hexes.rough = ["10.12"]'
    ),
    "No truck path leads to 10.10: a truck path cannot enter 10.12 (lake) (S6).": corridor(at(14), map=OPEN),
    "can leave 10.12 (swamp) only along a line": corridor(at(12), map=OPEN + 'hexes.swamp = ["10.12"]'),
    "cannot cross from 10.13 to 10.12 (river)": corridor(at(14), map='hexsides.river = [["10.12", "10.13"]]'),
    "The side has no supply source (S5).": corridor(at(14), side=""),
    "No source is open: 10.10 is in the zone of Foe (S5).": corridor(at(25), foe("11.10")),
    "It reaches 10.10, which is no railhead: 10.10 is in the zone of Foe (S5).": corridor(at(11), foe("11.10")),
    "It reaches Town (10.20), but the railway behind is cut: 10.14 is in the zone of Foe (S4).": corridor(
        at(22), foe("11.13"), map=TOWN
    ),
    "but from 10.15 the railway is of a gauge that the side cannot use (S4).": corridor(
        at(22),
        side=SOURCE + 'gauges = ["narrow"]',
        map=f'places.Town = "10.20"\nlines = [{rail(10, 15)}, {rail(15, 20, "narrow")}]',
    ),
    "It reaches Town (10.20), but no railway runs from there to a source (S4).": corridor(
        at(22), map=f'places.Town = "10.20"\nlines = [{rail(15, 20)}]'
    ),
    "It reaches HQ on the railway at 10.20, but only combat mode makes an HQ a railhead (S5).": corridor(
        at(26) + 'HQ = { hex = "10.20", mode = "move", hq = { range = 1, mobility = "truck" } }',
        map=f"lines = [{rail(10, 20)}]",
    ),
    "It reaches the extender at 10.20, which finds no railhead. 1 leg point short of 10.10 (S8).": corridor(
        at(22), side=SOURCE + 'extenders = [{ hex = "10.20", range = 8, mobility = "leg" }]'
    ),
    "The throw of HQ falls 1 truck point short (S7).": corridor(at(21) + HQ),
    "The throw of HQ is blocked: 10.18 is in the zone of Foe (S7).": corridor(at(19) + HQ, foe("11.18")),
    "HQ is in range, but cannot throw what it does not draw. HQ: 1 truck point short of 10.10 (S6, S7).": corridor(
        at(20) + HQ.replace("10.16", "10.17")
    ),
    "HQ is in range, but cannot throw in strat mode (S7).": corridor(
        at(20) + HQ.replace("hq =", 'mode = "strat", hq =')
    ),
    "HQ is in range, but feeds only 1 Div and": corridor(
        at(20, ", steps = 2") + HQ.replace("range", 'division = "1 Div", range')
    ),
    "Alone it could use 10.22, but F must trace as one, and uses 10.10. 4 truck points short of 10.10 (S9).": corridor(
        at(20, ', formation = "F"') + 'B = { hex = "10.11", re = 2, formation = "F" }',
        side='sources = ["10.10", "10.22"]',
    ),
    "It cannot eat in strat mode (S10).": corridor(at(20, ', mode = "strat"')),
    "Its owner has chosen not to let it eat (S10).": corridor(at(20, ", eat = false")),
    "There is no dump to eat from (S10).": corridor(at(20)),
    "The dump at 10.21 is empty (S10).": corridor(at(20), side='dumps = { "10.21" = 0 }'),
    "the dump in reach: 10.21 is held by Foe (S10).": corridor(at(20), foe("10.21"), side='dumps = { "10.21" = 1 }'),
    "No dump is in reach. 1 truck point short of 10.27 (S10).": corridor(at(20), side='dumps = { "10.27" = 1 }'),
    "It needs 3 RE, and is fed whole or not at all: at 10.21 there is food for 2 RE (S10).": corridor(
        at(20, ", re = 3"), side='dumps = { "10.21" = 1 }'
    ),
    "At 10.21 there is food for only 2 RE, which the plan gives to other units (S10).": corridor(
        at(20) + 'B = { hex = "10.20", re = 2 }', side='dumps = { "10.21" = 1 }'
    ),
    "It is pinned to the dump at 10.30, which is empty or out of reach (S10).": corridor(
        at(20), side='dumps = { "10.21" = 1, "10.30" = 1 }\npins.A.dump = "10.30"'
    ),
    "Eats 1 RE from the dump at 10.10, thrown 3 truck points by HQ (S10).": corridor(
        at(20) + HQ, side='dumps = { "10.10" = 1 }'
    ),
    "The pin on 10.30 is set aside, as it would serve nobody (S9).": corridor(
        at(12), side=SOURCE + 'pins.A.railhead = "10.30"'
    ),
}


@pytest.mark.parametrize("words", CAUSES)
def test_cause(words):
    assert words in messages(trace(CAUSES[words], "allies"))["A"]


def test_a_place_behind_the_enemy_is_not_taken_for_the_nearest_miss():
    position = corridor(
        at(17),
        foe("10.19") + '\nMore = { hex = "10.22" }',
        map=f'places.Town = "10.18"\nlines = [{rail(18, 24)}]',
        side='sources = ["10.10", "10.24"]',
    )
    assert messages(trace(position, "allies"))["A"].startswith("1 truck point short of 10.10 (S6).")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("fr", "Il manque 2 points camion pour atteindre 10.10 (S6)."),
        ("es", "Se queda a 2 puntos de rueda de alcanzar 10.10 (S6)."),
    ],
)
def test_languages(code, words):
    assert messages(trace(corridor(at(18)), "allies"), language=Language(code))["A"].startswith(words)


def test_figures_are_written_as_on_a_chart():
    assert [figure(n) for n in (0, 4.5, 0.666667, 1.833333, 0.2, -1.5)] == ["0", "4½", "⅔", "1 5/6", "1/5", "−1½"]
