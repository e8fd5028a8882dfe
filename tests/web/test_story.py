"""The gazette, the replay and the finale."""

import base64
import io
import json
import random
import re
import shutil
from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from etatmajor import store
from etatmajor.campaign import Result, Sighting, view
from etatmajor.core import time_limit
from etatmajor.formats.campaign import parse_orders, parse_position, read_example
from etatmajor.reports.campaign.map import backdrop
from etatmajor.reports.campaign.story import animation
from etatmajor.store.club.models import Schedule, Upload, Webhook
from etatmajor.store.club.news import outbox
from etatmajor.store.club.story import picture
from etatmajor.store.club.story.chapters import chapters
from etatmajor.store.club.story.issues import issues_of
from etatmajor.store.club.story.turn_secrets import secrets_of
from etatmajor.store.club.viewer import Viewer
from etatmajor.store.database import connected, data_folder, migrate
from etatmajor.store.journal.state import load_state
from etatmajor.web.campaign import maps
from etatmajor.web.campaign.cache import lru_cache
from tests.campaign.front import edited
from tests.campaign.generators import random_orders
from tests.importing.samples import png
from tests.web.conftest import open_site
from tests.web.table import Table, Visitor, text_of
from tests.web.test_format_1 import FIXTURES
from tests.web.test_messages import HOOK, texts
from tests.web.test_secrecy import content_of

pytestmark = pytest.mark.slow

TOML = edited(("sides =", "settings = { objectives = { 2 = 5 }, careers = true, rank_points = [0, 4, 50] }\nsides ="))
PARTS = ("", "bbcode/", "map.svg", "page.png", "replay/", "replay/frame.svg", "replay/frames.json", "replay/front.gif")


def play(axis="", allies=""):
    with store.writing("club") as journal:
        for side, text in zip(journal.position.sides, (axis, allies), strict=True):
            if text:
                store.post(journal, side, parse_orders(text, side, journal.position))
        store.advance(journal)


def settle(winner="axis", axis=100, allies=500):
    with store.writing("club") as journal:
        store.enter_result(journal, Result("2-1", winner, lost={"axis": axis, "allies": allies}))


def do(operation, *arguments, **values):
    with store.writing("club") as journal:
        operation(journal, *arguments, **values)


@pytest.fixture
def war(empty_site):
    """Battle 2-1 is being played."""
    table = Table(TOML)
    play("180 heroic A 2", "53 heroic A hold")
    return table


def sent(table, discord):
    """The public webhook's new messages."""
    table.tick()
    outbox.send_due()
    new = texts(discord)
    discord.taken.clear()
    return new


def published(visitor):
    """Every form of the latest issue. A page is taken less the header, which names its reader."""
    found = {}
    for part in PARTS:
        response = visitor.get(f"gazette/{part}")
        is_page = response["Content-Type"].startswith("text/html")
        found[part] = LexborHTMLParser(content_of(response)).css_first("main").html if is_page else response.content
    return found


def test_change_every_secret_and_not_a_byte_of_the_gazette_changes(monkeypatch, tmp_path, clock, discord):
    def campaign(folder, secrets, winner="axis"):
        (tmp_path / folder).mkdir()
        monkeypatch.setenv("ETATMAJOR_DATA", str(tmp_path / folder))
        open_site()
        other = edited(
            ('"Orlov"', '"Petrov", men = 900, materiel = 77'),
            ('region = 4, officer = "Petrov"', 'region = 4, officer = "Orlov", entrenched = true'),
            ('"Falke"', '"Falke", name = "Ghost", men = 800, materiel = 100'),
            toml=TOML + '99 = { type = "armoured", size = 1000, region = 4 }\n',
        )
        table = Table(other if secrets else TOML)
        Schedule.objects.update(public=True)
        table.umpire.send("people/webhooks/", neutral=HOOK)
        play(
            *("180 brave C 2\n12 cautious A 1", "53 brave C hold\n99 brave A 3")
            if secrets
            else ("180 heroic A 2", "53 heroic A hold")
        )
        messages = sent(table, discord)
        if secrets:
            do(store.use_power, "reinforce", "secret", formation="allies/54", points=-10)
            assert sent(table, discord) == []
            do(store.undo)
            do(store.use_power, "create", "secret", formation="axis/7", type="infantry", size=1000, region="6")
            place = {"campaign_id": 1, "subject": "1941-11-01 2-1", "side": "allies", "is_screenshot": False}
            Upload.objects.create(token="a-saved-game", name="game.txt", content=b"moves", **place)
        settle(winner, *((700, 20) if secrets else (100, 500)))
        readers = (table.stranger, table.falke, table.stavka, table.umpire) if secrets else (table.stranger,)
        return messages + sent(table, discord), [published(reader) for reader in readers]

    messages, (plain,) = campaign("plain", False)
    assert len(messages) == 2
    assert campaign("secret", True) == (messages, [plain] * 4)
    other_messages, (other,) = campaign("other winner", False, "allies")
    assert other_messages != messages and all(other[part] != plain[part] for part in PARTS)


