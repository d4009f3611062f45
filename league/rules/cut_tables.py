"""A cut at tables: the best few wait at the final, and the next play semi-finals for its seats."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def sizes(seats: int) -> list[int]:
    """How many players a cut can have. With tables of 4, that is 4, 7, 10, 13 or 16."""
    return [seats + semi_finals * (seats - 1) for semi_finals in range(seats + 1)]


def deal(best_first: Sequence[T], seats: int) -> tuple[list[T], list[list[T]]]:
    """Those who wait, and the semi-finals, which are dealt to and fro."""
    count = sizes(seats).index(len(best_first))
    waiting, others = best_first[: seats - count], best_first[seats - count :]
    semi_finals: list[list[T]] = [[] for _ in range(count)]
    for index, player in enumerate(others):
        lap, table = divmod(index, count)
        semi_finals[-1 - table if lap % 2 else table].append(player)
    return list(waiting), semi_finals
