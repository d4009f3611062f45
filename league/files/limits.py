"""What we refuse to read. Each is far above what a league brings."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.errors import Refused

MAX_BYTES = 50_000_000
MAX_ROWS = 1_000_000  # Below the header.
MAX_COLUMNS = 2_000
MAX_CELLS = 10_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_WORKBOOK_MEMORY = 450_000_000
MAX_WORKBOOK_SECONDS = 60
HEADER_WITHIN = 30  # Rows.

# Each is its own key in a catalogue, so its figure is written out. A test holds it to the limit.
TOO_LARGE = gettext_noop("The file is larger than the limit of 50 MB.")
TOO_MANY_ROWS = gettext_noop("The file has more than the limit of 1,000,000 rows.")
TOO_MANY_COLUMNS = gettext_noop("The file has more than the limit of 2,000 columns.")
TOO_MANY_CELLS = gettext_noop("The file has more than the limit of 10,000,000 cells.")
TOO_LARGE_UNPACKED = gettext_noop("The workbook unpacks to more than the limit of 200 MB.")


def check(rows: int = 0, columns: int = 0, cells: int = 0, size: int = 0) -> None:
    if size > MAX_BYTES:
        raise Refused(_(TOO_LARGE))
    if rows - 1 > MAX_ROWS:
        raise Refused(_(TOO_MANY_ROWS))
    if columns > MAX_COLUMNS:
        raise Refused(_(TOO_MANY_COLUMNS))
    if cells > MAX_CELLS:
        raise Refused(_(TOO_MANY_CELLS))
