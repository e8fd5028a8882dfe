"""The trials still run, at a small size. Their times are not judged here."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

SCRIPT = """
from trials import busy, deadline, faults, rush, site
for figure in {trial}:
    print(figure.missed and figure.unit != "ms", figure.name)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the trials need Linux")
@pytest.mark.parametrize(
    "trial",
    [
        "rush.rush(site.SQLITE, 2, 12, spread=1)",
        "busy.last_seconds(site.SQLITE, officers=3, downloads=2, rosters=1)",
        "deadline.shared_deadline(site.SQLITE, 2)",
        "faults.kills(site.SQLITE, 2)",
    ],
)
def test_a_small_trial_meets_its_aims(trial):
    command = [sys.executable, "-c", SCRIPT.format(trial=trial)]
    lines = subprocess.check_output(command, cwd=Path(__file__).parents[1], encoding="utf-8").splitlines()
    assert len(lines) > 4
    assert [line for line in lines if not line.startswith("False")] == []


LOSSES = """
from trials import site, writers
with site.empty_site(site.SQLITE):
    from etatmajor.store.club.files.models import FileChunk
    from etatmajor.store.club.models import Post
    with site.Server() as server:
        work = writers.Writers("losses", server, *site.found("losses", site.europe(1, computer=())))
        with work.correspondence.at_work():
            work.correspondence.wait_for_some()
    work.orders.add("an order that was acknowledged, and is not there")
    Post.objects.first().delete()
    last = FileChunk.objects.last()
    FileChunk.objects.filter(pk=last.pk).update(content=bytes([last.content[0] ^ 1]) + last.content[1:])
    print(*(f"{figure.name} {figure.value}" for figure in work.audit("") if figure.missed), sep="\\n")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the trials need Linux")
def test_a_trial_notices_what_is_lost():
    missed = subprocess.check_output([sys.executable, "-c", LOSSES], cwd=Path(__file__).parents[1], encoding="utf-8")
    assert [line.removeprefix(": ") for line in missed.splitlines()] == [
        "turns acknowledged 0",
        "of all those, lost 1",
        "turns that lack the computer's orders 1",
        "posts lost or doubled 1",
        "files lost, or changed by a byte 1",
    ]
