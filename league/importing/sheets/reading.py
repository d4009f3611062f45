"""A layout as a person sets it up: the header's row, and a role for each column."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from league.errors import Refused
from league.importing.sheets import cells, headers
from league.importing.sheets.grid import Rows
from league.importing.sheets.layout import Layout, Shape
from league.importing.sheets.sample import Sample
from league.rules import names
from league.rules.scoring import DNF, Details


class Role(StrEnum):
    IGNORED = "ignored"
    PLAYER = "player"  # Names. Several such columns are pairs with their places or scores.
    FINISHER = "finisher"  # The names in one place: the header's, or else the next.
    UNFINISHED = "unfinished"
    RESULTS = "results"  # Of the player that the header names.
    PLACE = "place"
    SCORE = "score"
    RESULT = "result"  # Beside a name: a place or a score, as the numbers show.
    WINNER = "winner"  # A name, or a mark such as "win" or 1.
    TABLE = "table"
    ROUND = "round"
    PLAYED_AT = "played_at"
    TIME = "time"
    KNOCKOUTS = "knockouts"
    REBUYS = "rebuys"
    MULTIPLIER = "multiplier"
    GAME = "game"
    VENUE = "venue"
    ADJUSTMENT = "adjustment"
    REASON = "reason"

    @property
    def label(self) -> str:
        return {
            Role.IGNORED: pgettext("a column's role", "Leave out"),
            Role.PLAYER: pgettext("a column's role", "Player's name"),
            Role.FINISHER: pgettext("a column's role", "Who took this place"),
            Role.UNFINISHED: pgettext("a column's role", "Who did not finish"),
            Role.RESULTS: pgettext("a column's role", "This player's results"),
            Role.PLACE: pgettext("a column's role", "Place"),
            Role.SCORE: pgettext("a column's role", "Score"),
            Role.RESULT: pgettext("a column's role", "Place or score"),
            Role.WINNER: pgettext("a column's role", "Winner, or win and loss"),
            Role.TABLE: pgettext("a column's role", "Table number"),
            Role.ROUND: pgettext("a column's role", "Round"),
            Role.PLAYED_AT: pgettext("a column's role", "Date"),
            Role.TIME: pgettext("a column's role", "Time"),
            Role.KNOCKOUTS: pgettext("a column's role", "Knockouts"),
            Role.REBUYS: pgettext("a column's role", "Rebuys"),
            Role.MULTIPLIER: pgettext("a column's role", "Multiplier"),
            Role.GAME: pgettext("a column's role", "Game's name"),
            Role.VENUE: pgettext("a column's role", "Venue"),
            Role.ADJUSTMENT: pgettext("a column's role", "Adjustment"),
            Role.REASON: pgettext("a column's role", "Adjustment's reason"),
        }[self]


_OF_A_SEAT = [Role.PLACE, Role.SCORE, Role.RESULT, Role.KNOCKOUTS, Role.REBUYS]
_IN_ANY_SHAPE = {Role.IGNORED, Role.TABLE, Role.ROUND, Role.PLAYED_AT, Role.TIME, Role.WINNER}
_IN_ANY_SHAPE |= {Role.MULTIPLIER, Role.GAME, Role.VENUE, Role.SCORE, Role.KNOCKOUTS, Role.REBUYS}
ROLES_OF = {
    Shape.ROWS: {*_IN_ANY_SHAPE, Role.PLAYER, Role.PLACE, Role.ADJUSTMENT, Role.REASON},
    Shape.PLACES: {*_IN_ANY_SHAPE, Role.FINISHER, Role.UNFINISHED},
    Shape.PAIRS: {*_IN_ANY_SHAPE, Role.PLAYER, Role.PLACE, Role.RESULT},
    Shape.PLAYERS: {*_IN_ANY_SHAPE, Role.RESULTS},
}


@dataclass(frozen=True)
class Reading:
    """Rows and columns are counted from 0, after any transposing."""

    header_index: int
    roles: Sequence[Role]
    shape: Shape | None = None  # Without one, the roles say which.
    header: Sequence[str] = ()  # The one that it was made for.

    def as_json(self) -> dict[str, Any]:
        return {
            "header_index": self.header_index,
            "roles": [str(role) for role in self.roles],
            "shape": self.shape and str(self.shape),
            "header": list(self.header),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Reading":
        shape = Shape(data["shape"]) if data.get("shape") else None
        roles, header = tuple(map(Role, data["roles"])), tuple(map(str, data.get("header", ())))
        return cls(int(data["header_index"]), roles, shape, header)


def of(layout: Layout) -> Reading:
    roles = dict.fromkeys(layout.rounds, "round")
    for columns in (layout.extras, *layout.beside.values(), layout.roles):
        roles |= {column: role for role, column in columns.items()}
    if "game" in layout.extras:  # It still parts the tables.
        roles[layout.extras["game"]] = "game"
    if layout.clock is not None:
        roles[layout.clock] = "time"
    roles |= {c: "unfinished" if place == DNF else "finisher" for c, place in layout.places.items()}
    roles |= dict.fromkeys(layout.players, "results")
    for column, (role, partner) in layout.pairs.items():
        roles |= {column: "player", partner: role or "result"}
    in_order = tuple(Role(roles.get(column, "ignored")) for column in range(len(layout.header)))
    return Reading(layout.header_index, in_order, layout.shape, tuple(layout.header))


def _shape(columns: Mapping[Role, list[int]]) -> Shape:
    if Role.FINISHER in columns:
        return Shape.PLACES
    if Role.RESULTS in columns:
        return Shape.PLAYERS
    return Shape.PAIRS if len(columns.get(Role.PLAYER, [])) > 1 else Shape.ROWS


def _owners(header: list[str], seats: list[int], columns: list[int]) -> dict[int, int]:
    """For each column of names, which of `columns` is its own."""
    tags = {c: headers.tagged(headers.word(header[c]))[1] for c in [*seats, *columns]}
    by_tag = {tags[column]: column for column in columns}
    if len(by_tag) == len(columns) == len(seats) and by_tag.keys() == {tags[s] for s in seats}:
        return {seat: by_tag[tags[seat]] for seat in seats}
    if len(seats) == len(columns):
        return dict(zip(seats, columns, strict=True))
    owners = {max((s for s in seats if s < c), default=seats[0]): c for c in columns}
    if len(owners) < len(columns):
        message = _("It is not clear whose each of %(columns)s is. Give each player one.")
        raise Refused(message % {"columns": names.listed(cells.quoted(header[c]) for c in columns)})
    return owners


def _places(header: list[str], columns: list[int]) -> dict[int, int]:
    found, before = {}, 0
    for column in columns:
        found[column] = before = headers.place(header[column], before) or before + 1
    return found


def _seat_columns(layout: Layout, columns: dict[Role, list[int]], rows: Rows) -> None:
    """Takes the players' own columns out of `columns`, for the shapes whose rows are tables."""
    layout.places = _places(layout.header, columns.pop(Role.FINISHER, []))
    layout.places |= dict.fromkeys(columns.pop(Role.UNFINISHED, []), DNF)
    layout.players, named = columns.pop(Role.RESULTS, []), columns.pop(Role.PLAYER, [])
    seats = sorted([*layout.places, *layout.players, *named])
    if len(seats) < 2:
        raise Refused(_("Where a row is a table, at least two columns have to be players'."))
    for role in _OF_A_SEAT:
        for seat, column in _owners(layout.header, seats, columns.pop(role, [])).items():
            if seat in named and seat not in layout.pairs and role in _OF_A_SEAT[:3]:
                layout.pairs[seat] = ("" if role is Role.RESULT else str(role), column)
            elif role in Details._fields:
                layout.beside.setdefault(seat, {})[str(role)] = column
    if len(named) == 2 and len(layout.pairs) == 1:  # One cell may hold both scores, as 3-1.
        [(kind, column)] = layout.pairs.values()
        if kind == "score" and Sample(rows, layout).mostly(column, cells.both_scores):
            layout.pairs = dict.fromkeys(named, (kind, column))
    if Role.WINNER in columns and not layout.pairs:
        layout.pairs = dict.fromkeys(named, ("winner", columns[Role.WINNER][0]))
    if lacking := [cells.quoted(layout.header[c]) for c in named if c not in layout.pairs]:
        message = _("No column holds the place or the score for %(columns)s.")
        raise Refused(message % {"columns": names.listed(lacking)})


