"""A sheet's shape, and what each of its columns holds."""

from dataclasses import dataclass, field
from enum import StrEnum

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, pgettext

from league.importing.sheets import headers
from league.rules import names


class Shape(StrEnum):
    ROWS = gettext_noop("a row per player")
    PLACES = gettext_noop("a column per place")
    PAIRS = gettext_noop("player and score column pairs")
    PLAYERS = gettext_noop("a column per player")

    @property
    def label(self) -> str:
        """In the reader's language. Forms post the value, which stays English."""
        return _(self.value)


def _meaning_labels() -> dict[str, str]:
    return {
        "table": pgettext("what a column holds", "table"),
        "played at": pgettext("what a column holds", "played at"),
        "player": pgettext("what a column holds", "player"),
        "place": pgettext("what a column holds", "place"),
        "score": pgettext("what a column holds", "score"),
        "winner": pgettext("what a column holds", "winner"),
        "knockouts": pgettext("what a column holds", "knockouts"),
        "rebuys": pgettext("what a column holds", "rebuys"),
        "multiplier": pgettext("what a column holds", "multiplier"),
        "game": pgettext("what a column holds", "game"),
        "venue": pgettext("what a column holds", "venue"),
        "adjustment": pgettext("what a column holds", "adjustment"),
        "reason": pgettext("what a column holds", "reason"),
        "time": pgettext("what a column holds", "time"),
        "round": pgettext("what a column holds", "round"),
        "places": pgettext("what a column holds", "places"),
        "players": pgettext("what a column holds", "players"),
        "results": pgettext("what a column holds", "results"),
        "ignored": pgettext("what a column holds", "ignored"),
    }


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
    # The columns of the other shapes: each one's place, its partner's role and column, or itself.
    places: dict[int, int] = field(default_factory=dict)
    pairs: dict[int, tuple[str, int]] = field(default_factory=dict)
    players: list[int] = field(default_factory=list)
    # What else it says, by role: in a column of its own, or beside a column of names.
    extras: dict[str, int] = field(default_factory=dict)
    beside: dict[int, dict[str, int]] = field(default_factory=dict)

    @property
    def is_unlabelled(self) -> bool:
        """Whether no header says if its numbers are places or scores."""
        has_roles = any(role for role, column in self.pairs.values()) or self.under_players
        return bool(self.players or self.pairs) and not has_roles

    def _owners(self, role: str) -> dict[int, str]:
        owners = {column: headers.owner(self.header[column], role) for column in self.players}
        return owners if all(owners.values()) else {}

    @property
    def under_players(self) -> str:
        """`place` or `score`, where every player's header says so, as `Ada points` does."""
        return next((role for role in ("place", "score") if self._owners(role)), "")

    def player_names(self) -> dict[int, str]:
        if role := self.under_players:
            return self._owners(role)
        return {column: self.header[column] for column in self.players}

    def _meanings(self) -> dict[str, list[int]]:
        meanings = {role.replace("_", " "): [column] for role, column in self.roles.items()} | {
            "time": [] if self.clock is None else [self.clock],
            "round": [column for column in self.rounds if column not in self.extras.values()],
            "places": list(self.places),
            "players": [*self.pairs, *self.players],
            "results": sorted({c for role, c in self.pairs.values() if role != "winner"}),
        }
        for columns in (self.extras, *self.beside.values()):
            for role, column in columns.items():
                meanings.setdefault(role, []).append(column)
        return meanings

    @property
    def used(self) -> set[int]:
        return {column for columns in self._meanings().values() for column in columns}

    def explain(self) -> list[tuple[str, str]]:
        """What we understood, as each meaning beside its headers."""
        headed = {column for column, text in enumerate(self.header) if text}
        meanings = self._meanings() | {"ignored": sorted(headed - self.used)}
        labels = _meaning_labels()
        explained = []
        for meaning, columns in meanings.items():
            texts = [names.tidy(self.header[column]) for column in columns]
            if texts:
                explained.append((labels.get(meaning, meaning), names.listed(filter(None, texts))))
        return explained
