"""The limits of a position, which are checked before any of it is read."""

from collections.abc import Mapping
from typing import Any

from etatmajor.core import InputError, Message, Problem
from etatmajor.formats.text import file_error

MOST_MEGABYTES = 3
MOST = {"regions": 5000, "seas": 1000, "straits": 200, "formations": 5000, "arrivals": 5000, "battles": 2500}


def check_length(content: str, name: str) -> None:
    if len(content) > MOST_MEGABYTES * 2**20:
        raise file_error(name, Message("the file is larger than the limit of {limit} MB", limit=MOST_MEGABYTES))


def check_counts(data: Mapping[str, Any], name: str) -> None:
    for key, most in MOST.items():
        by_side = key in ("formations", "arrivals")
        tables = _table(data.get(key)).values() if by_side else [data.get(key)]
        if (found := sum(len(_table(table)) for table in tables)) > most:
            raise InputError(
                Problem(Message("there are {found}, above the limit of {most}", found=found, most=most), key, file=name)
            )


def _table(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}
