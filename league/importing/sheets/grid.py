"""A file's cells, as text."""

import csv
import io
import re
import sys
from collections.abc import Mapping, Sequence
from itertools import islice

import ftfy
from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing.sheets import bgstats, kinds, limits, rules_sheet, workbook
from league.importing.sheets.cells import quoted
from league.rules import names

Rows = list[list[str]]
SEPARATORS = [",", ";", "\t"]  # Left to choose, a sniffer splits full names at the space.
SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}
SAMPLE = 20_000
HEADER_WITHIN = 30


class Book(dict[str, Rows]):
    """Worksheets by name, and what a file holds besides."""

    plays: Sequence[bgstats.Play] = ()
    rules: Mapping[str, str] = {}
    notes: Sequence[str] = ()


def decode(content: bytes, encoding: str = "") -> str:
    return _decoded(content, encoding)[0]


def _decoded(content: bytes, encoding: str) -> tuple[str, str]:
    """The text, and the encoding that was guessed for it."""
    if len(content) > limits.MAX_BYTES:
        raise Refused(_(limits.TOO_LARGE))
    try:
        text, guess = (content.decode(encoding), "") if encoding else ftfy.guess_bytes(content)
    except (LookupError, ValueError) as error:
        if not encoding:
            raise _not_text() from error
        message = _("The file cannot be read as “%(name)s”. Choose another text encoding.")
        raise Refused(message % {"name": names.shown(encoding)}, "--encoding NAME") from error
    return text.removeprefix("\ufeff"), guess


def _not_text() -> Refused:
    return Refused(
        _(
            "The file is not a workbook, nor text in UTF-8, UTF-16 or Windows-1252. "
            "If it is other text, name its encoding."
        ),
        "--encoding NAME",
    )


def _named_separator(name: str) -> str:
    separator = SEPARATOR_NAMES.get(name.lower(), name)
    if len(separator) != 1 or separator in '"\r\n\0.':
        message = _("%(name)s cannot separate cells. Give one sign, such as ; or |, or “tab”.")
        raise Refused(message % {"name": quoted(name)}, "--separator SIGN")
    return separator


def _detected_separator(text: str) -> str:
    import clevercsv  # It is slow to load, and every command and worker would wait for it.

    # Apostrophes and backslashes are letters in a name, never quotes or escapes.
    sample = re.sub(r"['\\~\0]", "", io.StringIO(text[:SAMPLE], newline=None).read())
    try:
        dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS)
    except clevercsv.Error as error:
        raise csv.Error from error
    return (dialect and dialect.delimiter) or ","


def _refuse_early(text: str, separator: str) -> None:
    """Counting signs is quick, where splitting a file that is far too large is not."""
    bare = re.sub('"[^"]*"', "", text).rstrip()
    lines = max(bare.count("\n"), bare.count("\r")) + 1
    limits.check(rows=lines, cells=bare.count(separator))


def split(text: str, separator: str = "") -> Rows:
    try:
        separator = _named_separator(separator) if separator else _detected_separator(text)
        _refuse_early(text, separator)
        lines = io.TextIOWrapper(io.BytesIO(f"{text}\n.".encode(errors="replace")), "utf-8")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        # A sheet repeats a few names and dates a great many times.
        rows = [[sys.intern(cell.strip()) for cell in row] for row in reader]
    except csv.Error as error:
        message = _("A cell is far too long. A quotation mark may be missing its partner.")
        raise Refused(message) from error
    if rows[-1] != ["."]:  # The line that we added has become part of a cell.
        message = _("Row %(row)s has a quotation mark that is never closed.")
        raise Refused(message % {"row": len(rows)})
    return rows[:-1]


def height(rows: Rows) -> int:
    """Down to the last row that has anything in it."""
    return next((index for index in range(len(rows), 0, -1) if any(rows[index - 1])), 0)


def top_rows(rows: Rows) -> list[int]:
    """Where a header may be."""
    return list(islice((index for index, row in enumerate(rows) if any(row)), HEADER_WITHIN))


def is_workbook(content: bytes) -> bool:
    return content.startswith(workbook.SIGNATURES)


def _read_text(content: bytes, encoding: str, separator: str) -> tuple[Rows, list[str]]:
    """Its rows, and a note if its letters are a guess."""
    text, guess = _decoded(content, encoding)
    if text.count("\0") > len(text) / 4:
        raise _not_text()
    notes = []
    if guess and not guess.startswith("utf"):
        notes.append(
            _(
                "The text is not Unicode, and was read as Western European. "
                "If the names look wrong, choose its text encoding."
            )
        )
    return split(text, separator), notes


def read(content: bytes, encoding: str = "", separator: str = "") -> Book:
    """The worksheets that have anything in them, by name. A text file is one, with no name."""
    if len(content) > limits.MAX_BYTES:
        raise Refused(_(limits.TOO_LARGE))
    sheets = Book()
    if (kind := kinds.of(content)) is kinds.Kind.BG_STATS:
        sheets.plays = bgstats.read(content)
        found = {"": list(bgstats.rows(sheets.plays))}
    elif kind is not kinds.Kind.SHEET:
        raise kind.misplaced()
    elif is_workbook(content):
        found = workbook.read(content)
    else:
        rows, sheets.notes = _read_text(content, encoding, separator)
        found = {"": rows}
    for name, rows in found.items():
        if name and rules_sheet.is_one(rows):
            sheets.rules = rules_sheet.rules_in(rows)
        elif any(map(any, rows)):
            sheets[name] = rows
    if not sheets:
        raise Refused(_("The file is empty."))
    for rows in sheets.values():
        limits.check(rows=height(rows), columns=max(map(len, rows)), cells=sum(map(len, rows)))
    return sheets
