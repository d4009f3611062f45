"""One small reader for each shape of sheet. All give the same seats, still as text."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice, pairwise
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.importing.sheets import cells, headers
from league.importing.sheets.grid import Rows
from league.importing.sheets.layout import Layout, Shape
from league.rules import names
from league.rules.scoring import DNF

Numbered = list[tuple[int, list[str]]]
_NOBODY = {"", "0", "no game", "cancelled", "canceled"}
_JOINED = re.compile(r"[&/+]| and ")
_SCORED = re.compile(r"(.+?) ?\(([-+−]?[\d.]+)\)")
_WINNERS = re.compile(r"[,;&/+]| and ")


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
    fault: str = ""
    extras: Mapping[str, str] = {}  # By role.
    # What the winner's column says. It is only once a table is together that names tell.
    winner: str = ""
    won: int = 0
    worksheet: str = ""
    round: str = ""


def _extras(row: list[str], columns: Mapping[str, int]) -> dict[str, str]:
    return {role: row[column] for role, column in columns.items()}


def _under(column: int, seat: Seat, row: list[str], layout: Layout) -> Seat:
    """A table's seat, with what stands beside one column of names."""
    if column not in layout.beside:
        return seat
    return seat._replace(extras={**seat.extras, **_extras(row, layout.beside[column])})


def _body(rows: Rows, layout: Layout) -> Numbered:
    """The rows of results, numbered as a spreadsheet shows them. Short ones are padded."""
    width, start, body = len(layout.header), layout.header_index + 1, []
    name_columns = {layout.roles.get("player"), *layout.places, *layout.pairs}
    for number, row in enumerate(islice(rows, start, None), start + 1):
        first = next((column for column, cell in enumerate(row) if cell), None)
        if first is None or row == layout.header:
            continue
        row += [""] * (width - len(row))
        if first in name_columns or headers.word(row[first]) not in headers.SUMS:
            body.append((number, row))
    return body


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
    rows = [row for number, row in body]
    if not any(above[column] == row[column] != "" for above, row in pairwise(rows)):
        for above, row in pairwise(rows):
            row[column] = row[column] or above[column]


def _fill_in_games(body: Numbered, layout: Layout) -> None:
    """A game's name parts tables, so each row gets it, and in the spelling that came first."""
    column, table, date = layout.extras["game"], _cell(layout, "table"), _date(layout)
    spelled: dict[str, str] = {}
    last_at: dict[tuple[str, str], str] = {}
    for _number, row in body:
        where = table(row), date(row)
        game = row[column] or last_at.get(where, "")
        row[column] = last_at[where] = spelled.setdefault(cells.plain(game).rstrip("."), game)


def _overflow(row: list[str], layout: Layout) -> str:
    """A ninth player under eight places, or 32,000 split at its comma, runs past the header."""
    width = len(layout.header)
    extra = row[width] if len(row) > width else ""
    goes_on = extra.isdecimal() or (extra and layout.shape is not Shape.ROWS)
    if goes_on and width - 1 in layout.used:
        return _("%(cell)s is past the last column of the header.") % {"cell": cells.quoted(extra)}
    return ""


def _row_per_player(body: Numbered, layout: Layout) -> Iterator[Seat]:
    roles = ("table", "player", "place", "score", "adjustment", "reason")
    table, name, place, score, adjustment, reason = (_cell(layout, role) for role in roles)
    date, winner = _date(layout), _cell(layout, "winner")
    for column in [
        layout.roles.get("table"),
        layout.roles.get("played_at"),
        layout.clock,
        *layout.rounds,
    ]:
        if column is not None:
            _fill_down(body, column)
    if "game" in layout.extras:
        _fill_in_games(body, layout)
    for number, row in body:
        is_total = not (place(row) or adjustment(row)) and headers.word(name(row)) in headers.TOTALS
        if (name(row) or place(row) or score(row)) and not is_total:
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
                _overflow(row, layout) if len(row) > len(layout.header) else "",
                _extras(row, layout.extras),
                winner(row),
                round=" ".join(group[1:]).strip(),
            )


def _tables(body: Numbered, layout: Layout) -> Iterator[tuple[list[str], Seat]]:
    """For the shapes where a row is a table: each row, and what its seats share."""
    table, date, winner = _cell(layout, "table"), _date(layout), _cell(layout, "winner")
    # A date may be written once a night. One empty cell alone is a slip, and is reported.
    undated = sum(not date(row) for number, row in body)
    if (
        "played_at" in layout.roles
        and 3 * undated >= len(body)
        and undated + ("table" in layout.roles) > 1
    ):
        _fill_down(body, layout.roles["played_at"])
    for number, row in body:
        label, fault = cells.label(table(row)), _overflow(row, layout)
        within = " ".join(cells.label(row[column]) for column in layout.rounds).strip()
        shared = Seat(number, (str(number),), label, date(row), "", fault=fault, round=within)
        yield row, shared._replace(extras=_extras(row, layout.extras), winner=winner(row))


