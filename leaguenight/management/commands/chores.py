import signal
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from league.management.base import LeagueCommand
from leaguenight.chat import sending
from leaguenight.server import jobs


class Command(LeagueCommand):
    help = "Does what `serve` does in the background, for a league that another server hosts."
    outlives_restores = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--once", action="store_true", help="do what is due now, and exit")

    def run(self, **options: Any) -> None:
        if options["once"]:
            for job in jobs.JOBS:
                job.do()
            return
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        stop = jobs.start()
        with suppress(KeyboardInterrupt):
            stop.wait()
        stop.set()
        sending.finish()
        jobs.close()
