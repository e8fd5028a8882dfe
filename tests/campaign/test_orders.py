import datetime
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from etatmajor.campaign import Order, Refusal, resolve
from etatmajor.formats.campaign import parse_orders, parse_position
from tests.campaign.front import TOML, edited, turn

POSITION = parse_position(TOML)


@pytest.mark.parametrize(
    "line",
    [
        "180 – Prudente – C – 2 – 3",
        "180 – Prudente – C – 2 -3",
        "180 prudente c 2 3",
        "  180,PRUDENTE,c,2,3",
        "180;Prudente;C;2;3;",
        "180\tcautious\tC\t2\t3",
        "180—prudent—concerté—2→3",
        "180 - cautious - C - Saint-Lô - Côte-d'Or",
        "180-cautious-C-saint-lo-cote-d’or",
        "180 - cautious - C - St Lo, CÔTE D'OR.",
        "180 - cautious - C - 2 Saint-Lô - 3 (Côte-d'Or)",
        "180 - cautious - C - Saint-Lo\u0302 - 03",
        "• [b]180[/b] – [color=#ff0000]Prudente[/color] – C – 2 – 3 (puis en 4, si (et seulement si) tout va bien)",
        "- **180** – Prudente – C – 2 – 3 :)",
        "1. 180 – Prudente – C – 2 – 3  # Falke, 1 Minsk",
        "Formation n° 180 : Prudente / C / 2 / 3",
        "Correction : #180\u00a0– Pru\u00addente –\u200b C – 2 – 3",
        "180 - Prudente - C - \x1b[31m2\x1b[0m - 3",
        "| 180 | Prudente | C | 2 | 3 |",
        "Je corrige mon ordre : 180 – Prudente – C – 2 – 3",
        "@Arbitre la 180e : prudente, C, vers 2 puis 3",
        "Formation : 180 – Posture : Prudente – Attitude : C – Destination : 2 – 3",
        "**Falke** : 180 – Prudente – C – Région 2 – Région 3",
        "180Prudente C2 3",
        "[b:1x2y]180[/b:1x2y]&nbsp;&ndash; Prudente &#8211; C - <b>2</b> - 3 [img]smile.gif[/img] <:char:123>",
        "180 â€“ Prudente â€“ C â€“ Saint-LÃ´ â€“ 3",
        "180 – ~~Héroïque~~ Prudente – C – 2 – 3",
    ],
)
def test_spellings_of_one_order(line):
    (order,) = parse_orders(line, "axis", POSITION)
    assert replace(order, text="") == Order("axis", 180, "cautious", "C", ("2", "3"), line=1)


@pytest.mark.parametrize(
    ("end", "by", "to"),
    [
        ("Non", "land", ()),
        ("HOLD", "land", ()),
        ("Non - Non", "land", ()),
        ("1 - Non", "land", ("1",)),
        ("Mer 7", "sea", ("7",)),
        ("mar - Le Havre", "sea", ("7",)),
        ("Aire Viazma", "air", ("4",)),
    ],
)
def test_holding_and_travelling(end, by, to):
    (order,) = parse_orders(f"12 - Héroïque - A - {end}", "axis", POSITION)
    assert (order.by, order.to) == (by, to)


