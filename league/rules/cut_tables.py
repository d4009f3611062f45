"""A cut at tables: the best few wait at the final, and the next play semi-finals for its seats."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def sizes(seats: int, side_size: int = 1) -> list[int]:
    """How many players a cut can have. With tables of 4: 4, 7, 10, 13 or 16, or in pairs 4 to 8."""
    return [seats + count * (seats - side_size) for count in range(seats // side_size + 1)]


def to_and_fro(best_first: Sequence[T], groups: int) -> list[list[T]]:
    """With three groups, the first has seeds 1, 6, 7 and 12."""
    dealt: list[list[T]] = [[] for _ in range(groups)]
    for index, seed in enumerate(best_first):
        lap, step = divmod(index, groups)
        dealt[-1 - step if lap % 2 else step].append(seed)
    return dealt


def deal(best_first: Sequence[T], seats: int) -> tuple[list[T], list[list[T]]]:
    """Those who wait, and the semi-finals. A side is dealt as one, and takes one of `seats`."""
    count = sizes(seats).index(len(best_first))
    waiting, others = best_first[: seats - count], best_first[seats - count :]
    return list(waiting), to_and_fro(others, count)
