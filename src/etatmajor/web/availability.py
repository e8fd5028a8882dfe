"""The site as `serve` runs it: it reports that it is up, and notices when the database fails a request."""

import sys
import threading
from collections.abc import Iterable
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import got_request_exception
from django.db import close_old_connections, connection
from django.http import HttpRequest

from etatmajor.store.club.schedule.uptime import Reporter
from etatmajor.web.common.errors import is_outage


class Availability:
    """A WSGI application."""

    def __init__(self) -> None:
        self._site, self._reporter = WSGIHandler(), Reporter()
        self.reported = threading.Event()
        got_request_exception.connect(self._note_fault)

    def report(self) -> None:
        self._reporter.report()
        self.reported.set()

    def _note_fault(self, request: HttpRequest, **_: object) -> None:
        if request.method == "POST" and is_outage(sys.exception()):
            self._reporter.note_fault()

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] == "POST" and self._reporter.was_interrupted:
            self._catch_up()
        return self._site(environ, start_response)

    def _catch_up(self) -> None:
        """The first order after an outage must find its deadline already postponed."""
        close_old_connections()  # as Django does before a request: this thread's may date from before the outage
        try:
            self._reporter.report()
        except Exception as error:
            if not is_outage(error):
                raise
            connection.close()  # the request will meet the same fault, and explain it
