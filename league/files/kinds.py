"""What kind of file this is, so that one brought to the wrong place is told where it belongs."""

import json
import re
from enum import Enum
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.errors import Refused

HEAD = 4000


class Kind(Enum):
    """Each has what to tell somebody who brings it where it cannot be read."""

    BACKUP = gettext_noop(
        "This is a backup, or another packed file. A backup goes under “Backups”, or to the "
        "command “leaguenight restore”. Unpack anything else first."
    )
    DATABASE = gettext_noop(
        "This is a database. If it is League Night's, make a backup from it and restore that. "
        "From another program, export the results as CSV."
    )
    DOCUMENT = gettext_noop(
        "This is a document, such as a PDF, whose tables cannot be read. "
        "Use the spreadsheet that it was made from, or paste its table into one."
    )
    PICTURE = gettext_noop(
        "This is a picture, which cannot be read. Type what it shows into a spreadsheet."
    )
    NUMBERS = gettext_noop("This is a file of Apple's Numbers. Export it from there as XLSX.")
    WEB_PAGE = gettext_noop(
        "This is a web page. Paste its table into a spreadsheet, and save that as XLSX or CSV."
    )
    CHALLONGE = gettext_noop(
        "This is a Challonge tournament. It goes under “Import from Challonge”, or to the "
        "import_challonge command."
    )
    BG_STATS = gettext_noop(
        "This is an export of BG Stats. It goes under “Import a spreadsheet”, or to the "
        "import_results command."
    )
    JSON = gettext_noop(
        "This is JSON, but from neither BG Stats nor Challonge. Export the results as CSV or XLSX."
    )
    XML = gettext_noop(
        "This is XML, but not from Challonge. Save or export the results as CSV or XLSX."
    )
    SHEET = gettext_noop(
        "This is not a Challonge tournament, which is JSON or XML. A sheet of results goes under "
        "“Import a spreadsheet”, and a list of entrants into a new bracket."
    )

    def misplaced(self) -> Refused:
        return Refused(_(self.value))


_BINARY = {
    Kind.BACKUP: rb"\x1f\x8b",
    Kind.DATABASE: rb"SQLite format 3\0|PGDMP\x01",
    Kind.DOCUMENT: rb"%PDF-|\{\\rtf|PK\x03\x04.*(?:word/|opendocument\.text)",
    Kind.PICTURE: rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|\0\0\0.ftyp",
    Kind.NUMBERS: rb"PK\x03\x04.*Index/\w+\.iwa",
}
_PROLOGUE = rb"(?:<[?!][^<>]*>\s*)*"
_TEXT = {
    Kind.BACKUP: rb'\{"format": "League Night backup"',
    Kind.WEB_PAGE: _PROLOGUE + rb"<(?i:!doctype html|html|table)[\s>]",
    Kind.PICTURE: _PROLOGUE + rb"<svg\s",
    Kind.CHALLONGE: _PROLOGUE + rb"<tournaments?[\s>]",
    Kind.XML: rb"<\?xml\s|<!DOCTYPE\s",
    # "[NL] Ada" is a name. JSON under a stray first line is still JSON, though damaged.
    Kind.JSON: rb'(?:(?:```|//)[^\n]*\n\s*)?(?:\[\s*)?\{\s*["}]',
}
_KEYS = {
    Kind.BG_STATS: (b'"playerScores"', b'"plays"'),
    Kind.CHALLONGE: (b'"tournament_type"', b'"tournament"'),
}


def _head(content: bytes) -> bytes:
    """Its first ASCII signs, whichever form of Unicode it is in."""
    return content[:HEAD].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def is_markup(content: bytes) -> bool:
    return _head(content).startswith(b"<")


def of(content: bytes) -> Kind:
    """By its look alone. Whatever looks like nothing else is a sheet."""
    for start, patterns in ((content[:HEAD], _BINARY), (_head(content), _TEXT)):
        for kind, pattern in patterns.items():
            if re.match(pattern, start, re.DOTALL):
                return _by_keys(content) if kind is Kind.JSON else kind
    return Kind.SHEET


def _by_keys(content: bytes) -> Kind:
    signs = content.replace(b"\0", b"")
    fitting = (kind for kind, keys in _KEYS.items() if any(key in signs for key in keys))
    return next(fitting, Kind.JSON)


def damaged_at(line: int) -> Refused:
    message = _("The file is damaged or cut short, at line %(line)s. Export it again.")
    return Refused(message % {"line": line})


def parsed_json(content: bytes) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise damaged_at(error.lineno) from error
    except UnicodeDecodeError as error:
        message = _("The file is not in UTF-8, as JSON must be. Export it again, or save it so.")
        raise Refused(message) from error
    except (ValueError, RecursionError) as error:
        raise Refused(_("The file is damaged. Export it again.")) from error
