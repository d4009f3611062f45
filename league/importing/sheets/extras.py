"""What a sheet says besides who finished where: scores, knockouts, a multiplier, a venue.

These columns are looked for once the layout is settled, so they never change what a table is.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.importing.sheets import cells, dates, headers
from league.importing.sheets.cells import quoted
from league.importing.sheets.layout import Layout, Shape
from league.importing.sheets.shapes import Seat
from league.rules import names
from league.rules.scoring import NO_DETAILS, Details, plainly

OF_A_TABLE = ("multiplier", "game", "venue")
LARGEST_SCORE, MOST_COUNTED, LARGEST_MULTIPLIER, LONGEST_NAME = 10**11, 32_767, 1000, 80

Mostly = Callable[[int, Callable[[str], object]], bool]


def _is_a_games_name(cell: str) -> bool:
    """`Catan`, and not `3`, `G3` or `Game 3`."""
    is_number = cells.is_result(cell) or headers.is_game(cell) or dates.is_date(cell)
    return not is_number and bool(re.search(r"[^\W\d_]{2}", cell[: cells.LONGEST]))


def _beside_names(layout: Layout, words: list[str], role: str) -> dict[int, int]:
    """For each column of names, the one with its `role`: `p1 knockouts`, or `Score` next to it."""
    endings = headers.ROLES.get(role) or headers.EXTRAS[role]
    seats = sorted([*layout.places, *layout.pairs, *layout.players])
    used = layout.used
    free = {word: column for column, word in enumerate(words) if word and column not in used}
    by_seat = {headers.seat_in(word, endings): column for word, column in free.items()}
    found = {}
    for column, end in zip(seats, [*seats[1:], len(words)], strict=True):
        word = words[column]
        stems = [word, re.sub("^(player|name)|(player|name|place)$", "", word)]
        joined = [both for stem in stems for each in endings for both in (stem + each, each + stem)]
        partners = [c for c in range(column + 1, end) if words[c] in joined or words[c] in endings]
        partners += [free[both] for both in joined if both in free and both not in endings]
        if seat := str(layout.places.get(column, headers.tagged(word)[1])):
            partners += [by_seat[seat]] if seat in by_seat else []
        if partners := [partner for partner in partners if partner not in used]:
            found[column] = partners[0]
    # One alone, after the last name, is the whole table's.
    return found if len(set(found.values())) == len(found) > 1 else {}


def find(layout: Layout, words: list[str], mostly: Mostly) -> None:
    """Adds these columns to a layout. `words` are its headers', without those left out."""
    is_standard = {"table", "playedat"} <= set(words)
    in_rows = layout.shape is Shape.ROWS
    used = layout.used
    for role in headers.EXTRAS if in_rows else OF_A_TABLE:
        for column, word in enumerate(words):
            # Many sheets number their tables under "Game". It may both part them and name them.
            if role == word == "game":
                fits = is_standard or mostly(column, _is_a_games_name)
            else:
                fits = word in headers.EXTRAS[role] and column not in used
            if fits:
                layout.extras.setdefault(role, column)
    if not in_rows:
        for role in Details._fields:
            for column, partner in _beside_names(layout, words, role).items():
                layout.beside.setdefault(column, {}).setdefault(role, partner)


class Unread(NamedTuple):
    """A cell that is left out. It stops its table only where the points depend on it."""

    row: int
    role: str
    text: str


class Extras(NamedTuple):
    details: Sequence[Details] = ()  # One for each player, or none at all.
    multiplier: Decimal = Decimal(1)
    game: str = ""
    venue: str = ""
    unread: Sequence[Unread] = ()


NO_EXTRAS = Extras()


@cells.remembered
def _number(cell: str, decimal: str) -> Decimal | None:
    """To the four decimals that are stored."""
    value = cells.number(cell, decimal)
    if value is None:
        value = cells.number(cell, "comma" if decimal == "point" else "point")
    if value is None or abs(value) >= LARGEST_SCORE - 1:
        return None
    return Decimal(plainly(value.quantize(Decimal("0.0001"), ROUND_HALF_UP)))


def score_cell(seat: Seat) -> str:
    return seat.score or seat.extras.get("score", "")


def _score(seat: Seat, decimal: str, unread: list[Unread]) -> Decimal | None:
    cell = score_cell(seat)
    if cells.is_blank(cell) or cells.is_unfinished(cell):
        return None
    if (score := _number(cell, decimal)) is None:
        text = _("%(cell)s is not a score that can be kept.") % {"cell": quoted(cell)}
        unread.append(Unread(seat.row, "score", text))
    return score


def _count(entries: Iterable[Seat], role: str, unread: list[Unread]) -> int | None:
    """Over all of one player's entries."""
    total = None
    for seat in entries:
        cell = seat.extras.get(role, "")
        if cells.is_blank(cell):
            continue
        count = _number(cell, "point")
        if count is None or count % 1 or not 0 <= count <= MOST_COUNTED - (total or 0):
            if role == "knockouts":
                text = _("%(cell)s is not a number of knockouts.")
            else:
                text = _("%(cell)s is not a number of rebuys.")
            unread.append(Unread(seat.row, role, text % {"cell": quoted(cell)}))
        else:
            total = (total or 0) + int(count)
    return total


def _multiplier(seats: list[Seat], decimal: str, unread: list[Unread]) -> Decimal:
    found = None
    for seat in seats:
        cell = seat.extras.get("multiplier", "")
        if cells.is_blank(cell):
            continue
        value = _number(cell.strip("xX× "), decimal)
        if value is not None and cell.endswith("%"):
            value = _number(f"{value / 100:f}", "point")
        if value is None or not 0 <= value <= LARGEST_MULTIPLIER:
            text = _("%(cell)s is not a multiplier from 0 to 1,000.")
        elif found is not None and value != found:
            text = _("A table has one multiplier, and %(cell)s differs from the one above.")
        else:
            found = value
            continue
        unread.append(Unread(seat.row, "multiplier", text % {"cell": quoted(cell)}))
        return Decimal(1)
    return Decimal(1) if found is None else found


def written(seats: list[Seat], role: str) -> str:
    found = (seat.extras[role] for seat in seats if role in seat.extras)
    return cells.unguard(next((cell for cell in found if not cells.is_blank(cell)), ""))


def _named(seats: list[Seat], role: str) -> str:
    return names.tidy(names.tidy(written(seats, role))[:LONGEST_NAME])


def of_table(entries: Iterable[list[Seat]], decimal: str) -> Extras:
    """`entries` has each player's seats, with their best finish first."""
    entries = list(entries)
    seats = [seat for own in entries for seat in own]
    if not any(seat.score or seat.extras for seat in seats):
        return NO_EXTRAS
    unread: list[Unread] = []
    details = [
        Details(
            _score(own[0], decimal, unread),
            _count(own, "knockouts", unread),
            _count(own, "rebuys", unread),
        )
        for own in entries
    ]
    return Extras(
        details if set(details) != {NO_DETAILS} else (),
        _multiplier(seats, decimal, unread),
        _named(seats, "game"),
        _named(seats, "venue"),
        unread,
    )
