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
