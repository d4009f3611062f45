"""What to tell somebody who brings another kind of file in place of a backup."""

import re

from django.utils.translation import gettext as _

from league.errors import Refused
from league.files import kinds
from league.files.kinds import Kind

ZIP, GZIP = b"PK\x03\x04", b"\x1f\x8b"
PARTS_OF_A_WORKBOOK = rb"xl/workbook|opendocument\.spreadsheet"


def _what_it_is(content: bytes) -> str:
    kind = kinds.of(content)
    if not content:
        return _("It is empty, so it may have been damaged on its way. Copy it again.")
    if content.startswith(GZIP):
        return _("It is some other packed file. A backup's name ends in “.backup”.")
    if kind is Kind.BACKUP:
        return _("It has been unpacked. Use it as it was downloaded, or pack it again with gzip.")
    if kind in (Kind.CHALLONGE, Kind.BG_STATS, Kind.DATABASE):
        return str(kind.misplaced())
    if kind not in (Kind.SHEET, Kind.NUMBERS):
        return _("A backup's name ends in “.backup”.")
    is_workbook = kind is Kind.NUMBERS or re.search(PARTS_OF_A_WORKBOOK, content)
    if content.startswith(ZIP) and not is_workbook:
        return _(
            "It is a zip. If a backup is inside, unzip it first. "
            "A zip of published pages cannot be restored: it goes to a web host."
        )
    return _(
        "A sheet of results goes under “Import a spreadsheet”, or to the import_results command."
    )


def refusal(content: bytes) -> Refused:
    message = _("This file is not a League Night backup. %(advice)s")
    return Refused(message % {"advice": _what_it_is(content)})
