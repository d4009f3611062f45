"""A line chart's coordinates, in percent, so that it stretches while its labels keep their size."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import TypeVar

MOST_POINTS = 120
TOP, BOTTOM = 6, 88

T = TypeVar("T")


@dataclass(frozen=True)
class Series:
    name: str
    path: str


@dataclass(frozen=True)
class Chart:
    series: list[Series]
    gridlines: list[tuple[str, str]]  # Each one's height and label.
    first_night: date
    last_night: date


def thinned(values: Sequence[T]) -> list[T]:
    """Evenly spaced values, from the first to the last, few enough to draw."""
    if len(values) <= MOST_POINTS:
        return list(values)
    return [values[i * (len(values) - 1) // (MOST_POINTS - 1)] for i in range(MOST_POINTS)]


def _ticks(low: float, high: float) -> list[int]:
    """A few round numbers that span the values."""
    rough = max((high - low) / 4, 1)
    magnitude = 10 ** math.floor(math.log10(rough))
    step = next(m * magnitude for m in (1, 2, 5, 10) if m * magnitude >= rough)
    first = math.floor(low / step)
    return [n * step for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


def line_chart(
    nights: Sequence[date], lines: Mapping[str, Sequence[float | None]], *, ranks: bool = False
) -> Chart | None:
    """None leaves a gap. Ranks run downwards from 1. With too little to draw there is no chart."""
    values = [value for line in lines.values() for value in line if value is not None]
    if len(nights) < 2 or not values:
        return None
    ticks = _ticks(min(*values, 1 if ranks else 0), max(*values, 2))
    if ranks:
        ticks = [1, *(tick for tick in ticks if tick > 1)]

    def height(value: float) -> str:
        share = (value - ticks[0]) / (ticks[-1] - ticks[0])
        return f"{TOP + (share if ranks else 1 - share) * (BOTTOM - TOP):.1f}"

    def path(line: list[float | None]) -> str:
        points = [
            "" if value is None else f"{100 * index / (len(line) - 1):.1f},{height(value)}"
            for index, value in enumerate(line)
        ]
        # "h0" makes a lone point show, as a dot.
        return "".join(f"M{' '.join(run)}h0" for drawn, run in groupby(points, bool) if drawn)

    series = [Series(name, path(thinned(line))) for name, line in lines.items()]
    gridlines = [(height(tick), f"{tick:,}".replace("-", "−")) for tick in ticks]
    return Chart(series, gridlines, nights[0], nights[-1])
