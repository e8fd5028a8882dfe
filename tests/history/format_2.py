"""All that the fixtures of release 1.1 hold. `tests/format-2-expected/make.py` recorded what that release read."""

import datetime
import shutil
from dataclasses import replace

from etatmajor import store
from etatmajor.formats import campaign, supply
from etatmajor.store.club.models import Work
from etatmajor.store.database import data_folder
from etatmajor.store.documents import balance, storage
from etatmajor.store.documents.boards import Board
from etatmajor.store.documents.maps import DraftMap
from etatmajor.store.documents.rosters import SavedRoster
from tests.history import content
from tests.history.expected import loaded

FIXTURES = content.FIXTURES.with_name("format-2")
EXPECTED = FIXTURES.with_name("format-2-expected") / "expected.json.gz"
EXPORTS = ("full", "axis", "allies")
NOW = datetime.datetime(2026, 3, 2, 12, tzinfo=datetime.UTC)  # the day after they were made, by their own clock


def outside_the_site():
    """The exports, the files, and each step of each document."""
    files = content.files(FIXTURES)
    position, atlas = files["campaign"], campaign.read_atlas(files["campaign"].map)
    files["campaign"] = replace(position, map=replace(position.map, atlas=None))  # a path on this computer
    return {
        "full.zip": content.restored(FIXTURES / "full.zip"),
        "verified": [store.verify(FIXTURES / f"{name}.zip", against=FIXTURES / "full.zip") for name in EXPORTS],
        "files": files
        | {"atlas": atlas, "plan": supply.read_plan(FIXTURES / "files" / "plan.toml", files["supply"], "red")},
        "works": {name: loaded(step) for name, step in content.work_steps(FIXTURES).items()},
    }


def documents():
    """What the site's documents keep beside their positions: phases, names for Undo, and a test of balance."""
    shutil.copytree(FIXTURES / "balance", data_folder() / "balance")
    works = {work.token: work for work in Work.objects.all()}
    board, roster = storage.read(Board, works["own-supply"]), storage.read(SavedRoster, works["own-skirmish"])
    phase = board.phase(1, lambda name: storage.files_of(works["own-supply"], name))
    tested = balance.progress(works["tested"], storage.read(DraftMap, works["tested"]))
    return {
        "phase": [phase.side, phase.statuses, phase.trace.position, phase.trace.tokens, phase.trace.attrition],
        "board": [board.just_run("red"), board.lost_stations, board.vassal, board.last_phase("red")],
        "rows": roster.row_keys(roster.roster.units["heroes"]),
        "own morale": [figure.own_morale for unit in roster.roster.units.values() for figure in unit.figures],
        "undo": [storage.step_summary(work, -1) for token, work in sorted(works.items()) if token.startswith("own-")],
        "receipt": storage.version_made(works["own-maps"], "a request"),
        "balance": tested,
    }
