"""`/health`, for a monitor to poll. It tells nothing of any campaign."""

import shutil
import time

from django.db import Error
from django.http import HttpRequest, JsonResponse

from etatmajor.core import DatabaseError
from etatmajor.store.database import check_file, data_folder
from etatmajor.store.models import Campaign

LEAST_FREE_BYTES = 100 * 2**20
LONGEST_STALL = 300  # seconds

_last_round = time.monotonic()


def note_round() -> None:
    """The scheduler has seen to every campaign."""
    global _last_round
    _last_round = time.monotonic()


def health(request: HttpRequest) -> JsonResponse:
    checks = {
        "database": _database_answers(),
        "scheduler": time.monotonic() - _last_round < LONGEST_STALL,
        "disk": _has_room(),
    }
    return JsonResponse({"ok": all(checks.values()), **checks}, status=200 if all(checks.values()) else 503)


def _database_answers() -> bool:
    try:
        check_file()
        Campaign.objects.exists()
    except (Error, DatabaseError):
        return False
    return True


def _has_room() -> bool:
    folder = next(each for each in (data_folder(), *data_folder().parents) if each.exists())
    return shutil.disk_usage(folder).free > LEAST_FREE_BYTES
