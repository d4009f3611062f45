from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from brackets import actions, challonge
from brackets.management import making
from league.management.base import BY, LeagueCommand, read_file


class Command(LeagueCommand):
    help = "Imports a Challonge tournament, finished or not."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", help="JSON or XML from Challonge's v1 API, with participants and matches"
        )
        parser.add_argument("--slug", required=True)
        making.add_options(parser, usual_date="the file's started_at, or else now")

    def run(self, **options: Any) -> None:
        imported = challonge.load(read_file(Path(options["file"])))
        bracket = actions.adopt(
            imported,
            options["slug"],
            by=BY,
            public=making.public_in(options),
            counts_in=making.season_in(options),
            began_at=making.date_in(options),
        )
        self.stdout.write(f"Imported {bracket}, at {bracket.get_absolute_url()}")
        for note in making.notes(bracket, options):
            self.say(note)
