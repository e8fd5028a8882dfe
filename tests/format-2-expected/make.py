"""Make the fixtures of release 1.1 in tests/format-2/, and record what that release reads from them.

It was run once, from the root of the repository, and refuses to replace what it made:

    PYTHONPATH=. python tests/format-2-expected/make.py
"""

import datetime
import gzip
import json
import os
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from unittest import mock

from etatmajor.web import settings

os.environ.update(ETATMAJOR_DATA=tempfile.mkdtemp(), ETATMAJOR_LANG="en", ETATMAJOR_DATABASE_URL="")
settings.configure("http://testserver", "not a secret")

# ruff: noqa: E402 (the models need the settings)
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import override_settings

from etatmajor import GivenDice, Message, skirmish, store, supply
from etatmajor.campaign import Result
from etatmajor.formats import campaign as campaign_files
from etatmajor.formats import skirmish as skirmish_files
from etatmajor.formats import supply as supply_files
from etatmajor.formats.campaign.atlas import read_artwork
from etatmajor.formats.format_1 import CAMPAIGN, SUPPLY
from etatmajor.store import by_dice
from etatmajor.store import journal as journals
from etatmajor.store.club import accounts, backup, campaigns, dealing, housekeeping, invitations, joining, models, seats
from etatmajor.store.club.files.models import BattleAccount
from etatmajor.store.club.news import outbox, sending
from etatmajor.store.club.schedule import deadlines, scheduler, uptime
from etatmajor.store.club.solo import games, scenarios
from etatmajor.store.club.threads import posts, subscriptions
from etatmajor.store.club.viewer import viewing
from etatmajor.store.database import connected, data_folder, migrate
from etatmajor.store.documents import balance, storage
from etatmajor.store.documents.boards import Board
from etatmajor.store.documents.maps import DraftMap
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.store.orders import post_after_lock
from etatmajor.supply.editing.map import change_map
from tests.history import content, expected, format_2
from tests.importing.samples import png
from tests.web import solo
from tests.web import table as tables
from tests.web.talk import BATTLE, BULLETINS, PUBLIC, write

HERE, FOLDER = Path(__file__).parent, format_2.FIXTURES
POSITION = campaign_files.read_position(HERE / "campaign.toml")
BOARD = supply_files.read_position(HERE / "supply.toml")
FILES = "battles/files/1941-11-01/"
SECOND_TURN = "talk/side-1941-11-08-axis/"
NEW_KINDS = """
    admitted answered archived assign-many changed_sides computer computer-aim computer-allot computer-formation
    computer-level computer-officer computer-return-formation computer-return-officer computer-return-side computer-side
    computer-unplayed deal deleted dice_due dice_offer invited joined name no_webhook outage password_link pick
    post_after_lock preference renamed restored resumed staffed started to_dice unseated waiting webhook
""".split()  # noqa: SIM905
clock = [format_2.NOW - datetime.timedelta(days=1)]


def person(name):
    return models.Person.objects.filter(key=name).first() or accounts.create_person(name, None)


def seat(name):
    return models.Seat.objects.get(person__key=name, campaign=1)


def as_seen_by(name):
    return viewing("club", seat(name), name)


def post(journal, side, text, how=store.post):
    how(journal, side, campaign_files.parse_orders(text, side, journal.position))


