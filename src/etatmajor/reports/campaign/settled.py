"""The battles that were settled between two turns: in full for a report, and in a line for a mail."""

from collections.abc import Iterable, Sequence

from etatmajor.campaign import Code
from etatmajor.campaign.model.keys import side_of
from etatmajor.campaign.model.records import SettledBattle
from etatmajor.campaign.model.rulings import CampaignRuling, is_loss
from etatmajor.reports.campaign.rulings import in_result_order
from etatmajor.reports.campaign.sentences import is_worth_telling, sentence
from etatmajor.reports.campaign.wording import Wording, capital
from etatmajor.reports.document import Bullets, Document, Heading, section

_MOST_IN_A_MAIL = 5


def told_of(battle: SettledBattle, words: Wording) -> list[CampaignRuling]:
    """Its rulings in order, without the workings, which the battle's own report has."""
    told = (ruling for ruling in in_result_order(battle.rulings) if is_worth_telling(ruling, words))
    return [ruling for ruling in told if ruling.code not in (Code.POWER, Code.LAPSED, Code.TIE)]


def points_lost(rulings: Iterable[CampaignRuling], side: str | None = None) -> int:
    losses = filter(is_loss, rulings)
    return sum(each.facts["total"] for each in losses if side in (None, side_of(str(each.about))))


def settled_section(title: str, battles: Sequence[SettledBattle], words: Wording) -> Document:
    blocks: Document = []
    for battle in battles:
        name = words.battle(battle.id)
        blocks += [Heading(name, 3), Bullets([sentence(ruling, words) for ruling in told_of(battle, words)])]
    return section(title, blocks)


def result_sentence(battle: SettledBattle, words: Wording) -> str:
    region = words.region(battle.region)
    if battle.winner:
        return words.say("The battle of {region} is won by {side}.", region=region, side=words.the_side(battle.winner))
    if battle.abandoned:
        return words.say("The battle of {region} is abandoned.", region=region)
    return words.say("The battle of {region} is a draw.", region=region)


def consequences(rulings: Sequence[CampaignRuling], words: Wording) -> list[str]:
    """What a result did to each formation that the reader knows, in a few words."""
    said: dict[str, list[str]] = {}
    for ruling in in_result_order(rulings):
        if ruling.about and (text := _briefly(ruling, words)):
            said.setdefault(ruling.about, []).append(text)
    return [capital(f"{words.subject(key)} {words.language.join(texts)}.") for key, texts in said.items()]


def _briefly(ruling: CampaignRuling, words: Wording) -> str:
    match ruling.code:
        case Code.LOST | Code.LOST_FOR_GOOD:
            return words.language.count("loses {n} point", "loses {n} points", ruling.facts["total"])
        case Code.RETREATED:
            return words.say("falls back to {to}", to=words.region(ruling.facts["to"]))
        case Code.PURSUED | Code.RAN_DOWN:
            return words.say("pursues to {to}", to=words.region(ruling.facts["to"]))
        case Code.DESTROYED | Code.GARRISON_FELL:
            return words.say("is destroyed")
        case Code.TRAPPED:
            return words.say("is trapped")
    return ""


def mail_lines(battles: Sequence[SettledBattle], words: Wording, officer: str | None = None) -> list[str]:
    """An officer is told only of the battles that he or she fought."""
    own = [battle for battle in battles if officer is None or officer in battle.officers.values()]
    lines = [
        " ".join([result_sentence(battle, words), *consequences(battle.rulings, words)])
        for battle in own[:_MOST_IN_A_MAIL]
    ]
    if (more := len(own) - len(lines)) > 0:
        lines.append(words.language.count("The report has {n} more battle.", "The report has {n} more battles.", more))
    return [words.say("Since the last turn:"), *lines] if lines else []
