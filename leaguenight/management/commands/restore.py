from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from league.management.base import BY, LeagueCommand
from leaguenight.backups import archive, restoring


class Command(LeagueCommand):
    help = "Loads a backup into SQLite or PostgreSQL, all or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--replace", action="store_true", help="replace the data that is there")

    def run(self, **options: Any) -> None:
        replace = options["replace"]
        with (
            Path(options["file"]).open("rb") as file,
            restoring.replacing() if replace else nullcontext() as before,
        ):
            lost = archive.reports_lost()
            archive.restore(file, replace=replace, by=BY)
        self.say(f"Restored {options['file']}.")
        if before:
            self.say(f"The league that it replaced is in {before}. {lost}".strip())
