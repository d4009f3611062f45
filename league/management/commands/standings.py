import json
from argparse import ArgumentParser
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from league.actions.exporting import standings_rows
from league.management.base import LeagueCommand, called
from league.models import Season, reading
from league.sheets.writers import as_csv


class Command(LeagueCommand):
    help = "Prints a season's leaderboard."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--format", choices=["table", "csv", "json"], default="table")

    def run(self, **options: Any) -> None:
        with reading():
            season = called(Season, options["slug"])
            header, *rows = standings_rows(season)
        if options["format"] == "csv":
            self.stdout.write(as_csv([header, *rows]), ending="")
        elif options["format"] == "json":
            lines = [dict(zip(header, row, strict=True)) for row in rows]
            self.stdout.write(json.dumps(lines, default=str, ensure_ascii=False, indent=2))
        else:
            table = Table(title=Text(season.name))
            for name in header:
                table.add_column(str(name).title(), justify="left" if name == "player" else "right")
            for row in rows:
                table.add_row(*(Text("" if cell is None else str(cell)) for cell in row))
            console = Console()
            with console.capture() as drawn:
                console.print(table)
            self.stdout.write(drawn.get(), ending="")
