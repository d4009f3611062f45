"""Rows out, as CSV or XLSX. Text stays text in both."""

import csv
import io
from collections.abc import Iterable, Sequence
from decimal import Decimal

import xlsxwriter

from league.sheets.cells import guard

Cell = str | int | Decimal | None


def as_csv(rows: Iterable[Sequence[Cell]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue()


def as_xlsx(rows: Iterable[Sequence[Cell]], title: str) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        sheet = book.add_worksheet(title)
        sheet.freeze_panes(1, 0)
        sheet.set_column(1, 2, 24)
        bold, points = book.add_format({"bold": True}), book.add_format({"num_format": "0.00"})
        for y, row in enumerate(rows):
            for x, cell in enumerate(row):
                if isinstance(cell, str):
                    # An import takes one apostrophe off a name such as '=1+1.
                    text = guard(cell) if cell.startswith("'") else cell
                    sheet.write_string(y, x, text, None if y else bold)
                elif cell is not None:
                    sheet.write_number(y, x, cell, points if isinstance(cell, Decimal) else None)
    return out.getvalue()
