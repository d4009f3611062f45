"""Rows out, as CSV or XLSX. Text stays text in both."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

import xlsxwriter

from league.sheets import rules_sheet
from league.sheets.cells import guard

Cell = str | int | Decimal | None


def as_csv(rows: Iterable[Sequence[Cell]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue()


def _add_sheet(book: xlsxwriter.Workbook, title: str, rows: Iterable[Sequence[Cell]]) -> Any:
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
    return sheet


def as_xlsx(
    rows: Iterable[Sequence[Cell]], title: str, rules: Mapping[str, str] | None = None
) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        _add_sheet(book, title, rows)
        if rules:
            _add_sheet(book, rules_sheet.TITLE, rules_sheet.rows(rules)).set_column(0, 0, 24)
    return out.getvalue()
