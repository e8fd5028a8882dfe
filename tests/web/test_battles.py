import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.campaign.front import edited
from tests.formats.test_pictures import png
from tests.web.table import Table
from tests.web.test_same_checks import call

WON = {"winner": "axis", "lost0": 200, "lost1": 1000}
PNG = png(8, 8)


@pytest.fixture
def alone(empty_site):
    """A battle, in a campaign whose only umpire plays."""
    table = Table(umpire_plays="axis")
    table.fight()
    return table


@pytest.mark.slow
def test_only_the_commanders_get_the_whole_sheet(table):
    table.fight()
    assert [
        each.read("battles/2-1/").count("points to spend")
        for each in (table.falke, table.chief, table.graf, table.umpire)
    ] == [2, 1, 1, 2]
    assert "your opponent is Orlov" in table.falke.read("battles/2-1/")
    assert "Orlov" not in table.chief.read("battles/2-1/")
    table.graf.get("battles/2-1/report/", 403)


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_neutral_umpire_settles_a_dispute_and_nothing_stands_by_itself(table, clock):
    table.fight()
    table.falke.send("battles/2-1/report/", **WON)
    clock(8)
    table.tick()
    assert "umpire will decide" in table.orlov.send("battles/2-1/dispute/", reason="it was a draw")
    assert "The result is disputed" in table.umpire.read("desk/")
    table.umpire.send("battles/2-1/settle/", winner="/")
    assert (table.position.battles, table.position.formations["allies/53"].strength) == ((), 1100)


@pytest.mark.slow
def test_with_no_neutral_umpire_a_battle_has_its_true_length_and_a_result_stands_after_a_week(alone, clock):
    assert "25 turns, to be set up with 25" in alone.falke.read("battles/2-1/")
    alone.falke.send("battles/2-1/report/", **WON | {"lost1": 9999})
    clock(6.9)
    alone.tick()
    assert alone.position.battles
    clock(0.2)
    alone.tick()
    assert (alone.position.battles, alone.position.formations["allies/53"].strength) == ((), 200)


@pytest.mark.slow
def test_a_result_whose_week_ran_out_during_a_pause_can_be_answered_for_a_day(alone, clock):
    alone.falke.send("battles/2-1/report/", **WON)
    alone.umpire.send("desk/pause/")
    clock(20)
    alone.umpire.send("desk/resume/")
    clock(0.9)
    alone.tick()
    assert alone.position.battles
    clock(0.2)
    alone.tick()
    assert not alone.position.battles


@pytest.mark.slow
def test_the_two_staffs_settle_a_dispute(alone, clock):
    alone.falke.send("battles/2-1/report/", **WON)
    assert "two staffs must agree" in alone.orlov.send("battles/2-1/dispute/", reason="no")
    clock(30)
    alone.tick()
    alone.orlov.get("battles/2-1/report/", 403)
    alone.stavka.send("battles/2-1/report/", **WON | {"winner": "/"})
    alone.chief.send("battles/2-1/confirm/")
    assert (alone.position.battles, alone.position.owners["2"]) == ((), "allies")


@pytest.mark.slow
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


@pytest.mark.slow
def test_the_command_changes_when_all_agree(empty_site):
    table = Table(edited(("region = 6", "region = 1")))
    table.chief.send("map/text/", text="180 - Héroïque - C - 2\n12 - Héroïque - C - 2")
    table.orlov.send("map/text/", text="53 - Héroïque - A - Non")
    table.umpire.send("desk/publish/")
    table.graf.send("battles/2-1/commander/", formation="axis/12")
    assert table.position.battles[0].sheet.commanders["axis"] == 180
    table.falke.send("battles/2-1/commander/", formation="axis/12")
    assert table.position.battles[0].sheet.commanders["axis"] == 12


@pytest.mark.slow
def test_files_and_passwords_are_for_the_umpire_alone(table):
    table.fight()
    table.umpire.send("desk/schedule/", public="on")
    table.falke.send("battles/2-1/file/", file=SimpleUploadedFile("turn25.txt", b"<script>"), password="hunter2")
    assert "PNG or a JPEG" in table.falke.send(
        "battles/2-1/screenshot/", 400, file=SimpleUploadedFile("a.png", b"<svg>")
    )
    assert "limit of 10 MB" in table.falke.send(
        "battles/2-1/screenshot/", 400, file=SimpleUploadedFile("a.png", PNG + bytes(10 * 2**20))
    )
    table.falke.send("battles/2-1/screenshot/", file=SimpleUploadedFile("a.png", PNG))
    page = table.umpire.get("battles/2-1/").content.decode()
    game, screen = dict.fromkeys(re.findall(r"/c/1/battles/files/\w{32}", page))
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


@pytest.fixture
def chase(empty_site):
    """Armour against infantry, which has two ways out."""
    table = Table(edited(('"neutral"', '"allies"'), ('180 = { type = "infantry"', '180 = { type = "armoured"')))
    table.fight()
    return table


@pytest.mark.slow
def test_a_pursuit_and_a_retreat_are_given_with_the_result_and_its_confirmation(chase):
    assert "pursues" not in chase.orlov.read("battles/2-1/choices/")  # it is too slow
    assert "Hold on" not in chase.orlov.read("battles/2-1/choices/")  # this is no stronghold
    assert "Axis 180 pursues (C23)" in chase.falke.send("battles/2-1/report/", **WON, pursue0="on").replace(
        "( C23 )", "(C23)"
    )
    page = chase.orlov.read("battles/2-1/confirm/")
    assert "Battle 2-1: 2 Saint-Lô" in page
    assert "Points lost: Axis 200, Allies 1000" in page
    assert "pursu" not in page
    chase.orlov.send("battles/2-1/confirm/", beaten0="5")
    assert chase.position.formations["allies/53"].region == "5"
    assert "pursuit" in chase.falke.read("records/dice/")
    assert "no longer being played" in chase.orlov.read("battles/2-1/confirm/")


