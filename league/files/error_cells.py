"""Keeps a failed formula's #REF! or #DIV/0! as text, as a CSV file would.

calamine reads these cells as empty (python-calamine issue 105), and an empty cell did not play.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from zipfile import ZIP_DEFLATED, ZipFile

_MARK = re.compile(rb' t="e"|:value-type="error"')
_XLSX_CELL = re.compile(rb'(<(?:\w+:)?c\b[^<>]*) t="e"')
_ODS_CELL = re.compile(rb'<table:table-cell(?=[^<>]*:value-type="error")([^<>]*)')
_ODS_VALUE = re.compile(rb' \w+:(?:value-type|value|string-value)="[^"]*"')


def retyped(content: bytes) -> bytes:
    """The XLSX or ODS workbook, with its error cells marked as text."""
    book, out = ZipFile(io.BytesIO(content)), io.BytesIO()
    parts = book.namelist()
    if not any(_MARK.search(piece) for part in parts for piece in _pieces(book, part)):
        return content
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as copy:
        for part in parts:
            with copy.open(part, "w") as file:
                file.writelines(map(_as_text, _pieces(book, part)))
    return out.getvalue()


def in_xls(content: bytes) -> dict[tuple[str, int], dict[int, str]]:
    """Each error's text, by worksheet and row, and then by column."""
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content,
        logfile=io.StringIO(),
        ragged_rows=True,
        ignore_workbook_corruption=True,
    )
    found: dict[tuple[str, int], dict[int, str]] = defaultdict(dict)
    for sheet in book:
        for y, row in enumerate(sheet.get_rows()):
            for x, cell in enumerate(row):
                if cell.ctype == xlrd.XL_CELL_ERROR:
                    found[sheet.name, y][x] = xlrd.error_text_from_code[cell.value]
    return found


def _pieces(book: ZipFile, part: str) -> Iterator[bytes]:
    """A megabyte at a time, cut between tags."""
    rest = b""
    with book.open(part) as file:
        while chunk := file.read(2**20):
            head, opening, tail = chunk.rpartition(b"<")
            yield rest + head
            rest = opening + tail
    yield rest


def _as_text(xml: bytes) -> bytes:
    return _ODS_CELL.sub(
        lambda tag: b'<table:table-cell office:value-type="string"' + _ODS_VALUE.sub(b"", tag[1]),
        _XLSX_CELL.sub(rb'\1 t="str"', xml),
    )
