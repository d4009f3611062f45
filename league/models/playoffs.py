"""What a season knows of the brackets that were seeded from it. Their app adds a finder."""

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


def playoffs_of(season: Season) -> list[Playoff]:
    return [playoff for find in finders for playoff in find(season)]
