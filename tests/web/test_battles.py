import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.campaign.front import edited
from tests.web.table import Table

WON = {"winner": "axis", "lost0": 200, "lost1": 1000}
PNG = b"\x89PNG and so on"


@pytest.fixture
def alone(empty_site):
    """A battle, in a campaign whose only umpire plays."""
    table = Table(umpire_plays="axis")
    table.fight()
    return table


def test_only_the_commanders_get_the_whole_sheet(table):
    table.fight()
    assert [
        each.read("battles/2-1/").count("points to spend")
        for each in (table.falke, table.chief, table.graf, table.umpire)
    ] == [2, 1, 1, 2]
    assert "your opponent is Orlov" in table.falke.read("battles/2-1/")
    assert "Orlov" not in table.chief.read("battles/2-1/")
    table.graf.get("battles/2-1/report/", 403)


def test_a_result_is_confirmed_with_the_losers_choice(empty_site):
    table = Table(edited(('"neutral"', '"allies"')))
    table.fight()
    assert "it had 2000" in table.falke.send("battles/2-1/report/", 400, **WON | {"lost0": 2001})
    table.falke.send("battles/2-1/report/", **WON)
    table.falke.get("battles/2-1/confirm/", 403)
    table.orlov.send("battles/2-1/choices/", beaten0="5")
    confirm = table.orlov.open_form("battles/2-1/confirm/")
    table.falke.send("battles/2-1/report/", **WON | {"lost1": 1500})
    assert "has changed the result" in confirm(400)
    assert "945 H + 405 M = 1350" in table.orlov.send("battles/2-1/confirm/")
    assert table.position.formations["allies/53"].region == "5"


def test_a_neutral_umpire_settles_a_dispute_and_nothing_stands_by_itself(table, clock):
    table.fight()
    table.falke.send("battles/2-1/report/", **WON)
    clock(8)
    table.tick()
    assert "umpire will decide" in table.orlov.send("battles/2-1/dispute/", reason="it was a draw")
    assert "The result is disputed" in table.umpire.read("desk/")
    table.umpire.send("battles/2-1/settle/", winner="/")
    assert (table.position.battles, table.position.formations["allies/53"].strength) == ((), 1100)


def test_with_no_neutral_umpire_a_battle_has_its_true_length_and_a_result_stands_after_a_week(alone, clock):
    assert "25 turns, to be set up with 25" in alone.falke.read("battles/2-1/")
    alone.falke.send("battles/2-1/report/", **WON | {"lost1": 9999})
    clock(6.9)
    alone.tick()
    assert alone.position.battles
    clock(0.2)
    alone.tick()
    assert (alone.position.battles, alone.position.formations["allies/53"].strength) == ((), 200)


def test_the_two_staffs_settle_a_dispute(alone, clock):
    alone.falke.send("battles/2-1/report/", **WON)
    assert "two staffs must agree" in alone.orlov.send("battles/2-1/dispute/", reason="no")
    clock(30)
    alone.tick()
    alone.falke.get("battles/2-1/report/", 403)
    alone.stavka.send("battles/2-1/report/", **WON | {"winner": "/"})
    alone.chief.send("battles/2-1/confirm/")
    assert (alone.position.battles, alone.position.owners["2"]) == ((), "allies")


def test_the_clocks_run_by_themselves(alone, clock):
    assert "can be called from" in alone.falke.send("battles/2-1/call/", 400)
    clock(7.1)
    alone.falke.send("battles/2-1/call/")
    alone.tick()
    assert "must answer the umpire by" in alone.orlov.read("battles/2-1/")
    clock(6.9)
    alone.tick()
    assert alone.position.battles
    clock(0.2)
    alone.tick()
    assert "is abandoned" in alone.falke.read("battles/2-1/")


def test_the_command_changes_when_all_agree(empty_site):
    table = Table(edited(("region = 6", "region = 1")))
    table.chief.send("map/text/", text="180 - Héroïque - C - 2\n12 - Héroïque - C - 2")
    table.orlov.send("map/text/", text="53 - Héroïque - A - Non")
    table.umpire.send("desk/publish/")
    table.graf.send("battles/2-1/commander/", formation="axis/12")
    assert table.position.battles[0].sheet.commanders["axis"] == 180
    table.falke.send("battles/2-1/commander/", formation="axis/12")
    assert table.position.battles[0].sheet.commanders["axis"] == 12


def test_files_and_passwords_are_for_the_umpire_alone(table):
    table.fight()
    table.umpire.send("desk/schedule/", public="on")
    table.falke.send("battles/2-1/file/", file=SimpleUploadedFile("turn25.txt", b"<script>"), password="hunter2")
    assert "PNG or a JPEG" in table.falke.send(
        "battles/2-1/screenshot/", 400, file=SimpleUploadedFile("a.png", b"<svg>")
    )
    assert "limit of 10 MB" in table.falke.send(
        "battles/2-1/screenshot/", 400, file=SimpleUploadedFile("a.png", PNG * 2**20)
    )
    table.falke.send("battles/2-1/screenshot/", file=SimpleUploadedFile("a.png", PNG))
    page = table.umpire.get("battles/2-1/").content.decode()
    game, screen = dict.fromkeys(re.findall(r"/c/1/battles/files/\w+", page))
    assert "hunter2" in page
    assert table.umpire.get(game)["Content-Disposition"].startswith("attachment")

    def readers(url):
        return [
            name for name in ("falke", "orlov", "stranger") if getattr(table, name).client.get(url).status_code == 200
        ]

    assert (readers(game), readers(screen)) == ([], ["falke"])
    table.falke.send("battles/2-1/report/", **WON)
    assert readers(screen) == ["falke", "orlov"]
    table.orlov.send("battles/2-1/confirm/")
    table.umpire.send("desk/powers/end/")
    assert (readers(game), readers(screen)) == ([], ["falke", "orlov", "stranger"])
