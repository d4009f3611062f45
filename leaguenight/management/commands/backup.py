from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from league.errors import Refused
from league.management.base import LeagueCommand
from leaguenight.backups import archive
from leaguenight.backups.storage import atomic_write


class Command(LeagueCommand):
    help = "Writes the whole league to one file. It is safe while the server runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file")

    def run(self, **options: Any) -> None:
        path = Path(options["file"])
        if not path.parent.is_dir():
            raise Refused(f"There is no folder {path.parent}.")
        if path.exists() and not (path.is_file() and archive.may_replace(path)):
            raise Refused(f"{path} exists, and is not a backup. Choose another name.")
        with atomic_write(path) as file:
            archive.write(file)
        self.say(f"Wrote {path}.")
