"""Install with no lock file, and use each install outside the checkout.

The install from a git URL has the newest dependencies. The one from a wheel has the lowest that pyproject.toml allows.
"""

import os
import re
import subprocess
import sys
import tempfile
import tomllib
import venv
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parent.parent
# As far from UTF-8 as a system can be, and a warning for every file that is opened with no encoding.
NOT_UTF_8 = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONWARNDEFAULTENCODING": "1"}
COMMANDS = """
--version
campaign example europe-1941 --out europe
campaign create club --from europe-1941
campaign post club --side axis europe/axis.txt
campaign advance club --report reports --lang fr
table export formations europe/position.toml --out formations.xlsx
table import formations formations.xlsx --into europe/position.toml --out europe/new.toml
backup backups
doctor
supply example levant-1941 --out levant
supply trace levant/position.toml --side allies --report supply --lang es
skirmish example village --out village
skirmish check village/village.toml --lang fr
skirmish sheet village/village.toml --out village.pdf
"""
WRITTEN = {
    "reports/axis/report.md": "Régions en guerre".encode(),
    "reports/axis/map.png": b"\x89PNG",
    "supply/supply.md": b"suministro",
    "supply/board.png": b"\x89PNG",
    "village.pdf": b"%PDF",
}


def build_wheel(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", folder, ROOT], check=True)
    (wheel,) = folder.glob("*.whl")
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT / "src", encoding="utf-8").split("\0")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    different = packed ^ {re.sub(r"\.po$", ".mo", name) for name in listed if name}
    assert not different, f"in the wheel or in the source, but not in both: {different}"
    return wheel


def lowest_versions() -> list[str]:
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    assert all(">=" in each for each in declared), "every dependency must have a lowest version"
    return [each.replace(">=", "==") for each in declared]


def try_install(source: str, pins: list[str], folder: Path) -> None:
    venv.create(folder / "venv", with_pip=True)
    tools = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ETATMAJOR", "PYTHON"))}
    subprocess.run([tools / "python", "-m", "pip", "install", "--quiet", source, *pins], env=environment, check=True)
    where = {"cwd": folder, "env": environment | NOT_UTF_8 | {"ETATMAJOR_DATA": "data"}, "encoding": "utf-8"}
    for line in COMMANDS.strip().splitlines():
        done = subprocess.run([tools / "etatmajor", *line.split()], capture_output=True, **where)
        assert done.returncode == 0 and not re.search(r"etatmajor\S+: EncodingWarning", done.stderr), done
    for name, content in WRITTEN.items():
        assert content in (folder / name).read_bytes(), name
    command = [tools / "etatmajor", "demo", "--no-browser", "--lang", "es"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **where) as demo:
        try:
            visit(demo.stdout.readline().split()[1])
        finally:
            demo.terminate()
    print(f"It works as installed from {source}, with the {'lowest' if pins else 'newest'} dependencies")


def visit(link: str) -> None:
    browser = build_opener(HTTPCookieProcessor(), ProxyHandler({}))
    home = browser.open(link).url
    pages = [browser.open(urljoin(home, path)).read().decode() for path in ("map/", "/supply/", "/skirmish/")]
    assert "Leyenda" in pages[0]
    assets = set(re.findall(r'"(/static/[^"]+)"', "".join(pages)))
    assert any("leaflet" in address for address in assets)
    for address in assets:
        assert browser.open(urljoin(home, address)).read(), address


with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, ThreadPoolExecutor() as pool:
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, encoding="ascii").strip()
    sources = [str(build_wheel(Path(scratch))), f"git+{ROOT.as_uri()}@{commit}"]
    folders = [Path(scratch, "from wheel"), Path(scratch, "from git")]
    list(pool.map(try_install, sources, [lowest_versions(), []], folders))
