"""A season as rows for a spreadsheet."""

import csv
import io
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db.models import Q
from django.utils import timezone

from league.files.spreadsheets import RULES_HEADER, RULES_TITLE
from league.files.text import guard
from league.ledger import standings
from league.models import RULE_NAMES, Result, Season, Table
from league.models.table import Occasion
from league.rules.qualifying import BoardLine
from league.rules.scoring import Details, Rules, as_points, plainly

Cell = str | int | Decimal | None
STANDINGS_HEADER = ["rank", "player", "points", "tables", "wins"]


def line_rows(lines: list[BoardLine]) -> list[list[Cell]]:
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
    """The standard results file: the tables that count and the byes, in the order of play."""
    tables = season.tables.filter(Q(counts=True) | Q(is_bye=True, status=Table.Status.FINISHED))
    results = Result.objects.filter(table__in=tables)
    of_players = [name for name in Details._fields if results.exclude(**{name: None}).exists()]
    usual = Occasion()._asdict()
    of_tables = [name for name in usual if tables.exclude(**{name: usual[name]}).exists()]
    adjustments = list(season.adjustments.select_related("player"))
    of_adjustments = ["adjustment", "reason"] if adjustments else []
    yield ["table", "played_at", "player", "place", *of_players, *of_tables, *of_adjustments]

    starts: dict[int, list[Cell]] = {}
    ends: dict[int, list[Cell]] = {}
    byes = set()
    rows = tables.values_list("id", "played_at", "is_bye", *of_tables)
    for number, (table, moment, is_bye, *occasion) in enumerate(rows, 1):
        if is_bye:
            byes.add(table)
        starts[table] = [number, _written(moment)]
        ends[table] = [*map(_cell, occasion), *[None] * len(of_adjustments)]
    ordered = results.order_by("table__played_at", "table_id", "finish", "id")
    seats = ordered.values_list("table", "player__name", "finish", "did_not_finish", *of_players)
    for table, name, finish, did_not_finish, *details in seats:
        place = "bye" if table in byes else "DNF" if did_not_finish else finish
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
            keeps_decimals = isinstance(getattr(Rules, name), Decimal)
            flags += ["--rule", f"{name}={value if keeps_decimals else _typed(value)}"]
    return shlex.join(flags)


def as_csv(rows: Iterable[Sequence[Cell]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue()


def _add_sheet(book: Any, title: str, rows: Iterable[Sequence[Cell]]) -> Any:
    sheet = book.add_worksheet(title)
    sheet.freeze_panes(1, 0)
    sheet.set_column(1, 2, 24)
    bold, points = book.add_format({"bold": True}), book.add_format({"num_format": "0.00"})
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if isinstance(cell, str):
                # An import takes one apostrophe off a name such as '=1+1.
                text = guard(cell) if cell.startswith("'") else cell
                sheet.write_string(y, x, text, None if y else bold)
            elif cell is not None:
                sheet.write_number(y, x, cell, points if isinstance(cell, Decimal) else None)
    return sheet


def as_xlsx(
    rows: Iterable[Sequence[Cell]], title: str, rules: Mapping[str, str] | None = None
) -> bytes:
    import xlsxwriter  # Only now, since it is slow to load and few need it.

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        _add_sheet(book, title, rows)
        if rules:
            _add_sheet(book, RULES_TITLE, [RULES_HEADER, *rules.items()]).set_column(0, 0, 24)
    return out.getvalue()
