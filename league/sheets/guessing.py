"""The layout that a sheet is read by, and the best that we can show where there is none."""

from contextlib import suppress
from itertools import islice, zip_longest
from typing import NamedTuple

from league.errors import Refused
from league.sheets import limits, reading, recognition
from league.sheets.grid import Rows
from league.sheets.layout import Layout
from league.sheets.options import Options
from league.sheets.reading import Reading
from league.translation import gettext as _


def turned(rows: Rows, options: Options) -> Rows:
    """The rows as they are read. Titles above a transposed sheet are left out."""
    if not options.transpose:
        return rows
    if len(rows) * max(map(len, rows)) > limits.MAX_CELLS:
        raise Refused(_(limits.TOO_MANY_CELLS))
    filled = [row for row in rows if any(row)]
    start = next((index for index, row in enumerate(filled) if any(row[1:])), 0)
    if len(filled) - start > limits.MAX_COLUMNS:
        raise Refused(_(limits.TOO_MANY_COLUMNS))
    return [list(column) for column in zip_longest(*filled[start:], fillvalue="")]


def layout(rows: Rows, options: Options) -> Layout:
    if options.reading:
        return reading.layout_of(options.reading, rows)
    return recognition.find(rows, options.columns, options.ignored, options.shape)


class Glance(NamedTuple):
    rows: Rows  # From the top, so that a reading's `header_index` points into them.
    reading: Reading  # It has a role for every column of these rows.


def glance(rows: Rows, options: Options, below: int = 8) -> Glance:
    """A worksheet's first rows, and each column's role. It refuses nothing."""
    with suppress(Refused):
        rows = turned(rows, options)
    try:
        found = reading.of(layout(rows, options))
    except Refused:
        found = options.reading or reading.of(recognition.best_guess(rows))
    index = min(max(found.header_index, 0), len(rows) - 1)
    top = list(islice(rows, index + 1 + below))
    width = max(map(len, top))
    top = [row + [""] * (width - len(row)) for row in top]
    roles = (*found.roles, *[reading.Role.IGNORED] * width)[:width]
    return Glance(top, Reading(index, roles, found.shape, tuple(top[index])))
