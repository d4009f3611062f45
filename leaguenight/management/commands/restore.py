from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from league.management.base import BY, LeagueCommand
from leaguenight import backup


class Command(LeagueCommand):
    help = "Loads a backup into SQLite or PostgreSQL, all or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--replace", action="store_true", help="replace the data that is there")

    def run(self, **options: Any) -> None:
        with Path(options["file"]).open("rb") as file:
            backup.restore(file, replace=options["replace"], by=BY)
        self.say(f"Restored {options['file']}.")
