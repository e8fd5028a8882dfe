"""Seeded random turns with random settlements, in search of a crash or of a position that cannot go on.

    python -m trials.random_turns [TURNS] [FIRST_SEED]

Each fault is printed with its campaign's seed, from which it can be played again. Stored campaigns roll their own dice,
so only their choices are seeded.
"""

import os
import random
import sys
import tempfile
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from unittest import mock

from benchmarks.timing import Figure
from etatmajor import InputError, store
from etatmajor.campaign import Battle, Outcome, Position, Result, Settings, Verdict, resolve, settle, view
from etatmajor.campaign.model.verdicts import VERDICTS
from etatmajor.core.dice import RandomDice
from etatmajor.formats.campaign import parse_position, position_to_toml, read_example
from etatmajor.reports.campaign import report_document, view_json
from etatmajor.reports.language import LANGUAGES, Language
from etatmajor.reports.markdown import to_markdown
from tests.campaign.generators import both_sides_orders, random_position, random_result
from tests.store.player import post_orders, settle_battles

TURNS = 10_000
LONGEST_CAMPAIGN = 40
REACHED = {  # by a ruling's code
    "won": "Battles won",
    "drawn": "Battles drawn",
    "abandoned": "Battles abandoned",
    "retreated": "Retreats",
    "trapped": "Losers with no way out",
    "holds_on": "Losers that held on",
    "pursued": "Pursuers that caught up",
    "pursuit_failed": "Pursuers that did not",
    "redeployed": "Fighters redeployed",
    "withdrew": "Withdrawals",
    "landed": "Landings",
    "at_sea": "Voyages of two turns",
    "dropped": "Drops",
    "over_stacked": "Orders cut by stacking",
    "cannot_withdraw": "Withdrawals barred by supply",
    "dissolved": "Formations dissolved",
    "destroyed": "Formations destroyed",
    "overruled": "Verdicts of the umpire's",
}
PLAYED = {
    "turn": "Turns played",
    "europe": "of which on Europe 1941",
    "stored": "of which in a stored campaign",
    "read back": "Positions written and read back",
    "left open": "Times that a battle was left open for a turn",
    "ceasefire": "Ceasefires",
}

Tally = Counter[str]


class Stuck(Exception):
    """The campaign cannot go on, though nothing crashed."""


def run(turns: int = TURNS, first_seed: int = 0) -> Iterator[Figure]:
    tally = Tally()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, mock.patch.dict(os.environ):
        os.environ["ETATMAJOR_DATA"] = folder
        os.environ.pop("ETATMAJOR_DATABASE_URL", None)
        for seed in count(first_seed):
            if tally["turn"] >= turns:
                break
            try:
                _campaign(seed, min(LONGEST_CAMPAIGN, turns - tally["turn"]), tally)
            except Exception as error:
                tally["stuck" if isinstance(error, Stuck | InputError) else "crash"] += 1
                tally["turn"] += 1  # so that the trial ends even if every campaign fails at once
                print(f"Seed {seed}: {traceback.format_exc()}", file=sys.stderr)
    yield from (Figure(name, tally[key], "") for key, name in (PLAYED | REACHED).items())
    yield Figure("Crashes", tally["crash"], "", at_most=0)
    yield Figure("Positions that cannot go on", tally["stuck"], "", at_most=0)


def _campaign(seed: int, turns: int, tally: Tally) -> None:
    """One in fifteen is on Europe, and one in sixteen is stored. It ends early if no one is left to give orders to."""
    chance, on_europe, stored = random.Random(seed), seed % 15 == 1, seed % 16 == 2
    position = _opening(chance, on_europe)
    name = f"trial-{seed}"
    if stored:
        store.create(name, position)
    for _ in range(turns):
        position = _stored_turn(name, chance, tally) if stored else _turn(position, chance, tally)
        tally.update({"turn": 1, "europe": on_europe, "stored": stored, "left open": len(position.battles)})
        if chance.random() < 0.2:
            position = _read_back(position, tally)
        if all(formation.territorial for formation in position.formations.values()):
            break


