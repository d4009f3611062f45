"""The same two made-up tables in each shape of sheet, and the ways that people save them."""

import csv
import io
from datetime import date
from zoneinfo import ZoneInfo

import xlsxwriter
import xlwt
from django.test import override_settings
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from league.importing.memory import Reader
from league.importing.reading import File

ZONE = ZoneInfo("Europe/Copenhagen")
ONE, TWO = date(2026, 1, 5), date(2026, 1, 19)
JOAO, ASA, CLEO, LEON = "João Reis", "Åsa Lind", "Cleo O'Neil", "Léon Roy"
EXPECTED = [
    ("2026-01-05 00:00", {JOAO: 1, ASA: 2, CLEO: 3, LEON: 4}),
    ("2026-01-19 00:00", {LEON: 1, JOAO: 2, CLEO: 2, ASA: 4}),
]
SCORES = {
    ONE: {JOAO: 1200.5, ASA: 30.25, CLEO: 4, LEON: -12.5},
    TWO: {JOAO: 9.5, ASA: -100, CLEO: 9.5, LEON: 10},
}
PLACES = {ONE: EXPECTED[0][1], TWO: EXPECTED[1][1]}


def _long(header, values):
    return [header, *([1, day, *seat] for day in values for seat in values[day].items())]


def _wide(values):
    everyone = list(values[ONE])
    return [["Date", *everyone], *([day, *map(values[day].get, everyone)] for day in values)]


SHAPES = {
    "standard": _long(["table", "played_at", "player", "place"], PLACES),
    "scores": _long(["Game", "Date", "Name", "Score"], SCORES),
    "column per place": [
        ["Date", "1st", "2nd", "3rd", "4th"],
        [ONE, JOAO, ASA, CLEO, LEON],
        [TWO, LEON, f"{JOAO}, {CLEO}", "", ASA],
    ],
    "pairs": [
        ["date", *(header for n in "1234" for header in (f"player{n}", f"p{n}_pts"))],
        *([day, *(cell for seat in SCORES[day].items() for cell in seat)] for day in SCORES),
    ],
    "scores per player": _wide(SCORES),
    "places per player": _wide(PLACES),
}


def text(rows, cell=str, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([map(cell, row) for row in rows])
    return out.getvalue()


def _spelled(kind, spell):
    return lambda cell: spell(cell) if isinstance(cell, kind) else str(cell)


def xlsx(*sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"default_date_format": "d/m/yy"}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for y, row in enumerate(rows):
                sheet.write_row(y, 0, row)
    return out.getvalue()


def xls(rows):
    book, out = xlwt.Workbook(), io.BytesIO()
    sheet, dated = book.add_sheet("Results"), xlwt.easyxf(num_format_str="d/m/yy")
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            sheet.write(y, x, cell, *[dated] * isinstance(cell, date))
    book.save(out)
    return out.getvalue()


def ods(rows):
    book, table, out = OpenDocumentSpreadsheet(), Table(name="Results"), io.BytesIO()
    for row in rows:
        table.addElement(line := TableRow())
        for value in row:
            if isinstance(value, date):
                cell = TableCell(valuetype="date", datevalue=str(value))
            elif isinstance(value, str):
                cell = TableCell(valuetype="string")
            else:
                cell = TableCell(valuetype="float", value=value)
            cell.addElement(P(text=str(value)))
            line.addElement(cell)
    book.spreadsheet.addElement(table)
    book.write(out)
    return out.getvalue()


SAVINGS = {
    "clean": text,
    "tabs": lambda rows: text(rows, delimiter="\t"),
    "semicolons and decimal commas": lambda rows: text(
        rows, _spelled(float, lambda number: str(number).replace(".", ",")), delimiter=";"
    ),
    "thousands": lambda rows: text(rows, _spelled(float, "{:,.2f}".format)),
    "whole numbers as 3.0": lambda rows: text(rows, _spelled(int, "{:.1f}".format)),
    "all quoted": lambda rows: text(rows, quoting=csv.QUOTE_ALL),
    "old Mac lines": lambda rows: text(rows, lineterminator="\r"),
    "byte-order mark": lambda rows: text(rows).encode("utf-8-sig"),
    "Windows-1252": lambda rows: text(rows).encode("cp1252"),
    "UTF-16": lambda rows: text(rows, delimiter="\t").encode("utf-16"),
    "title": lambda rows: text([["Results, spring 2026"], [], *rows]),
    "empty rows": lambda rows: text([[], rows[0], ["", ""], *rows[1:], [], [""] * 4]),
    "empty columns": lambda rows: text([["", *row, ""] for row in rows]),
    "stray spaces": lambda rows: text(rows, " {} ".format),
    "upper case": lambda rows: text(rows).upper(),
    "notes": lambda rows: text([[*rows[0], "Notes"], *([*row, "fun"] for row in rows[1:])]),
    "day first": lambda rows: text(rows, _spelled(date, "{:%d.%m.%y}".format)),
    "month first": lambda rows: text(rows, _spelled(date, "{:%m/%d/%Y}".format)),
    "month names": lambda rows: text(rows, _spelled(date, "{:%A, %B %d, %Y}".format)),
    "xlsx": xlsx,
    "xls": xls,
    "ods": ods,
}


def reading(content, **said):
    content = content.encode() if isinstance(content, str) else content
    with override_settings(TIME_ZONE=ZONE.key):
        return Reader(File(content), said).reading


def read(content, **said):
    return reading(content, **said).require_sheet()


def understood(content, **options):
    """Each table's time and places. A problem fails the test."""
    sheet = read(content, **options)
    assert [*sheet.problems, *(p for table in sheet.tables for p in table.problems)] == []
    return [
        (
            table.played_at and f"{table.played_at.astimezone(ZONE):%Y-%m-%d %H:%M}",
            dict(zip(map(str.title, table.names), table.places, strict=True)),
        )
        for table in sheet.tables
    ]
