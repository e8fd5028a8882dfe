"""Record what release 1.0.0 reads from the format-1 fixtures, and what it stores for the files beside this one.

Those files give every key, which the fixtures do not. Run this from the root of the repository, with the Python of an
installed 1.0.0 and no later release:

    PYTHONPATH=. python tests/format-1-expected/make.py
"""

import gzip
import json
from pathlib import Path

from django.apps import apps
from etatmajor.formats.table import Source

from etatmajor import store
from etatmajor.campaign import Result, Verdict, making
from etatmajor.formats import campaign, skirmish, supply
from etatmajor.formats.campaign.writing import position_to_plain
from etatmajor.formats.supply.reading import position_from
from etatmajor.formats.supply.writing import pieces_to_toml
from etatmajor.reports.language import Language
from etatmajor.skirmish import split
from etatmajor.supply import Position
from etatmajor.web import site
from tests.history import content

HERE = Path(__file__).parent


def loaded(step):
    from etatmajor.web.maker import drafts  # once Django is set up

    if "position" in step:
        return drafts.from_data(step["position"])
    if "roster" in step:
        return skirmish.roster_from_data(step["roster"])
    return position_from(Source.from_toml(step["pieces"]), on=supply.parse_position(step["map"]).map)


def more_steps():
    position, board = campaign.read_position(HERE / "campaign.toml"), supply.read_position(HERE / "supply.toml")
    roster = split(skirmish.read_roster(HERE / "skirmish.toml"), "first").roster
    no_open_ground = position_to_plain(position) | {"settings": {"terrains": ["hills", "town"]}}
    two_spellings = skirmish.roster_to_data(roster)
    two_spellings["units"]["heroes"]["side"] = "AXIS"
    steps = {
        "map": {"position": position_to_plain(position)},
        "map with no open ground": {"position": no_open_ground},
        "blank map": {"position": position_to_plain(making.blank(position.date, position.sides))},
        "board": {"map": supply.position_to_toml(Position(board.map, {})), "pieces": pieces_to_toml(board)},
        "roster": {"roster": skirmish.roster_to_data(roster)},
        "roster with a side spelled in two ways": {"roster": two_spellings},
    }
    return json.loads(json.dumps(steps))


def more_campaign():
    """An export with a verdict ahead, a voyage, a battle and refused orders."""
    with content.database():
        store.create("more", campaign.read_position(HERE / "campaign.toml"))
        with store.writing("more") as journal:
            text = "9 - Prudante - C - 1\n9 - Prudente - C - 10\n77 - Prudente - C - 1\n9 - Héroïque - A - Non"
            store.post(journal, "red", campaign.parse_orders(text, "red", journal.position))
            store.use_power(journal, "setting", "a test", name="sizes.corps", value="9000")
            store.enter_result(journal, Result("2-1", "red", lost={"blue": 300}))
            store.rule_ahead(journal, Verdict("red/9", "withdraws", "1"), "a test")
            store.advance(journal)
            (HERE / "more.zip").write_bytes(store.export(journal))


site.configure("http://testserver", "not a secret")
more_campaign()
ours = [model._meta for model in apps.get_models() if model._meta.app_label in ("etatmajor", "club")]
columns = {table.db_table: [field.attname for field in table.fields] for table in ours}
whole, steps = content.Whole({}), more_steps()
with content.database("site.sqlite3"):
    site_journals, rows = content.journals(), content.rows(columns)
parts = {
    "fixture.zip": content.restored(content.FIXTURES / "fixture.zip"),
    "more.zip": content.restored(HERE / "more.zip"),
    "etatmajor.sqlite3": content.opened("etatmajor.sqlite3"),
    "site.sqlite3": site_journals,
    "rows": rows,
    "verified": content.verified(),
    "files": content.files(),
    "works": {name: loaded(step) for name, step in (content.work_steps() | steps).items()},
}
expected = {name: whole(part) for name, part in parts.items()} | {
    "classes": whole.classes,
    "columns": columns,
    "steps": steps,
}
templates = json.loads((HERE.parents[1] / "src/etatmajor/locale/stored.json").read_bytes())
expected["texts"] = [text for text in templates if Language("fr")._translate(text) != text]  # those that 1.0.0 has
content.EXPECTED.write_bytes(gzip.compress(json.dumps(expected).encode(), mtime=0))
