"""One small reader for each shape of sheet. All give the same seats, still as text."""

import re
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from league import names
from league.sheets import cells, headers
from league.sheets.grid import Rows
from league.sheets.layout import Layout, Shape

Numbered = list[tuple[int, list[str]]]
_JOINED = re.compile(r"[&/+]| and ")


class Seat(NamedTuple):
    row: int
    # Seats with the same group and date are one table.
    group: tuple[str, ...]
    label: str
    date: str
    name: str
    place: str = ""
    score: str = ""
    adjustment: str = ""
    reason: str = ""


def _body(rows: Rows, layout: Layout) -> Numbered:
    """The rows of results, numbered as a spreadsheet shows them. Short ones are padded."""
    width, start, body = len(layout.header), layout.header_index + 1, []
    name_columns = {layout.roles.get("player"), *layout.places, *layout.pairs}
    for number, row in enumerate(islice(rows, start, None), start + 1):
        first = next((column for column, cell in enumerate(row) if cell), None)
        if first is None or row == layout.header:
            continue
        row += [""] * (width - len(row))
        is_sum = _word(row[first]) in headers.SUMS and (
            first not in name_columns or (first > 0 and layout.shape is Shape.ROWS)
        )
        if not is_sum:
            body.append((number, row))
    return body


_word = cells.remembered(headers.word)


def _cell(layout: Layout, role: str) -> Callable[[list[str]], str]:
    column = layout.roles.get(role)
    return (lambda row: "") if column is None else (lambda row: row[column])


def _date(layout: Layout) -> Callable[[list[str]], str]:
    day, clock = _cell(layout, "played_at"), layout.clock
    if clock is None:
        return day
    # A workbook may give a date as midnight of that day.
    return lambda row: day(row) and f"{day(row).removesuffix(' 00:00:00')} {row[clock]}".strip()


def _fill_down(body: Numbered, column: int) -> None:
    """Merged cells, and tidy typists, give a value once for all the rows below it."""
    if not any(above[column] == row[column] != "" for (_, above), (_, row) in pairwise(body)):
        for (_, above), (_, row) in pairwise(body):
            row[column] = row[column] or above[column]


def _row_per_player(body: Numbered, layout: Layout) -> Iterator[Seat]:
    roles = ("table", "player", "place", "score", "adjustment", "reason")
    table, name, place, score, adjustment, reason = (_cell(layout, role) for role in roles)
    date = _date(layout)
    for column in [
        layout.roles.get("table"),
        layout.roles.get("played_at"),
        layout.clock,
        *layout.rounds,
    ]:
        if column is not None:
            _fill_down(body, column)
    for number, row in body:
        if name(row) or place(row) or score(row):
            label = cells.label(table(row))
            group = (label.casefold(), *[cells.label(row[column]) for column in layout.rounds])
            yield Seat(
                number,
                group,
                label,
                date(row),
                name(row),
                place(row),
                score(row),
                adjustment(row),
                reason(row),
            )


def _tables(body: Numbered, layout: Layout) -> Iterator[tuple[list[str], Seat]]:
    """For the shapes where a row is a table: each row, and what its seats share."""
    table, date = _cell(layout, "table"), _date(layout)
    for number, row in body:
        yield row, Seat(number, (str(number),), cells.label(table(row)), date(row), "")


def _column_per_place(body: Numbered, layout: Layout) -> Iterator[Seat]:
    alone = {names.key(cell) for cell in {row[c] for _, row in body for c in layout.places}}
    for row, seat in _tables(body, layout):
        for column, place in layout.places.items():
            for name in re.split("[,;]", row[column]):
                # "Ada & Bram" is a tie if each also plays alone, and otherwise a team's name.
                parts = _JOINED.split(name)
                tied = len(parts) > 1 and all(names.key(part) in alone - {""} for part in parts)
                for player in parts if tied else [name]:
                    if not cells.is_blank(player.strip()):
                        yield seat._replace(name=player.strip(), place=str(place))


def _column_pairs(body: Numbered, layout: Layout) -> Iterator[Seat]:
    for row, seat in _tables(body, layout):
        for column, (role, partner) in layout.pairs.items():
            name, value = row[column], row[partner]
            if not cells.is_blank(name) or not (cells.is_blank(value) or cells.number(value) == 0):
                place, score = (value, "") if role == "place" else ("", value)
                yield seat._replace(name=name, place=place, score=score)


def _column_per_player(body: Numbered, layout: Layout) -> Iterator[Seat]:
    for row, seat in _tables(body, layout):
        for column in layout.players:
            if not cells.is_blank(row[column]):
                yield seat._replace(name=layout.header[column], score=row[column])


_READERS = {
    Shape.ROWS: _row_per_player,
    Shape.PLACES: _column_per_place,
    Shape.PAIRS: _column_pairs,
    Shape.PLAYERS: _column_per_player,
}


def seats(rows: Rows, layout: Layout) -> Iterator[Seat]:
    return _READERS[layout.shape](_body(rows, layout), layout)
