from argparse import ArgumentParser
from typing import Any

from league.exporting import standings_rows
from league.management.base import called
from league.management.listing import FORMATS, ListingCommand
from league.models import Season, reading


class Command(ListingCommand):
    help = "Prints a season's leaderboard."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--format", choices=FORMATS, default="table")

    def run(self, **options: Any) -> None:
        with reading():
            season = called(Season, options["slug"])
            header, *rows = standings_rows(season)
        self.print_rows(season.name, header, rows, options["format"])
