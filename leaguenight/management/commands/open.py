import http.client
import os
import threading
import time
import webbrowser
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Any

import segno
from django.conf import settings
from django.core.management import CommandError
from django.urls import reverse
from filelock import Timeout
from wakepy import keep

from league.errors import Refused
from league.models import Venue
from league.web.sharing import EVERY_NETWORK, offered_addresses
from leaguenight import environment, opened
from leaguenight.management.commands import serve
from leaguenight.server import jobs, process

EVERYWHERE, LOOPBACK = "0.0.0.0", "127.0.0.1"
PORTS_TO_TRY = 200
LOOK_SECONDS = 0.2
# For the page that says "stopped" to reach the browser.
PARTING_SECONDS = 1
# For a league that is starting or stopping in another window.
PATIENCE_SECONDS = 120


def _url(port: int) -> str:
    return settings.PUBLIC_URL or f"http://{LOOPBACK}:{port}"


def _answers(port: int) -> bool:
    with (
        suppress(OSError, http.client.HTTPException),
        closing(http.client.HTTPConnection(LOOPBACK, port, timeout=5)) as connection,
    ):
        connection.request("GET", reverse("healthz"))
        return bool(connection.getresponse().status)
    return False


def _claim_a_port(asked: int | None, held: ExitStack) -> int:
    first = asked or opened.port()
    for port in [first, opened.port(), *range(first + 1, first + PORTS_TO_TRY)]:
        with suppress(Refused):
            if 0 < port < 65536:
                # Windows and macOS would let another program keep this port on loopback alone.
                for address in (LOOPBACK, EVERYWHERE):
                    process.free_address(address, port)
                held.enter_context(process.claim(EVERYWHERE, port))
                return port
    raise Refused(f"No port from {first} on is free.", "--port to choose another")


def _stop_when_asked(stop: Callable[[], None]) -> None:
    while opened.is_serving():
        time.sleep(LOOK_SECONDS)
    time.sleep(PARTING_SECONDS)
    stop()


class Command(serve.Command):
    help = "Serves the league to the venue's network, and opens it in the browser."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, help="the one to try first")
        parser.add_argument("--no-browser", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        """The lock comes first, so that a newer release never upgrades an open league's data."""
        if options["port"] is not None and not 0 < options["port"] < 65536:
            raise CommandError("The port must be from 1 to 65535.")
        lock, deadline = opened.lock(), time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            with environment.writing_in(settings.DATA_DIR), suppress(Timeout):
                lock.acquire()
                opened.end_serving()  # A crash may have left it saying otherwise.
            if lock.is_locked:
                super().handle(*args, **options)
                return
            if opened.is_serving() and _answers(port := opened.port()):
                self.stdout.write(f"League Night is already open at {_url(port)}/")
                self.browse(self.first_step(_url(port)), options["no_browser"])
                return
            time.sleep(LOOK_SECONDS)
        raise CommandError("League Night is open in another window, but does not answer. Close it.")

    def run(self, **options: Any) -> None:
        connections = process.make_room_for_connections()
        with ExitStack() as held:
            port = _claim_a_port(options["port"], held)
            self.prepare(with_demo=False)
            os.environ[EVERY_NETWORK] = os.environ[opened.OPENED] = "1"
            if held.enter_context(keep.running(on_fail="pass")).active:
                os.environ[opened.KEPT_AWAKE] = "1"
            self.show_address(port)
            page = self.first_step(_url(port))
            self.stdout.write("Leave this window open. To stop, use the Organize page or Ctrl+C.")
            self.stdout.flush()

            server = self.server(EVERYWHERE, port, process.default_workers(), connections)
            opened.begin_serving(port)
            held.callback(opened.end_serving)
            for job in (
                partial(self.browse_when_ready, port, page, options["no_browser"]),
                partial(_stop_when_asked, server.signal_handler_interrupt),
            ):
                threading.Thread(target=job, daemon=True).start()
            server.serve()
            jobs.close()
        self.stdout.write("League Night has stopped.")

    def show_address(self, port: int) -> None:
        self.stdout.write(f"League Night is at {_url(port)}/")
        self.stdout.write(f"Its data is in {settings.DATA_DIR}")
        if offered := offered_addresses():
            chosen = Venue.current().address
            url = f"http://{chosen if chosen in offered else offered[0]}:{port}/"
            self.stdout.write(f"Phones on this network can open {url}")
            segno.make(url, micro=False).terminal(compact=True)
        elif not settings.PUBLIC_URL:
            self.stdout.write("This laptop is on no network, so phones cannot connect yet.")

    def browse_when_ready(self, port: int, page: str, no_browser: bool) -> None:
        time.sleep(LOOK_SECONDS)
        while not _answers(port):
            time.sleep(LOOK_SECONDS)
        self.browse(page, no_browser)

    def browse(self, page: str, no_browser: bool) -> None:
        if not no_browser and not webbrowser.open(page):
            self.stdout.write(f"No browser could be started. Open one, and go to {page}")
        self.stdout.flush()
