"""The layout that a sheet is read by, and the best that we can show where there is none."""

from contextlib import suppress
from itertools import accumulate, dropwhile, islice, pairwise, zip_longest
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing.sheets import cells, dates, headers, limits, reading, recognition
from league.importing.sheets.grid import HEADER_WITHIN, Rows
from league.importing.sheets.layout import Layout
from league.importing.sheets.options import Options
from league.importing.sheets.reading import Reading, Role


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


def _as_if_merged(left: str, cell: str) -> str:
    return cell or left


def _with_one_header(rows: Rows) -> Rows:
    """`Ada` above `Score` and `Place` becomes `Ada Score` and `Ada Place`, in the lower row."""
    for index, (upper, lower) in enumerate(pairwise(islice(rows, HEADER_WITHIN))):
        words = [headers.word(cell) for cell in lower]
        result = next((word for word in headers.RESULTS if words.count(word) > 1), None)
        if not result or not set(words).isdisjoint(headers.ROLES["player"]):
            continue
        above = [*upper, *[""] * len(lower)][: len(lower)]
        spread = list(accumulate(above, _as_if_merged))
        owners = [spread[column] for column, word in enumerate(words) if word == result]
        # In "1st, Score, 2nd, Score" the players' columns are in the lower row already.
        has_seats = any(headers.place(cell) or headers.is_a_seat(cell) for cell in lower if cell)
        if all(owners) and len(set(owners)) == len(owners) and not has_seats:
            header = [
                f"{owner} {cell}".strip() if word and words.count(word) > 1 else cell or own
                for owner, own, cell, word in zip(spread, above, lower, words, strict=True)
            ]
            return [*rows[:index], [], header, *rows[index + 2 :]]
    return rows


def _is_a_game(column: list[str]) -> bool:
    says, *below = column
    if headers.is_game(says) or dates.is_day(says):
        return True
    has_results = any(cells.is_result(cell) or cells.outcome(cell) for cell in below)
    return has_results and not headers.is_a_statistic(says) and says != "#"


def turned(rows: Rows, options: Options) -> Rows:
    """The rows as they are read: under one header, and a column per game as a row per game."""
    if not (options.transpose or _has_a_column_per_date(rows)):
        return _with_one_header(rows)
    filled = list(dropwhile(lambda row: not any(row[1:]), filter(any, rows))) or rows  # Titles.
    if len(filled) > limits.MAX_COLUMNS:
        raise Refused(_(limits.TOO_MANY_COLUMNS))
    games = [list(column) for column in zip_longest(*filled, fillvalue="")]
    named = (game for game in games if headers.word(game[0]) in headers.ROLES["player"])
    header = next(named, None) or games[recognition.likely_header(games)]
    if headers.word(header[0]) in ("", "players", "names", "team", *headers.ROLES["player"]):
        is_dated = any(dates.is_day(game[0]) for game in games)
        header[0] = "Date" if is_dated else "Game"
    for game in games:
        if game is not header and not _is_a_game(game):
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
