"""A sheet's shape, and what each of its columns holds."""

from dataclasses import dataclass, field
from enum import StrEnum

from league import names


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
    # The columns of the other shapes: each one's place, its partner's role and column, or itself.
    places: dict[int, int] = field(default_factory=dict)
    pairs: dict[int, tuple[str, int]] = field(default_factory=dict)
    players: list[int] = field(default_factory=list)

    @property
    def is_unlabelled(self) -> bool:
        """Whether no header says if its numbers are places or scores."""
        return bool(self.players or self.pairs) and not any(role for role, _ in self.pairs.values())

    def _meanings(self) -> dict[str, list[int]]:
        return {role.replace("_", " "): [column] for role, column in self.roles.items()} | {
            "time": [] if self.clock is None else [self.clock],
            "round": self.rounds,
            "places": list(self.places),
            "players": [*self.pairs, *self.players],
            "results": [column for _, column in self.pairs.values()],
        }

    @property
    def used(self) -> set[int]:
        return {column for columns in self._meanings().values() for column in columns}

    def explain(self) -> list[tuple[str, str]]:
        """What we understood, as each meaning beside its headers."""
        headed = {column for column, text in enumerate(self.header) if text}
        return [
            (meaning, names.listed(self.header[column] for column in columns))
            for meaning, columns in (
                self._meanings() | {"ignored": sorted(headed - self.used)}
            ).items()
            if columns
        ]
