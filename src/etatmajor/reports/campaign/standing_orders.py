"""C31 in words: the standing orders with their routes, what the computer plays, and its suggestions as a file."""

from collections.abc import Iterable, Mapping

from etatmajor.campaign import Order, StandingOrder, advice
from etatmajor.campaign.advice import March
from etatmajor.campaign.model.standings import Directive
from etatmajor.campaign.turn.absence import computer_plays
from etatmajor.campaign.turn.standing import as_order
from etatmajor.core import Message
from etatmajor.reports.campaign.wording import AIMS, LEVELS, Wording
from etatmajor.reports.document import Bullets, Document, bullets


def route_sentence(march: March, goal: str, words: Wording) -> str:
    if not march.route:
        return words.say("No friendly route leads to {to} now, so it waits.", to=words.region(goal))
    route = " → ".join(map(words.region, march.route))
    if march.halts:
        return words.say(
            "Route: {route}. It stops short of the enemy, in {region}.", route=route, region=words.region(march.halts)
        )
    return words.say("Route: {route}.", route=route)


def standing_list(standing: Mapping[str, StandingOrder], words: Wording) -> Document:
    marches, lines = advice.marches(words.view, standing), []
    for key, formation in words.view.formations.items():
        if order := standing.get(key):
            line = words.labelled(words.formation(key), words.order_body(as_order(formation, order)))
            lines.append(
                f"{line}. {route_sentence(marches[key], order.to, words)}"
                if order.to and key in marches
                else f"{line}."
            )
    return [Bullets(lines + unheard_sentences(standing, words))] if lines else []


def unheard_sentences(standing: Mapping[str, StandingOrder], words: Wording) -> list[str]:
    """What the staff is told: one sentence, or none."""
    turns = words.view.settings.standing_turns
    names = [words.formation(key) for key, order in standing.items() if order.turns >= turns]
    told = Message(
        "On a standing order for {turns} turns or more, with no word from the officer (C31): {formations}.",
        turns=turns,
        formations=names,
    )
    return [words.language.show(told)] if names else []


def directive_sentence(directive: Directive, words: Wording) -> str:
    aim: Message = AIMS["hold" if directive.hold else "free"]
    if directive.take:
        aim = Message("take {region}", region=words.region(directive.take))
    return words.say("Level: {level}. Aim: {aim}.", level=words.term(LEVELS, directive.level), aim=aim)


def computer_list(directives: Mapping[str, Directive], words: Wording) -> Document:
    seen, lines = words.view, []
    for side, directive in directives.items():
        if numbers := [
            f.number for f in seen.formations.values() if f.side == side and computer_plays(f, seen.settings)
        ]:
            played = words.say("For {side}, it plays: {numbers}.", side=words.side(side), numbers=numbers)
            lines.append(f"{played} {directive_sentence(directive, words)}")
    return bullets(lines)


def orders_file(orders: Iterable[Order], words: Wording) -> str:
    """Each with its reason as a comment. It reads back as those orders."""
    return "".join(f"{words.order(order):<32}  # {' '.join(words.reason(order).split())}\n" for order in orders)
