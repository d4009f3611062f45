from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from brackets.actions import making
from brackets.challonge.reading import read_tournament
from brackets.management.options import add_options, date_in, notes, public_in, season_in
from league.management.base import BY, LeagueCommand, read_file


class Command(LeagueCommand):
    help = "Imports a Challonge tournament, finished or not."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", help="JSON or XML from Challonge's v1 API, with participants and matches"
        )
        parser.add_argument("--slug", required=True)
        add_options(parser, usual_date="the file's started_at, or else now")

    def run(self, **options: Any) -> None:
        imported = read_tournament(read_file(Path(options["file"])))
        bracket = making.import_bracket(
            imported,
            options["slug"],
            by=BY,
            public=public_in(options),
            counts_in=season_in(options),
            began_at=date_in(options),
        )
        self.stdout.write(f"Imported {bracket}, at {bracket.get_absolute_url()}")
        for note in notes(bracket, options):
            self.say(note)
