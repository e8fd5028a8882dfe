"""A battle's odds, for a position file and a stored campaign alike."""

from dataclasses import asdict

from etatmajor.campaign import Odds, Position, odds, view
from etatmajor.campaign.advice import estimated_odds
from etatmajor.campaign.aftermath.result_checks import find_battle
from etatmajor.cli.language import language
from etatmajor.cli.output import finish
from etatmajor.reports.campaign.by_dice import odds_report
from etatmajor.reports.campaign.wording import Wording


def odds_for(position: Position, battle: str, side: str | None) -> Odds:
    return estimated_odds(view(position, side), battle) if side else odds(position, battle)


def print_odds(position: Position, battle: str, side: str | None, as_json: bool) -> None:
    found, sheet = odds_for(position, battle, side), find_battle(position, battle).sheet
    words = Wording(view(position, side), language())
    finish({}, {"battle": sheet.id, **asdict(found)} if as_json else odds_report(sheet, found, words))
