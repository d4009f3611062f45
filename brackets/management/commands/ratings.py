from argparse import ArgumentParser
from decimal import Decimal
from typing import Any

from brackets.management.options import rating_called
from league.management.listing import FORMATS, ListingCommand
from league.models import reading

HEADER = ["rank", "player", "rating", "games", "margin", "recent_move"]


def _shown(cell: object) -> object:
    return Decimal(f"{cell:z.2f}") if isinstance(cell, float) else cell


class Command(ListingCommand):
    help = "Prints a rating's list."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--format", choices=FORMATS, default="table")
        parser.add_argument("--all", action="store_true", help="also those who are not on the list")

    def run(self, **options: Any) -> None:
        with reading():
            rating = rating_called(options["name"])
        lines = [line for line in rating.lines.values() if line.rank or options["all"]]
        rows = [[_shown(getattr(line, column)) for column in HEADER] for line in lines]
        self.print_rows(rating.name, HEADER, rows, options["format"])