def _opening(chance: random.Random, on_europe: bool) -> Position:
    """With each optional rule on or off."""
    settings = Settings(
        compare_strengths=chance.random() < 0.3,
        movement_points=chance.choice((1, 2, 2, 2, 3)),
        absence_turns=chance.choice((2, 6, 6)),
        entrench_turns=chance.choice((1, 2, 2)),
    )
    supply = chance.choice((None, None, "range", "rail"))
    if on_europe:
        return replace(read_example("europe-1941"), settings=settings, supply=supply)
    regions = chance.randint(6, 40)
    position = random_position(chance, regions, chance.randint(regions, 2 * regions), settings)
    places = {
        name: replace(region, depot=chance.random() < 0.15, rails=region.borders[: chance.randint(0, 1)])
        for name, region in position.map.regions.items()
    }
    return replace(position, map=replace(position.map, regions=places), supply=supply)


def _turn(position: Position, chance: random.Random, tally: Tally) -> Position:
    dice = RandomDice(chance.getrandbits(64))
    outcome = resolve(position, both_sides_orders(chance, position), dice=dice, verdicts=_verdicts(position, chance))
    position = _told(outcome, chance, tally)
    for battle in chance.sample(position.battles, len(position.battles)):
        if chance.random() < 0.7:
            position = _told(_settled(position, battle, chance, dice), chance, tally)
    return position


def _verdicts(position: Position, chance: random.Random) -> list[Verdict]:
    mobile = [key for key, formation in position.formations.items() if not formation.territorial]
    return [Verdict(key, chance.choice(list(VERDICTS))) for key in mobile if chance.random() < 0.02]


def _settled(position: Position, battle: Battle, chance: random.Random, dice: RandomDice) -> Outcome:
    """The rules may refuse a retreat, a hold or a pursuit, but never a bare victory, draw or abandonment."""
    name = battle.sheet.id
    bare = [Result(name), Result(name, abandoned=True), *(Result(name, side) for side in position.sides)]
    outcomes = [settle(position, result, dice=dice) for result in bare]
    for _ in range(4):
        with suppress(InputError):
            return settle(position, random_result(chance, position, battle), dice=dice)
    return chance.choice(outcomes)


def _stored_turn(name: str, chance: random.Random, tally: Tally) -> Position:
    """Only a stored campaign knows of ceasefires."""
    post_orders(name, chance)
    with store.writing(name) as journal:
        position = _told(store.advance(journal), chance, tally)
        for battle in position.battles:
            if chance.random() < 0.2:
                for side in position.sides:
                    store.offer_ceasefire(journal, battle.sheet.id, side)
                _told(store.enter_result(journal, Result(battle.sheet.id)), chance, tally)
                tally["ceasefire"] += 1
    settle_battles(name, chance)
    with store.reading(name) as journal:
        return journal.position


def _told(outcome: Outcome, chance: random.Random, tally: Tally) -> Position:
    """Put each ruling into a sentence for one reader, and now and then the whole report."""
    tally.update(ruling.code for ruling in outcome.rulings)
    seen, language = view(outcome, chance.choice((None, *outcome.position.sides))), Language(chance.choice(LANGUAGES))
    view_json(seen, language=language)
    if chance.random() < 0.1:
        to_markdown(report_document(seen, language=language))
    return outcome.position


def _read_back(position: Position, tally: Tally) -> Position:
    tally["read back"] += 1
    read = parse_position(position_to_toml(position))
    if read != position:
        raise Stuck("the position that was read is not the one that was written")
    return read


if __name__ == "__main__":
    figures = list(run(*map(int, sys.argv[1:])))
    print("\n".join(map(str, figures)))
    sys.exit(any(figure.at_most == 0 < figure.value for figure in figures))