def setting_up(table):
    table.umpire.send("desk/schedule/", deadline="2026-03-15T21:00")
    for address in ("https://discord.com/api/webhooks/1/mistaken", ""):
        table.umpire.send("people/webhooks/", axis=address)
    table.umpire.send("people/webhooks/", **{name: f"https://discord.com/api/webhooks/1/{name}" for name in HOOKS})
    scheduler.run_due()
    with store.writing("club", "umpire") as journal:
        for kind in ("formation", "return-formation"):
            store.use_power(journal, f"computer-{kind}", formation="axis/13")
        for kind in ("officer", "return-officer"):
            store.use_power(journal, f"computer-{kind}", officer="Petrov")
        for kind in ("side", "return-side", "unplayed"):
            store.use_power(journal, f"computer-{kind}", side="allies")
        store.use_power(journal, "computer-level", side="axis", level="easy")
        store.use_power(journal, "computer-aim", side="axis", aim="take", region="4")
        store.use_power(journal, "computer-aim", side="allies", aim="hold")
        store.use_power(journal, "name", formation="allies/53", name="Guards")
    with store.writing("club", "umpire") as journal:
        joining.new_link(journal)
    models.JoinLink.objects.update(started=False)  # as if its players had yet to be seated
    token = joining.token_of(journal.rows.campaign)
    for name, side in (("early", "allies"), ("unwanted", "axis")):
        joining.ask(token, person(name), side)
    with as_seen_by("umpire") as viewer:
        joining.set_refused(viewer, "unwanted", "axis", True)
        dealing.reassign(viewer, "axis", ["axis/14"], "Graf")
    with store.writing("club", "umpire") as journal:
        joining.start(journal, {"early": "allies"}, {"allies": "early"}, 1)


def first_turn(table):
    """It begins three battles."""
    with store.writing("club", "umpire") as journal:
        post(journal, "axis", "180 heroic A 2\n12 heroic A 8\n13 - heroic - A - 10 -\n14 - brave - C - March to 13")
        post(journal, "allies", "53 heroic A hold\n55 heroic A hold\n54 - brave - C - Hold until further notice")
        store.lock(journal)
        post(journal, "allies", "56 heroic A hold", post_after_lock)
    table.umpire.send("desk/publish/")


def battles(table):
    """2-1 is being played, 8-1 is rolled, and 10-1 has a result with its accounts."""
    with store.writing("club", "stavka") as journal:
        store.pick_battle(journal, "10-1", "allies")
    table.graf.send(f"{FILES}10-1/turn/", file=SimpleUploadedFile("over.ema", b"soon to expire"), game_turn=30)
    with store.writing("club", "umpire") as journal:
        store.pick_battle(journal, "2-1", "axis")
        by_dice.set_preference(journal, "axis", "Graf", "bold")
        by_dice.finish_choices(journal, "8-1", "allies", ["allies/55"], computer=True)
        store.offer_dice(journal, "8-1", "axis")
        store.settle_by_dice(journal, "8-1")
        store.enter_result(journal, Result("10-1", "axis", lost={"axis": 100, "allies": 300}))
    for visitor, name in ((table.falke, "game 1.ema"), (table.falke, "game 001.ema"), (table.orlov, "game 002.ema")):
        visitor.send(f"{FILES}2-1/turn/", file=SimpleUploadedFile(name, name.encode() + bytes(range(256))), game_turn=1)
    table.umpire.send(f"{FILES}2-1/map/", file=SimpleUploadedFile("ridge.btt", b"a map"), note="Mind the ridge")
    picture = {"picture0": SimpleUploadedFile("end.png", png(40, 30)), "caption0": "The last turn"}
    table.graf.send(f"{FILES}10-1/account/", text="We came.", **picture)
    table.graf.send(f"{FILES}10-1/account/", text="We came at dawn.", readers="all")
    table.orlov.send(f"{FILES}10-1/account/", text="They cheated.", readers="all")
    table.umpire.send(f"battles/files/{BattleAccount.objects.get(side='allies').token}/hide/", reason="Be polite")
    table.falke.send("battles/2-1/table/")


