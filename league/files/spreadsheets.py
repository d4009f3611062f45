"""A text file or a workbook, as worksheets of rows."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from league.errors import Refused
from league.files import kinds, limits, text, workbook
from league.files.text import Rows

# Our exported workbook has the season's rules on a worksheet of their own.
RULES_TITLE, RULES_HEADER = "Rules", ["League Night rule", "value"]


@dataclass
class Book:
    """Worksheets are by name. A text file is one, with no name."""

    worksheets: dict[str, Rows] = field(default_factory=dict)
    hidden: list[str] = field(default_factory=list)
    rules: dict[str, str] = field(default_factory=dict)  # As `--rule` takes them.
    guessed_encoding: str = ""  # Empty for Unicode, which is no guess.
    separator: str = ""  # A workbook has none.


def read(content: bytes, encoding: str = "", separator: str = "") -> Book:
    limits.check(size=len(content))
    if (kind := kinds.of(content)) is not kinds.Kind.SHEET:
        raise kind.misplaced()
    book = Book()
    if content.startswith(workbook.SIGNATURES):
        found, book.hidden = workbook.read(content)
    else:
        guess = "" if encoding else text.encoding_of(content)
        book.guessed_encoding = "" if guess.lower().startswith("utf") else guess
        decoded = text.decode(content, encoding or guess)
        book.separator = text.separator_of(decoded, separator)
        found = {"": text.split(decoded, book.separator)}
    for name, rows in found.items():
        if name and rows and rows[0][:2] == RULES_HEADER:
            book.rules = {row[0].lower(): text.unguard(row[1]) for row in rows[1:] if row[0]}
        elif any(map(any, rows)):
            limits.check(text.height(rows), max(map(len, rows)), sum(map(len, rows)))
            book.worksheets[name] = rows
    if book.worksheets.keys() <= set(book.hidden):
        raise Refused(_("The file is empty."))
    return book