def test_an_issue_gains_a_battles_result_and_its_final_screen(war):
    war.falke.send("battles/2-1/screenshot/", file=SimpleUploadedFile("a.png", png(40, 30)))
    token, page = Upload.objects.get().token, war.orlov.get("gazette/")
    assert "No. 1 1 – 14 November 1941 club Saint-Lô: an assault by the Axis" in text_of(page)
    assert token not in page.content.decode() + war.orlov.read("gazette/bbcode/")
    settle()
    page = war.orlov.get("gazette/")
    for told in ("Saint-Lô: a prize for the Axis", "1 battle has ended", "Ground taken by the Axis Saint-Lô."):
        assert told in text_of(page)
    screen = LexborHTMLParser(page.content).css_first(".dispatch img").attributes["src"]
    assert war.orlov.get(screen).content == png(40, 30)
    assert "[img]" not in war.orlov.read("gazette/bbcode/")  # a forum could not load it
    Schedule.objects.update(public=True)
    post = war.orlov.read("gazette/bbcode/")
    assert f"[img]http://testserver{screen}[/img]" in post and "[*]Saint-Lô: victory for the Axis" in post
    play()
    assert "Promotions Falke — major" in war.stranger.read("gazette/")
    post = war.orlov.read("gazette/bbcode/")  # which is posted just after the turn, when its own battles have no result
    assert f"{screen}[/img]" in post and "Saint-Lô: victory for the Axis" in post.split("Settled before this turn")[1]
    assert LexborHTMLParser(war.orlov.get("gazette/").content).css_first(".dispatch img").attributes["src"] == screen
    play()
    assert "Saint-Lô" not in war.orlov.read("gazette/") + war.orlov.read("gazette/bbcode/")
    assert "Falke" not in war.stranger.read("gazette/?issue=1")  # C33: who led the force is no public matter


def test_what_is_undone_leaves_the_story(war):
    before = published(war.falke)
    settle()
    play()
    assert len(war.falke.get("gazette/replay/frames.json").json()["frames"]) == 3
    do(store.undo)
    do(store.undo)
    assert published(war.falke) == before
    for asked in ("2", "-1", "x", "9" * 5000):
        assert "There is no such issue" in war.falke.read(f"gazette/?issue={asked}")
        war.falke.get(f"gazette/page.png?issue={asked}", 404)
    do(store.roll_back, 1, "again")
    assert "No. 0 1 November 1941 club On the eve of the campaign" in war.falke.read("gazette/")
    assert Image.open(io.BytesIO(war.falke.get("gazette/replay/front.gif").content)).n_frames == 1
    assert "sign-in" in war.stranger.get("gazette/map.svg").redirect_chain[0][0]  # the campaign is private


def test_the_umpires_changes_are_not_told_as_conquests(war):
    do(store.use_power, "turn-name", "why not", name="The Long Winter")
    play()
    do(store.use_power, "owner", "a mistake", region="4", owner="axis")
    do(store.use_power, "enter-war", "treaty", side="allies", regions="5")
    told = war.falke.read("gazette/")
    assert "No. 2 The Long Winter club The war spreads" in told and "taken" not in told
    assert "decision, ground for the Axis Vyazma. Ground that enters the war for the Allies Berne." in told