def talk(table):
    for name in ("falke", "chief"):
        with as_seen_by(name) as viewer:
            subscriptions.subscribe(viewer, subscriptions.readers_of(viewer)[-1], ["side", "public"])
    write("falke", BATTLE, "Your move, général")
    write("chief", SECOND_TURN, "Shall we?\n14 - Brave - A - 12")
    write("graf", SECOND_TURN, "Yes")
    write("graf", PUBLIC, "We have one", "Surrender!")
    write("umpire", BULLETINS, "The rains have begun.")
    with as_seen_by("graf") as viewer:
        posts.edit(viewer, "public", 1, "We have won", "We have one")
    with as_seen_by("umpire") as viewer:
        posts.set_hidden(viewer, "public", 2, True, "Too loud")
    table.stavka.send("map/plan/", route="3, 2, 1", note="A stroke")
    table.stavka.send(f"map/plan/{models.PlanMark.objects.get().token}/", note="The counter-stroke")
    clock[0] += datetime.timedelta(hours=2)
    scheduler.run_due()


def comings_and_goings(table):
    with as_seen_by("early") as viewer:
        seats.leave(viewer)
    joining.ask(joining.token_of(seat("umpire").campaign), person("early"), "axis")
    with as_seen_by("umpire") as viewer:
        joining.admit(viewer, "early", "axis")
    table.umpire.send("people/graf/password/")
    table.umpire.send("people/invite/umpire/", side="axis")
    invitations.accept(table.umpire.link().split("/")[2], person("partisan"))
    with store.writing("club", "partisan") as journal:
        store.use_power(journal, "officer-add", "a newcomer", side="allies", name="Zhukov")
        invitation = invitations.invite(journal, "officer", "allies", "Zhukov", maker=seat("partisan"))
    invitations.accept(invitation, person("zhukov"))
    table.chief.send("people/invite/officers/", name="Newcomer")
    models.Work.objects.filter(kind="skirmish").update(person=None)  # as when its maker leaves the campaign


def second_turn(_):
    """The computer now has replacements to give."""
    with store.writing("club", "umpire") as journal:
        store.use_power(journal, "setting", "for one turn", name="wait_for_battles", value="false")
        store.use_power(journal, "create", "a depot", formation="axis/16", type="infantry", size="1000", region="1")
        store.use_power(journal, "reinforce", "half empty", formation="axis/16", points="-500")
        store.advance(journal)
        store.use_power(journal, "setting", "as before", name="wait_for_battles", value="true")
    scheduler.run_due()


def mishaps(table):
    """Messages that fail, an outage, and the campaign put away and brought back."""
    for name in ("allies", ""):
        waiting = models.Delivery.objects.filter(webhook__side=name).first()
        for verdict in [sending.Verdict.SENT] + [sending.Verdict.GONE] * bool(name):
            outbox._tell_staff(waiting, sending.Answer(verdict, 404), False)
    outbox._record(models.Delivery.objects.filter(by_mail=True).first(), sending.Answer(sending.Verdict.REFUSED), 1)
    half_sent = models.Delivery.objects.filter(webhook__side="axis").first()
    outbox._record(half_sent, sending.Answer(sending.Verdict.SENT), 2)
    models.Delivery.objects.filter(pk=half_sent.pk).update(taken=clock[0])
    with store.writing("club", "umpire") as journal:
        deadlines.configure(journal, clock[0] + datetime.timedelta(hours=1))
    uptime.Reporter().report()
    clock[0] += datetime.timedelta(hours=3)
    uptime.Reporter().report()
    with store.writing("club", "umpire") as journal:
        deadlines.wait_for_battles(journal, deadlines.schedule_of(journal), ["2-1"])
        housekeeping.rename(journal, "Typhon")
    with store.writing("Typhon", "umpire") as journal:
        for shelf in (models.ARCHIVED, models.DELETED, ""):
            housekeeping.shelve(journal, shelf)
        deadlines.pause(journal, False, "")
        deadlines.configure(journal, datetime.datetime(2026, 3, 15, 21, tzinfo=datetime.UTC))
        store.use_power(journal, "setting", "a trial", name="sheet", value="tabletop")
        store.undo(journal, "only a trial")
        housekeeping.rename(journal, "club")


