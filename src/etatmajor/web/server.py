"""Serving the site, with the scheduler and the outbox running beside it."""

import logging
import os
import socket
import sys
import threading
from collections.abc import Callable

from etatmajor.core import Message, argument_hint, memory, refusal
from etatmajor.formats.text import system_cause
from etatmajor.web.common.logs import OURS, REQUESTS

TICK = 5  # seconds


def network_address() -> str:
    """This computer's, on its usual network. Phones seldom find a computer by its name."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(("192.0.2.1", 9))  # this only chooses a route, and sends nothing
        except OSError:
            cause = Message(
                "this computer’s network was not found; connect it, or give its address{hint}",
                hint=argument_hint("host"),
            )
            raise refusal(cause) from None
        return str(probe.getsockname()[0])


def listen(host: str, port: int, name: str = "") -> tuple[socket.socket, str]:
    """The socket, and its address as a browser would type it, with `name` if given. Port 0 takes any that is free."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except OSError as error:
        cause = Message(
            "cannot listen on {host}, port {port}: {why}; try another port{hint}",
            hint=argument_hint("port"),
            host=host,
            port=port,
            why=system_cause(error),
        )
        raise refusal(cause) from None
    name = name or (socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host)
    return listener, f"http://{name}:{listener.getsockname()[1]}"


def serve(listener: socket.socket, log_requests: bool = False) -> None:
    """Until it is interrupted. `settings.start` must have been called."""
    from waitress.server import create_server

    from etatmajor.store.club.files import storage
    from etatmajor.store.club.news import outbox
    from etatmajor.web.availability import Availability
    from etatmajor.web.campaign.maps import draw_ahead
    from etatmajor.web.lanes import Dispatcher
    from etatmajor.web.request_limits import MOST_REQUEST_BYTES, Channel

    if log_requests:
        logging.getLogger(REQUESTS).setLevel(logging.INFO)
    # After each query, a thread waits this long for every one that computes. It may be holding the write lock.
    sys.setswitchinterval(0.0005)
    memory.share_heap(give_back=True)
    threading.stack_size(2 * 2**20)  # each of some thirty threads would reserve 8 MB
    site = Availability()
    threading.Thread(target=_repeat, args=[run_scheduler, site.reported], daemon=True).start()
    # Each has its own thread: a slow mail server must not hold up a turn.
    for work in (site.report, outbox.start_due, draw_ahead, storage.sweep):
        threading.Thread(target=_repeat, args=[work], daemon=True).start()
    server = create_server(
        site,
        sockets=[listener],
        _dispatcher=Dispatcher(),  # type: ignore[arg-type]
        connection_limit=500,  # on Windows, select() takes no more than 512
        max_request_body_size=MOST_REQUEST_BYTES,
        trusted_proxy_headers={"x-forwarded-for", "x-forwarded-proto"},
        ident="etatmajor",
        trusted_proxy=os.environ.get("ETATMAJOR_PROXY", "127.0.0.1"),
    )
    server.channel_class = Channel  # type: ignore[union-attr]
    server.run()


def run_scheduler() -> None:
    from etatmajor.store.club.schedule import scheduler, uptime
    from etatmajor.web import health

    if scheduler.run_due(background=True) and uptime.is_up_to_date():
        health.note_round()


def _repeat(work: Callable[[], object], cue: threading.Event | None = None) -> None:
    """Every few seconds, or sooner if it is given its cue."""
    from django.db import connection

    cue = cue or threading.Event()
    while True:
        try:
            work()
        except Exception:
            logging.getLogger(OURS).exception("%s failed, and will be tried again", work.__name__)
        finally:
            connection.close()  # so that a database that has restarted is found again
        cue.wait(TICK)
        cue.clear()
