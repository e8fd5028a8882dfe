"""Keep only this area, and Test the balance."""

import random
import threading
import time
from itertools import chain, islice

import pytest

from etatmajor import InputError
from etatmajor.campaign.editing.crop import crop, remove_region
from etatmajor.campaign.editing.map_warnings import map_warnings
from etatmajor.computer.simulation import simulate
from etatmajor.formats import pictures
from etatmajor.formats.campaign import parse_position, position_to_toml, read_example
from etatmajor.formats.campaign.atlas import read_atlas
from etatmajor.reports.campaign.map.geometry import Chart
from etatmajor.store.club.models import Work
from etatmajor.store.documents import balance, storage
from etatmajor.store.documents.maps import DraftMap
from tests.campaign.front import edited
from tests.campaign.generators import random_campaign
from tests.importing.samples import zipped
from tests.web import solo
from tests.web.test_maps import Editor, editor  # noqa: F401 (a fixture)


@pytest.mark.parametrize("seed", range(6))
def test_any_area_of_any_position_reads_back(seed):
    chance, position = random.Random(seed), list(random_campaign(seed, 2))[-1][0].position
    kept = chance.sample([*position.owners], 11)
    cut = crop(position, kept)
    assert (parse_position(position_to_toml(cut)), {*cut.owners}) == (cut, {*kept})
    assert {key for key, f in position.formations.items() if f.region in kept} <= cut.formations.keys()


def test_a_side_that_loses_its_depots_is_fed_from_the_edge():
    position = parse_position(edited(('"Vyazma",', '"Vyazma", depot = true,')))
    assert [name for name, region in crop(position, "123").map.regions.items() if region.depot] == ["3"]


def test_a_sudden_end_that_is_already_reached_is_noted_and_goes_with_any_of_its_regions():
    position = parse_position(edited(("\n[regions]", "settings.sudden_end = { axis = [1, 6] }\n[regions]")))
    assert [names for what, names in map_warnings(position) if "end the campaign" in what.template] == [["1", "6"]]
    assert remove_region(position, "6").settings.sudden_end == {}


def test_an_area_that_leaves_the_sides_nothing_is_refused():
    with pytest.raises(InputError, match=r"leaves axis no region\n.*leaves allies no formation"):
        crop(parse_position(edited()), ["3", "7"])


@pytest.mark.slow
def test_a_desert_cut_out_of_europe_is_framed_without_iceland():
    europe = read_example("europe-1941")
    tobruk = next(name for name, each in europe.map.regions.items() if each.name == "Tobruk")
    desert = crop(europe, [tobruk, *chain(*islice(europe.map.rings(tobruk), 4))])
    whole, part = (Chart(each.map, read_atlas(each.map)).bounds(None) for each in (europe, desert))
    assert (part[1] > 0.7 * whole[3], part[2] - part[0] < 0.6 * whole[2]) == (True, True)
    assert ({*desert.map.seas} <= {"mediterranean", "red-sea"}, desert.map.straits) == (True, {})


@pytest.mark.slow
def test_the_area_in_sight_becomes_a_new_map_on_part_of_the_picture(editor):  # noqa: F811
    editor.edit("add", x=390, y=290, owner="allies")
    assert "leaves Allies no region" in editor.visitor.send(f"{editor.url}crop/?box=0,0,200,200", 400)
    editor.visitor.send(f"{editor.url}crop/?box=100,0,400,300", without=["4"])
    regions = editor.position.map.regions
    width, height = pictures.check_picture(storage.files_of(Work.objects.latest("pk"), "image")["image"]).size
    assert (list(regions), regions["3"].at[0] - regions["2"].at[0], Work.objects.count()) == (["2", "3"], 150, 2)
    assert (width < 400, height < 300, 0 < regions["2"].at[0] < 150) == (True, True, True)


@pytest.mark.slow
def test_the_balance_is_tested_in_the_background(table):
    draft = Editor(table.umpire, zipped({"position.toml": solo.TOML}))
    page, work = f"{draft.url}balance/", Work.objects.get()
    assert "Games played: 0 of 20" in table.umpire.send(page, level="easy")
    for _ in range(600):
        if not (found := balance.progress(work, storage.read(DraftMap, work))).running:
            break
        time.sleep(0.1)
    levels = dict.fromkeys(("axis", "allies"), "easy")
    assert found.simulation.winners == simulate(draft.position, 20, levels=levels, workers=1).winners
    assert "Who holds what at the end" in table.umpire.read(page)
    draft.edit("owner", "2", owner="axis")
    assert "Mean score" not in table.umpire.read(page)
    table.umpire.send(page, level="easy", games=200)
    draft.edit("owner", "2", owner="allies")
    table.umpire.read(page)
    with balance._testing:  # the test of the old map lets go, long before its last game
        assert len(balance._read(balance._path(work))["games"]) < 200


def test_a_stop_that_comes_as_a_batch_ends_is_kept(table, monkeypatch):
    draft = Editor(table.umpire, zipped({"position.toml": solo.TOML}))
    work, write = Work.objects.get(), balance._write
    stopping = threading.Thread(target=balance.stop, args=(work,))

    def write_late(path, record, running):
        if record["games"] and not stopping.ident:
            stopping.start()
            stopping.join(0.2)
        write(path, record, running)

    monkeypatch.setattr(balance, "_write", write_late)
    monkeypatch.setattr(balance, "_BATCH", 1)
    table.umpire.send(f"{draft.url}balance/", level="easy")
    with balance._testing:
        stopping.join()
        assert len(balance._read(balance._path(work))["games"]) == 1