def other_campaigns():
    """A guided solo game, and an archived campaign whose last turn waits for a battle on the table."""
    small = campaign_files.parse_position(solo.TOML)
    game = games.start_game(
        person("graf"), scenarios.add_scenario(person("graf"), small, {}, "small"), "axis", "easy", 3
    )
    models.SoloGame.objects.filter(campaign=game).update(guided=True, stops_before_dice=True)
    missions = {"attack": "Hold the line", "reconnaissance": "Probe"}
    on_a_table = replace(POSITION.settings, sheet="tabletop", missions=missions, end_date=POSITION.date)
    campaigns.start_campaign(person("umpire"), "old", "", replace(POSITION, settings=on_a_table))
    with store.writing("old") as journal:
        post(journal, "axis", "180 heroic A 2")
        post(journal, "allies", "53 heroic A hold")
        store.advance(journal)
        housekeeping.shelve(journal, models.ARCHIVED)


def documents():
    owner = person("falke")
    draft = DraftMap.new(POSITION, read_artwork(POSITION.map))
    work = storage.create(owner, "Draft", draft, "own-maps")
    storage.change(DraftMap, work, lambda old: old.edited(replace, title="Another"), receipt="a request")
    work = storage.create(owner, "Small", draft := DraftMap.new(campaign_files.parse_position(solo.TOML), {}), "tested")
    balance.start(work, draft, "easy", 1)
    while balance.progress(work, draft).running:
        time.sleep(1)
    shutil.copytree(data_folder() / "balance", FOLDER / "balance")

    def break_out(board):
        found = supply.break_out(board.trace("red"), ["Lost"], GivenDice([6, 2]))
        record = {"side": "red", "turn": 2, "rolls": [[each.unit, each.roll, each.turns] for each in found.attempts]}
        return board.played(found.position, Message("breakout of {units}", units=("Lost",)), breakout=record)

    board = Board.new(BOARD).from_vassal(
        BOARD, {"pieces.toml": "format = 1\n", "map.toml": "format = 1\n"}, b"a module"
    )
    work = storage.create(owner, "Board", board, "own-supply")
    guns = replace(BOARD.sides["red"].units["Guns"], name="Artillery")
    for edit in (
        break_out,
        lambda board: board.with_unit(("red", "Guns"), "red", guns),
        lambda board: board.edited(rub_out_a_station),
        lambda board: board.after_phase("red", GivenDice([1] * 20)),
    ):
        storage.change(Board, work, edit)

    work = storage.create(owner, "Roster", SavedRoster.new(roster(), imported=True), "own-skirmish")
    unit = roster().units["heroes"]
    last = unit.figures[-1]
    storage.change(SavedRoster, work, lambda old: old.with_figure(unit, last, replace(last, id="Eddy")))


def rub_out_a_station(position):
    red = replace(position.sides["red"], stations=("1.03",))
    return replace(change_map(position, places={"Harbour": "1.03"}), sides={**position.sides, "red": red})


def roster():
    """One figure has a morale of its own, though it equals its unit's."""
    text = (expected.MORE / "skirmish.toml").read_text(encoding="utf-8").replace("morale = 9,", "morale = 18,")
    return skirmish.split(skirmish_files.parse_roster(text), "first").roster


def write_fixtures():
    (FOLDER / "files").mkdir()
    with store.writing("club", "umpire") as journal:
        (FOLDER / "full.zip").write_bytes(store.export(journal))
        for side in POSITION.sides:
            (FOLDER / f"{side}.zip").write_bytes(store.export_side(journal, side))
        position = journal.position
    atlas = shutil.copy(HERE / "atlas.json", FOLDER / "files")
    position = replace(position, map=replace(position.map, atlas=atlas))
    campaign_files.write_position(position, FOLDER / "files" / "campaign.toml")
    supply_files.write_position(BOARD, FOLDER / "files" / "supply.toml")
    skirmish_files.write_roster(roster(), FOLDER / "files" / "skirmish.toml")
    (FOLDER / "files" / "plan.toml").write_text(
        '[[expenses]]\nfuel = ["Tanks"]\nto = { Tanks = "5.03" }\n\n[[expenses]]\nbarrage = ["Guns"]\n', "utf-8"
    )
    backup.back_up(FOLDER / "backup.sqlite3", lambda *_: None)
    connection.cursor().execute("VACUUM INTO %s", [str(FOLDER / "site.sqlite3")])
    for name in ("site.sqlite3", "backup.sqlite3"):  # most tables fill a small part of a page
        with closing(sqlite3.connect(FOLDER / name)) as database:
            database.executescript("PRAGMA journal_mode=DELETE; PRAGMA page_size=1024; VACUUM")


