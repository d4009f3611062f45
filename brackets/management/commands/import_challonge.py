from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from brackets import actions, challonge
from league.management.base import BY, LeagueCommand, read_file


class Command(LeagueCommand):
    help = "Imports a Challonge tournament, finished or not."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", help="JSON from Challonge's v1 API, with participants and matches"
        )
        parser.add_argument("--slug", required=True)

    def run(self, **options: Any) -> None:
        name, draw = challonge.read(read_file(Path(options["file"])))
        bracket = actions.adopt(name, draw, options["slug"], by=BY)
        self.stdout.write(f"Imported {bracket}, at {bracket.get_absolute_url()}")
