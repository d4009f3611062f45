"""Finds a sheet's header, its shape, and what each column holds."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice

from league import names
from league.errors import Refused
from league.sheets import cells, dates, headers
from league.sheets.grid import Rows

HEADER_WITHIN = 30
SAMPLE_ROWS = 500
_NUMBERED_PLAYER = re.compile(r"(?:player|p|name|seat|playername)(\d+)(?:name)?")


class Shape(StrEnum):
    ROWS = "a row per player"
    PLACES = "a column per place"
    PAIRS = "player and score column pairs"
    PLAYERS = "a column per player"


@dataclass
class Layout:
    """Columns are counted from 0."""

    header: list[str]
    header_index: int
    shape: Shape = Shape.ROWS
    roles: dict[str, int] = field(default_factory=dict)
    clock: int | None = None
    # Further columns that tell one table from another, such as the round.
    rounds: list[int] = field(default_factory=list)
    # The columns of the other shapes: each one's place, its partner, or itself.
    places: dict[int, int] = field(default_factory=dict)
    pairs: dict[int, tuple[str, int]] = field(default_factory=dict)
    players: list[int] = field(default_factory=list)

    def explain(self) -> list[tuple[str, str]]:
        """What we understood, as each meaning beside its headers."""
        roles = {role.replace("_", " "): [column] for role, column in self.roles.items()}
        roles |= {
            "time": [] if self.clock is None else [self.clock],
            "round": self.rounds,
            "places": list(self.places),
            "players": [*self.pairs, *self.players],
            "results": [column for _, column in self.pairs.values()],
        }
        return [
            (meaning, names.listed(self.header[column] for column in columns))
            for meaning, columns in roles.items()
            if columns
        ]


def _is_result(cell: str) -> bool:
    return cells.is_number(cell) or bool(cells.place(cell))


class _Candidate:
    """A row that may be the header."""

    def __init__(
        self, rows: Rows, index: int, chosen: Mapping[str, str], ignored: Iterable[str]
    ) -> None:
        self.layout = Layout(rows[index], index)
        left_out = {cells.plain(header) for header in ignored}
        self.ignored = {c for c, text in enumerate(rows[index]) if cells.plain(text) in left_out}
        self.words = [
            "" if c in self.ignored else headers.word(t) for c, t in enumerate(rows[index])
        ]
        self.rows, self.chosen = rows, chosen

    def values(self, column: int, most: int | None = SAMPLE_ROWS) -> list[str]:
        below = islice(self.rows, self.layout.header_index + 1, None)
        filled = (row[column] for row in below if column < len(row))
        return list(islice((cell for cell in filled if not cells.is_blank(cell)), most))

    def mostly(self, column: int, test: Callable[[str], object]) -> bool:
        values = self.values(column, 20)
        return bool(values) and 2 * sum(bool(test(value)) for value in values) >= len(values)

    def columns(self, words: Iterable[str]) -> list[int]:
        return [c for word in words if word in self.words for c in self._all(word)]

    def _all(self, word: str) -> list[int]:
        return [column for column, found in enumerate(self.words) if found == word]

    def find_roles(self) -> bool:
        """Whether this row has every header that the user named."""
        roles, plain = self.layout.roles, [cells.plain(text) for text in self.layout.header]
        chosen = self.chosen
        for role, header in chosen.items():
            if cells.plain(header) in plain:
                roles[role] = plain.index(cells.plain(header))
            elif headers.word(header) and headers.word(header) in self.words:
                roles[role] = self.words.index(headers.word(header))
            else:
                return False
        for role, words in headers.ROLES.items():
            free = [column for column in self.columns(words) if column not in roles.values()]
            # Naming the score's column says that the scores decide.
            if free and role not in roles and not (role == "place" and "score" in chosen):
                roles[role] = free[0]
        return True

    def find_time(self) -> None:
        layout = self.layout
        free = [
            c for c in range(len(self.words)) if c not in {*layout.roles.values(), *self.ignored}
        ]
        if "played_at" not in layout.roles:
            # Missing the dates would change every stake, so look for them under any header.
            dated = [column for column in free if self.mostly(column, dates.is_date)]
            if len(dated) > 1:
                found = names.listed(cells.quoted(layout.header[column]) for column in dated)
                message = f"Which of {found} says when a table was played?"
                raise Refused(message, "--column played_at=HEADER")
            if dated:
                layout.roles["played_at"] = dated[0]
        if "played_at" in layout.roles:
            clocks = [c for c in self.columns(headers.CLOCKS) if self.mostly(c, dates.is_clock)]
            layout.clock = clocks[0] if clocks else None

    def as_pairs(self) -> bool:
        players: dict[
            int, set[str]
        ] = {}  # Each player column, and how its partner's header starts.
        repeated = any(len(self._all(word)) > 1 for word in ("player", "name"))
        for column, word in enumerate(self.words):
            if match := _NUMBERED_PLAYER.fullmatch(word):
                players[column] = {f"player{match[1]}", f"p{match[1]}", f"seat{match[1]}", match[1]}
            elif word in ("east", "south", "west", "north"):
                players[column] = {word}
            elif repeated and word in ("player", "name"):
                players[column] = set()
        pairs = {}
        for column, tags in players.items():
            end = min((other for other in players if other > column), default=len(self.words))
            for role in ("score", "place"):  # A place beats a score.
                words = headers.ROLES[role]
                tagged = [w for word in words for tag in tags for w in (tag + word, word + tag)]
                beside = [c for c in self.columns(words) if column < c < end]
                if partners := self.columns(tagged) or beside:
                    pairs[column] = role, partners[0]
        if len(pairs) < max(2, len(players)):
            return False
        self.layout.pairs = pairs
        return self._settle(Shape.PAIRS)

    def as_rows(self) -> bool:
        layout, roles, chosen = self.layout, self.layout.roles, self.chosen
        if "player" not in roles or not roles.keys() & {"place", "score"}:
            return False
        for role, column in roles.items():
            if role not in chosen and len(self._all(self.words[column])) > 1:
                header = cells.quoted(layout.header[column])
                raise Refused(f"Two columns are called {header}. Rename or delete one of them.")
        if "adjustment" in self.words and "reason" in self.words:
            roles |= {role: self.words.index(role) for role in ("adjustment", "reason")}
        self.find_time()
        others = self.columns(
            headers.ROUNDS if "table" in chosen else [*headers.ROLES["table"], *headers.ROUNDS]
        )
        layout.rounds = [c for c in others if c not in roles.values() and self.values(c, 1)]
        if "table" not in roles and layout.rounds:
            roles["table"] = layout.rounds.pop(0)
        if not roles.keys() & {"table", "played_at"}:
            message = "No column says which table a row belongs to, or when it was played."
            raise Refused(message, "--column table=HEADER")
        return True

    def as_places(self) -> bool:
        found = {c: cells.place(text) for c, text in enumerate(self.layout.header) if self.words[c]}
        places = {column: int(place) for column, place in found.items() if place and place % 1 == 0}
        # Columns of scores may stand beside the columns of names.
        places = {c: place for c, place in places.items() if not self.mostly(c, _is_result)}
        firsts = [column for column, place in places.items() if place == 1]
        if len(firsts) > 1:  # Both "Winner" and "1st".
            places = {c: place for c, place in places.items() if self.words[c] != "winner"}
        # With no names below it, "1, 2, 3" is a row of results and not a header.
        if not {1, 2} <= set(places.values()) or not any(self.values(c, 1) for c in places):
            return False
        self.layout.places = places
        return self._settle(Shape.PLACES)

    def as_players(self) -> bool:
        layout = self.layout
        if any(
            self.words[layout.roles[role]] != "total"
            for role in ("player", "place", "score")
            if role in layout.roles
        ):
            return False
        if any(cells.is_number(text) or dates.is_date(text) for text in layout.header):
            return False
        self.find_time()
        layout.players = [
            column
            for column, text in enumerate(layout.header)
            if text not in ("", "#")
            and column not in self.ignored
            and column not in layout.roles.values()
            and self.words[column] not in headers.NOT_PLAYERS
            and self.mostly(column, _is_result)
        ]
        return len(layout.players) > 1 and self._settle(Shape.PLAYERS)

    def _settle(self, shape: Shape) -> bool:
        """Settles on a shape whose rows are tables."""
        self.layout.shape = shape
        for role in ("player", "place", "score"):
            self.layout.roles.pop(role, None)
        self.find_time()
        return True


def top_rows(rows: Rows) -> list[int]:
    return list(islice((index for index, row in enumerate(rows) if any(row)), HEADER_WITHIN))


def likely_header(rows: Rows) -> int:
    """The first of the top rows with the most different words in it."""

    def words(index: int) -> int:
        texts = {cell for cell in rows[index] if cell and not cells.is_number(cell)}
        return sum(not dates.is_date(text) for text in texts)

    return max(top_rows(rows), key=words)


def find(
    rows: Rows, chosen: Mapping[str, str], ignored: Iterable[str] = (), shape: Shape | None = None
) -> Layout:
    """`chosen` gives the header for a role, where the user has named one."""
    for index in top_rows(rows):
        row = _Candidate(rows, index, chosen, ignored)
        tries = {Shape.PAIRS: row.as_pairs, Shape.ROWS: row.as_rows, Shape.PLACES: row.as_places}
        if row.find_roles() and any(fits() for s, fits in tries.items() if shape in (None, s)):
            return row.layout

    # Players' names could be any words, so this shape is the last to be tried.
    row = _Candidate(rows, likely_header(rows), chosen, ignored)
    found = names.listed((cells.quoted(text) for text in row.layout.header if text), most=20)
    if not row.find_roles():
        wanted = names.listed(cells.quoted(header) for header in chosen.values())
        raise Refused(f"No header row has {wanted}. The columns are {found}.")
    if shape in (None, Shape.PLAYERS) and row.as_players():
        return row.layout
    if shape not in (None, Shape.ROWS):
        raise Refused(f"The file does not have {shape}. The columns are {found}.")
    if "player" in row.layout.roles:
        message = f"No column holds places or scores. The columns are {found}."
        raise Refused(message, "--column place=HEADER or --column score=HEADER")
    message = f"No column holds the players' names. The columns are {found}."
    raise Refused(message, "--column player=HEADER")