@pytest.mark.parametrize(
    "line",
    [
        "Ordres Axe : 1er – 14 Novembre 1941",
        "12 - 30 Novembre 1941",
        "12/11/2025 09:05",
        "2025-11-03 09:05",
        "Formation;Posture;Attitude;Région 1;Région 2",
        "Je serai prudente à Minsk, promis.",
        "12 heures de retard, désolé",
        "A brave, a fool and 3 others",
        "# my orders",
        "Le 180 attaque Minsk demain.",
        "180 will hold the line, I hope.",
        "12 more things: no retreat!",
        "2 brave men",
        "+1",
    ],
)
def test_chat_is_not_an_order(line):
    assert parse_orders(line, "axis", POSITION) == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("180 - Prudante - C - 2", "Prudante: did you mean Prudente?"),
        ("180 - Féroce - C - 2", "Féroce is not a posture"),
        ("180 - C - 2", "C is not a posture"),
        ("180 - 2", "2 is not a posture"),
        ("180 Non", "Non is not a posture"),
        ("180 - Prudente - 2", "followed by the attitude"),
        ("180 - Prudente - X - 2", "followed by the attitude"),
        ("180 - Prudente", "followed by the attitude"),
        ("180 - Prudente - C", "the destination is missing"),
        ("Prudente - C - 2", "begins its line with the formation's number"),
        ("18O - Prudente - C - 2", "begins its line with the formation's number"),
        ("hier : 180 - Prudente - C - 2", "begins its line with the formation's number"),
        ("# 180 - Prudente - C - 2", "begins as a comment"),
        ("> 180 - Prudente - C - 2", "a quoted order"),
        ("[quote]180 - Prudente - C - 2[/quote]", "a quoted order"),
        ("[s]180 - Prudente - C - 2[/s]", "struck out"),
        ("Graf : 180 - Prudente - C - 2", "begins its line with the formation's number"),
        ("77 - Furieuse - X - 99", "Furieuse is not a posture"),
        ("180 prudente 2", "followed by the attitude"),
        ("(180 - Prudente - C - 2)", "in brackets"),
        ("181 - Prudente - C - 2", "no formation 181"),
        ("53 - Prudente - C - 2", "no formation 53; the choices are 12, 180"),
        ("180 - Prudente - C - Saint-Lou", "unknown region Saint-Lou: did you mean Saint-Lô?"),
        ("180 - Prudente - C - 2 - 99", "unknown region 99"),
        ("180 - Prudente - C - 2 bonne chance", "put any comment in brackets"),
        ("180 - Prudente - C - Non - 2", "nothing may follow Non"),
        ("180 - Prudente - C - 4", "4 does not border 1; its neighbours are 2 and 6"),
        ("180 - Prudente - C - 2 - 3 - 4", "at most 2 regions"),
        ("180 - Prudente - C - 2 - 5", "5 is neutral"),
        ("180 - Prudente - C - 1 - 2", "name only the regions that it enters"),
        ("180 - Prudente - C - 6 - Mer 7", "takes the whole turn"),
        ("180 - Prudente - C - Air 2 - 3", "takes the whole turn"),
        ("180 - Prudente - C - Mer 7", "1 is not a port"),
        ("180 - Prudente - C - Air 4", "4 is more than 2 regions from 1"),
        ("12 - Prudente - C - Air 1", "cannot fly"),
    ],
)
def test_a_bad_order_is_refused_with_its_line_and_cause(line, cause):
    outcome = turn(axis=f"Bonjour,\n\n{line}\n12 - Héroïque - A - 1")
    (refusal,) = outcome.refused
    assert (refusal.line, refusal.text) == (3, line)
    assert cause in str(refusal.cause)
    assert outcome.position.formations["axis/12"].region == "1"


@pytest.mark.parametrize("between", ["[*]", "<br>", " ; "])
def test_two_orders_on_one_line(between):
    orders = parse_orders(f"180 - Prudente - C - 2{between}12 - Héroïque - A - 1", "axis", POSITION)
    assert [(order.number, order.to) for order in orders] == [(180, ("2",)), (12, ("1",))]


def test_a_quotation_of_an_order_is_passed_over():
    text = (
        '180 - Prudente - C - 2\n[quote="Falke"]\n[quote]Oui[/quote]\n180 - Héroïque - C - 6[/quote]\n> 180 brave A 6'
    )
    assert [(order.line, order.to) for order in parse_orders(text, "axis", POSITION)] == [(1, ("2",))]


def test_separators_tell_one_hyphenated_name_from_two():
    position = parse_position(edited(("Saint-Lô", "Alsace"), ("Côte-d'Or", "Lorraine"), ("Brest", "Alsace-Lorraine")))

    def read(end):
        return parse_orders(f"180 - Prudente - C - {end}", "axis", position)[0].to

    assert read("Alsace - Lorraine") == ("2", "3")
    assert read("Alsace-Lorraine") == ("6",)


def test_a_name_used_twice_means_the_one_in_reach_or_is_refused():
    far = parse_position(edited(("Vyazma", "Brest")))
    assert parse_orders("180 - Prudente - C - Brest", "axis", far)[0].to == ("6",)
    both = parse_position(edited(("Saint-Lô", "Brest")))
    assert "could mean 2 or 6" in str(parse_orders("180 - Prudente - C - Brest", "axis", both)[0].cause)


@pytest.mark.parametrize("name", ["Aire-sur-la-Lys", "Mar Menor", "Frankfurt (Oder)", "Łódź"])
def test_awkward_names(name):
    position = parse_position(edited(("Saint-Lô", name)))
    (order,) = parse_orders(f"180 - Prudente - C - {name}", "axis", position)
    assert (order.by, order.to) == ("land", ("2",))


def test_times_come_before_lines():
    noon = datetime.datetime(2026, 1, 1, 12, tzinfo=datetime.UTC)
    later = Order("axis", 180, "heroic", "A", ("6",), line=1, time=noon + datetime.timedelta(hours=1))
    earlier = Order("axis", 180, "heroic", "A", ("2",), line=2, time=noon)
    assert resolve(POSITION, [later, earlier]).orders == (later,)


@given(
    st.lists(
        st.sampled_from(["180", "Prudente", "C", "2", "Mer", "Non", "(", ")", "-", " ", "#", "²", "½", "\n"])
        | st.text(max_size=3)
    )
)
@pytest.mark.slow
def test_any_text_gives_orders_or_refusals(parts):
    read = parse_orders(" ".join(parts), "axis", POSITION)
    assert all(isinstance(each, Order | Refusal) for each in read)
    outcome = resolve(POSITION, read)
    assert len(outcome.orders) + len(outcome.refused) <= len(read)
