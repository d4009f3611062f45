"""The top of a file as the preview draws it, with a menu of roles above each column."""

from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from league.importing.sheets.guessing import Glance
from league.importing.sheets.reading import Role

MOST_COLUMNS = 200


class Column(NamedTuple):
    title: str
    role: Role


class Row(NamedTuple):
    number: int
    cells: list[tuple[str, bool]]  # Each with whether it is read.
    is_header: bool


class Grid(NamedTuple):
    columns: list[Column]
    rows: list[Row]
    hidden: int  # How many columns are past the last one drawn.
    menu: list[tuple[str, list[Role]]]


def _menu() -> list[tuple[str, list[Role]]]:
    of_players = [Role.PLAYER, Role.PLACE, Role.SCORE, Role.WINNER]
    of_tables = [Role.TABLE, Role.PLAYED_AT, Role.TIME, Role.ROUND]
    in_one_row = [Role.RESULTS, Role.FINISHER, Role.UNFINISHED, Role.RESULT]
    listed = {Role.IGNORED, *of_players, *of_tables, *in_one_row}
    return [
        ("", [Role.IGNORED]),
        (_("Who played, and how it went"), of_players),
        (_("Which table it was"), of_tables),
        (_("Where a row is a whole table"), in_one_row),
        (_("Details"), [role for role in Role if role not in listed]),
    ]


def of(glance: Glance) -> Grid:
    roles, header_index = glance.reading.roles[:MOST_COLUMNS], glance.reading.header_index
    header = glance.rows[header_index]
    columns = [Column(header[index] or str(index + 1), role) for index, role in enumerate(roles)]
    rows = []
    for index, row in enumerate(glance.rows):
        are_read = [index >= header_index and role is not Role.IGNORED for role in roles]
        if any(row) or index == header_index:
            rows.append(
                Row(index + 1, list(zip(row, are_read, strict=False)), index == header_index)
            )
    return Grid(columns, rows, len(header) - len(columns), _menu())


def drawn(glance: Glance) -> dict[str, Any]:
    """What its menus show, to tell later whether one was changed."""
    return {"header_index": glance.reading.header_index, "roles": list(glance.reading.roles)}
