"""The report of simulated games: who wins, the score by turn, and who ends up holding what."""

from typing import Any

from etatmajor.campaign import Atlas
from etatmajor.campaign.model.simulation import CONFIDENCE, Simulation
from etatmajor.reports.campaign.map_choice import ALL_MAPS, MapChoice
from etatmajor.reports.campaign.story.charts import WIDTH, score_chart
from etatmajor.reports.campaign.wording import LEVELS, SIDE_COLUMN, Wording
from etatmajor.reports.document import Document, Heading, Paragraph, Picture, grid, section
from etatmajor.reports.markdown import to_markdown

_MOST_REGIONS = 10


def simulation_json(simulation: Simulation) -> dict[str, Any]:
    sides = simulation.levels
    return {
        "games": simulation.games,
        "wins": {side: simulation.wins(side) for side in sides},
        "draws": simulation.wins(None),
        "intervals": {side: [round(end, 4) for end in simulation.interval(side)] for side in sides},
        "favoured": simulation.favoured,
        "levels": dict(sides),
        "seed": simulation.seed,
        "score": {side: [round(each.mean, 2) for each in simulation.score_by_turn(side)] for side in sides},
        "holders": {region: dict(held) for region, held in simulation.holders.items()},
    }


def simulation_document(simulation: Simulation, words: Wording) -> Document:
    say = words.say

    def percent(share: float) -> str:
        return say("{percent}%", percent=round(100 * share))

    def row(side: str | None) -> list[object]:
        low, high = map(percent, simulation.interval(side))
        figures = [wins := simulation.wins(side), percent(wins / simulation.games), f"{low} – {high}"]
        if side is None:
            return [say("A draw"), "", *figures, ""]
        last = [f"{each.mean:.0f}" for each in simulation.score_by_turn(side)][-1]
        return [words.side(side), words.term(LEVELS, simulation.levels[side]), *figures, last]

    games = words.language.count("{n} simulated game", "{n} simulated games", simulation.games)
    header = [words.language.show(SIDE_COLUMN), say("Level"), say("Wins"), say("Share")]
    header += [say("Interval at {percent}%", percent=CONFIDENCE), say("Mean score")]
    regions = [
        [words.region(name), words.side(words.view.owners[name]), percent(share)]
        for name, share in _changing_hands(simulation, words)[:_MOST_REGIONS]
    ]
    return [
        Heading(" — ".join(filter(None, (words.title(), games))), 1),
        *grid(header, [row(side) for side in (*simulation.levels, None)]),
        Paragraph(_verdict(simulation, words)),
        *section(
            say("The regions that change hands most"),
            grid([say("Region"), say("First owner"), say("Share of games")], regions),
        ),
    ]


def _verdict(simulation: Simulation, words: Wording) -> str:
    if side := simulation.favoured:
        return words.say("One side wins more often than luck would explain: {side}.", side=words.side(side))
    if simulation.wins(None) == simulation.games:
        return words.say("Every game is a draw.")
    return words.say("These games show no sure advantage for either side. More games would narrow the intervals.")


def _changing_hands(simulation: Simulation, words: Wording) -> list[tuple[str, float]]:
    kept = {name: simulation.holders[name].get(owner, 0) for name, owner in words.view.owners.items()}
    shares = [(name, 1 - games / simulation.games) for name, games in kept.items() if games < simulation.games]
    return sorted(shares, key=lambda each: -each[1])


def simulation_pictures(words: Wording, atlas: Atlas, simulation: Simulation) -> tuple[str, str, int]:
    """The chart of the score and the map of who holds what, as SVG, and the width at which to show that map."""
    from etatmajor.reports.campaign.map.canvas import Canvas  # --json does not pay for shapely
    from etatmajor.reports.campaign.map.geometry import Chart
    from etatmajor.reports.campaign.map.owners import holding_map

    scores = {side: simulation.score_by_turn(side) for side in simulation.levels}
    chart = score_chart(scores, words, words.say("A line is the mean. Its band holds eight games in ten."))
    return chart, *holding_map(Canvas(Chart(words.view.map, atlas), None), words, simulation)


def simulation_files(
    simulation: Simulation, words: Wording, atlas: Atlas, choice: MapChoice = ALL_MAPS
) -> dict[str, str | bytes]:
    """By file name. `words` has a view of the opening position."""
    from etatmajor.reports.typeset import to_png

    chart, owners, width = simulation_pictures(words, atlas, simulation)
    pictures = [Picture("score.png", words.say("The score by turn"))]
    files: dict[str, str | bytes] = {"score.svg": chart, "score.png": to_png(chart, 2 * WIDTH)}
    if choice.which != "none":
        pictures.append(Picture("map.png", words.say("Who holds what at the end")))
        files |= {"map.svg": owners, "map.png": to_png(owners, min(width, choice.width or width))}
    return {"report.md": to_markdown([*simulation_document(simulation, words), *pictures])} | files
