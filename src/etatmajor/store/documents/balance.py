"""Testing a draft map's balance in the background. The games so far are in a file, for every process to read."""

import json
import secrets
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from etatmajor.campaign import Position
from etatmajor.campaign.model.simulation import Simulation
from etatmajor.campaign.model.standings import USUAL_TURNS, playable
from etatmajor.computer.self_play import Game
from etatmajor.computer.simulation import play_games, summed_up
from etatmajor.core import InputError, Message, refusal
from etatmajor.core.subprocesses import in_subprocess
from etatmajor.formats.canonical_json import canonical
from etatmajor.formats.output import write_files
from etatmajor.store.club.models import Work
from etatmajor.store.database import data_folder
from etatmajor.store.documents.maps import DraftMap
from etatmajor.store.journal.entry import digest

LONGEST_BATCH = 900  # seconds
_BATCH = 150  # formations, over all the games of one batch
_LAST_BATCH = 3  # seconds to wait for a test that has just been stopped
_testing = threading.Lock()  # one map at a time, on one core, so that the site stays quick
_recording = threading.Lock()  # or a batch that ends could overwrite a Stop, or the next test


@dataclass(frozen=True)
class Progress:
    level: str
    wanted: int
    running: bool
    simulation: Simulation | None


def start(work: Work, draft: DraftMap, level: str, games: int) -> None:
    position = playable(draft.position, USUAL_TURNS)
    if any(side not in {f.side for f in position.order_of_battle.values()} for side in position.sides):
        raise refusal(Message("each side needs a formation before the map can be played"))
    if not _testing.acquire(timeout=_LAST_BATCH):
        raise refusal(Message("a map is being tested already; try again when that has ended"))
    try:
        record = {"run": secrets.token_hex(8), "map": _digest(draft), "level": level, "wanted": games, "games": []}
        with _recording:
            _write(path := _path(work), record, running=True)
        threading.Thread(target=_play, args=(path, record, position), daemon=True).start()
    except BaseException:
        _testing.release()
        raise


def stop(work: Work) -> None:
    """The games that have ended are kept."""
    with _recording:
        if record := _read(_path(work)):
            _write(_path(work), record | {"run": ""}, running=False)


def progress(work: Work, draft: DraftMap) -> Progress | None:
    """None unless the map was tested as it is now. The test of a map that has changed since is stopped."""
    if not (record := _read(_path(work))):
        return None
    if record["map"] != _digest(draft):
        if record["run"]:
            stop(work)
        return None
    games, levels = [Game(**game) for game in record["games"]], dict.fromkeys(draft.position.sides, record["level"])
    return Progress(
        record["level"],
        record["wanted"],
        record["until"] > time.time(),
        summed_up(enumerate(games), levels, 0) if games else None,
    )


def _play(path: Path, record: dict[str, Any], position: Position) -> None:
    def is_wanted() -> bool:
        return bool(_read(path).get("run") == record["run"])

    def save(running: bool) -> None:
        with _recording:
            if is_wanted():
                _write(path, record, running)

    levels, games = dict.fromkeys(position.sides, record["level"]), record["games"]
    batch = max(1, _BATCH // len(position.order_of_battle) // 2)
    try:
        while len(games) < record["wanted"] and is_wanted():
            numbers = range(len(games), min(record["wanted"], len(games) + batch))
            games += map(vars, in_subprocess(play_games, position, levels, numbers, seconds=LONGEST_BATCH))
            save(running=True)
    except InputError:
        pass  # the page says that it stopped short
    finally:
        _testing.release()
        save(running=False)


def _path(work: Work) -> Path:
    return data_folder() / "balance" / f"{work.pk}.json"


def _digest(draft: DraftMap) -> str:
    return digest(canonical(draft.data["position"]))


def _read(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _write(path: Path, record: dict[str, Any], running: bool) -> None:
    """`until` is when to stop expecting news, in case the server has been restarted."""
    write_files({path: json.dumps(record | {"until": time.time() + LONGEST_BATCH if running else 0})})
