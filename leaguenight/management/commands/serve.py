import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.urls import reverse
from granian import Granian
from granian.constants import Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels
from granian.server.common import AbstractServer

from league.actions import accounts
from league.db_errors import is_storage_fault, storage_fault
from league.errors import Refused
from league.management.base import BY, LeagueCommand
from league.models import versions, writing
from league.models.writes import invalidate
from league.web.sharing import EVERY_NETWORK, network_address
from leaguenight import demo
from leaguenight.chat.sending import FINISHING_SECONDS
from leaguenight.server import jobs, process
from leaguenight.server.process import CONNECTIONS, free_address


class Command(LeagueCommand):
    help = "Brings the database up to date, and serves the league."
    outlives_restores = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the whole network")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--workers", type=int, default=process.default_workers(), help="processes"
        )
        parser.add_argument(
            "--demo", action="store_true", help="add a demo league to a new database"
        )

    def run(self, **options: Any) -> None:
        port = options["port"]
        if not 0 < port < 65536 or options["workers"] < 1:
            raise Refused("The port must be from 1 to 65535, and there must be at least 1 worker.")
        address = free_address(options["host"], port)
        connections = process.make_room_for_connections()
        with process.claim(address, port):
            self.announce(address, port, options["demo"])
            self.server(address, port, options["workers"], connections).serve()
            jobs.close()

    def announce(self, address: str, port: int, with_demo: bool) -> None:
        everywhere = address in ("0.0.0.0", "::")
        shown = "127.0.0.1" if everywhere else f"[{address}]" if ":" in address else address
        url = settings.PUBLIC_URL or f"http://{shown}:{port}"

        self.stdout.write(f"League Night is at {url}/")
        if everywhere:
            os.environ[EVERY_NETWORK] = "1"
            if not settings.PUBLIC_URL and (ours := network_address()):
                self.stdout.write(f"Phones on this network can open http://{ours}:{port}/")
        try:
            self.prepare(with_demo)
            self.first_step(url)
        except Error as error:  # The pages can still be read.
            if not is_storage_fault(error):
                raise
            self.say(f"{storage_fault(error)} ({str(error).strip()})")
        self.stdout.flush()

    def server(self, address: str, port: int, workers: int, connections: int) -> AbstractServer:
        connection.close()  # A forked worker must not share it.
        os.environ.pop("LEAGUENIGHT_DEBUG", None)
        settings.DEBUG = False
        server = Granian(
            "leaguenight.server.rsgi:application",
            address=address,
            port=port,
            interface=Interfaces.RSGI,
            workers=workers,
            backlog=CONNECTIONS * workers,
            backpressure=connections,
            # With few to go round, the first phones must not keep them from the rest.
            http1_settings=HTTP1Settings(keep_alive=connections == CONNECTIONS),
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=FINISHING_SECONDS + 1,
            log_level=LogLevels.error,
        )
        server.on_startup(process.stopping_with_the_terminal())
        return server

    def prepare(self, with_demo: bool) -> None:
        with writing():  # A new release or setting may show the same data differently.
            invalidate([versions.SITE])
        if with_demo and demo.is_new_database():
            demo.add()

    def first_step(self, url: str) -> str:
        """The page where an organizer begins. Until there is one, it is a link that makes one."""
        if accounts.has_organizer():
            return url + reverse("organize")
        link = url + reverse("join", args=[accounts.invite(accounts.Kind.FIRST, by=BY)])
        self.stdout.write(f"To become its organizer, open this one-time link:\n{link}")
        return link