def _column_per_place(body: Numbered, layout: Layout) -> Iterator[Seat]:
    alone = {
        names.key(cell) for cell in {row[c] for number, row in body for c in layout.places} if cell
    }
    for row, seat in _tables(body, layout):
        filled = {c: row[c] for c in layout.places if cells.plain(row[c]) not in _NOBODY}
        for column, text in filled.items():
            place = "DNF" if layout.places[column] == DNF else str(layout.places[column])
            for name in re.split("[,;\n]", text):
                # "Ada & Bram" is a team's name, unless it leaves a place empty or each plays alone.
                parts = _JOINED.split(name)
                skips = (
                    column + 1 not in filled
                    and column + 1 in layout.places
                    and column < max(filled)
                )
                tied = len(parts) > 1 and (skips or all(names.key(part) in alone for part in parts))
                for player in map(str.strip, parts if tied else [name]):
                    if not cells.is_blank(player):
                        yield _under(column, seat, row, layout)._replace(name=player, place=place)


def _with_bracketed_scores(body: Numbered, layout: Layout) -> Iterator[Seat]:
    """`Ada (10)` has a score, where most names have one. Alone, it is a second Ada."""
    seats = list(_column_per_place(body, layout))
    scored = {name: _SCORED.fullmatch(name[:300]) for name in {seat.name for seat in seats}}
    are_scores = 2 * sum(map(bool, scored.values())) > len(scored)
    for seat in seats:
        if are_scores and (match := scored[seat.name]):
            seat = seat._replace(name=match[1], extras={"score": match[2], **seat.extras})
        yield seat


def _column_pairs(body: Numbered, layout: Layout) -> Iterator[Seat]:
    is_shared = len(layout.pairs) == 2 and len(set(layout.pairs.values())) == 1
    for row, seat in _tables(body, layout):
        for column, (role, partner) in layout.pairs.items():
            name, value = row[column], "" if role == "winner" else row[partner]
            if is_shared and value:
                both = cells.both_scores(value)
                if not both:
                    fault = _("%(cell)s is not a score such as 3-1.")
                    seat = seat._replace(fault=fault % {"cell": cells.quoted(value)})
                value = both[column == max(layout.pairs)] if both else "0"
            if not cells.is_blank(name) or not (cells.is_blank(value) or cells.number(value) == 0):
                place, score = (value, "") if role == "place" else ("", value)
                yield _under(column, seat, row, layout)._replace(
                    name=name, place=place, score=score
                )


def _ends_with_totals(body: Numbered, columns: list[int]) -> bool:
    def adds_up(column: int, mark: str) -> bool:
        *above, last = (cells.number(row[column], mark) for number, row in body)
        return last is not None and abs(sum(filter(None, above)) - last) < 0.001

    return len(body) > 2 and any(all(adds_up(c, m) for c in columns) for m in ("point", "comma"))


def _column_per_player(body: Numbered, layout: Layout) -> Iterator[Seat]:
    if _ends_with_totals(body, layout.players) and not _date(layout)(body[-1][1]):
        body = body[:-1]
    # Averages may follow the totals, and so may more games.
    ends = range(max(len(body) - 3, 0), len(body))
    totals = next(
        (body[end - 1][0] for end in ends if _ends_with_totals(body[:end], layout.players)), 0
    )
    named, are_places = layout.player_names(), layout.under_players == "place"
    for row, seat in _tables(body, layout):
        if 0 < totals <= seat.row and not seat.date:
            fault = _("Row %(row)s holds the totals of those above it, so this may be no game.")
            seat = seat._replace(fault=fault % {"row": totals})
        for column in layout.players:
            if not cells.is_absent(row[column]):
                place, score = (row[column], "") if are_places else ("", row[column])
                own = _under(column, seat, row, layout)
                yield own._replace(name=named[column], place=place, score=score)


_READERS = {
    Shape.ROWS: _row_per_player,
    Shape.PLACES: _with_bracketed_scores,
    Shape.PAIRS: _column_pairs,
    Shape.PLAYERS: _column_per_player,
}


def seats(rows: Rows, layout: Layout) -> Iterator[Seat]:
    return _READERS[layout.shape](_body(rows, layout), layout)


def with_winners(seats: list[Seat], layout: Layout) -> list[Seat]:
    """A table's seats, each with its `won`, if the winner's column says anything of them."""
    written = {seat.winner for seat in seats if not cells.is_blank(seat.winner)}
    named = {names.key(name) for cell in written for name in [cell, *_WINNERS.split(cell)]}
    won = [cells.WIN if names.key(seat.name) in named else cells.LOSS for seat in seats]
    if cells.WIN not in won:
        marks = {cells.outcome(cell) for cell in written}
        if not marks or 0 in marks or marks == {cells.LOSS}:
            return seats
        if layout.shape is not Shape.ROWS and marks != {cells.DRAW}:  # It does not say whose.
            return seats
        won = [cells.outcome(seat.winner) or cells.LOSS for seat in seats]
    return [seat._replace(won=own) for seat, own in zip(seats, won, strict=True)]
