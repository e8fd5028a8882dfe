"""C35 from the forms of the umpire's desk and of the map maker."""

import datetime

import pytest

from tests.web.test_maps import editor  # noqa: F401 (a fixture)

GAME = {"colours.axis": "red", "sheet": "tabletop", "type": " ski  troops ", "speed": 2, "men": 90}


@pytest.mark.slow
def test_an_umpire_fits_a_campaign_to_the_club(table):
    send = table.umpire.send
    send("desk/game/", turn_days=7, reason="our game", **GAME)
    assert "already a type named Blindée" in send("desk/game/", 400, type="Blindée", reason="twice")
    send("desk/game/", reason="our game", **{"missions.reconnaissance": "Breakthrough"})
    send("desk/powers/create/", side="axis", formation=3, type="ski troops", size=200, region="6", reason="snow")
    send("desk/powers/name/", formation="axis/180", name="Blitz")
    assert table.position.formations["axis/3"].men == 180
    table.fight()
    assert table.position.date == datetime.date(1941, 11, 8)
    assert "6 turns; mission: Breakthrough" in table.falke.read("battles/2-1/")
    assert ["Blitz" in each.read("map/") for each in (table.falke, table.orlov)] == [True, False]
    assert "#b3261e" in table.falke.get("map/pieces.json").content.decode()
    assert "Days in a turn" not in table.umpire.read("desk/game/")
    assert "once a turn has been played" in send("desk/powers/setting/", 400, name="turn_days", value=3, reason="x")


@pytest.mark.slow
def test_a_map_is_made_for_the_club(editor):  # noqa: F811
    send = editor.visitor.send
    send(f"{editor.url}settings/", date="1944-06-06", days=7)
    send(f"{editor.url}game/", **GAME)
    settings = editor.position.settings
    assert (editor.position.date.day, settings.turn_days, settings.colours) == (6, 7, {"axis": "red"})
    editor.edit("place", "1", number=1, type="ski troops", size=1000, officer="", name="Blitz")
    assert (editor.position.formations["axis/1"].men, editor.position.formations["axis/1"].name) == (900, "Blitz")
    assert "ski troops" in send(f"{editor.url}game/", 400, **{"manoeuvre.ski troops": ""})
    editor.edit("disband", "1", formation="axis/1")
    send(f"{editor.url}game/", **{"manoeuvre.ski troops": ""})
    assert "ski troops" not in {*editor.position.settings.manoeuvre, *editor.position.settings.men_percent}
