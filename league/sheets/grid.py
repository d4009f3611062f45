"""A file's cells, as text."""

import csv
import io
import sys
from itertools import islice

import charset_normalizer
import clevercsv

from league import names
from league.errors import Refused
from league.sheets import limits, workbook
from league.translation import gettext as _

Rows = list[list[str]]
SEPARATORS = [",", ";", "\t"]  # Left to choose, a sniffer splits full names at the space.
SAMPLE = 20_000
HEADER_WITHIN = 30


def decode(content: bytes, encoding: str = "") -> str:
    if len(content) > limits.MAX_BYTES:
        raise Refused(_(limits.TOO_LARGE))
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except (LookupError, ValueError) as error:
            message = _("The file cannot be read as “%(name)s”. Choose another text encoding.")
            raise Refused(message % {"name": names.shown(encoding)}, "--encoding NAME") from error
    # Left to guess among all encodings, it turns João into Joăo.
    text = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise Refused(
            _(
                "The file is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252. "
                "If it is other text, name its encoding."
            ),
            "--encoding NAME",
        )
    return str(text)


def split(text: str) -> Rows:
    if max(text.count("\n"), text.count("\r")) > limits.MAX_ROWS + 1:
        raise Refused(_(limits.TOO_MANY_ROWS))
    # Apostrophes and backslashes are letters in a name, never quotes or escapes.
    sample = (
        io.StringIO(text[:SAMPLE], newline=None).read().translate(str.maketrans("", "", "'\\~\0"))
    )
    try:
        dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS)
        separator = (dialect and dialect.delimiter) or ","
        if text.count(separator) > limits.MAX_CELLS:
            raise Refused(_(limits.TOO_MANY_CELLS))
        lines = io.TextIOWrapper(io.BytesIO(f"{text}\n.".encode(errors="replace")), "utf-8")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        # A sheet repeats a few names and dates a great many times.
        rows = [[sys.intern(cell.strip()) for cell in row] for row in reader]
    except (csv.Error, clevercsv.Error) as error:
        message = _("A cell is far too long. A quotation mark may be missing its partner.")
        raise Refused(message) from error
    if rows[-1] != ["."]:  # The line that we added has become part of a cell.
        message = _("Row %(row)s has a quotation mark that is never closed.")
        raise Refused(message % {"row": len(rows)})
    return rows[:-1]


def top_rows(rows: Rows) -> list[int]:
    """Where a header may be."""
    return list(islice((index for index, row in enumerate(rows) if any(row)), HEADER_WITHIN))


def is_workbook(content: bytes) -> bool:
    return content.startswith(workbook.SIGNATURES)


def read(content: bytes, encoding: str = "") -> dict[str, Rows]:
    """The worksheets that have anything in them, by name. A text file is one, with no name."""
    if len(content) > limits.MAX_BYTES:
        raise Refused(_(limits.TOO_LARGE))
    sheets = (
        workbook.read(content) if is_workbook(content) else {"": split(decode(content, encoding))}
    )
    sheets = {name: rows for name, rows in sheets.items() if any(map(any, rows))}
    if not sheets:
        raise Refused(_("The file is empty."))
    if any(max(map(len, rows)) > limits.MAX_COLUMNS for rows in sheets.values()):
        raise Refused(_(limits.TOO_MANY_COLUMNS))
    return sheets
