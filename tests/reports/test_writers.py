from html import unescape

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from etatmajor.reports.bbcode import to_bbcode
from etatmajor.reports.document import Bullets, Grid, Heading, Paragraph, Verbatim
from etatmajor.reports.html import to_html
from etatmajor.reports.language import Language
from etatmajor.reports.markdown import to_markdown
from etatmajor.reports.terminal import to_text

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@given(st.text("ab1 .)-+*_`~#|[]()<>&!\\=;", min_size=1).map(str.strip).filter(bool))
@example("1. a")
@example("---")
@example("&lt;")
def test_any_text_stays_text_in_markdown(text):
    for block, before, after in [
        (Paragraph(text), "<p>", "</p>"),
        (Heading(text), "<h2>", "</h2>"),
        (Bullets([text]), "<li>", "</li>"),
        (Grid(["h"], [[text]]), "<td>", "</td>"),
        (Verbatim([text]), "<code>", "\n</code>"),
    ]:
        html = MARKDOWN.render(to_markdown([block]))
        inside = html[html.index(before) + len(before) : html.rindex(after)]
        assert "<" not in inside
        assert unescape(inside) == text


def test_bbcode_has_only_our_tags():
    document = [Heading("[b]"), Grid(["N", "Who", "Where"], [["1", "[img]x", ""]]), Verbatim(["[/code]"])]
    assert to_bbcode(document).replace("[\u200b", "(") == (
        "[b][u](b][/u][/b]\n\n[list]\n[*][b]1[/b] — [i]Who[/i] (img]x\n[/list]\n\n[code](/code][/code]\n"
    )


def test_html_has_only_our_tags():
    text = '<img src="x">&lt;'
    html = to_html(
        [Heading(text), Paragraph(text), Bullets([text]), Grid([text], [[text]]), Verbatim([text])], "/rules"
    )
    assert "<img" not in html
    assert unescape(html).count(text) == 6


def test_the_terminal_gets_no_markup_or_control_codes():
    assert to_text([Paragraph("[red]a\x1b[2J :smile:")]) == "[red]a [2J :smile:\n"


def test_plurals_lists_and_braces():
    french = Language("fr")
    assert [french.count("{n} order", "{n} orders", n) for n in (0, 1, 2)] == ["0 ordre", "1 ordre", "2 ordres"]
    assert french.join(["{a}", 2, 3]) == "{a}, 2 et 3"
