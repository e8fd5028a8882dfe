"""Text for a terminal keeps within its width, and loses nothing."""

from etatmajor.reports.document import Bullets, Grid, Heading
from etatmajor.reports.terminal import to_text


def test_a_bullet_wraps_under_its_text_and_a_wide_letter_takes_two_cells():
    text = to_text([Bullets(["one two three", "漢字漢字漢字"])], 10)
    assert text == "- one two\n  three\n- 漢字漢字\n  漢字\n"


def test_the_widest_column_gives_way():
    text = to_text([Grid(["Unit", "Who is out"], [("漢", "A, B, C, D"), ("first", "")])], 14)
    assert text.splitlines() == ["       Who is", "Unit   out", "─" * 14, "漢     A, B,", "       C, D", "first"]


def test_a_heading_is_bold_on_a_screen():
    assert to_text([Heading("{x}", 3)], bold=True) == "\x1b[1m{x}\x1b[0m\n"
