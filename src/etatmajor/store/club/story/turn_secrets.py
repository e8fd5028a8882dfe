"""What the gazette never says: losses, who led each force, and where the armies stood."""

from collections import Counter
from collections.abc import Sequence

from etatmajor.campaign.model.keys import battle_subject, side_of
from etatmajor.reports.campaign.story.facts import TurnSecrets
from etatmajor.store.club.story.chapters import Chapter, Data, Summaries
from etatmajor.store.journal import Journal


def secrets_of(journal: Journal, wanted: Sequence[Chapter]) -> list[TurnSecrets]:
    return _secrets.of(journal, wanted)


def _blobs(chapter: Chapter) -> list[str]:
    return [chapter.steps[0].state, chapter.steps[-1].state, *(step.outcome for step in chapter.steps if step.outcome)]


def _secret(chapter: Chapter, blobs: list[Data]) -> TurnSecrets:
    first, last, *records = blobs
    losses, battle_losses, fighters, present = Counter[str](), {}, {}, list[str]()
    for step, record in zip((step for step in chapter.steps if step.outcome), records, strict=True):
        by_side = Counter[str]()
        for ruling in record["rulings"]:
            if ruling["about"] and "materiel" in ruling["facts"]:  # `is_loss`, on the stored JSON
                losses[ruling["about"]] += ruling["facts"]["total"]
                by_side[side_of(ruling["about"])] += ruling["facts"]["total"]
        present += [f"{side}/{name}" for side, names in record["participation"].items() for name in names]
        if record["result"]:
            battle_losses[step.subject] = by_side
            fighters[step.subject] = {key: record["officers"].get(key) for key in record["fighters"]}
    strengths = Counter[tuple[str, str]]()
    for side, army in last["position"]["formations"].items():
        for each in (each for each in army.values() if "region" in each):  # or it is at sea
            strengths[str(each["region"]), side] += each["men"] + each["materiel"]
    had = {battle_subject(sheet["date"], name): sheet["points"] for name, sheet in first["position"]["battles"].items()}
    names = {
        f"{side}/{number}": each["name"]
        for state in (first, last)
        for side, army in state["position"]["formations"].items()
        for number, each in army.items()
        if each.get("name")
    }
    return TurnSecrets(losses, battle_losses, had, fighters, names, tuple(present), strengths)


_secrets = Summaries(_blobs, _secret)
