import os
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from league.errors import Refused
from league.management.base import LeagueCommand
from leaguenight import backup


class Command(LeagueCommand):
    help = "Writes the whole league to one file. It is safe while the server runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file")

    def run(self, **options: Any) -> None:
        path = Path(options["file"])
        if not path.parent.is_dir():
            raise Refused(f"There is no folder {path.parent}.")
        if path.exists() and not (path.is_file() and backup.may_replace(path)):
            raise Refused(f"{path} exists, and is not a backup. Choose another name.")
        # Moved into place once whole, so that a failure leaves the last backup as it was.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder) / "backup"
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                backup.write(file)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        self.say(f"Wrote {path}.")
