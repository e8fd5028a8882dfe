"""Names in other alphabets, in pictures and on pages."""

import io
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from etatmajor.formats.campaign import parse_orders, parse_position
from etatmajor.reports import notes, svg, typeset
from etatmajor.reports.direction import isolated, isolated_html
from etatmajor.reports.document import Paragraph, Verbatim
from etatmajor.reports.markdown import to_markdown
from tests.campaign.front import edited

HAIFA, TEL_AVIV, MARK = "חיפה", "תל אביב", "\u200e"


@pytest.fixture
def no_system_fonts(monkeypatch):
    own = typeset._fonts(False)
    monkeypatch.setattr(typeset, "_fonts", lambda _: own)
    typeset._lacking.cache_clear()
    yield
    typeset._lacking.cache_clear()


def drawn(words, **style):
    return Image.open(io.BytesIO(typeset.to_png(svg.picture(200, 40, "", svg.text(words, 100, 28, 20, **style)), 200)))


def test_only_letters_that_no_font_has_are_reported(no_system_fonts):
    with notes.collecting() as noted:
        drawn(f"Łódź Київ Αθήνα {HAIFA} → ½ ★")
        assert noted.letters == set()
        drawn("Office 北京 🐻\ufe0f")
    assert noted.letters == {"北", "京", "🐻"}


def test_the_systems_fonts_are_used_only_for_letters_that_need_them(monkeypatch):
    asked, fonts = [], typeset._fonts
    monkeypatch.setattr(typeset, "_fonts", lambda system: asked.append(system) or fonts(False))
    drawn(f"Київ {HAIFA}")
    assert True not in asked
    drawn("\U0010fffc")
    assert True in asked


@pytest.mark.parametrize("style", [{}, {"text_anchor": "end", "bold": True, "fill": "#b00"}, {"text_anchor": "start"}])
def test_a_text_that_is_turned_into_shapes_keeps_its_place_and_colour(style):
    usual, shaped = (drawn(words, **style).convert("RGB") for words in ("Minsk", "Minsk\ufe0f"))
    assert max(high for _, high in ImageChops.difference(usual, shaped).getextrema()) < 100


@pytest.mark.slow
def test_a_command_warns_of_boxes(no_system_fonts, cli):
    Path("start.toml").write_text(edited(("Minsk", "北京")), encoding="utf-8")
    cli("campaign", "create", "club", "--from", "start.toml")
    assert "shows boxes in place of 京 北." in cli("campaign", "show", "club", "--report", "out").stderr
    cli("skirmish", "example", "village", "--out", ".")
    assert "boxes" not in cli("skirmish", "sheet", "village.toml", "--out", "a.pdf").stderr
    roster = Path("village.toml")
    roster.write_text(roster.read_text(encoding="utf-8").replace('title = "', 'title = "🐻'), encoding="utf-8")
    assert "shows boxes in place of 🐻." in cli("skirmish", "sheet", "village.toml", "--out", "a.pdf").stderr


def test_a_mark_ends_each_name_and_orders_still_read():
    route = isolated(f"2 {HAIFA} → 3 {TEL_AVIV}, {HAIFA}")
    assert route == isolated(route) == f"2 {HAIFA}{MARK} → 3 {TEL_AVIV}{MARK}, {HAIFA}{MARK}"
    position = parse_position(edited(("Saint-Lô", TEL_AVIV)))
    (order,) = parse_orders(isolated(f"180 - Heroic - A - {TEL_AVIV}"), "axis", position)
    assert order.to == ("2",)
    assert to_markdown([Paragraph(HAIFA), Verbatim([HAIFA])]) == f"{HAIFA}{MARK}\n\n```\n{HAIFA}\n```\n"


def test_what_a_page_sends_back_gets_no_mark():
    kept = f'<input value="{HAIFA}"><textarea>{HAIFA}</textarea><script>"{HAIFA}"</script>'
    page = isolated_html(f'{kept}<option value="{HAIFA}">{HAIFA}</option><pre>{HAIFA} 2</pre><p>\u202eabc</p>')
    assert page == f'{kept}<option value="{HAIFA}">{HAIFA}{MARK}</option><pre><bdi>{HAIFA}</bdi> 2</pre><p>abc</p>'
    assert isolated_html(page) == page
