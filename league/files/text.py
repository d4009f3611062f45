"""Bytes into text, and text into rows."""

import csv
import io
import re
import sys
from contextlib import suppress

from django.utils.translation import gettext as _

from league.errors import Refused
from league.files import limits
from league.rules import names

Rows = list[list[str]]
SEPARATORS = "\t;,"  # Where two fit, the first: a comma may be a decimal mark, or part of a name.
SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}
SAMPLE = 20_000
_QUOTED = re.compile('"[^"]*"')
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class Numeric(str):
    """A workbook's number. Its decimal mark is a point, whatever the text cells have."""


def encoding_of(content: bytes) -> str:
    import chardet  # It is slow to load, and every command would wait for it.

    # Among a sheet's digits and English headers, a few Japanese names would be outvoted.
    words = dict.fromkeys(re.findall(rb"[\x80-\xff][\x40-\xff]*", content))
    is_from_an_old_mac = b"\r" in content and b"\n" not in content
    western = "mac_roman" if is_from_an_old_mac else "cp1252"
    encodings = ["utf-8", "utf-8-sig", "utf-16", western, "cp932"]
    return chardet.detect(b"\n".join(words), include_encodings=encodings)["encoding"] or western


def is_unicode(content: bytes) -> bool:
    return encoding_of(content).lower().startswith("utf")


def decode(content: bytes, encoding: str) -> str:
    with suppress(LookupError, ValueError):
        text = content.decode(encoding).removeprefix("\ufeff")
        if text.count("\0") <= len(text) / 4:
            return text
    message = _(
        "The file is not a workbook, and cannot be read as “%(name)s”. "
        "If it is text, name its encoding."
    )
    raise Refused(message % {"name": names.shown(encoding)}, "--encoding NAME")


def _named_separator(name: str) -> str:
    separator = SEPARATOR_NAMES.get(name.lower(), name)
    if len(separator) != 1 or separator in '"\r\n\0.':
        message = _("%(name)s cannot separate cells. Give one sign, such as ; or |, or “tab”.")
        raise Refused(message % {"name": quoted(name)}, "--separator SIGN")
    return separator


def _sniffed_separator(text: str) -> str:
    """The sniffer wants lines that are alike, so it gets no title, and each line's signs once."""
    paragraph = max(re.split(r"\n\r?\n", _QUOTED.sub("", text)), key=len)
    lines = [re.findall(f"[{SEPARATORS}]", line) for line in paragraph.splitlines()]
    longest = max(map(len, lines), default=0)
    sample = "\n".join("".join(set(signs)) for signs in lines if 2 * len(signs) > longest)
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    with suppress(csv.Error):
        return sniffer.sniff(sample, SEPARATORS).delimiter
    return ","


def separator_of(text: str, named: str = "") -> str:
    return _named_separator(named) if named else _sniffed_separator(text[:SAMPLE])


def split(text: str, separator: str = "") -> Rows:
    separator = separator_of(text, separator)
    # Counting signs is quick, where splitting a file that is far too large is not.
    bare = _QUOTED.sub("", text).rstrip()
    limits.check(rows=max(bare.count("\n"), bare.count("\r")) + 1, cells=bare.count(separator))
    lines = io.TextIOWrapper(io.BytesIO(f"{text}\n.".encode(errors="replace")), "utf-8")
    try:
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


def guard(text: str) -> str:
    """Keeps a spreadsheet from running a name such as =1+1 when it opens our CSV."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def quoted(cell: str) -> str:
    """A cell as a message shows it."""
    text = names.shown(cell[:40]) + ("…" if len(cell) > 40 else "")
    return _("“%(text)s”") % {"text": text}
