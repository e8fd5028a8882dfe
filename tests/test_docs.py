"""The manual's examples run, its links lead somewhere, and it names all that is public."""

import importlib
import re
import shlex
from dataclasses import fields
from pathlib import Path

import click
import pytest

from etatmajor import store
from etatmajor.campaign import Settings
from etatmajor.formats.campaign import parse_position
from scripts.messages import DOMAINS, read
from scripts.public import PACKAGES, commands, surface
from tests.campaign.front import TOML
from tests.importing.samples import TRIPLEA, build_file, game, layer, piece, tmx, vsav, write, zipped
from tests.manual import PAGES, PATHS, ROOT, blocks

MANUAL = "".join(PAGES.values())


@pytest.fixture
def reader(cli):
    """Someone with a campaign, and the other programs' files that the examples speak of."""
    store.create("earlier", parse_position(TOML))
    front, save = tmx(layer([[1, 2]])), vsav(game(piece(1, "Axis", at=("Main", 15, 17))))
    files = {"front.tmx": front, "my-project/maps/front.tmx": front, "europe-map.zip": zipped(TRIPLEA)}
    world = Path(__file__).with_name("importing") / "faults/triplea-split-alliances/game.xml"
    files["world.zip"] = zipped({"game.xml": world.read_bytes()})
    write(Path(), files | {"turn-3.vsav": save, "steppe.vmod": zipped({"buildFile": build_file()})})
    return cli


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh")])
@pytest.mark.slow
def test_the_commands_run_in_order(reader, page):
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "etatmajor"
        reader(*arguments)


@pytest.mark.slow
def test_the_librarys_examples_run_on_public_names_alone(reader, capsys):
    for code in blocks("library.md", "python"):
        for package, names in re.findall(r"^from (\S+) import (.*)", code, re.MULTILINE):
            public = importlib.import_module(package).__all__ if package in PACKAGES else ()
            assert [
                name for name in names.split(", ") if name not in public and f"{package}.{name}" not in PACKAGES
            ] == []
        exec(code, {})
    printed = capsys.readouterr().out
    assert [text for text in ("Bataille 131-1", "1941-07-01", "changed", "'units': 1") if text not in printed] == []


def test_the_sample_position_reads():
    assert len(parse_position(blocks("campaign-files.md", "toml")[0]).formations) == 2


@pytest.mark.parametrize("package", PACKAGES)
def test_every_public_name_is_listed(package):
    names = [package, *importlib.import_module(package).__all__]
    assert [name for name in names if f"`{name}`" not in PAGES["library.md"]] == []


def test_every_command_and_option_is_documented():
    missing = []
    for path, command in commands():
        words = path.split()[1:]
        general = ("README", "hosting", "umpire")
        own = [{"table": "spreadsheets", "play": "solo"}.get(word, word) for word in words[:1]]
        pages = "".join(text for name, text in PAGES.items() if name.startswith((*own, *general)))
        names = [" ".join(words[-2:]), *(param.opts[0] for param in command.params if isinstance(param, click.Option))]
        names = names[1:] if isinstance(command, click.Group) else names
        missing += [(path, name) for name in names if not re.search(rf"{name}\b", pages)]
    assert missing == []


def test_every_variable_is_documented():
    names = [name.removeprefix("variable ") for name in surface() if name.startswith("variable ")]
    assert names and [name for name in names if f"`{name}" not in MANUAL] == []


def test_every_campaign_setting_is_documented():
    assert [field.name for field in fields(Settings) if f"`{field.name}`" not in PAGES["campaign-files.md"]] == []


def anchors(page):
    titles = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    folder = PATHS[page].parent
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        assert (folder / link).exists(), link
        assert not anchor or anchor in anchors(Path(link or page).name), (link, anchor)


def test_the_readme_leads_to_every_page():
    links = [path.relative_to(ROOT).as_posix() for page, path in PATHS.items() if page != "README.md"]
    assert [link for link in links if f"({link})" not in PAGES["README.md"]] == []


@pytest.mark.parametrize(("page", "language"), [("demarrer.md", "fr"), ("empezar.md", "es")])
def test_a_quick_start_names_the_buttons_as_the_site_does(page, language):
    texts = {str(text.string).replace("\xa0", " ") for domain in DOMAINS for text in read(language, domain)}
    buttons = re.findall(r"\*\*(.+?)\*\*", PAGES[page])
    assert buttons and [button for button in buttons if button not in texts] == []
