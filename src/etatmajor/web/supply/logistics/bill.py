"""The Bill view: pick who moves, fires and fights, see what it costs, and pay."""

import hashlib

from etatmajor import supply
from etatmajor.core import InputError, Message, is_number, refusal
from etatmajor.reports.supply.logistics import bill as report
from etatmajor.reports.supply.words import Words
from etatmajor.store.documents.boards import Board
from etatmajor.supply import Bill, Expense, Position
from etatmajor.supply.logistics.spending.expenses import KINDS, checked, objection
from etatmajor.web.common.forms import Form
from etatmajor.web.common.pages import Data, causes, html, language
from etatmajor.web.supply.fields import named
from etatmajor.web.supply.logistics.plan import Plan
from etatmajor.web.supply.logistics.view import Answer, Question, View


def _answer(question: Question) -> Answer:
    board, side, form = question.board, question.side, question.form
    # Once a plan is paid, the page keeps it with the boards before and after, so that Undo brings the plan back.
    now, (before, after) = _key(board), form["paid"].partition(" ")[::2]
    if question.done and form["do"] == "pay":
        before, after = form["board"], now
    editing = any(form[name] for name in ("tap_hex", "start", "edit_plan", "name", "changed"))
    if now == after and not editing:
        return Answer(
            {"paid": True, "kinds": named(report.KINDS)}, kept={"plan": form["plan"], "paid": f"{before} {after}"}
        )
    packed, errors = "" if before and now != before else form["plan"], []
    try:
        plan = Plan.unpacked(packed)
    except InputError as error:
        plan, packed, errors = Plan(), "", causes(error)
    try:
        _edit(plan, board.position, side, form)
        packed = plan.packed()
    except InputError as error:
        plan, errors = Plan.unpacked(packed), causes(error)
    kept = {"plan": packed, "drags": "yes" if plan.current.kind == "fuel" else ""}
    kept["paid"] = form["paid"] if now == before and not editing else ""
    return _shown(board, side, plan, errors)._replace(kept=kept)


def _shown(board: Board, side: str, plan: Plan, errors: list[str]) -> Answer:
    words, bill = Words(board.position, language()), None
    try:
        bill = _bill(board, side, plan)
    except InputError as error:  # the board has changed under the plan
        errors += causes(error)
    organic = any(each.formation and each.load for each in board.position.sides[side].transports.values())
    context: Data = {
        "kinds": named(report.KINDS),
        "expenses": [_expense(number, plan, bill, words) for number in range(len(plan.expenses))],
        "problems": errors,
        "organic": organic or plan.spare_organic,
        "spare_organic": plan.spare_organic,
        "board": _key(board),
    }
    if not bill or not any(expense.units for expense in plan.expenses):
        return Answer(context)
    context |= {
        "verdict": list(report.verdict(bill, words)),
        "grade": "unpaid" if bill.unpaid else "stocks" if bill.stocks else "paid",
        "left": html(report.left_document(bill, words)),
        "amount": words.sp(sum(bill.spent.values())),
        "payable": bill.position != board.position,
    }
    return Answer(context, report.bill_routes(bill, words), plan.current.units)


def _expense(number: int, plan: Plan, bill: Bill | None, words: Words) -> Data:
    expense, charge = plan.expenses[number], bill.charges[number] if bill else None
    grades = {**dict.fromkeys(charge.stocks, "stocks"), **dict.fromkeys(charge.unpaid, "unpaid")} if charge else {}
    return {
        "number": str(number),
        "kind": expense.kind,
        "title": words.show(report.KINDS[expense.kind]),
        "price": report.price(charge, words) if charge and expense.units else "",
        "active": number == plan.active,
        "units": [(name, grades.get(name, ""), expense.to.get(name)) for name in expense.units],
        "payments": html(report.charge_document(charge, words)) if charge else "",
    }


def _edit(plan: Plan, position: Position, side: str, form: Form) -> None:
    if form["start"] in KINDS:
        plan.start(next(kind for kind in KINDS if kind == form["start"]))
    if form["changed"] == "spare_organic":
        plan.spare_organic = bool(form["spare_organic"])
    if form["name"]:
        plan.add(checked(position, side, [Expense(plan.current.kind, [form["name"]])])[0].units)
    match form["edit_plan"].split(" ", 1):
        case ["open", number] if is_number(number) and int(number) < len(plan.expenses):
            plan.active = int(number)
        case ["remove", name]:
            plan.remove([name])
        case ["delete"]:
            plan.delete()
        case ["raise"]:
            plan.raise_expense()
        case ["clear"]:
            plan.expenses, plan.active = Plan().expenses, 0
    if form["tap_hex"] and form["tap_unit"]:
        _tap(plan, position, side, form)


def _tap(plan: Plan, position: Position, side: str, form: Form) -> None:
    """A tap takes a stack in or out. A drag sends its units that are in the move and not sent yet, or else all."""
    kind, chosen = plan.current.kind, plan.current.units
    stack = [unit for unit in position.sides[side].units.values() if unit.hex == form["tap_hex"]]
    able = [unit.name for unit in stack if not objection(kind, unit)]
    if not stack:
        raise refusal(Message("no unit of this side is in that hex"))
    if not able:
        checked(position, side, [Expense(kind, [unit.name for unit in stack])])  # which says why
    if form["drop_hex"] and kind == "fuel":
        waiting = [name for name in able if name in chosen and name not in plan.current.to]
        [move] = checked(position, side, [Expense(kind, (), dict.fromkeys(waiting or able, form["drop_hex"]))])
        plan.add(move.units, position.hex(form["drop_hex"]))
    elif set(able) <= set(chosen):
        plan.remove(able)
    else:
        plan.add(able)


def _bill(board: Board, side: str, plan: Plan) -> Bill:
    return supply.bill(board.position, side, plan.expenses, spare_organic=plan.spare_organic)


def _pay(board: Board, form: Form) -> Board:
    bill = _bill(board, board.side(form["side"], strict=True), Plan.unpacked(form["plan"]))
    return board.played(bill.position, Message("payment of {tokens}T", tokens=sum(bill.spent.values())))


def _key(board: Board) -> str:
    return hashlib.sha256(board.data["pieces"].encode()).hexdigest()[:12]


VIEW = View(Message("Bill"), "supply/logistics/bill.html", _answer, {"pay": _pay})
