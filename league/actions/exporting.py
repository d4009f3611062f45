"""A season as rows for a spreadsheet."""

from collections.abc import Iterator
from datetime import datetime

from django.utils import timezone

from league import standings
from league.models import RULE_NAMES, Result, Season
from league.qualifying import Line
from league.scoring import Rules, as_points
from league.sheets.writers import Cell

STANDINGS_HEADER = ["rank", "player", "points", "tables", "wins"]


def line_rows(lines: list[Line]) -> list[list[Cell]]:
    return [
        [line.rank, line.name, as_points(line.points), line.tables, line.wins] for line in lines
    ]


def standings_rows(season: Season) -> list[list[Cell]]:
    return [[*STANDINGS_HEADER], *line_rows(standings.leaderboard(season))]


def _written(moment: datetime) -> str:
    """As short as it can be while it reads back as the same moment."""
    local = timezone.localtime(moment)
    if local.utcoffset() != local.replace(fold=1 - local.fold).utcoffset():
        return local.isoformat(" ")  # The hour that comes twice as summer time ends.
    exact = local.second or local.microsecond
    return local.replace(tzinfo=None).isoformat(" ", "auto" if exact else "minutes")


def results_rows(season: Season) -> Iterator[list[Cell]]:
    """The standard results file: the tables that count, in the order that they are paid."""
    adjustments = list(season.adjustments.select_related("player"))
    header: list[Cell] = ["table", "played_at", "player", "place"]
    extra: list[Cell] = ["adjustment", "reason"] if adjustments else []
    yield header + extra

    tables = season.tables.filter(counts=True).values_list("id", "played_at")
    numbered = {pk: (number, _written(moment)) for number, (pk, moment) in enumerate(tables, 1)}
    results = Result.objects.filter(table__season=season, table__counts=True)
    ordered = results.order_by("table__played_at", "table_id", "finish", "id")
    for table, name, finish in ordered.values_list("table", "player__name", "finish"):
        yield [*numbered[table], name, finish, *[None] * len(extra)]
    for entry in adjustments:
        yield [None, _written(entry.played_at), entry.player.name, None, entry.points, entry.reason]


def rule_flags(season: Season) -> str:
    """The options that give another season these rules, which a results file does not carry."""
    changed = [name for name in RULE_NAMES if getattr(season, name) != getattr(Rules, name)]
    return " ".join(f"--rule {name}={str(getattr(season, name)).lower()}" for name in changed)
