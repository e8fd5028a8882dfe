"""Stands for a later release with other defaults. It runs as a process, and changes each class as it is defined.

python -m tests.history.later_release JOB.json
"""

import dataclasses
import functools
import json
import sys
from fractions import Fraction
from pathlib import Path

import pytest


def other(value):
    """A table has each of its values changed, one entry less, and a new one."""
    if isinstance(value, dict):
        return {key: other(item) for key, item in list(value.items())[1:]} | {"new": 1}
    if isinstance(value, tuple | frozenset):
        return type(value)([*map(other, value), 1])
    if isinstance(value, bool):
        return not value
    return value + 1 if isinstance(value, int | float | Fraction) else f"not {value}"


def change_defaults(new_default):
    """`new_default` takes a name such as "campaign.Settings.stack_limit", and the default that the source gives."""
    define = dataclasses.dataclass

    def dataclass(kind=None, /, **options):
        if kind is None:
            return functools.partial(dataclass, **options)
        for name in vars(kind).keys() & vars(kind).get("__annotations__", {}):
            path = f"{kind.__module__.partition('.')[2].partition('.')[0]}.{kind.__name__}.{name}"
            old = vars(kind)[name]
            if not isinstance(old, dataclasses.Field):
                setattr(kind, name, new_default(path, old))
            elif old.default is not dataclasses.MISSING:
                old.default = new_default(path, old.default)
            elif (make := old.default_factory) is not dataclasses.MISSING:
                old.default_factory = lambda path=path, make=make: new_default(path, make())
        return define(kind, **options)

    dataclasses.dataclass = dataclass


def everything(job):
    """Every default is another, and no file passes its checks."""
    change_defaults(lambda path, old: other(old) if path.rpartition(".")[0] in job["classes"] else old)
    from etatmajor.formats import toml, validation
    from tests.history import content, expected
    from tests.history.test_format_1 import defaults

    def refuse(*_):
        raise AssertionError("history went through the checks of a file")

    validation.Source.__init__ = refuse
    toml.MOST_VALUES = 0
    with pytest.raises((AssertionError, ValueError)):
        content.files()
    assert not [name for name, value in defaults().items() if repr(value) == job["defaults"][name]]
    expected.check_history()
    whole = content.Whole({})
    assert whole([expected.loaded(step) for step in job["steps"]]) == job["loaded"]
    assert whole(content.restored(job["export"])) == job["journal"]


def playable(job):
    """Defaults that a release could have, with which an old campaign is played on."""
    changes = {
        "campaign.Settings.stack_limit": job["stack_limit"],
        "campaign.Settings.sizes": {"platoon": 300, "company": 800},
        "campaign.Settings.air_range": 5,
        "campaign.Formation.rank": 2,
        "campaign.Region.terrain": "hills",
    }
    change_defaults(changes.get)
    from etatmajor import store
    from etatmajor.campaign import Settings
    from etatmajor.formats import campaign
    from etatmajor.formats.campaign import settings
    from etatmajor.formats.values import whole
    from tests.history import content, expected

    assert Settings().stack_limit == job["stack_limit"]
    expected.check_history()
    with content.database():
        with store.writing(store.restore(expected.MORE / "more.zip")) as journal:
            old = journal.position
            assert (old.settings.stack_limit, old.settings.movement_points) == (7000, 3)
            # A file cannot take an entry out of a table, so it gains the new size.
            gained = dataclasses.replace(old.settings, sizes={**old.settings.sizes, "platoon": 300})
            assert campaign.parse_position(campaign.position_to_toml(old)) == dataclasses.replace(old, settings=gained)

            settings.CONVERTERS["movement_points"] = whole(1, 2)
            store.use_power(journal, "turn-name", "a test", name="Autumn")
            assert journal.position == dataclasses.replace(old, turn_name="Autumn")
            store.use_power(journal, "setting", "a test", name="extra_turns", value="4")
            store.use_power(journal, "setting", "a test", name="air_range", value="default")
            assert journal.position.settings == dataclasses.replace(old.settings, extra_turns=4, air_range=5)
            store.advance(journal)
            Path(job["old"]).write_bytes(store.export(journal))
        store.create("new", campaign.read_position(content.FIXTURES / "files" / "campaign.toml"))
        with store.writing("new") as journal:
            Path(job["new"]).write_bytes(store.export(journal))


def editable(job):
    """Other defaults, under which the stored maps, boards and rosters are edited."""
    changes = {
        "campaign.Settings.sizes": {"platoon": 300, "company": 800},
        "campaign.Settings.air_range": 5,
        "supply.Settings.draw_range": Fraction(7),
        "supply.Settings.attrition_losses": (0, 1, 2, 3),
        "skirmish.Settings.die_faces": 6,
        "skirmish.Settings.fire_divisor": 2,
    }
    change_defaults(changes.get)
    from etatmajor import skirmish
    from etatmajor.formats.spreadsheets.exchange import decode_table, export_table
    from etatmajor.skirmish.editing.roster import set_weapon
    from etatmajor.store.documents.boards import Board
    from etatmajor.store.documents.maps import DraftMap
    from etatmajor.store.documents.rosters import SavedRoster
    from tests.history import expected

    skirmish.settings.WEAPONS["pistol"] = skirmish.Weapon((2, 1, 0), stand_in=True)
    skirmish.settings.WEAPONS["carbine"] = skirmish.Weapon((2, 1, 1), stand_in=True)
    for name, kind, tables in (
        ("map", DraftMap, ("regions", "formations")),
        ("board", Board, ("units",)),
        ("roster", SavedRoster, ("roster",)),
    ):
        document = kind(expected.EXPECTED["steps"][name])
        old = expected.loaded(document.data).settings
        edits = [document.edited(dataclasses.replace, title="Another")]
        for table in map(document.table, tables):
            cells = "\n".join("\t".join(map(str, row)) for row in export_table(table))
            edits.append(document.with_table(decode_table(cells, table).game, {}))
        for edited in edits:
            assert expected.loaded(json.loads(json.dumps(edited.data))).settings == old, name
    weapon = skirmish.Weapon((9, 9, 9))
    armed = document.edited(set_weapon, "Pistolet-mitrailleur", weapon).roster
    assert armed.settings == dataclasses.replace(old, weapons={**old.weapons, "smg": weapon})


if __name__ == "__main__":
    job = json.loads(Path(sys.argv[1]).read_bytes())
    {"everything": everything, "playable": playable, "editable": editable}[job["run"]](job)
