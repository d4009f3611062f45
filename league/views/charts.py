"""A line chart's coordinates, in percent, so that it stretches while its labels keep their size."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from league.formats import thousands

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
    last = len(values) - 1
    steps = MOST_POINTS - 1
    return [values[step * last // steps] for step in range(MOST_POINTS)]


def _ticks(low: float, high: float) -> list[int]:
    """A few round numbers that span the values."""
    rough = max((high - low) / 4, 1)
    magnitude = 10 ** math.floor(math.log10(rough))
    round_steps = [multiple * magnitude for multiple in (1, 2, 5, 10)]
    step = min(step for step in round_steps if step >= rough)
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return [count * step for count in range(first, last + 1)]


def line_chart(
    nights: Sequence[date],
    lines: Mapping[str, Sequence[float | None]],
    *,
    ranks: bool = False,
    from_zero: bool = True,
) -> Chart | None:
    """None leaves a gap. Ranks run downwards from 1. With too little to show there is no chart."""
    values = [value for line in lines.values() for value in line if value is not None]
    if len(nights) < 2 or not values:
        return None
    origin = int(ranks) if from_zero else min(values)
    ticks = _ticks(low=min(*values, origin), high=max(*values, 2))
    if ranks:
        ticks = [1, *(tick for tick in ticks if tick > 1)]
    lowest, highest = ticks[0], ticks[-1]

    def height(value: float) -> str:
        share = (value - lowest) / (highest - lowest)
        from_top = share if ranks else 1 - share
        return f"{TOP + from_top * (BOTTOM - TOP):.1f}"

    def path(line: list[float | None]) -> str:
        runs: list[list[str]] = [[]]
        for index, value in enumerate(line):
            if value is None:
                runs.append([])
            else:
                across = 100 * index / (len(line) - 1)
                runs[-1].append(f"{across:.1f},{height(value)}")
        # "h0" makes a lone point show, as a dot.
        return "".join(f"M{' '.join(run)}h0" for run in runs if run)

    series = [Series(name, path(thinned(line))) for name, line in lines.items()]
    gridlines = [(height(tick), thousands(tick).replace("-", "−")) for tick in ticks]
    return Chart(series, gridlines, nights[0], nights[-1])
