"""A report opens on its reader's own formations, and tells of the battles settled since the last turn."""

import json
import re

import pytest

from etatmajor import store
from etatmajor.campaign import Result
from etatmajor.formats.campaign import parse_orders, parse_position
from etatmajor.reports.language import Language
from etatmajor.store.club import accounts
from etatmajor.store.club.models import Delivery
from etatmajor.store.club.solo import games, scenarios
from etatmajor.store.powers import change_settings
from etatmajor.store.reporting import report_files
from tests.campaign.front import edited
from tests.web import solo
from tests.web.table import Table
from tests.web.test_accounts import MAIL

pytestmark = pytest.mark.slow
FIRST, SECOND = "reports/?turn=1941-11-01", "reports/?turn=1941-11-15"


def texts(visitor, selector, path="reports/"):
    return visitor.texts(path, selector)


def settle(**result):
    with store.writing("club") as journal:
        store.enter_result(journal, Result("2-1", **{"winner": "axis", "lost": {"axis": 300, "allies": 770}} | result))


def edit(kind, **values):
    with store.writing("club") as journal:
        store.use_power(journal, kind, "a slip", **values)


@pytest.fixture
def fought(table):
    """Allies 53 loses battle 2-1 and falls back to 3. In the next turn it goes on to 4."""
    table.fight()
    settle()
    table.orlov.send("map/text/", text="53 cautious A 4")
    table.umpire.send("desk/publish/")
    return table


def test_a_formation_has_its_battle_and_then_its_turn(fought):
    assert texts(fought.orlov, "#own .timeline li") == [
        "The battle of 2 Saint-Lô is won by the Axis.",
        "Allies 53 bears 770 of the 770 points lost and recovers 77: 485 H + 208 M = 693 (C25).",
        "Allies 53 falls back from 2 Saint-Lô to 3 Côte-d'Or, the safest open neighbour (C22).",
        "Order: Cautious – A – 4",
        "It moves: 3 Côte-d'Or → 4 Vyazma.",
    ]
    assert texts(fought.orlov, "#own .tags") == ["Defeat Moved"]
    assert texts(fought.orlov, "#own .strength") == ["1307 / 2000 −693"]
    assert set(json.loads(texts(fought.orlov, "#focus")[0])) == {"2", "3", "4"}
    assert texts(fought.orlov, ".front .lived .name b") == ["Allies 54"]
    assert texts(fought.orlov, "#own .timeline .kicker", FIRST) == ["During the turn", "After the turn"]


def test_to_do_sums_up_the_report_with_the_battle_that_came_before_the_turn(fought):
    assert texts(fought.orlov, ".told-lines p", "") == [
        "Defeat Moved −693",
        "The battle of 2 Saint-Lô is won by the Axis.",
        "Allies 53 falls back from 2 Saint-Lô to 3 Côte-d'Or, the safest open neighbour (C22).",
        "It moves: 3 Côte-d'Or → 4 Vyazma.",
    ]


def test_the_computers_replacements_are_told_to_their_side_alone(fought):
    with store.writing("club") as journal:
        change_settings(journal, {"replacements": {"allies": 100}}, "a gift")
        store.use_power(journal, "computer-side", side="allies")
        store.use_power(journal, "computer-level", side="allies", level="easy")
        store.advance(journal)
        store.advance(journal)
    assert "Allies 53 receives 100 replacement points." in texts(fought.orlov, "#own .timeline li")
    assert "receives" not in fought.chief.read("reports/")


def test_a_formations_history_has_the_dice_before_their_result(table):
    table.fight()
    with store.writing("club") as journal:
        store.settle_by_dice(journal, "2-1", reason="no time")
    power, dice, result, *_ = texts(table.falke, ".timeline ul > li", "records/formations/axis/180/")
    assert ("has a power of" in power, "The dice of" in dice, "(C22)" in result) == (True, True, True)


def test_the_enemys_losses_and_retreat_stay_secret(fought):
    for path in (FIRST, SECOND, "reports/bbcode/"):
        assert "= 270" in (page := re.sub("[0-9a-f]{64}", "", fought.chief.read(path)))  # less the dice's hashes
        assert [secret for secret in ("693", "770", "1307", "falls back", "Orlov") if secret in page] == []
    assert texts(fought.umpire, ".clash .versus p") == ["Axis −270", "Allies −693"]
    assert texts(fought.chief, ".clash .versus p") == ["Axis −270", "Allies"]