@pytest.mark.slow
def test_a_form_that_was_open_does_not_take_back_a_newer_choice(chase):
    chase.falke.send("battles/2-1/report/", **WON)
    confirm = chase.stavka.open_form("battles/2-1/confirm/")
    chase.orlov.send("battles/2-1/choices/", beaten0="5")
    confirm()
    assert chase.position.formations["allies/53"].region == "5"


@pytest.mark.slow
def test_the_umpire_enters_a_retreat_with_the_result_and_a_closed_region_is_refused(chase):
    chase.umpire.send("desk/powers/create/", side="allies", formation=7, size=6000, region="3", reason="x")
    assert "3 Côte-d'Or, closed now" in chase.umpire.read("battles/2-1/settle/")
    assert "cannot retreat" in chase.umpire.send("battles/2-1/settle/", 400, **WON, beaten1="3")
    assert "falls back" not in chase.orlov.read("battles/2-1/")
    chase.umpire.send("battles/2-1/settle/", **WON, beaten1="5")
    assert chase.position.formations["allies/53"].region == "5"


@pytest.mark.slow
def test_a_dispute_shows_its_reason_and_a_commander_the_opponents_name(empty_site):
    table = Table(edited(('"Orlov"', '"Zhukov"')))
    table.chief.send("map/text/", text="180 heroic A 2")
    table.stavka.send("map/text/", text="53 heroic A hold")
    table.umpire.send("desk/publish/")
    assert "your opponent is Zhukov, played by stavka" in table.falke.read("battles/2-1/")
    table.falke.send("battles/2-1/report/", **WON)
    table.stavka.send("battles/2-1/dispute/", reason="we lost <b>100</b>")
    assert "Allies: we lost <b>100</b>" in table.umpire.read("battles/2-1/settle/")


@pytest.mark.slow
def test_the_second_to_report_is_shown_the_first_result_and_keeps_his_figures(chase):
    second = chase.orlov.open_form("battles/2-1/report/")
    chase.falke.send("battles/2-1/report/", **WON)
    page = second(**WON | {"lost1": 900}, beaten0="5", file=SimpleUploadedFile("a.png", PNG))
    theirs = "Axis 200, Allies 1000"
    his = "Reported by the Allies: a victory for the Axis. Points lost: Axis 200, Allies 900"
    assert (theirs in page, his in page, "Confirm the result" in page) == (True,) * 3
    confirm = chase.orlov.form_of(chase.orlov.last)
    assert f'value="{his}' in chase.orlov.get("battles/2-1/dispute/").content.decode()
    assert "Handed in" in confirm()
    assert chase.position.formations["allies/53"].region == "5"


@pytest.mark.slow
@pytest.mark.parametrize("winner", ["axis", "allies", "/"])
def test_a_result_is_confirmed_by_its_winner_as_by_its_loser(table, winner):
    table.fight()
    table.orlov.send("battles/2-1/report/", **WON | {"winner": winner})
    table.falke.send("battles/2-1/confirm/")
    assert not table.position.battles


@pytest.mark.slow
def test_a_report_an_offer_or_a_confirmation_from_a_second_tab_succeeds_and_changes_nothing(table):
    table.fight()
    for offer in [table.falke.open_form("battles/2-1/ceasefire/") for _ in range(2)]:
        assert "Axis offers a ceasefire (" in offer()
    reports = [table.falke.open_form("battles/2-1/report/") for _ in range(2)]
    reports[0](**WON)
    tabs = [table.orlov.open_form("battles/2-1/confirm/") for _ in range(2)]
    reports[1](**WON)
    tabs[0]()
    page = tabs[1]()
    assert ("This result is confirmed." in page, "no longer being played" in page) == (True, False)
    again = call("orlov", "battles/2-1/confirm", winner="axis", lost={"axis": 200, "allies": 1000})
    assert again.json() == {"status": "settled"}
    assert table.position.formations["allies/53"].strength == 1100


@pytest.mark.slow
def test_a_result_that_the_umpire_changed_is_not_said_to_be_confirmed(table):
    table.fight()
    table.falke.send("battles/2-1/report/", **WON)
    confirm = table.orlov.open_form("battles/2-1/confirm/")
    table.umpire.send("battles/2-1/settle/", winner="/")
    assert "no longer being played" in confirm()


@pytest.mark.slow
def test_after_a_dispute_the_commanders_are_told_what_is_next_and_can_still_mend_and_hand_in(table):
    table.fight()
    table.falke.send("battles/2-1/report/", **WON)
    assert "your staff answers for your side" in table.orlov.send("battles/2-1/dispute/", reason="we lots 100")
    assert "we lost 100" in table.orlov.send("battles/2-1/dispute/", reason="we lost 100")
    table.falke.send("battles/2-1/report/", lost1=100)
    for commander in (table.falke, table.orlov):
        commander.send("battles/2-1/screenshot/", file=SimpleUploadedFile("a.png", PNG))
        assert "is handed in" in commander.send("battles/2-1/file/", file=SimpleUploadedFile("t.txt", b"x"))
    todo = table.orlov.read("")
    assert ("Waiting for your staff" in todo, "to be confirmed" in todo) == (True, False)
    assert "waiting to be confirmed" in table.stavka.read("")
    table.chief.send("battles/2-1/report/", lost1=110)
    table.falke.get("battles/2-1/report/", 403)  # the figures are now the staff's
    table.stavka.send("battles/2-1/confirm/")
    assert table.position.battles == ()
