"""A battle's page in each of its stages, and the lists of battles."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from selectolax.lexbor import LexborHTMLParser

from etatmajor import store
from etatmajor.campaign import Result
from etatmajor.formats.campaign import parse_orders
from tests.campaign.front import edited
from tests.web.crawler import crawl
from tests.web.table import Table, form_values
from tests.web.test_battles import PNG, WON

pytestmark = pytest.mark.slow


def texts(visitor, selector, path="battles/2-1/"):
    return visitor.texts(path, selector)


def lead(visitor):
    """The stage, what the page leads with, and its buttons."""
    page = LexborHTMLParser(visitor.get("battles/2-1/").content)
    first = page.css_first(".steps ~ section, #turn-files")
    return (
        page.css_first("[aria-current=step]").text(),
        first.css_first("h2").text(),
        [each.attributes["href"].split("/")[-2:][0] for each in first.css("p.buttons a")],
    )


def send_file(visitor, name, turn):
    form = LexborHTMLParser(visitor.get("battles/2-1/").content).css_first("form.upload")
    sent = {"file": SimpleUploadedFile(name, name.encode()), "game_turn": turn}
    assert visitor.client.post(form.attributes["action"], form_values(form) | sent).status_code == 302


def test_each_reader_is_led_from_the_sheet_to_the_result(table):
    table.fight()
    assert [lead(each) for each in (table.falke, table.orlov, table.chief, table.umpire)] == [
        ("Setting up", "You host this game", ["#turn-files", "#talk", "report"]),
        ("Setting up", "Your opponent sets the game up", ["#talk", "report"]),
        ("Setting up", "The commanders are setting the game up", ["choices"]),
        ("Setting up", "The commanders are setting the game up", ["settle"]),
    ]
    send_file(table.falke, "buy.txt", 0)
    assert (lead(table.orlov)[0], len(texts(table.orlov, ".card > .setup"))) == ("Setting up", 1)
    send_file(table.orlov, "bought.txt", 0)
    send_file(table.falke, "first.txt", 12)
    assert lead(table.orlov)[:2] == ("Playing", "Turn 12 of 25, your move")
    assert texts(table.orlov, ".due .alert", "battles/") == ["Turn 12 of 25, your move"]
    assert all("Saint-Lô · Turn 12 of 25, your move" in table.orlov.read(path) for path in ("", "/"))
    assert "Turn 12 of 25, next file from: Allies" in table.umpire.read("desk/")
    assert texts(table.falke, ".due", "battles/") == []
    send_file(table.orlov, "last.txt", 25)
    assert lead(table.falke) == ("Ending", "The last turn has come", ["file", "report"])
    for commander in (table.falke, table.orlov):
        commander.send("battles/2-1/file/", file=SimpleUploadedFile("end.txt", b"x"))
        assert lead(commander)[1] == "The umpire has your last file"
    assert lead(table.umpire)[1:] == ("Both sides have handed in their files", ["settle"])
    table.falke.send("battles/2-1/report/", **WON)
    assert lead(table.orlov) == ("Ending", "Is this result right?", ["confirm", "dispute"])
    assert texts(table.orlov, ".total .danger") == ["−1000", "−200"]
    table.orlov.send("battles/2-1/confirm/")
    assert [lead(each)[1] for each in (table.falke, table.orlov, table.umpire)] == [
        "A victory",
        "A defeat",
        "Victory: Axis",
    ]


def test_a_file_to_play_comes_before_the_forces_even_on_the_last_turn(table):
    table.fight()
    assert [len(texts(each, "details #turn-files")) for each in (table.falke, table.orlov)] == [0, 1]  # Falke hosts
    send_file(table.falke, "last.txt", 25)
    page = table.orlov.read("battles/2-1/")
    assert page.index("The last turn has come") < page.index("Download last.txt") < page.index("The two forces")
    assert "Reconnaissance by the Axis" in page and "last sign of life" not in page


def test_a_turn_past_the_end_and_a_file_from_before_an_undo_are_pointed_out(table, clock):
    table.fight()
    send_file(table.falke, "a.txt", 52)
    assert "only 25 turns" in texts(table.orlov, ".warnings")[0]
    send_file(table.falke, "a.txt", 2)
    assert texts(table.orlov, ".warnings") == []
    clock(1)
    table.umpire.send("desk/undo/", reason="a mistake")
    table.umpire.send("desk/publish/")
    assert "resolved again" in texts(table.orlov, ".warnings")[0]


def test_a_call_a_ceasefire_and_the_umpires_question_lead_only_once_they_apply(table, clock):
    table.fight()
    table.falke.send("battles/2-1/alive/")
    assert (lead(table.falke)[0], "Call the umpire" in table.falke.read("battles/2-1/")) == ("Playing", False)
    clock(7.1)
    assert lead(table.falke)[1:] == ("Your opponent is silent", ["call", "report"])
    table.falke.send("battles/2-1/call/")
    assert "Call the umpire" not in table.falke.read("battles/2-1/")
    assert lead(table.umpire)[1:] == ("The umpire has been called", ["step-in"])
    table.umpire.send("battles/2-1/step-in/", side="allies")
    assert lead(table.orlov)[2] == ["alive"]
    clock(7.1)
    assert lead(table.umpire)[2] == ["abandon", "settle"]
    table.orlov.send("battles/2-1/ceasefire/")
    assert lead(table.falke)[1:] == ("Your opponent offers a ceasefire", ["ceasefire"])
    table.falke.send("battles/2-1/ceasefire/")
    assert lead(table.orlov)[:2] == ("Ending", "The ceasefire is agreed")


def test_a_result_shows_a_side_its_own_losses_and_only_where_the_enemy_went(table):
    table.fight()
    table.umpire.send("battles/2-1/settle/", **WON)
    lost = "Infantry Orlov · in command 1100 of 2000 −900 630 in men, 270 in materiel Falls back to 3 Côte-d'Or"
    assert texts(table.orlov, ".unit > div") == [lost, "Infantry in command Stays on the field"]
    assert texts(table.falke, ".unit > div")[1] == "Infantry in command Next seen in 3 Côte-d'Or"
    assert texts(table.umpire, ".unit > div")[1] == lost


def test_a_destroyed_formation_keeps_its_counter_on_the_page(empty_site):
    table = Table(edited(("[regions]", "[settings]\nrecovery_percent = 0\n[regions]")))
    table.fight()
    table.umpire.send("battles/2-1/settle/", **WON | {"lost1": 2000})
    assert "0 of 2000 −2000 1400 in men, 600 in materiel Destroyed" in texts(table.orlov, ".gone")[0]
    assert texts(table.falke, ".fate") == ["Stays on the field", "Has left the field"]


def test_a_tabletop_club_never_reads_of_a_computer_game(empty_site):
    table = Table(edited(("[regions]", '[settings]\nsheet = "tabletop"\n[regions]')))
    table.fight()
    foreign = re.compile(
        r"quick battle|final screen|a screenshot|password in the game|first file|unspent", re.IGNORECASE
    )

    def found(visitor, *urls):
        pages = {url: visitor.get(url) for url in urls} or crawl(visitor, "/c/1/")
        return {url: said for url, page in pages.items() if (said := foreign.findall(page.content.decode()))}

    assert lead(table.falke)[1:] == ("Arrange the game", ["#talk", "report", "alive"])
    assert found(table.falke) == {}
    table.falke.send("battles/2-1/report/", **WON, file=SimpleUploadedFile("table.png", PNG))
    table.orlov.send("battles/2-1/dispute/", reason="no")
    assert found(table.orlov, "battles/2-1/", "battles/2-1/screenshot/") == {}
    table.umpire.send("battles/2-1/settle/")
    table.umpire.send("desk/publish/")
    assert (texts(table.orlov, "figcaption"), found(table.umpire)) == (["The table at the end · Axis"], {})


def test_the_lists_are_paged_and_take_no_more_queries_for_more_battles(empty_site):
    numbers = range(1, 15)
    lines = ['format = 1\ndate = 1941-11-01\nsides = ["axis", "allies"]\nsettings.by_dice = ["unpicked"]\n[regions]']
    lines += [f'{n} = {{ owner = "allies", borders = [{n + 1}] }}' for n in numbers] + ['15 = { owner = "axis" }']
    for side in ("axis", "allies"):
        lines += [
            f"[formations.{side}]",
            *(f'{n} = {{ type = "infantry", size = 900, region = {n} }}' for n in numbers),
        ]
    table = Table("\n".join(lines))
    with store.writing("club") as journal:
        for side, to in (("axis", str), ("allies", lambda _: "hold")):
            orders = "\n".join(f"{n} heroic A {to(n)}" for n in numbers)
            store.post(journal, side, parse_orders(orders, side, journal.position))
        store.advance(journal)
        store.roll_due_battles(journal)

    def queries():
        table.chief.get("battles/")
        with CaptureQueriesContext(connection) as made:
            table.chief.get("battles/")
        return len(made)

    many = queries()
    assert [len(texts(table.chief, ".battle-cards > li", f"battles/?page={n}")) for n in (1, 2)] == [12, 2]
    with store.writing("club") as journal:
        for n in numbers[2:]:
            store.enter_result(journal, Result(f"{n}-1", "axis" if n % 4 else None))
        store.undo(journal)
    assert queries() == many
    assert texts(table.chief, ".tiles b", "battles/settled/") == ["8", "0", "3"]