def test_the_public_webhook_gets_each_issue_each_result_corrections_and_the_end(table, discord):
    table.umpire.send("people/webhooks/", neutral=HOOK)
    assert sent(table, discord) == []
    table.fight()
    (issue,) = sent(table, discord)
    assert issue.split("\n")[1:3] == ["The Gazette · No. 1 · 1 – 14 November 1941", "Saint-Lô: an assault by the Axis"]
    assert issue.endswith("/c/1/gazette/?issue=1")
    settle()
    assert sent(table, discord)[0].split("\n")[1:-1] == ["Stop press", "• Saint-Lô: victory for the Axis"]
    do(store.undo)
    settle(None)
    play()
    (mended,) = sent(table, discord)
    assert mended.split("\n")[1].startswith("Correction") and "Saint-Lô: no victor\nThe Gazette · No. 2" in mended
    play()
    do(store.undo)
    assert sent(table, discord) == []  # it was never told
    Webhook.objects.update(language="es")
    do(store.use_power, "end", winner="allies")
    assert "La guerra ha terminado: victoria para los Aliados" in sent(table, discord)[0]


def test_a_new_issue_goes_to_discord_with_its_picture(war, discord, monkeypatch):
    def files():
        outbox.send_due()
        message = discord.taken.pop()[1]
        assert (message["body"]["allowed_mentions"], discord.taken) == ({"parse": []}, [])
        return message["files"]

    war.tick()
    war.umpire.send("people/webhooks/", neutral=HOOK)
    settle()
    war.tick()
    assert files() == {}  # it is only a "Stop press"
    play()
    war.tick()
    assert files() == {"files[0]": war.falke.get("gazette/page.png").content}
    play()
    war.tick()
    do(store.undo)
    assert files() == {}
    play()
    war.tick()
    monkeypatch.setattr(picture, "draw", lambda *_: 1 / 0)
    assert files() == {}


def test_a_war_that_is_over_has_no_battle_still_to_be_decided(war):
    play()
    assert "1 battle is still to be decided" in war.falke.read("gazette/")
    do(store.use_power, "end")
    for part in ("", "bbcode/"):
        told = war.falke.read(f"gazette/{part}")
        assert "1 battle is left unfinished" in told and "Saint-Lô: the guns fall silent" in told
        assert "to be decided" not in told.lower()


def test_an_issues_key_has_only_the_signs_of_its_map(war):
    def signs():
        return [each.text() for each in LexborHTMLParser(war.falke.get("gazette/").content).css(".signs li")]

    assert signs() == ["Axis", "Allies", "The front", "Battle under way"]
    settle(None)
    assert signs()[3:] == ["No clear victor"]
    do(store.undo)
    settle()
    assert signs()[2:] == ["Just changed hands", "The front", "Where it was", "Battle, in its winner's colour"]


def test_the_storys_maps_have_a_small_copy_of_the_clubs_picture(war, monkeypatch):
    saved, corners = io.BytesIO(), [(0, 100), (100, 100), (100, 200), (0, 200)]
    Image.new("RGB", (2100, 900), "lime").save(saved, "PNG")
    outlines = ([at for x, y in corners for at in (x + 100 * n, y)] for n in range(len(war.position.owners)))
    regions = {name: {"polygons": [[ring]]} for name, ring in zip(war.position.owners, outlines, strict=True)}
    artwork = {"atlas": json.dumps({"size": [700, 300], "regions": regions}).encode(), "image": saved.getvalue()}
    monkeypatch.setattr(Viewer, "artwork", lambda _: artwork)
    monkeypatch.setattr(Viewer, "has_picture", True)
    monkeypatch.setattr(maps, "_of_scans", lru_cache(10))
    monkeypatch.setattr(backdrop, "MOST_SIDE", 700)
    for part in ("map.svg", "replay/frame.svg"):
        copy = re.search(b'base64,([^"]+)', war.falke.get(f"gazette/{part}").content)[1]
        assert Image.open(io.BytesIO(base64.b64decode(copy))).size == (700, 300)
    frame = Image.open(io.BytesIO(war.falke.get("gazette/replay/front.gif").content)).convert("RGB")
    assert [round(each / 255) for each in frame.getpixel((450, frame.height - 20))] == [0, 1, 0]


