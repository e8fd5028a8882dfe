"""The views of the Logistics tab, in the order of their buttons."""

from etatmajor.web.common.pages import Data, language
from etatmajor.web.supply.logistics import actions, bill, breakout, haul, ledger
from etatmajor.web.supply.logistics.view import Question

VIEWS = {
    "bill": bill.VIEW,
    "haul": haul.VIEW,
    "actions": actions.VIEW,
    "breakout": breakout.VIEW,
    "ledger": ledger.VIEW,
}
ACTIONS = {name: action for view in VIEWS.values() for name, action in view.actions.items()}


def show(question: Question) -> tuple[Data, Data]:
    """The panel's context, and what the script draws and keeps."""
    name = question.form["view"] if question.form["view"] in VIEWS else next(iter(VIEWS))
    answer = VIEWS[name].answer(question)
    views = [(key, language().show(view.label)) for key, view in VIEWS.items()]
    context = {**answer.context, "views": views, "view": name, "view_template": VIEWS[name].template}
    return context, {"view": name, "routes": answer.routes, "chosen": answer.chosen, "kept": answer.kept}
