"""What a season knows of its playoffs and weekly brackets. Their app adds the finders."""

from collections.abc import Callable, Iterable
from typing import Protocol

from league.models.season import Season


class Playoff(Protocol):
    @property
    def is_public(self) -> bool: ...

    @property
    def qualifiers(self) -> list[int]: ...

    def hide(self, *, by: str) -> None: ...


finders: list[Callable[[Season], Iterable[Playoff]]] = []
unfinished_finders: list[Callable[[Season], Iterable[object]]] = []


def playoffs_of(season: Season) -> list[Playoff]:
    return [playoff for find in finders for playoff in find(season)]


def unfinished_brackets(season: Season) -> list[object]:
    """Those that will count in it once they are over."""
    return [bracket for find in unfinished_finders for bracket in find(season)]
