"""A sheet's shape, and what each of its columns holds."""

from dataclasses import dataclass, field
from enum import StrEnum

from league import names
from league.translation import gettext as _
from league.translation import gettext_noop, pgettext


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

    @property
    def is_unlabelled(self) -> bool:
        """Whether no header says if its numbers are places or scores."""
        has_roles = any(role for role, column in self.pairs.values())
        return bool(self.players or self.pairs) and not has_roles

    def _meanings(self) -> dict[str, list[int]]:
        return {role.replace("_", " "): [column] for role, column in self.roles.items()} | {
            "time": [] if self.clock is None else [self.clock],
            "round": self.rounds,
            "places": list(self.places),
            "players": [*self.pairs, *self.players],
            "results": [column for role, column in self.pairs.values()],
        }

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
            headers = [names.tidy(self.header[column]) for column in columns]
            if headers:
                explained.append(
                    (labels.get(meaning, meaning), names.listed(filter(None, headers)))
                )
        return explained