def test_a_formation_that_is_gone_is_honoured_by_its_name(war):
    do(store.use_power, "name", "a name", formation="allies/53", name="Old Guard")
    play()
    settle()
    do(store.use_power, "disband", "spent", formation="allies/53")
    do(store.use_power, "end")
    assert "The hardest hit Old Guard (53)" in war.falke.read("")


def test_the_finale_lifts_the_fog_and_an_undo_brings_it_back(war):
    def forces():
        frames = war.orlov.get("gazette/replay/frames.json").json()["frames"]
        return [frame["overlay"].count('Z"') for frame in frames]

    settle()
    play()
    play()
    veiled = war.orlov.get("gazette/replay/front.gif").content
    assert forces() == [0, 0, 0, 0]
    do(store.use_power, "end")
    told = war.orlov.read("")
    for part in (
        "1 November 1941 – 14 December 1941 club The war is over: victory for the Axis",
        "Winner: Axis, by 10 points to 5 for the objectives held.",
        "3 Turns played 1 Battles fought 1 Regions taken 540 Points lost by both sides",
        "The score by turn (Axis · 10, Allies · 5)",
        "Regions held by turn (Axis · 3, Allies · 3)",
        "Points lost so far, by turn (Axis · 90, Allies · 450)",
        "The region was worth 5 points a turn. The winner took the region.",
        "Falke Lost: 90 of 2000",
        "The sword Falke 1 victory in command",
        "The hardest hit Allies 53 450 points lost",
    ):
        assert part in told
    assert "The shield" not in told
    assert forces() == [4, 4, 4, 4]
    assert war.orlov.get("gazette/replay/front.gif").content != veiled
    do(store.undo)
    assert (forces(), "Final edition" in war.orlov.read("")) == ([0, 0, 0, 0], False)
    do(store.use_power, "end", winner="allies")
    assert "victory for the Allies The umpire has named the winner." in war.orlov.read("")


def test_a_defender_who_wins_gets_the_shield(war):
    settle("allies")
    do(store.use_power, "end")
    told = war.falke.read("")
    assert "The shield Orlov 1 attack beaten off" in told and "The winner took" not in told
    assert "Always at the post Orlov orders in 1 turn" in told


def test_a_campaign_may_end_before_its_first_turn(table):
    do(store.use_power, "end")
    assert "with no victor The umpire has brought the campaign to an end." in table.falke.read("")


def test_names_stay_text_in_every_form(empty_site):
    name = "<b>[b]@everyone</b>{x}"
    toml = TOML.replace("Saint-Lô", name).replace('"Falke"', f'"{name.replace("/", "")}"').replace("allies", "i_i")
    store.create("<i>club</i>", parse_position(toml))
    with store.writing("<i>club</i>") as journal:
        for side, text in (("axis", "180 heroic A 2"), ("i_i", "53 heroic A hold")):
            store.post(journal, side, parse_orders(text, side, journal.position))
        store.advance(journal)
        store.enter_result(journal, Result("2-1", "axis"))
        store.advance(journal)
        store.use_power(journal, "end")
    Schedule.objects.create(campaign_id=1, public=True)
    for page in ("", *(f"gazette/{part}?issue=1" for part in PARTS)):
        response = Visitor().get(page)
        markup = response.json()["map"].encode() if "json" in page else response.content
        assert b"<b>[" not in markup and b"<i>club" not in markup
    post = Visitor().read("gazette/bbcode/?issue=1")
    assert "@everyone" in post and "[b]@" not in post and name in Visitor().read("")


