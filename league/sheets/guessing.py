"""The layout that a sheet is read by, and the best that we can show where there is none."""

from contextlib import suppress
from itertools import dropwhile, islice, zip_longest
from typing import NamedTuple

from league.errors import Refused
from league.sheets import cells, dates, headers, limits, reading, recognition
from league.sheets.grid import HEADER_WITHIN, Rows
from league.sheets.layout import Layout
from league.sheets.options import Options
from league.sheets.reading import Reading, Role
from league.translation import gettext as _


def _has_a_column_per_date(rows: Rows) -> bool:
    """Dates along the top, with names before them and results below."""
    wide = (row for row in islice(rows, HEADER_WITHIN) if any(row[1:]))
    header, first = next(wide, []), next(wide, [])
    dated = [column for column, cell in enumerate(header) if dates.is_day(cell)]
    if len(dated) < 2 or not any(map(str.isalpha, "".join(first[: dated[0]]))):
        return False
    below = [first[column] for column in dated if column < len(first)]
    return not any(map(cells.is_number, header)) and all(
        cells.is_result(cell) or cells.is_absent(cell) for cell in below
    )


def turned(rows: Rows, options: Options) -> Rows:
    """The rows as they are read: a column per game becomes a row per game."""
    if not (options.transpose or _has_a_column_per_date(rows)):
        return rows
    filled = list(dropwhile(lambda row: not any(row[1:]), filter(any, rows))) or rows  # Titles.
    if len(filled) > limits.MAX_COLUMNS:
        raise Refused(_(limits.TOO_MANY_COLUMNS))
    games = [list(column) for column in zip_longest(*filled, fillvalue="")]
    header = games[recognition.likely_header(games)]
    if headers.word(header[0]) in ("", "players", "names", "team", *headers.ROLES["player"]):
        is_dated = any(dates.is_day(game[0]) for game in games)
        header[0] = "Date" if is_dated else "Game"
    for game in games:
        says = game[0]
        is_a_game = game is header or headers.is_game(says) or dates.is_day(says)
        if not is_a_game and (headers.is_a_statistic(says) or says == "#"):
            game.clear()
    return games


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
    roles = (*found.roles, *[Role.IGNORED] * width)[:width]
    return Glance(top, Reading(index, roles, found.shape, tuple(top[index])))
