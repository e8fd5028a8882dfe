"""What a rollback drops, and what it keeps."""

from collections.abc import Sequence

from etatmajor.campaign import Order, Refusal
from etatmajor.campaign.model.records import Notice, RollbackPlan
from etatmajor.reports.campaign.journal import notice_sentence
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.document import Bullets, Document, Paragraph, bullets, section


def rollback_report(plan: RollbackPlan, words: Wording) -> Document:
    say = words.say
    lapsed = [lapsed_sentence(order, refusal, words) for order, refusal in plan.lapsed]
    kept = [say("Orders for the turn of {turn}: {count}", turn=words.turn(plan.turn), count=plan.orders)]
    if plan.later_orders:
        kept.append(
            say("Orders for later turns, to be checked again when those open: {count}", count=plan.later_orders)
        )
    if plan.officers:
        kept.append(say("Officers invited since: {names}", names=[officer.name for officer in plan.officers]))
    return [
        *section(say("What is dropped"), _steps(plan.dropped, words) or [Paragraph(say("No change is dropped."))]),
        *section(say("Orders that no longer count"), bullets(lapsed)),
        *section(say("What was undone, and comes back"), _steps(plan.restored, words)),
        *section(say("What is kept"), [Bullets(kept)]),
    ]


def lapsed_sentence(order: Order, refusal: Refusal, words: Wording) -> str:
    values = {"side": words.side(order.side), "order": words.order(order), "cause": refusal.cause, "rule": refusal.rule}
    return words.say("{side} {order} no longer counts: {cause} ({rule})", **values)


def step_line(step: Notice, words: Wording) -> str:
    return f"{step.number} · {words.turn(step.turn)} · {notice_sentence(step, words)}"


def _steps(steps: Sequence[Notice], words: Wording) -> Document:
    return [Bullets([step_line(step, words) for step in steps])] if steps else []
