"""Every foreign key to Player, with what a merge does to it. A test finds any that is missing."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, Model, OuterRef, QuerySet

from league.models.adjustment import Adjustment
from league.models.attendance import CheckIn, Member
from league.models.field import Entry
from league.models.imports import EarlierSeat
from league.models.player import Merge, Player
from league.models.standings import Standing
from league.models.table import Result


@dataclass(frozen=True)
class Reference:
    model: type[Model]
    field: str = "player"
    # Whether its rows are a player's own doing, which a merge hands over.
    moves: bool = True
    # A player has one row for each of these. Where both have one, the kept player's is enough,
    once_per: tuple[str, ...] = ()
    # unless that shows them to be two people.
    tells_apart: bool = False
    # Holds the name of someone who is no player, so anonymizing finds a player as a guest too.
    guest_column: str = ""
    # Whether such a row keeps a player whom nothing else needs, as when the demo is removed.
    is_use: bool = True

    @property
    def key(self) -> str:
        """What a stored merge calls it."""
        label = self.model._meta.label
        return label if self.field == "player" else f"{label}.{self.field}"

    def rows(self, player: Any) -> QuerySet:
        return self.model._default_manager.filter(**{self.field: player})

    def doubles(self, merged: Player, kept: Player) -> QuerySet:
        """The rows of `merged` for which `kept` already has one."""
        if not self.once_per:
            return self.rows(merged).none()
        same = {column: OuterRef(column) for column in self.once_per}
        return self.rows(merged).filter(Exists(self.rows(kept).filter(**same)))


registered = [
    Reference(Result, once_per=("table",)),
    Reference(EarlierSeat, once_per=("table",)),
    Reference(Adjustment),
    Reference(Member, once_per=("season",)),
    Reference(CheckIn, once_per=("season", "night")),
    Reference(Entry, once_per=("field",)),
    Reference(Standing, moves=False),  # The ledger writes them again.
    Reference(Player, "merged_into", moves=False),
    Reference(Merge, "kept", moves=False),
    Reference(Merge, "merged", moves=False),
]


def moving() -> list[Reference]:
    return [reference for reference in registered if reference.moves]
