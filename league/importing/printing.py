"""An import's preview as lines of text."""

from collections.abc import Iterator

from django.utils import timezone
from django.utils.text import Truncator
from rich.cells import cell_len, set_cell_size

from league.importing.import_plan import Plan
from league.importing.sheets.guessing import Glance
from league.rules import names


def of_file(glance: Glance, has_roles: bool) -> Iterator[str]:
    """Its first rows, below each column's role."""
    rows = [["", *(f"[{role.label}]" for role in glance.reading.roles)]] if has_roles else []
    for number, row in enumerate(glance.rows, 1):
        if any(row):
            rows.append([str(number), *(Truncator(names.tidy(cell)).chars(40) for cell in row)])
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    yield "The file starts:"
    for row in rows:
        yield "  ".join(map(set_cell_size, row, widths)).rstrip()


def of_plan(plan: Plan) -> Iterator[str]:
    yield "The first tables:"
    for table in plan.first_tables:
        when = table.played_at and f"{timezone.localtime(table.played_at):%Y-%m-%d %H:%M}"
        seats = (
            f"{f'{place}.' if place else 'DNF'} {name}{f' ({score})' if score else ''}"
            for place, name, score in table.lines
        )
        yield f"Row {table.row}, {when or 'no date'}: {'; '.join(seats)}"
    if new := plan.new_names():
        yield f"New players: {'; '.join(new.values())}"
