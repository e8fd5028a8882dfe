"""What a board keeps, and says that it drops, when the next VASSAL save comes."""

import pytest

from etatmajor.formats.supply import parse_position
from etatmajor.supply.editing.next_save import next_save

MAP = """
map = { first = "01.01", last = "09.09", low_columns = "even", terrain = "open" }
costs.open = { leg = 1, track = 1, truck = 1 }
"""
HQ = 'hq = { range = 4, mobility = "leg" }'


def position(text):
    return parse_position(MAP + "\n".join(f"sides.{line.strip()}" for line in text.strip().splitlines()))


def merged(earlier, board, new, renamed=None):
    found = next_save(position(board), position(new), earlier and position(earlier), renamed or {})
    return found.position, [str(each) for each in found.dropped]


@pytest.mark.parametrize("knows_the_earlier_save", [True, False])
def test_marks_losses_edits_and_a_renamed_sides_stores_are_kept(knows_the_earlier_save):
    board = """
        Reds.sources = ["01.01"]
        Reds.dumps = { "02.02" = 3 }
        Reds.losses = { "03.03" = 1 }
        Reds.units.A = { hex = "03.03", steps = 2, rating = 4, out_of_supply = true }
    """
    earlier = 'unknown.units.A = { hex = "03.03" }' if knows_the_earlier_save else None
    renamed = {("unknown", ""): ("Reds", "")} if earlier else {}
    found, dropped = merged(earlier, board, 'unknown.units.A = { hex = "04.04" }', renamed)
    assert found == position(board.replace("03.03", "04.04"))
    assert dropped == ["These owed steps follow their units: 03.03 → 04.04"]


def test_all_that_gives_way_to_the_save_is_listed():
    earlier = f"""
        a.sources = ["01.01"]
        a.dumps = {{ "02.02" = 4 }}
        a.units = {{ Q = {{ hex = "01.02", {HQ} }}, B = {{ hex = "01.03" }}, C = {{ hex = "01.04", steps = 4 }} }}
        b.units.E = {{ hex = "09.09" }}
    """
    board = f"""
        a.sources = ["01.01", "01.09"]
        a.dumps = {{ "02.02" = 3 }}
        a.losses = {{ "01.04" = 1 }}
        a.pins.C = {{ hq = "Q" }}
        a.units.Q = {{ hex = "01.02", {HQ} }}
        a.units.C = {{ hex = "01.04", steps = 3, out_of_supply = true }}
        a.units.Added = {{ hex = "05.05" }}
        a.units.Stays = {{ hex = "05.06" }}
        b.units.E = {{ hex = "09.08" }}
    """
    new = """
        a.dumps = { "02.02" = 8 }
        a.units = { B = { hex = "01.03" }, C = { hex = "01.04", steps = 2 } }
        b.units.E = { hex = "05.05" }
    """
    found, dropped = merged(earlier, board, new)
    assert found == position("""
        a.sources = ["01.09"]
        a.dumps = { "02.02" = 8 }
        a.units.B = { hex = "01.03" }
        a.units.C = { hex = "01.04", steps = 2, out_of_supply = true }
        a.units.Stays = { hex = "05.06" }
        b.units.E = { hex = "05.05" }
    """)
    assert {" ".join(each.split()[:4]) + ":" + each.rpartition(":")[2] for each in dropped} == {
        "These units were removed: B",
        "These units were changed: C",
        "These units were moved: E",
        "These units are not: Q",
        "These units were added: Added",
        "These sources are not: 01.01",
        "The dumps or extenders: 02.02",
        "These owed steps count: 01.04 (−1)",
        "These lose a pinned: C",
    }


def test_kinds_that_are_given_a_side_take_the_boards_work_with_them():
    earlier = 'unknown.units = { A = { hex = "01.01" }, B = { hex = "01.02" }, E = { hex = "09.09" } }'
    board = earlier.replace('"09.09"', '"09.09", rating = 3') + '\nunknown.sources = ["01.01"]'
    new = 'Blues.units.E = { hex = "09.09" }\nReds.units = { A = { hex = "01.01" }, B = { hex = "01.02" } }'
    expected = new.replace('"09.09"', '"09.09", rating = 3') + '\nReds.sources = ["01.01"]'
    assert merged(earlier, board, new) == (position(expected), [])
