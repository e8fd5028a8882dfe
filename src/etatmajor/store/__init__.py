"""A campaign kept in a database: an append-only journal, and every operation on it.

    with store.writing("club", author="Ann") as journal:
        store.advance(journal)

This is the only package that writes the database. Importing it does not import Django.
"""

from etatmajor.store.battles import (
    call_umpire,
    choose,
    declare_pursuit,
    enter_result,
    offer_ceasefire,
    preview_result,
    sign_of_life,
    step_in,
)
from etatmajor.store.by_dice import preview_by_dice, settle_by_dice
from etatmajor.store.campaigns import campaign_names, create
from etatmajor.store.computer import prepare
from etatmajor.store.due_battles import offer_dice, pick_battle, roll_due_battles
from etatmajor.store.history import outcome_at, roll_back, undo
from etatmajor.store.journal import Journal, reading, writing
from etatmajor.store.journal.dice import known_secrets, replace_secret
from etatmajor.store.journal.exports import export, export_side, restore, write_export
from etatmajor.store.journal.verification import verify
from etatmajor.store.ledger import formation_history, services
from etatmajor.store.orders import enter_orders, lock, post, reopen, withdraw_post
from etatmajor.store.powers import use_power
from etatmajor.store.turns import advance, overrule, preview, rule_ahead
from etatmajor.store.visibility import log, status

__all__ = [
    "Journal",
    "advance",
    "call_umpire",
    "campaign_names",
    "choose",
    "create",
    "declare_pursuit",
    "enter_orders",
    "enter_result",
    "export",
    "export_side",
    "formation_history",
    "known_secrets",
    "lock",
    "log",
    "offer_ceasefire",
    "offer_dice",
    "outcome_at",
    "overrule",
    "pick_battle",
    "post",
    "prepare",
    "preview",
    "preview_by_dice",
    "preview_result",
    "reading",
    "reopen",
    "replace_secret",
    "restore",
    "roll_back",
    "roll_due_battles",
    "rule_ahead",
    "services",
    "settle_by_dice",
    "sign_of_life",
    "status",
    "step_in",
    "undo",
    "use_power",
    "verify",
    "withdraw_post",
    "write_export",
    "writing",
]
