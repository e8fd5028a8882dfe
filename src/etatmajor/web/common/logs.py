"""The server's log. Its host may be a player, and may paste it into a bug report, so it holds no secret.

A request is named by its route, since its address may hold an invitation. A fault is named by its kind and its place
in the code, since its text may hold an order. Other libraries' messages are left out for the same reasons.
"""

import logging
import time
import traceback
from typing import Any

from etatmajor.reports.document import printable

OURS, REQUESTS = "etatmajor", "etatmajor.requests"
_QUIET_FOR = 60  # seconds in which the same fault is not told again


def logging_settings() -> dict[str, Any]:
    handler = {"class": "logging.StreamHandler", "formatter": "discreet", "filters": ["unrepeated"]}
    others = {name: {"handlers": [], "level": "ERROR"} for name in ("django", "axes", "apprise", "waitress")}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"discreet": {"()": Discreet}},
        "filters": {"unrepeated": {"()": Unrepeated}},
        "handlers": {"console": handler},
        "root": {"handlers": ["console"], "level": "ERROR"},
        "loggers": {OURS: {"level": "INFO"}, REQUESTS: {"level": "WARNING"}, **others},
    }


def route_of(request: Any) -> str:
    """Such as "POST /join/<slug:token>/"."""
    match = getattr(request, "resolver_match", None)
    method = request.method if request.method in ("GET", "HEAD", "POST") else "OTHER"
    return f"{method} /{match.route}" if match else f"{method} (no route)"


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        moment = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))
        return f"{moment} {record.levelname} {_told(record)}"


class Unrepeated(logging.Filter):
    """A database that is down fails every request and every round of the scheduler."""

    def __init__(self) -> None:
        self._told_at: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.ERROR:
            return True
        recent = {text: when for text, when in self._told_at.items() if when > record.created - _QUIET_FOR}
        self._told_at = {_told(record): record.created} | recent
        return _told(record) not in recent


def _told(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] == OURS:
        text = printable(record.getMessage())
    elif hasattr(request := getattr(record, "request", None), "method"):
        text = f"{record.name}: {route_of(request)}"
    else:
        text = f"{record.name}, at {record.module}:{record.lineno}"
    error = record.exc_info[1] if record.exc_info else None
    return f"{text}: {_fault(error)}" if error else text


def _fault(error: BaseException) -> str:
    from django.core.exceptions import SuspiciousOperation
    from django.db import OperationalError

    cause = error.__cause__ or error
    if isinstance(outage := error if isinstance(error, OperationalError) else cause, OperationalError):
        # Its first line says that the disk is full, or the server away. It is no bug, so it needs no traceback.
        return "the database cannot be used: " + printable(str(outage).partition("\n")[0])
    if isinstance(cause, OSError) and cause.errno:
        return f"{type(cause).__name__} {cause.errno}: {cause.strerror}"
    if isinstance(error, SuspiciousOperation):  # such as a wrong host name, which any passing robot sends
        return type(error).__name__
    frames = "".join(traceback.format_tb(cause.__traceback__)).rstrip()
    return f"{type(cause).__name__}\n{frames}"
