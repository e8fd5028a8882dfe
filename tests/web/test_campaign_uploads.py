"""What is uploaded to a campaign's page is read in a process that can be ended, and never under the write lock."""

import subprocess

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from etatmajor import store
from etatmajor.core import time_limit
from tests.campaign.front import TOML

UPLOADS = [
    ("umpire", "/campaigns/new/", {"name": "other"}, TOML),
    ("umpire", "desk/paste/", {"side": "axis"}, "180 - Héroïque - A - 2"),
    ("falke", "map/paste/", {}, "180 - Héroïque - A - 2"),
]


def send(table, who, page, fields, content, status):
    return getattr(table, who).send(page, status, file=SimpleUploadedFile("sent.txt", content.encode()), **fields)


@pytest.mark.parametrize("upload", UPLOADS, ids=lambda upload: upload[1])
@pytest.mark.slow
def test_it_is_read_once_in_a_process_with_no_lock_held(table, monkeypatch, upload):
    locked, run = [], subprocess.run

    def spy(*arguments, **options):
        locked.append(connection.in_atomic_block)
        return run(*arguments, **options)

    monkeypatch.setattr(subprocess, "run", spy)
    send(table, *upload, 200)
    if "paste" in upload[1]:
        visitor = getattr(table, upload[0])
        assert "Orders taken: 1." in visitor.form_of(visitor.last)()
    else:
        assert store.campaign_names() == ["club", "other"]
    assert locked == [False]


@pytest.mark.parametrize("upload", UPLOADS, ids=lambda upload: upload[1])
@pytest.mark.slow
def test_its_process_is_ended_at_the_time_limit(table, monkeypatch, upload):
    monkeypatch.setattr(time_limit, "MOST_SECONDS", 0.001)
    assert "gives up on this" in send(table, *upload, 400)
    assert store.campaign_names() == ["club"]