def values_in(value):
    if is_dataclass(value):
        yield value
        value = [getattr(value, field.name) for field in fields(value)]
    for item in value.values() if hasattr(value, "values") else value if isinstance(value, list | tuple) else ():
        yield from values_in(item)


def omissions(parts, columns):
    """What is new since 1.0.0, and is nowhere in the fixtures or only with the value that older data gets."""
    yield from set(NEW_KINDS) - {each["entry"].kind for each in parts["full.zip"]["club"]}
    usual = {
        model._meta.db_table: {f.attname: f.get_default() for f in model._meta.fields} for model in apps.get_models()
    }
    for table, names in columns.items():
        for index, name in enumerate(names):
            is_new = name not in expected.EXPECTED["columns"].get(table, ())
            if is_new and all(row[index] in (None, usual[table][name]) for row in parts["rows"][table]):
                yield f"{table}.{name}"
    given, new = set(), set()
    for value in values_in(parts):
        name = content.class_name(type(value))
        if game := {"campaign": CAMPAIGN, "supply": SUPPLY}.get(name.partition(".")[0]):
            older = expected.EXPECTED["classes"].get(name, ())
            new |= {f"{name}.{key}" for key in game.tables.get(type(value).__name__, ()) if key not in older}
            given |= {f"{name}.{key}" for key in (game.given(value) if type(value).__name__ != "Ruling" else ())}
    yield from new - given - {"supply.Map.file"}  # it is not stored
    keys = {key for step in content.work_steps(FOLDER).values() for key in step}
    yield from {"phases", "just_run", "lost_stations", "breakout", "renamed", "keys", "imported"} - keys


def record():
    ours = [model._meta for model in apps.get_models() if model._meta.app_label in ("etatmajor", "club")]
    columns = {table.db_table: [field.attname for field in table.fields] for table in ours}
    with content.database(FOLDER / "site.sqlite3"):
        parts = {"journals": content.journals(), "rows": content.rows(columns), "documents": format_2.documents()}
    parts |= format_2.outside_the_site()
    whole = content.Whole({})
    found = {name: whole(part) for name, part in parts.items()} | {"classes": whole.classes, "columns": columns}
    format_2.EXPECTED.write_bytes(gzip.compress(json.dumps(found).encode(), mtime=0))
    assert (parts["files"]["supply"], parts["files"]["skirmish"]) == (BOARD, roster())
    assert parts["full.zip"]["club"] == parts["journals"]["club"]
    assert parts["files"]["campaign"].settings == POSITION.settings
    assert not (lacking := sorted(omissions(parts, columns))), lacking


HOOKS = ("axis", "allies", "neutral")  # the last is the public one

if __name__ == "__main__":
    FOLDER.mkdir()
    with connected():
        migrate()
    with (
        mock.patch.object(journals, "now", lambda: clock[0]),
        mock.patch.object(tables, "parse_position", lambda _: POSITION),
        mock.patch.object(outbox, "start_due", lambda *_: []),  # nothing is ever sent
        override_settings(EMAIL_HOST="localhost", EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend"),
    ):
        club = tables.Table()
        for part in (setting_up, first_turn, battles, talk, comings_and_goings, second_turn, mishaps):
            part(club)
        other_campaigns()
        documents()
        write_fixtures()
        record()
