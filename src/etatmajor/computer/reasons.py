"""One sentence for each of the computer's orders. In each, `region` is where the order ends."""

from etatmajor.campaign import Posture, Way
from etatmajor.computer.assessment import Assessment
from etatmajor.computer.plan import Plan, Task
from etatmajor.core import Message


def reason(task: Task, plan: Plan, assessment: Assessment) -> Message:
    enemies = [f for f in assessment.stacks.get((assessment.enemy, task.end), ()) if f.key not in assessment.presence]
    if not task.moves:
        return _holding(task, assessment, bool(enemies))
    if enemies:
        return _attacking(task, plan, assessment, assessment.defence(enemies, task.end))
    if assessment.position.owners[task.end] != task.side:
        return _taking(task, assessment)
    return _moving(task, plan, assessment)


def _is_objective(region: str, assessment: Assessment) -> bool:
    return bool(assessment.settings.objectives.get(region))


def _in_danger(region: str, assessment: Assessment) -> bool:
    return assessment.exposure[assessment.side][region] >= 0.25


def _holding(task: Task, assessment: Assessment, is_shared: bool) -> Message:
    region = task.end
    if is_shared:
        return Message("It stands its ground in {region}, where an attack is not worth the risk.", region=region)
    if region not in assessment.fed[task.side]:
        return Message("It holds {region}, and cannot advance while it is out of supply.", region=region)
    if _is_objective(region, assessment):
        return Message("It guards {region}, which is an objective.", region=region)
    if assessment.is_prize(region):
        return _guarding(region, assessment)
    if not _in_danger(region, assessment):
        return Message("It waits in reserve in {region}.", region=region)
    if task.order and task.order.posture in (Posture.CAUTIOUS, Posture.REGULAR):
        return Message("It screens {region}, and will give way to a stronger enemy.", region=region)
    if task.formation.entrenched:
        return Message("It stays in its trenches in {region}.", region=region)
    return Message("It holds the line in {region}, and digs in.", region=region)


def _guarding(region: str, assessment: Assessment) -> Message:
    if any(region in regions for regions in assessment.settings.sudden_end.values()):
        return Message("It guards {region}, which its side cannot afford to lose.", region=region)
    if assessment.regions[region].stronghold:
        return Message("It guards the stronghold of {region}.", region=region)
    if assessment.regions[region].depot:
        return Message("It guards the depot in {region}.", region=region)
    return Message("It guards {region}, which its staff told it to take.", region=region)


def _attacking(task: Task, plan: Plan, assessment: Assessment, defence: float) -> Message:
    region, force = task.end, plan.ending_in(task.end)
    if not defence:  # by the campaign's settings
        return Message("It attacks {region}, where it expects no resistance.", region=region)
    percent = 5 * round(20 * sum(assessment.power(each.formation, region, each.flies) for each in force) / defence)
    if percent < 100:
        return Message("It probes {region}, to pin the enemy there or take the region if it leaves.", region=region)
    if others := tuple(sorted(each.formation.number for each in force if each is not task)):
        return Message(
            "It attacks {region} together with {others}, at about {percent}% of the defence's power.",
            region=region,
            others=others,
            percent=percent,
        )
    return Message("It attacks {region}, at about {percent}% of the defence's power.", region=region, percent=percent)


def _taking(task: Task, assessment: Assessment) -> Message:
    assert task.order
    region = task.end
    if task.order.by == Way.SEA:
        return Message("It lands in {region}, where no enemy has been seen.", region=region)
    if task.order.by == Way.AIR:
        return Message("It drops on {region}, where no enemy has been seen.", region=region)
    if _is_objective(region, assessment):
        return Message("It goes for {region}, an objective where no enemy has been seen.", region=region)
    return Message("It advances to take {region}, where no enemy has been seen.", region=region)


def _moving(task: Task, plan: Plan, assessment: Assessment) -> Message:
    assert task.order and task.formation.region
    start, region, side = task.formation.region, task.end, task.side
    if taken := [name for name in task.regions if assessment.position.owners[name] != side]:
        return Message("It takes {to} on its way to {region}.", to=taken[0], region=region)
    if start not in assessment.fed[side] and region in assessment.fed[side]:
        return Message("It goes back to {region}, to be in supply again.", region=region)
    if assessment.is_prize(region) and _in_danger(region, assessment):
        return Message("It goes to defend {region}, which the enemy could reach.", region=region)
    if task.order.by == Way.SEA:
        return Message("It sails to {region}, where it is needed more.", region=region)
    if _in_danger(region, assessment) and any(each.formation.region != start for each in plan.ending_in(region)):
        return Message("It joins its friends in {region}, to fight as one force.", region=region)
    if _in_danger(start, assessment) and assessment.threat[side][region] < 0.8 * assessment.threat[side][start]:
        return Message("It falls back to {region}, where it is less exposed.", region=region)
    if _in_danger(region, assessment):
        return Message("It moves to {region}, to cover that part of the front.", region=region)
    if assessment.is_prize(region):
        return Message("It goes to guard {region}.", region=region)
    return Message("It marches to {region}, on its way to the front.", region=region)
