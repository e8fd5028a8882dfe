import pytest

from etatmajor import store
from etatmajor.store.club import seats
from tests.web.table import Table, Visitor

VALUES = {
    "move": {"region": "1"},
    "create": {"formation": "axis/7", "size": 1000},
    "reinforce": {"points": -100},
    "split": {"number": 7, "size": 500},
    "rename": {"number": 7},
    "evacuate": {"region": "3"},
    "enter-war": {"regions": "Berne"},
    "turn-name": {"name": "Typhon"},
    "setting": {"name": "air_range", "value": "3"},
    "holiday": {"first": "2026-12-20", "last": "2027-01-03"},
    "officer-add": {"name": "Huber"},
    "officer-promote": {"rank": 3},
    "officer-replace": {"name": "Huber"},
    "battle-title": {"title": "CMRT"},
}
REFUSED = {"merge": "two formations", "divert": "not at sea", "allot": "0 replacement points"}


@pytest.mark.parametrize("kind", store.POWERS)
def test_every_power_is_a_form_and_can_be_undone(table, kind):
    table.fight()
    assert f"/desk/powers/{kind}/" in table.umpire.get("desk/").content.decode()
    before, values = table.position, {"formation": "allies/54"} if kind in ("split", "merge") else {}
    values |= VALUES.get(kind, {"points": 5} if kind == "allot" else {"into": "allies/54"} if kind == "merge" else {})
    page = table.umpire.send(f"desk/powers/{kind}/", 400 if kind in REFUSED else 200, reason="a test", **values)
    assert REFUSED.get(kind, "Reason: a test") in page
    if kind not in REFUSED:
        assert "The umpire undoes this" in table.umpire.send("desk/undo/")
    assert table.position == before


def test_preview_publish_overrule_and_roll_back(table):
    table.falke.send("map/text/", text="180 - Prudente - A - 2")
    table.umpire.send("desk/orders/", side="allies", text="53 - Héroïque - A - Non", reason="by telephone")
    assert "Orders given: 2 of 4" in table.umpire.read("desk/")
    assert "Axis 180 withdraws" in table.umpire.read("desk/preview/")
    publish, undo = table.umpire.open_form("desk/publish/"), table.umpire.open_form("desk/undo/")
    publish()
    assert "The open turn is that of 1941-11-15" in publish(400)  # a second click
    assert "has changed since" in undo(400)
    table.umpire.send("desk/overrule/", formation="axis/180", verdict="fights", when="again", reason="x")
    assert table.position.battles
    table.umpire.send("desk/rollback/", entry="1", reason="x")
    assert str(table.position.date) == "1941-11-01"


def test_a_playing_umpire_is_asked_first_and_both_sides_are_told(empty_site, clock):
    table = Table(umpire_plays="axis")
    table.orlov.send("map/text/", text="53 - Courageuse - A - 3")
    assert "Brave" not in table.umpire.read("desk/")
    assert "See both sides?" in table.umpire.read("desk/preview/")
    assert "Brave – A – 3" in table.umpire.send("desk/preview/", reason="a doubt")
    assert "looks at the whole campaign. Reason: a doubt" in table.orlov.read("")
    clock(1.1 / 24)
    assert "See both sides?" in table.umpire.read("desk/preview/")


def test_an_umpire_of_a_front_gets_its_business(table):
    table.fight()
    for front, battles in (("east-centre", 1), ("south", 0)):
        with store.writing("club") as journal:
            link = f"/join/{seats.invite(journal, 'umpire', '', front=front)}/"
        other = Visitor()
        other.send(link, name=front, password="a long password")
        assert other.read("desk/").count("Battle 2-1") == battles
    assert "south becomes a neutral umpire" in table.orlov.read("")


def test_the_staff_assigns_its_own_formations_only(table):
    table.chief.send("staff/powers/assign/", formation="axis/12", officer="axis/Falke", reason="x")
    assert "12 6 Brest" in table.falke.read("")
    table.chief.send("staff/powers/assign/", 400, formation="allies/53", reason="x")
    table.chief.get("staff/powers/disband/", 404)
    table.falke.get("staff/", 403)


def test_spectators(table):
    table.fight()
    assert "Sign in" in table.stranger.read("")
    table.umpire.send("desk/schedule/", public="on")
    assert "Battle 2-1: 2 Saint-Lô" in table.stranger.read("")
    assert "data-formation" not in table.stranger.get("map/pieces.json").json()["plaques"]
    table.umpire.send("battles/2-1/settle/", winner="axis", lost0=333, lost1=0)
    assert "is won by: Axis" in table.stranger.read("battles/")
    assert "333" not in table.stranger.read("battles/settled/1941-11-01/2-1/")
    assert "Heroic" not in table.stranger.read("reports/")
    table.umpire.send("desk/powers/end/")
    assert "Falke Heroic – A – 2" in table.stranger.read("reports/")
    assert "Falke" in table.orlov.read("records/")
