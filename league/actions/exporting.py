"""A season as rows for a spreadsheet."""

import shlex
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.utils import timezone

from league import standings
from league.models import RULE_NAMES, Result, Season
from league.models.table import Occasion
from league.qualifying import Line
from league.scoring import Details, Rules, as_points, plainly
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


def _cell(value: Any) -> Cell:
    """A number without the zeros that storing it added."""
    if isinstance(value, Decimal):
        return Decimal(plainly(value)) if value % 1 else int(value)
    return None if value == "" else value


def results_rows(season: Season) -> Iterator[list[Cell]]:
    """The standard results file: the tables that count, in the order that they are paid."""
    tables = season.tables.filter(counts=True)
    results = Result.objects.filter(table__season=season, table__counts=True)
    of_players = [name for name in Details._fields if results.exclude(**{name: None}).exists()]
    usual = Occasion()._asdict()
    of_tables = [name for name in usual if tables.exclude(**{name: usual[name]}).exists()]
    adjustments = list(season.adjustments.select_related("player"))
    of_adjustments = ["adjustment", "reason"] if adjustments else []
    yield ["table", "played_at", "player", "place", *of_players, *of_tables, *of_adjustments]

    starts: dict[int, list[Cell]] = {}
    ends: dict[int, list[Cell]] = {}
    rows = tables.values_list("id", "played_at", *of_tables)
    for number, (table, moment, *occasion) in enumerate(rows, 1):
        starts[table] = [number, _written(moment)]
        ends[table] = [*map(_cell, occasion), *[None] * len(of_adjustments)]
    ordered = results.order_by("table__played_at", "table_id", "finish", "id")
    seats = ordered.values_list("table", "player__name", "finish", "did_not_finish", *of_players)
    for table, name, finish, did_not_finish, *details in seats:
        place = "DNF" if did_not_finish else finish
        yield [*starts[table], name, place, *map(_cell, details), *ends[table]]
    blanks = [None] * len(["place", *of_players, *of_tables])
    for entry in adjustments:
        moment = _written(entry.played_at)
        yield [None, moment, entry.player.name, *blanks, entry.points, entry.reason]


def _typed(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return plainly(value) if isinstance(value, Decimal | None) else str(value)


def typed_rules(season: Season) -> dict[str, str]:
    """Every rule, as `--rule` takes it."""
    return {name: _typed(getattr(season, name)) for name in RULE_NAMES}


def rule_flags(season: Season) -> str:
    """The options that give another season these rules, which a CSV file does not carry."""
    flags = []
    for name in RULE_NAMES:
        value = getattr(season, name)
        if value != getattr(Rules, name):
            # Points and shares keep their two decimals here, which programs may expect.
            keeps_decimals = isinstance(value, Decimal) and name != "table_total"
            flags += ["--rule", f"{name}={value if keeps_decimals else _typed(value)}"]
    return shlex.join(flags)
