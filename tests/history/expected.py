"""What release 1.0.0 read from the format-1 fixtures, and today's way to load the same things."""

import gzip
import json

from etatmajor.formats.campaign.stored import position_from_stored, position_to_stored
from etatmajor.formats.skirmish.stored import roster_from_stored, roster_to_stored
from etatmajor.formats.supply.stored import map_from_stored, map_to_stored, pieces_from_stored, pieces_to_stored
from tests.history import content

EXPECTED = json.loads(gzip.decompress(content.EXPECTED.read_bytes()))
MORE = content.EXPECTED.parent


def check(part, found, expected=EXPECTED):
    """Every field that the release had must be as it read it."""
    assert content.Whole(expected["classes"])(found) == expected[part]


def old_steps():
    return content.work_steps() | EXPECTED["steps"]


def loaded(step):
    if "position" in step:
        return position_from_stored(step["position"])
    if "roster" in step:
        return roster_from_stored(step["roster"])
    return pieces_from_stored(step["pieces"], map_from_stored(step["map"]))


def stored(value):
    match content.class_name(type(value)):
        case "campaign.Position":
            step = {"position": position_to_stored(value)}
        case "skirmish.Roster":
            step = {"roster": roster_to_stored(value)}
        case _:
            step = {"map": map_to_stored(value.map), "pieces": pieces_to_stored(value)}
    return json.loads(json.dumps(step))


def check_history():
    """All but the files, whose settings follow the release that reads them, and the site's own rows."""
    check("fixture.zip", content.restored(content.FIXTURES / "fixture.zip"))
    check("more.zip", content.restored(MORE / "more.zip"))
    for name in ("etatmajor.sqlite3", "site.sqlite3"):
        check(name, content.opened(name))
    check("verified", content.verified())
    check("works", {name: loaded(step) for name, step in old_steps().items()})
