"""Names in other alphabets, on the site."""

import pytest

from tests.campaign.front import edited
from tests.reports.test_alphabets import HAIFA, MARK, no_system_fonts  # noqa: F401 (a fixture)
from tests.web.table import Table


def test_a_hebrew_name_is_ended_on_a_page(empty_site):
    page = Table(edited(("Minsk", HAIFA))).falke.read("")
    assert page.count(HAIFA) == page.count(HAIFA + MARK) > 0


@pytest.mark.slow
def test_the_page_after_a_download_warns_of_its_boxes(empty_site, no_system_fonts):  # noqa: F811
    table = Table(edited(("Minsk", "北京")))
    table.umpire.send("desk/publish/")
    table.falke.get("reports/map.png")
    assert "shows boxes in place of 京 北." in table.falke.read("")
    assert "shows boxes" not in table.falke.read("")
