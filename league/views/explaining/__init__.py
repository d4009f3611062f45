"""How the pages explain a point system. Nothing else on them asks which one a season has.

Each system has a module here, and a folder of the same templates in `league/explaining/`.
"""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, Protocol

from league.models import Result, Season, Table
from league.models.rows import Paid, TableRow
from league.views.explaining import own, stakes


class Explainer(Protocol):
    HAS_FORECAST: bool  # Whether what a table is worth depends on who sits at it.

    def paid(self, result: Paid) -> int | None:
        """The points shown beside a result."""

    def worth(self, table: Table | TableRow) -> str:
        """What a table is worth, as HTML for beside its title."""

    def notes(self, table: TableRow, problem: str) -> list[str]:
        """For a table's card. `problem` is why it does not count, if it is finished."""

    def of_rules(self, season: Season) -> dict[str, Any]:
        """The context of `rules.html`."""

    def of_result(self, table: Table, seats: list[Result], shown: slice) -> dict[str, Any]:
        """The context of `result.html` and `working.html`, for one page of a table's seats."""

    def of_player(
        self, season: Season, player: int, shown: Mapping[int, Sequence[Any]]
    ) -> dict[str, Any]:
        """The context of `player.html`, and `sums` by table. `shown` is each table's results."""

    def by_place(
        self, season: Season, seats: int, stake: int | None, multiplier: Decimal
    ) -> dict[str, Any]:
        """The context of `by_place.html`: what each place would pay."""

    def dropped(self, season: Season, tables: Sequence[int]) -> set[int]:
        """The ids of those of these tables' results that no longer count."""


EXPLAINERS: dict[str, Explainer] = {"stakes": stakes, "own": own}


def of(season: Season) -> Explainer:
    return EXPLAINERS[season.system]


def template(season: Season, part: str) -> str:
    return f"league/explaining/{season.system}/{part}.html"


def has_forecast(season: Season) -> bool:
    """A forecast is of each place taken alone, which no partner can do."""
    return of(season).HAS_FORECAST and season.side_size == 1
