from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from brackets import actions, challonge
from brackets.management import counting
from league.management.base import BY, LeagueCommand, read_file


class Command(LeagueCommand):
    help = "Imports a Challonge tournament, finished or not."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", help="JSON or XML from Challonge's v1 API, with participants and matches"
        )
        parser.add_argument("--slug", required=True)
        counting.add_options(parser, usual_date="the file's started_at, or else now")

    def run(self, **options: Any) -> None:
        imported = challonge.load(read_file(Path(options["file"])))
        bracket = actions.adopt(
            imported.name,
            imported.draw,
            options["slug"],
            by=BY,
            counts_in=counting.season_in(options),
            began_at=counting.date_in(options) or imported.began_at,
        )
        self.stdout.write(f"Imported {bracket}, at {bracket.get_absolute_url()}")
        for message in filter(None, [counting.outcome(bracket), imported.notice]):
            self.say(message)
