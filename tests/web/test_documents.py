"""What boards, rosters and draft maps have in common."""

import json
import threading
import zlib
from contextlib import suppress
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from selectolax.lexbor import LexborHTMLParser

from etatmajor.core import time_limit
from etatmajor.core.errors import InputError
from etatmajor.store.club import accounts
from etatmajor.store.club.models import Work, WorkStep
from etatmajor.store.documents import storage
from etatmajor.web.common import documents as pages
from tests.importing.samples import png, zipped
from tests.web.table import Visitor

STARTS = {"supply": "example", "skirmish": "village", "maps": "europe-1941"}
DEEP = b"a = " + b"[" * 100_000
HUGE_MAP = b'[map]\nfirst = "1.1"\nlast = "900000.900000"\nlow_columns = "even"\nterrain = "open"'
LARGE_MAP = HUGE_MAP.replace(b"900000", b"250") + b"\n[costs]\nopen = { leg = 1, track = 1, truck = 1 }"
HOST = b"Unit;Side;Unit kind;Count;Type;Weapon" + b"".join(b"\n%d;axis;squad;99;2;rifle" % n for n in range(11))
HUGE_PICTURE = png(1, 1)[:16] + (20_000).to_bytes(4) * 2 + png(1, 1)[24:]


@pytest.fixture
def ann(empty_site):
    accounts.create_person("ann", None)
    return Visitor("ann")


def start(visitor, kind):
    visitor.send(f"/{kind}/", start=STARTS[kind])
    return visitor.last.wsgi_request.path


@pytest.mark.slow
@pytest.mark.parametrize("kind", STARTS)
def test_every_link_of_the_page_of_files_works(ann, kind):
    home = start(ann, kind)
    assert home in ann.get(f"/{kind}/").content.decode()
    links = [link.attributes["href"] for link in LexborHTMLParser(ann.get(f"{home}files/").content).css("main a")]
    assert sum("/files/" in link for link in links) >= 5
    for link in [*links, f"{home}settings/"]:
        assert ann.get(link).content
    ann.get(f"{home}files/other.txt", 404)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "page", "name", "content", "cause"),
    [
        ("supply", "import/", "a.toml", DEEP, "nested too deeply"),
        ("supply", "import/", "a.toml", HUGE_MAP, "map.last"),
        ("supply", "import/", "a.toml", LARGE_MAP, "at most 60000 hexes"),
        ("supply", "import/", "a.toml", b"", "is empty"),
        ("supply", "import/", "a.zip", zipped({"position.toml": " " * 21 * 2**20}), "limit of 20 MB"),
        ("supply", "import/", "a.toml", b"#" * (2 * 2**20 + 1), "up to 2 MB"),
        ("supply", "import/units/", "a.xlsx", zipped({"xl/workbook.xml": " " * 11 * 2**20}), "limit of 10 MB"),
        ("skirmish", "import/", "a.csv", HOST, "at most 1000 figures"),
        ("supply", "import/units/", "a.xlsx", b"", "is empty"),
        ("skirmish", "import/", "a.toml", DEEP, "nested too deeply"),
        ("skirmish", "import/", "a.toml", b"", "is empty"),
        ("skirmish", "import/", "a.png", png(9, 9), "not a text file"),
        ("maps", "/maps/import/", "a.toml", DEEP, "nested too deeply"),
        ("maps", "import/regions/", "a.png", png(9, 9), "not a text file"),
        ("supply", "grid/", "a.png", HUGE_PICTURE, "150 megapixels"),
        ("maps", "/maps/new/", "a.png", HUGE_PICTURE, "150 megapixels"),
    ],
    ids=lambda value: "content" if isinstance(value, bytes) else value,
)
def test_a_bad_upload_is_refused_and_the_work_is_kept(ann, kind, page, name, content, cause):
    home = start(ann, kind)
    field = {"grid/": "scan", "/maps/new/": "picture"}.get(page, "file")
    sent = {"name": "Big", field: SimpleUploadedFile(name, content)}
    assert cause in ann.send(page if page.startswith("/") else home + page, 400, **sent)
    assert Work.objects.get().version == 1


@pytest.mark.slow
def test_a_step_above_the_limit_is_refused(ann, monkeypatch):
    home = start(ann, "skirmish")
    monkeypatch.setattr(storage, "MOST_MEGABYTES", 0)
    assert "the site keeps at most" in ann.send(f"{home}settings/", 400).lower()


@pytest.mark.slow
def test_a_search_that_never_ends_is_given_up_and_the_board_still_works(ann, monkeypatch):
    def endless(*_):
        while True:
            with suppress(InputError):
                time_limit.check_deadline()

    home = start(ann, "supply")
    with monkeypatch.context() as patched:
        patched.setattr(time_limit, "MOST_SECONDS", 0.05)
        patched.setattr("etatmajor.supply.threats", endless)
        assert "The site gives up on this" in ann.read(f"{home}advice/threats/", 400)
    assert ann.get(f"{home}state/").json()["pieces"]["units"]


@pytest.mark.slow
def test_a_busy_link_is_turned_away_and_its_owner_is_not(ann, monkeypatch):
    home, work = start(ann, "skirmish"), Work.objects.get()
    storage.share(work, True)
    turns = threading.Semaphore(1)
    monkeypatch.setattr(pages, "_turns", lambda _: turns)
    link = f"/skirmish/{work.read_token}/"
    Visitor().get(f"{link}files/other.txt", 404)
    with turns:  # the request that failed has given its turn back
        assert "busy" in Visitor().read(link, 503)
        ann.get(home)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "page", "text"),
    [
        ("supply", "state/?tab=phase", "rolled 12"),
        ("skirmish", "play/", "Morale phase of turn 1"),
        ("maps", "", "Lemnos"),
    ],
)
def test_the_first_stored_format_still_opens_and_a_later_one_is_refused(ann, kind, page, text):
    """The files in format-1/ are never made again."""
    saved = (Path(__file__).parents[1] / "format-1" / "works" / f"{kind}.json").read_bytes()
    start(ann, kind)
    work = Work.objects.get()
    WorkStep.objects.update(content=zlib.compress(saved))
    assert text in ann.get(f"/{kind}/{work.token}/{page}").content.decode()
    WorkStep.objects.update(
        content=zlib.compress(json.dumps(json.loads(saved) | {"format": storage.FORMAT + 1}).encode())
    )
    assert "a later release" in ann.read(f"/{kind}/{work.token}/{page}", 400)