def test_a_staff_has_its_whole_side_and_an_umpire_has_a_front_open(fought):
    assert texts(fought.chief, "#own .name b") == ["Axis 180", "Axis 12"]
    assert "It holds in 6 Brest." in texts(fought.graf, "#own .timeline li")
    assert texts(fought.umpire, "#own") == []
    assert len(texts(fought.umpire, ".front[open] .lived")) == 4


def test_the_files_and_the_bbcode_have_the_battle_before_the_moves(fought):
    with store.reading("club") as journal:
        files = dict(report_files(journal, store.outcome_at(journal), Language(), "allies"))
    for text in (fought.stavka.read("reports/bbcode/"), files["allies/report.md"], files["allies/report.bbcode"]):
        parts = ("Warnings of dissolution", "Battles settled since the last turn", "= 693", "falls back", "Moves")
        assert sorted(parts, key=text.index) == list(parts)


@MAIL
def test_the_mail_tells_each_reader_of_his_own_battles(fought):
    fought.tick()
    mails = {each.address.partition("@")[0]: each.body for each in Delivery.objects.all()}
    said = "The battle of 2 Saint-Lô is won by the Axis. Allies 53 loses 693 points and falls back to 3 Côte-d'Or."
    assert f"Since the last turn:\n{said}" in mails["orlov"]
    assert "Axis 180 loses 270 points." in mails["chief"]
    assert "693" not in mails["chief"]
    assert "Since the last turn" not in mails["graf"]


def test_a_result_that_was_undone_or_rolled_back_is_left_out(table):
    table.fight()
    with store.writing("club") as journal:
        start = journal.last.number
    settle(lost={"axis": 100})
    with store.writing("club") as journal:
        store.undo(journal, "a slip")
    settle(lost={"axis": 200})
    with store.writing("club") as journal:
        store.advance(journal)
        store.roll_back(journal, start, "a slip")
    settle(lost={"axis": 300})
    table.umpire.send("desk/publish/")
    assert texts(table.falke, "#own .strength") == texts(table.falke, "#own .strength", FIRST) == ["1730 / 2000 −270"]


def test_a_destroyed_or_renumbered_formation_keeps_its_story(table):
    table.fight()
    settle(lost={"axis": 300, "allies": 2000}, winner=None)
    edit("rename", formation="axis/180", number=7)
    edit("disband", formation="allies/53")
    table.umpire.send("desk/publish/")
    assert texts(table.falke, "#own .name b") == ["Axis 7"]
    assert texts(table.falke, "#own .strength") == ["1730 / 2000 −270"]
    assert texts(table.orlov, "#own .name") == ["Allies 53 No winner Gone"]


def test_a_solo_report_has_the_battles_that_ended_its_turn(empty_site):
    table = Table()
    owner = accounts.find_person("graf")
    scenario = scenarios.add_scenario(owner, parse_position(solo.TOML), {}, "Small")
    game = f"/c/{games.start_game(owner, scenario, 'axis', 'easy', 3)}/"
    table.graf.send(f"{game}map/text/", text=solo.ATTACK)
    table.graf.send(game)
    assert "After the turn" in texts(table.graf, "#own .timeline .kicker", f"{game}reports/")
    assert texts(table.graf, ".front .lived", f"{game}reports/") == []  # all of them are the player's own


def test_the_warning_of_dissolution_goes_once_there_is_an_order(empty_site):
    table = Table(edited(('"Graf"', '"Graf", idle = 4')))
    table.fight()
    warning = "Axis 12 will be dissolved after 1 more turn without an order (C5)."
    assert texts(table.graf, ".lead p:not(.buttons)") == texts(table.chief, ".lead p:not(.buttons)") == [warning]
    assert texts(table.falke, ".lead") == []
    table.graf.send("map/text/", text="12 brave A hold")
    assert texts(table.graf, ".lead") == []


def test_a_refused_order_is_told_with_its_formation(table):
    with store.writing("club") as journal:
        store.post(journal, "axis", parse_orders("12 brave A 99\n77 brave A 1", "axis", journal.position))
        store.advance(journal)
    assert texts(table.graf, "#own .tags") == ["Order refused"]
    assert [table.graf.read("reports/").count(text) for text in ("12 brave A 99", "77 brave A 1")] == [1, 1]
