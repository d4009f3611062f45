"""The one description of a sheet's columns: proposed by us, edited in the preview, remembered."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext_noop, pgettext


class Role(StrEnum):
    """Seasons remember these values."""

    IGNORED = "ignored"
    PLAYER = "player"  # Names. With several such columns, a row is a table.
    PLACE = "place"
    SCORE = "score"  # For two sides, it may be both of theirs, as 3-1. Several of those are sets.
    WINNER = "winner"  # A name, or a mark such as "win" or 1.
    SIDE = "side"  # Any label that partners share at their table.
    PARTNER = "partner"
    OPPONENT = "opponent"  # Where a row is a player, these show which rows are a table.
    TABLE = "table"
    PLAYED_AT = "played_at"
    TIME = "time"
    ROUND = "round"
    RESULTS = "results"  # Of the player that the header names.
    FINISHER = "finisher"  # The names in one place: the header's, or else the next.
    OTHERS = "others"  # Those of these names that took no place share the last.
    UNFINISHED = "unfinished"
    RESULT = "result"  # A place or a score, as the numbers show.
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
            Role.OTHERS: pgettext("a column's role", "Who else played"),
            Role.UNFINISHED: pgettext("a column's role", "Who did not finish"),
            Role.RESULTS: pgettext("a column's role", "This player's results"),
            Role.PLACE: pgettext("a column's role", "Place"),
            Role.SCORE: pgettext("a column's role", "Score"),
            Role.RESULT: pgettext("a column's role", "Place or score"),
            Role.WINNER: pgettext("a column's role", "Winner, or win and loss"),
            Role.SIDE: pgettext("a column's role", "Side or team"),
            Role.PARTNER: pgettext("a column's role", "Partner's name"),
            Role.OPPONENT: pgettext("a column's role", "Opponent's name"),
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


Roles = dict[int, Role]  # By column, counted from 0.
BEHIND = (Role.OTHERS, Role.UNFINISHED)
SEATS = (Role.PLAYER, Role.RESULTS, Role.FINISHER, *BEHIND)
OF_A_SEAT = (Role.PLACE, Role.SCORE, Role.RESULT, Role.KNOCKOUTS, Role.REBUYS)
OF_SIDES = (Role.SIDE, Role.PARTNER, Role.OPPONENT)
DECIDING = (Role.PLACE, Role.SCORE, Role.RESULT, Role.WINNER)


class Shape(StrEnum):
    ROWS = gettext_noop("a row per player")
    PLACES = gettext_noop("a column per place")
    PAIRS = gettext_noop("player and score column pairs")
    PLAYERS = gettext_noop("a column per player")

    @classmethod
    def of(cls, roles: Collection[Role]) -> "Shape":
        if any(role in roles for role in (Role.FINISHER, *BEHIND)):
            return cls.PLACES
        if Role.RESULTS in roles:
            return cls.PLAYERS
        return cls.PAIRS if list(roles).count(Role.PLAYER) > 1 else cls.ROWS


@dataclass(frozen=True)
class ColumnMapping:
    header_row: int  # As a spreadsheet numbers it. 0, where the file has no header.
    roles: tuple[Role, ...]

    @classmethod
    def of(cls, header_row: int, roles: Roles, width: int) -> "ColumnMapping":
        return cls(header_row, tuple(roles.get(column, Role.IGNORED) for column in range(width)))

    def columns(self, *roles: Role) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]

    @property
    def given(self) -> Roles:
        return {column: role for column, role in enumerate(self.roles) if role is not Role.IGNORED}

    def has(self, *roles: Role) -> bool:
        return any(role in self.roles for role in roles)

    @property
    def shape(self) -> Shape:
        return Shape.of(self.roles)
