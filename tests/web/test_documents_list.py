"""The list of someone's maps, boards or rosters."""

import datetime
import re

import pytest

from etatmajor.store.club import accounts
from etatmajor.store.club.models import Work
from etatmajor.store.documents import storage
from etatmajor.store.documents.rosters import SavedRoster
from etatmajor.web.skirmish.listing import example
from tests.web.table import Visitor


@pytest.mark.slow
@pytest.mark.parametrize("path", ["/maps/", "/supply/", "/skirmish/"])
def test_documents_begun_alike_have_their_own_names_and_a_date(empty_site, path):
    accounts.create_person("ann", None, timezone="Europe/Paris", is_admin=True)
    ann = Visitor("ann")
    start = re.search(r'name="start" value="([^"]+)"', ann.get(path).content.decode())[1]
    for _ in range(2):
        ann.send(path, start=start)
    first, second = Work.objects.order_by("pk")
    assert second.name == f"{first.name} (2)"
    Work.objects.filter(pk=first.pk).update(changed=None)  # as release 1.0 left it
    Work.objects.filter(pk=second.pk).update(changed=datetime.datetime(2026, 3, 2, 9, tzinfo=datetime.UTC))
    assert re.search(
        rf"\(2\) Changed on Monday,? 2 March 2026, 10:00 CET.* {re.escape(first.name)} (?!Changed)", ann.read(path)
    )


@pytest.mark.slow
def test_a_roster_is_listed_by_its_title_and_the_last_changed_comes_first(empty_site):
    person = accounts.create_person("ann", None)
    work = storage.create(person, *example("blank"))
    storage.create(person, *example("us"))
    titled = SavedRoster({"roster": storage.read(SavedRoster, work).data["roster"] | {"title": "Foy"}})
    storage.change(SavedRoster, work, lambda _: titled, receipt="a")
    assert "Saved Foy · New roster Changed on" in Visitor("ann").read("/skirmish/")
    storage.change(SavedRoster, work, lambda _: titled, receipt="b")
    storage.step(work, -1, "c")
    assert [storage.version_made(work, receipt) for receipt in "abcd"] == [2, None, 3, None]
    assert "Foy" not in Visitor("ann").read("/skirmish/")