def test_the_animation_shows_each_turn_and_keeps_within_its_limits(war, monkeypatch):
    def frames():
        picture = Image.open(io.BytesIO(war.falke.get("gazette/replay/front.gif").content))
        return [picture.seek(at) or picture.convert("RGB") for at in range(picture.n_frames)]

    def amber(frame):
        return sum(count for count, (red, _, blue) in frame.getcolors() if red > 200 and blue < 170)

    settle()
    play()
    opening, taken, quiet = map(amber, frames())
    assert taken == pytest.approx(opening * 3 / 4, rel=0.05) == quiet  # the Allies lose one disc of their four
    monkeypatch.setattr(animation, "MOST_FRAMES", 3)
    monkeypatch.setattr(animation, "MOST_PIXELS", 30_000)
    play()
    few = frames()
    assert (len(few), animation.sampled(101)) == (3, [0, 50, 100])
    assert few[0].height < 200
    play()
    monkeypatch.setattr(time_limit, "MOST_SECONDS", -1)
    assert "too busy to draw the animation" in war.falke.read("gazette/replay/front.gif", 400)


def test_the_queries_do_not_grow_with_the_turns(war):
    def queries():
        play()
        load_state.cache_clear()  # another test may have left this position there
        with CaptureQueriesContext(connection) as made:
            for part in PARTS[:3] + PARTS[4:7]:
                war.falke.get(f"gazette/{part}")
        return len(made)

    war.falke.get("gazette/map.svg")
    play()
    play()  # so that the replay has an issue to read, this time too
    early = queries()
    for _ in range(5):
        play()
    assert queries() == early


def check_against_the_positions(name):
    """The story reads stored JSON by itself, so it is compared with the positions as the rules load them."""
    with store.reading(name) as journal:
        every = chapters(journal)
        issues, secrets = issues_of(journal, every), secrets_of(journal, every)
        for chapter, issue, secret in zip(every, issues, secrets, strict=True):
            first, last = (journal.state_at(chapter.steps[at]) for at in (0, -1))
            assert (issue.owners, issue.objectives) == (last.position.owners, last.position.settings.objectives)
            assert [each.id for each in issue.unsettled] == [each.sheet.id for each in last.position.battles]
            assert sum(secret.strengths.values()) == sum(
                f.strength for f in last.position.formations.values() if f.region
            )
            for side in first.position.sides:
                seen = view(first.position, side)
                own = [Sighting(f.side, f.number, f.type, f.size, f.region) for f in seen.formations.values()]
                assert {force for each in issue.settled for force in each.forces} <= {*own, *seen.sightings}
            outcomes, lost = map(journal.outcome_of, chapter.steps), Counter()
            for outcome in outcomes:
                for ruling in (each for each in outcome.rulings if each.about and each.rule in ("C13", "C25")):
                    lost[ruling.about] += ruling.facts.get("total", 0)
            assert +Counter(secret.losses) == +lost
    return issues


def test_the_story_of_a_random_war_agrees_with_its_positions(empty_site):
    chance = random.Random(1)
    store.create("random", read_example("desert-1942"))
    with store.writing("random") as journal:
        for _ in range(7):
            for side in journal.position.sides:
                store.post(journal, side, random_orders(chance, journal.position, side))
            store.advance(journal)
            for sheet in [each.sheet for each in journal.position.battles if chance.random() < 0.7]:
                lost = {side: points // 3 for side, points in sheet.points.items()}
                store.enter_result(journal, Result(sheet.id, chance.choice([None, *sheet.points]), lost=lost))
    issues = check_against_the_positions("random")
    assert sum(len(issue.settled) for issue in issues) > 2 and any(issue.changes for issue in issues)


@pytest.mark.parametrize("fixture", ["etatmajor.sqlite3", "site.sqlite3"])
def test_a_campaign_of_release_1_has_the_story_of_its_past_turns(clock, fixture):
    shutil.copy(FIXTURES / fixture, data_folder() / "etatmajor.sqlite3")
    with connected():
        migrate()
    name = store.campaign_names()[0]
    issues = check_against_the_positions(name)
    assert issues[1].battles[0].subject == "1941-11-01 2-1"
    Schedule.objects.update_or_create(campaign_id=1, defaults={"public": True})
    assert "No. 1 1 – 14 November 1941" in text_of(Visitor().get("gazette/?issue=1"))
    assert set(published(Visitor())) == set(PARTS)
    with store.writing(name) as journal:
        store.use_power(journal, "end")
    assert "Regions held by turn" in Visitor().read("")
