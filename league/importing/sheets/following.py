"""Carries the roles of one file's columns over to the next file, by their headers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.errors import Refused
from league.importing.sheets import cells, guessing, headers, reading
from league.importing.sheets.grid import Rows, top_rows
from league.importing.sheets.layout import Layout, Shape
from league.importing.sheets.options import Options
from league.importing.sheets.reading import Reading, Role

# By each header's mark. An empty role was nobody's decision, so the column is looked at again.
Roles = dict[str, str]
SAMPLE = 20
# A file that has lost one of these is another kind of sheet.
_NEEDED = {Role.PLAYER, Role.FINISHER, Role.RESULTS, Role.PLACE, Role.SCORE, Role.RESULT}
_NEEDED |= {Role.WINNER, Role.TABLE, Role.ROUND, Role.PLAYED_AT}
# Where a row is a player, a new column never takes over who that is, or who won.
_DECIDING = {Role.PLAYER, Role.PLACE, Role.WINNER}


def _marks(header: Sequence[str]) -> list[str]:
    """A header may be a player's name, so it is not kept. Its repeats are counted apart."""
    seen: Counter[str] = Counter()
    marks = []
    for text in map(cells.plain, header):
        seen[text] += 1
        marks.append(cells.digest(f"{seen[text]} {text}"))
    return marks


def filled(rows: Rows, header_index: int, column: int) -> Iterator[str]:
    below = (row[column] for row in islice(rows, header_index + 1, None) if column < len(row))
    return (cell for cell in below if not cells.is_blank(cell) and not cells.is_absent(cell))


def guess(rows: Rows, options: Options) -> Reading | None:
    """The reading that we would find with no word about the columns."""
    with suppress(Refused):
        unaided = replace(options, reading=None, columns={}, ignored=(), shape=None)
        return reading.of(guessing.layout(rows, unaided))
    return None


def roles_of(layout: Layout, rows: Rows, options: Options) -> Roles:
    used = reading.of(layout)
    is_aided = options.reading or options.columns or options.ignored or options.shape
    guessed = guess(rows, options) if is_aided else used
    unaided = dict(enumerate(guessed.roles)) if guessed and _agree(guessed, used) else {}
    roles = {}
    for column, (mark, role) in enumerate(zip(_marks(used.header), used.roles, strict=True)):
        is_undecided = role is Role.IGNORED and (
            unaided.get(column) is Role.IGNORED or not any(filled(rows, used.header_index, column))
        )
        roles[mark] = "" if is_undecided else str(role)
    return roles


def _agree(one: Reading, other: Reading) -> bool:
    return (one.shape, one.header_index) == (other.shape, other.header_index)


def header_index(earlier: Roles, rows: Rows) -> int | None:
    """The row with the most of the earlier headers, if it has all that the reading needs."""
    marks = {index: earlier.keys() & _marks(rows[index]) for index in top_rows(rows)}
    index = max(marks, key=lambda index: sum(bool(earlier[mark]) for mark in marks[index]))
    lost = set(earlier.values()) - {earlier[mark] for mark in marks[index]}
    return index if earlier and not lost & _NEEDED else None


def _by_itself(rows: Rows, index: int, column: int, shape: Shape) -> Role:
    """A new column's role, in a sheet that we do not recognise as a whole."""
    text = rows[index][column]
    values = list(islice(filled(rows, index, column), SAMPLE))
    has_results = bool(values) and all(map(cells.is_result, values))
    is_a_name = headers.word(text) not in {"", *headers.NOT_PLAYERS, *headers.RESULTS}
    if shape is Shape.PLAYERS and has_results and is_a_name and not headers.is_a_measure(text):
        return Role.RESULTS
    if shape is Shape.PLACES and values and not has_results and headers.place(text):
        return Role.FINISHER
    return Role.IGNORED


class Followed(NamedTuple):
    reading: Reading
    is_guessed: bool  # Whether we would have found it unaided.
    notes: list[str]
    drops_new_columns: bool


def follow(earlier: Roles, shape: Shape, rows: Rows, index: int, options: Options) -> Followed:
    header, guessed = rows[index], guess(rows, options)
    if guessed and not _agree(guessed, Reading(index, (), shape)):
        guessed = None
    unaided = dict(enumerate(guessed.roles)) if guessed else {}
    marks = _marks(header)
    taken = {*_DECIDING, *(earlier.get(mark) for mark in marks)} if shape is Shape.ROWS else set()
    roles, notes, new = [], [], set()
    for column, mark in enumerate(marks):
        if earlier.get(mark):
            roles.append(Role(earlier[mark]))
            continue
        role = unaided.get(column) or _by_itself(rows, index, column, shape)
        roles.append(Role.IGNORED if role in taken else role)
        if mark not in earlier and header[column]:
            new.add(roles[-1])
            message = _("The column %(column)s is new. Its role is “%(role)s”.")
            notes.append(
                message % {"column": cells.quoted(header[column]), "role": roles[-1].label}
            )
    followed = Reading(index, tuple(roles), shape, tuple(header))
    return Followed(followed, followed == guessed, notes, Role.IGNORED in new)


def first_date(worksheet: str | None, rows: Rows, made: Reading) -> str:
    """As a digest. Without a column of dates, they are in the worksheets' names."""
    dated = [column for column, role in enumerate(made.roles) if role is Role.PLAYED_AT]
    written = next(filled(rows, made.header_index, dated[0]), "") if dated else worksheet
    return cells.digest(written or "")


def amended(made: Reading, rows: Rows, options: Options) -> Reading:
    """With the columns that the options name, which win over it."""
    if not (options.columns or options.ignored) or not 0 <= made.header_index < len(rows):
        return made
    header = [cells.plain(text) for text in rows[made.header_index]]
    roles = [*made.roles, *[Role.IGNORED] * (len(header) - len(made.roles))]
    # Naming the score's column says that the scores decide.
    replaced = {*options.columns, *(["place"] if "score" in options.columns else [])}
    roles = [Role.IGNORED if role in replaced else role for role in roles]
    for role, text in [*options.columns.items(), *(("ignored", text) for text in options.ignored)]:
        if cells.plain(text) not in header:
            raise Refused(_("There is no column %(column)s.") % {"column": cells.quoted(text)})
        roles[header.index(cells.plain(text))] = Role(role)
    return replace(made, roles=tuple(roles))
