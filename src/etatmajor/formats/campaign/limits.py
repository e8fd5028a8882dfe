"""The limits of a position, which are checked before any of it is read."""

from collections.abc import Iterator, Mapping
from typing import Any

from etatmajor.core import InputError, Message, Problem

MOST_CHARACTERS = 3 * 2**20
# No turn takes a position past these: arrivals count as formations already, and a battle needs two.
MOST = {"regions": 5000, "seas": 1000, "straits": 200, "formations": 10_000, "battles": 5000}


def check_counts(data: Mapping[str, Any], name: str) -> None:
    for cause, key in excesses(data):
        raise InputError(Problem(cause, key, file=name))


def excesses(data: Mapping[str, Any]) -> Iterator[tuple[Message, str]]:
    armies = [army for key in ("formations", "arrivals") for army in _table(data.get(key)).values()]
    for key, most in MOST.items():
        if (found := sum(len(_table(each)) for each in (armies if key == "formations" else [data.get(key)]))) > most:
            yield Message("there are {found}, above the limit of {most}", found=found, most=most), key


def _table(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}
