"""A stored refusal can be read in every language, whatever has become of its wording."""

import gettext
import json
import random
import shutil

import pytest

from etatmajor import store
from etatmajor.campaign import Refusal, check_order
from etatmajor.core.messages import Message
from etatmajor.formats.campaign import parse_orders, read_position
from etatmajor.reports import language
from etatmajor.reports.language import Language
from scripts import messages
from tests.history.expected import EXPECTED, MORE
from tests.test_translations import fields

TEXTS = json.loads(messages.STORED.read_bytes())


def templates(value):
    if isinstance(value, Message):
        yield value.template
        value = tuple(value.values.values())
    for item in value if isinstance(value, tuple) else ():
        yield from templates(item)


@pytest.fixture
def cause():
    """One that release 1.0.0 stored."""
    with store.reading(store.restore(MORE / "more.zip")) as journal:
        return journal.outcome_of(journal.entries("advance")[0]).refused[1].cause


def test_the_catalogue_is_up_to_date_and_has_lost_nothing():
    assert messages.stored_texts() == TEXTS, "run scripts/messages.py"
    assert set(EXPECTED["texts"]) <= TEXTS.keys()
    for template, said in TEXTS.items():
        assert {"fr", "es"} <= said.keys()
        assert all(fields(text) == fields(template) for text in said.values()), template


def test_it_has_the_cause_of_every_order_that_is_refused():
    position, chance, seen = read_position(MORE / "campaign.toml"), random.Random(0), set()
    parts = (["9", "10", "100", "77", "# 9"], ["Brave", "Bravo", "x"], ["A", "C", "Z"], ["", "Sea", "Air", "Non", "2"])
    for _ in range(400):
        line = " - ".join([*map(chance.choice, parts), chance.choice([*position.owners, "Ayy", "Western Sea", ""])])
        for order in parse_orders(line, "red", position):
            if refusal := order if isinstance(order, Refusal) else check_order(position, order):
                seen.update(templates(refusal.cause))
    assert len(seen) > 15
    assert seen <= TEXTS.keys()


def test_a_refusal_reads_the_same_once_the_catalogues_have_lost_its_text(cause, monkeypatch):
    before = [Language(code).show(cause) for code in ("fr", "es", "en")]
    assert len(set(before)) == 3
    monkeypatch.setattr(language, "_catalogue", lambda code: gettext.NullTranslations())
    assert Language("fr").say("there is no such file") == "there is no such file"
    assert [Language(code).show(cause) for code in ("fr", "es", "en")] == before


def test_the_script_keeps_a_text_that_is_reworded(tmp_path, monkeypatch):
    shutil.copytree(messages.PACKAGE / "locale", tmp_path / "locale")
    (tmp_path / "orders.py").write_text('Refusal(side, 1, text, Message("there is no such file"))', encoding="utf-8")
    monkeypatch.setattr(messages, "PACKAGE", tmp_path)
    assert messages.stored_texts().keys() == {*TEXTS, "there is no such file"}


def test_a_new_language_gets_english(cause, monkeypatch):
    monkeypatch.setattr(language, "LANGUAGES", (*language.LANGUAGES, "de"))
    assert Language("de").show(cause) == "10 does not border 1; its neighbour is 2"