def layout_of(reading: Reading, rows: Rows) -> Layout:
    if not 0 <= reading.header_index < len(rows):
        raise Refused(_("The file has no row %(row)s.") % {"row": reading.header_index + 1})
    columns: dict[Role, list[int]] = defaultdict(list)
    for column, role in enumerate(reading.roles):
        if role != Role.IGNORED:
            columns[Role(role)].append(column)
    header = rows[reading.header_index]
    header = header + [""] * (max(map(max, columns.values()), default=0) + 1 - len(header))
    layout = Layout(header, reading.header_index, reading.shape or _shape(columns))
    if unfit := columns.keys() - ROLES_OF[layout.shape]:
        message = _("In a sheet with %(shape)s, no column can be “%(role)s”.")
        raise Refused(message % {"shape": layout.shape.label, "role": min(unfit).label})
    if layout.shape is not Shape.ROWS:
        _seat_columns(layout, columns, rows)
    elif Role.PLAYER not in columns:
        raise Refused(_("Choose the column that holds the players' names."))
    elif not columns.keys() & {Role.PLACE, Role.SCORE, Role.WINNER}:
        raise Refused(_("Choose the column that holds the places, the scores or the winner."))
    layout.rounds = columns.pop(Role.ROUND, [])
    for role, (column, *others) in columns.items():
        if role is Role.TABLE:
            layout.rounds += others
        elif others:
            raise Refused(_("Only one column can be “%(role)s”.") % {"role": role.label})
        if role is Role.TIME:
            layout.clock = column
        else:
            (layout.extras if role in headers.EXTRAS else layout.roles)[str(role)] = column
    if layout.shape is Shape.ROWS:
        if "game" in layout.extras:
            layout.rounds.append(layout.extras["game"])
        if "table" not in layout.roles and layout.rounds:
            layout.roles["table"] = layout.rounds.pop(0)
    return layout
