"""Formations, lists and the examples' captions read naturally in each language."""

import tomllib
from dataclasses import replace
from importlib.resources import files

import pytest

from etatmajor.campaign import Order, Posture, view
from etatmajor.core import Message
from etatmajor.formats.campaign import parse_position
from etatmajor.formats.supply import read_example
from etatmajor.reports.campaign.wording import Wording
from etatmajor.reports.language import Language
from etatmajor.reports.supply.documents import summary_document
from etatmajor.reports.supply.pictures import draw_position
from etatmajor.reports.supply.words import Words
from etatmajor.supply import trace
from tests.campaign.front import edited

VIEW = view(parse_position(edited()))
KEY, FORMATION = next((key, each) for key, each in VIEW.formations.items() if each.side == "axis")


@pytest.mark.parametrize(
    ("code", "written"), [("en", "Axis {} (Pavia)"), ("fr", "la {} (Axe, Pavia)"), ("es", "la {} (Eje, Pavia)")]
)
def test_a_named_formation_has_one_pair_of_brackets(code, written):
    named = replace(VIEW, formations={KEY: replace(FORMATION, name="Pavia")})
    assert Wording(named, Language(code)).subject(KEY) == written.format(FORMATION.number)


@pytest.mark.parametrize(("others", "written"), [((60,), "60"), ((60, 101), "60 and 101"), ([5, 6, 7], "5, 6 and 7")])
def test_the_partners_of_an_attack_are_listed_as_in_a_sentence(others, written):
    reason = Message("with {others}, at {percent}%", others=others, percent=120)
    order = Order("axis", FORMATION.number, Posture.BRAVE, "C", reason=reason)
    assert Wording(VIEW, Language()).reason(order) == f"with {written}, at 120%"


@pytest.mark.parametrize("code", ["fr", "es"])
def test_every_bundled_supply_position_has_its_caption_translated(code):
    paths = list((files("etatmajor") / "scenarios" / "supply").glob("*/*.toml"))
    texts = [tomllib.loads(path.read_text(encoding="utf-8")) for path in paths]
    captions = {text[key] for text in texts if "map" in text for key in ("title", "note") if key in text}
    assert len(captions) >= 5
    position = read_example("lessons")
    for caption in captions:
        words = Words(replace(position, title=caption, note=caption), Language(code))
        assert words.title() == words.note() != caption


def test_a_report_and_a_picture_translate_our_caption_but_not_a_users():
    position, french = replace(read_example("lessons"), note="Map"), Language("fr")
    report = summary_document(trace(position, next(iter(position.sides))), french)
    assert "puiser directement. Map" in str(report)
    assert "puiser directement" in draw_position(position, language=french)


def test_a_position_with_no_title_or_note_has_no_caption():
    words = Words(replace(read_example("lessons"), title=None, note=None))
    assert (words.title(), words.note()) == ("", "")
