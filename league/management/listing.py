"""Standings for a person to read, or for a program."""

import json
from typing import Any

from league.exporting import as_csv
from league.management.base import LeagueCommand

FORMATS = ["table", "csv", "json"]
WORDS = ("player", "entrant", "pool", "decided_by")


def _as_table(title: str, header: Any, rows: list[Any]) -> str:
    from rich.console import Console  # Only now, since it is slow to load.
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(title))
    for name in header:
        heading = str(name).replace("_", " ").capitalize()
        table.add_column(heading, justify="left" if name in WORDS else "right")
    for row in rows:
        table.add_row(*(Text("" if cell is None else str(cell)) for cell in row))
    console = Console()
    with console.capture() as drawn:
        console.print(table)
    return drawn.get()


class ListingCommand(LeagueCommand):
    def print_rows(self, title: str, header: Any, rows: list[Any], format: str) -> None:
        if format == "csv":
            self.stdout.write(as_csv([header, *rows]), ending="")
        elif format == "json":
            lines = [dict(zip(header, row, strict=True)) for row in rows]
            self.stdout.write(json.dumps(lines, default=str, ensure_ascii=False, indent=2))
        else:
            self.stdout.write(_as_table(title, header, rows), ending="")
