"""A throwaway PostgreSQL, on a socket in a scratch folder.

python3 -m trials.postgres COMMAND...      runs a command with ETATMAJOR_TEST_POSTGRES set
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote


def programs() -> Path | None:
    """The folder of the server's programs, which Debian keeps off the PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found).resolve().parent if found and os.name == "posix" else None


class Postgres:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._owner = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self.url = f"postgresql://postgres@{quote(str(home), safe='')}/postgres"
        if self._owner:
            shutil.chown(home, self._owner)

    def create(self, data: Path) -> None:
        self._data = data
        data.mkdir()
        if self._owner:
            shutil.chown(data, self._owner)
        self._run("initdb", "--no-sync", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale", "C")

    def start(self) -> None:
        """Nothing happens if it is running."""
        if not self._run("pg_ctl", "status", check=False):
            self._run("pg_ctl", "start", "-w", "-l", f"{self._home}/log", "-o", f"-k {self._home} -h ''")

    def crash(self) -> None:
        """With no checkpoint, so that the next start is a recovery."""
        self._run("pg_ctl", "stop", "-m", "immediate", check=False)

    def _run(self, program: str, *arguments: str, check: bool = True) -> bool:
        command = [f"{programs()}/{program}", *arguments, "-D", str(self._data)]
        return not subprocess.run(command, user=self._owner, cwd="/", check=check, capture_output=True).returncode


@contextmanager
def postgres(disk: Path | None = None) -> Iterator[Postgres]:
    """Its data goes on `disk`, if that is given."""
    with tempfile.TemporaryDirectory() as home:
        server = Postgres(Path(home))
        server.create(Path(disk or home, "postgres"))
        server.start()
        try:
            yield server
        finally:
            server.crash()


if __name__ == "__main__":
    with postgres() as running:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"ETATMAJOR_TEST_POSTGRES": running.url}))
