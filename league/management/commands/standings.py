from argparse import ArgumentParser
from datetime import date
from typing import Any

from league.errors import Refused
from league.exporting import STANDINGS_HEADER, Cell, standings_rows
from league.management.base import called
from league.management.listing import FORMATS, ListingCommand
from league.models import Season, reading
from league.models.rows import named_standings, table_rows
from league.rules.scoring import as_points


def _of_night(season: Season, typed: str) -> list[list[Cell]]:
    try:
        night = date.fromisoformat(typed)
    except ValueError:
        raise Refused(f"“{typed}” is not a date such as 2026-03-31.") from None
    if not (ranked := named_standings(table_rows(season.tables.filter(night=night)))):
        raise Refused(f"{season} has no result that counts on {night}.")
    rows: list[list[Cell]] = [[*STANDINGS_HEADER, "opponents_points", "decided_by"]]
    for name, line in ranked:
        totals = as_points(line.hundredths), line.tables, line.wins
        rows.append([line.rank, name, *totals, as_points(round(line.opponents)), line.decided_by])
    return rows


class Command(ListingCommand):
    help = "Prints a season's leaderboard, or one night's standings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--format", choices=FORMATS, default="table")
        parser.add_argument("--night", metavar="DATE", help="that night's standings instead")

    def run(self, **options: Any) -> None:
        with reading():
            season = called(Season, options["slug"])
            if options["night"] is None:
                header, *rows = standings_rows(season)
            else:
                header, *rows = _of_night(season, options["night"])
        self.print_rows(season.name, header, rows, options["format"])
