"""Sorts a leaderboard by the column that `?by=` names. Its ranks are given before, and stay."""

from collections.abc import Callable, Collection
from operator import attrgetter
from typing import Any, TypeVar

from django.http import HttpRequest

from league.rules import names

T = TypeVar("T")
OF_A_SEASON = ("name", "points", "tables", "wins", "per_table", "average_finish")


def asked_for(request: HttpRequest, columns: Collection[str] = OF_A_SEASON) -> str:
    """Empty is by rank."""
    column = request.GET.get("by", "")
    return column if column in columns else ""


def by(column: str, rows: list[T], line_of: Callable[[T], Any]) -> list[T]:
    """The best come first, and those without such a figure last. Equals keep their order."""
    if not column:
        return rows
    if column == "name":
        return sorted(rows, key=lambda row: names.bare(line_of(row).name))
    figure, sign = attrgetter(column), 1 if column == "average_finish" else -1

    def merit(row: T) -> tuple[bool, float]:
        value = figure(line_of(row))
        return value is None, sign * (value or 0)

    return sorted(rows, key=merit)
