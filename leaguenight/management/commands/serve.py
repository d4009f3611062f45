import errno
import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.urls import reverse
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from league.actions import helpers
from league.errors import Refused
from league.faults import is_storage_fault, storage_fault
from league.management.base import BY, LeagueCommand
from league.models import Revision
from league.views.sharing import EVERY_NETWORK, network_address
from leaguenight import demo

THREADS = 4
# Every phone in a venue holds a connection open between its polls.
CONNECTIONS = 2048


def free_address(host: str, port: int) -> str:
    """granian shares a port with any other granian, so a busy one has to be found beforehand."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server(address, family=family).close()
    except UnicodeError as error:
        raise Refused(f"“{host}” is not a host's name or address.") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} is already in use, perhaps by another League Night."
            raise Refused(message, f"another, such as --port {port % 65535 + 1}") from error
        raise Refused(f"Cannot listen on {host}:{port}: {error.strerror}.") from error
    return str(address[0])


class Command(LeagueCommand):
    help = "Brings the database up to date, and serves the league."
    outlives_restores = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the whole network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="processes")
        parser.add_argument(
            "--demo", action="store_true", help="add a demo league to a new database"
        )

    def run(self, **options: Any) -> None:
        port = options["port"]
        if not 0 < port < 65536 or options["workers"] < 1:
            raise Refused("The port must be from 1 to 65535, and there must be at least 1 worker.")
        address = free_address(options["host"], port)
        everywhere = address in ("0.0.0.0", "::")
        shown = "127.0.0.1" if everywhere else f"[{address}]" if ":" in address else address
        url = settings.PUBLIC_URL or f"http://{shown}:{port}"

        self.stdout.write(f"League Night is at {url}/")
        if everywhere:
            os.environ[EVERY_NETWORK] = "1"
            if not settings.PUBLIC_URL and (ours := network_address()):
                self.stdout.write(f"Phones on this network can open http://{ours}:{port}/")
        try:
            self.prepare(url, options["demo"])
        except Error as error:  # The pages can still be read.
            if not is_storage_fault(error):
                raise
            self.say(f"{storage_fault(error)} ({str(error).strip()})")
        self.stdout.flush()

        connection.close()  # A forked worker must not share it.
        os.environ.pop("LEAGUENIGHT_DEBUG", None)
        settings.DEBUG = False
        Granian(
            "leaguenight.wsgi:application",
            address=address,
            port=port,
            interface=Interfaces.WSGI,
            workers=options["workers"],
            blocking_threads=THREADS,
            backlog=CONNECTIONS * options["workers"],
            backpressure=CONNECTIONS,
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=3,
            log_level=LogLevels.error,
        ).serve()

    def prepare(self, url: str, with_demo: bool) -> None:
        Revision.advance()  # A new release or setting may draw the same data differently.
        if with_demo and demo.is_new_database():
            demo.add()
        if not helpers.has_organizer():
            link = url + reverse("join", args=[helpers.invite(helpers.Kind.FIRST, by=BY)])
            self.stdout.write(f"To become its organizer, open this one-time link:\n{link}")
