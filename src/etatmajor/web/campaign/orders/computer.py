"""The page on which a player hands formations to the computer and takes them back, and a staff directs it (C31)."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse

from etatmajor.campaign import NEUTRAL, Formation
from etatmajor.campaign.editing.computer import require_computer
from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.reports.campaign.standing_orders import directive_sentence
from etatmajor.reports.campaign.wording import LEVELS
from etatmajor.store.club import handover
from etatmajor.store.club.viewer import Viewer
from etatmajor.web.campaign.open_turn import formation_rows
from etatmajor.web.campaign.visit import PLAYERS, Visit, campaign_page
from etatmajor.web.common.pages import Data, Fields, choice_field, say, ticks_field


def computer_summary(visit: Visit) -> dict[str, Any] | None:
    """For the To do page: what it does for the side, less the reader's own formations, which are listed above."""
    viewer, seen = visit.viewer, visit.own_words.view
    played = [each for each in seen.formations.values() if computer_plays(each, seen.settings)]
    if not played:
        return None
    others = [each for each in played if each.key in visit.left_to_computer and not viewer.owns(each)]
    directive = viewer.books.directive(viewer.own_side)
    return {"directive": directive_sentence(directive, visit.own_words), "rows": formation_rows(visit, others)}


@campaign_page(PLAYERS)
def computer_page(visit: Visit) -> HttpResponse:
    viewer, seen = visit.viewer, visit.own_words.view
    require_computer(seen.settings)
    mine = [each for each in seen.formations.values() if viewer.may_order(each) and not each.territorial]
    mine.sort(key=lambda each: (not viewer.owns(each), each.officer or ""))
    played = [each.key for each in mine if computer_plays(each, seen.settings)]
    ticks = ticks_field(
        say("The computer plays these formations"), [(each.key, _label(visit, each)) for each in mine], played
    )

    def act(viewer: Viewer, data: Data) -> None:
        changed = set(played) ^ set(data["formations"])
        handover.hand_over(viewer, {each.key: each.key in data["formations"] for each in mine if each.key in changed})
        if "level" in data:
            aim, _, region = data["aim"].partition("\t")
            handover.set_directive(viewer, data["level"], aim, region or None)
        if not viewer.written:
            messages.success(visit.request, say("Nothing has changed."))

    intro = say(
        "The computer orders each ticked formation that has no order and no standing order, so you can still give one "
        "in any turn. It sees only what your side sees, and the enemy is not told."
    )
    return visit.action(
        say("Hand over to the computer"),
        {"formations": ticks, **(_directive_fields(visit) if viewer.is_staff else {})},
        act,
        edits=True,
        intro=intro,
        submit=say("Save"),
        back=visit.url("overview"),
        links=_shortcuts(visit) if viewer.is_staff and not viewer.solo else [],
    )


def _label(visit: Visit, formation: Formation) -> str:
    words = visit.own_words
    officer = (formation.officer or say("the staff")) if visit.viewer.is_staff and not visit.viewer.solo else ""
    return " · ".join(
        filter(None, (str(formation.number), words.kind(formation), words.region(formation.region), officer))
    )


def _directive_fields(visit: Visit) -> Fields:
    words, side = visit.own_words, visit.viewer.own_side
    directive, owners = visit.viewer.books.directive(side), words.view.owners
    levels = [(name, words.term(LEVELS, name).capitalize()) for name in LEVELS]
    targets = [name for name, owner in owners.items() if owner not in (side, NEUTRAL) or name == directive.take]
    aims = [
        ("free", say("Free: it chooses its own targets")),
        ("hold", say("Hold: it stays out of the enemy's regions")),
        *((f"take\t{name}", say("Take {region}", region=words.region(name))) for name in targets),
    ]
    aim = f"take\t{directive.take}" if directive.take else "hold" if directive.hold else "free"
    return {
        "level": choice_field(say("Level"), levels, initial=directive.level, widget=forms.RadioSelect),
        "aim": choice_field(say("Aim"), aims, initial=aim),
    }


def _shortcuts(visit: Visit) -> list[tuple[str, str]]:
    names = {
        "computer-unplayed": say("Hand over all that no one plays"),
        "computer-officer": say("Replace an absent officer"),
        "computer-side": say("Hand over the whole side"),
        "computer-return-side": say("Take everything back"),
    }
    return [(visit.url("staff power", kind, side=visit.viewer.own_side), name) for kind, name in names.items()]
