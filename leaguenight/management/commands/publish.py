from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from league.errors import Refused
from league.management.base import LeagueCommand
from leaguenight.club.publishing.addresses import INDEX
from leaguenight.club.publishing.folder import into_folder

FILES_BETWEEN_NEWS = 1000


class Command(LeagueCommand):
    help = (
        "Writes the public pages as plain files, for any static host. "
        "It replaces its own earlier files in the folder, and leaves all others."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folder")

    def run(self, **options: Any) -> None:
        if not options["folder"]:  # As from a variable that is not set.
            raise Refused("Name a folder.")
        folder = Path(options["folder"])
        names = into_folder(folder, self._tell)
        pages = sum(name.endswith(".html") for name in names)
        self.say(f"Pages published: {pages:,}. They start at {folder / INDEX}.")

    def _tell(self, files: int) -> None:
        if files % FILES_BETWEEN_NEWS == 0:
            self.say(f"{files:,} files so far…")
