"""Tables that a file has otherwise than the season: showing both, and taking the file's."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from django.db import connection
from django.utils.translation import gettext as _

from league import ledger
from league.formats import decimals
from league.importing.import_filling import occasion_of
from league.importing.import_keys import name_key, table_key
from league.importing.import_likeness import MOST_IDS
from league.importing.sheets.sheet import SheetTable
from league.models import EarlierSeat, EarlierTable, Import, Player, Result, Table, night_of, when
from league.models.bulk import insert_rows, update_rows
from league.models.moments import has_a_time
from league.models.table import Occasion
from league.rules import scoring
from league.rules.scoring import DNF, Details

MOST_SHOWN = 20
SEAT_FIELDS = ("place", "did_not_finish", *Details._fields)
TABLE_FIELDS = ("played_at", "label", "import_key", *Occasion._fields)
Seats = dict[int, tuple[Any, ...]]  # By player id, the values of `SEAT_FIELDS`.


class Change(NamedTuple):
    """A table in the file, and the stored one that it may be."""

    table: SheetTable
    stored: Table

    @property
    def played_at(self) -> datetime:
        """A file that says less about the time than the season knows does not change it."""
        moment, stored = self.table.played_at, self.stored.played_at
        if not moment or (night_of(moment) == self.stored.night and not has_a_time(moment)):
            return stored
        return moment

    @property
    def occasion(self) -> Occasion:
        trios = zip(occasion_of(self.table), Occasion(), self.stored.occasion, strict=True)
        values: list[Any] = [old if new == blank else new for new, blank, old in trios]
        return Occasion(*values)


def _in_chunks(ids: Iterable[int]) -> list[list[int]]:
    ids = list(ids)
    return [ids[start : start + MOST_IDS] for start in range(0, len(ids), MOST_IDS)]


def of(tables: Mapping[int, SheetTable]) -> list[Change]:
    """`tables` has the file's table for each stored one's id."""
    stored = Table.objects.in_bulk(tables)
    changes = [Change(table, stored[table_id]) for table_id, table in tables.items()]
    return sorted(changes, key=lambda change: change.table.row)


def results_of(changes: Sequence[Change]) -> dict[int, dict[int, Result]]:
    """By table and player."""
    found: dict[int, dict[int, Result]] = defaultdict(dict)
    for ids in _in_chunks(change.stored.pk for change in changes):
        for result in Result.objects.filter(table__in=ids).select_related("player").order_by("id"):
            found[result.table_id][result.player_id] = result
    return found


def details_of(change: Change, players: list[int], stored: Mapping[int, Result]) -> list[Details]:
    """The file's, and where it has none the season's."""
    merged = []
    for player, given in zip(players, change.table.details, strict=True):
        kept = stored[player].details if player in stored else scoring.NO_DETAILS
        told = {name: value for name, value in given._asdict().items() if value is not None}
        merged.append(kept._replace(**told))
    return merged


def facts_of(changes: Sequence[Change]) -> object:
    """Differs once someone has corrected one of the stored tables."""
    results = results_of(changes)
    return [
        (
            _values(stored, ["pk", *TABLE_FIELDS]),
            [_values(seat, ["player_id", *SEAT_FIELDS]) for seat in results[stored.pk].values()],
        )
        for _table, stored in changes
    ]


def games_of(changes: Sequence[Change], ids: Mapping[str, int]) -> dict[int, scoring.Game]:
    """By the stored table's id, for a preview."""
    games = {}
    results = results_of(changes)
    for change in changes:
        players = [ids[name_key(name)] for name in change.table.names]
        details = details_of(change, players, results[change.stored.pk])
        paid_by = change.table.orders, details, change.occasion.multiplier
        games[change.stored.pk] = scoring.Game(
            change.played_at, players, *paid_by, night_of(change.played_at)
        )
    return games


class ComparedText(NamedTuple):
    text: str
    differs: bool


class Sides(NamedTuple):
    row: int
    stored: Table
    here: list[ComparedText]
    in_file: list[ComparedText]

    def __str__(self) -> str:
        here, in_file = (
            "; ".join(line.text for line in side) for side in (self.here, self.in_file)
        )
        message = _("Row %(row)s\n  In the season: %(here)s\n  In the file:   %(in_file)s")
        return message % {"row": self.row, "here": here, "in_file": in_file}


def _texts(
    moment: datetime, occasion: Occasion, seats: Iterable[tuple[int, str, Details]]
) -> list[str]:
    times = f"×{decimals(scoring.plainly(occasion.multiplier))}" if occasion.multiplier != 1 else ""
    texts = [" · ".join(filter(None, [when(moment), occasion.game, occasion.venue, times]))]
    labels = "%(value)s", _("knockouts %(value)s"), _("rebuys %(value)s")
    ordered = sorted(seats, key=lambda seat: seat[:2])
    places = scoring.finishes([order for order, _name, _details in ordered])
    for place, (order, name, details) in zip(places, ordered, strict=True):
        told = [
            label % {"value": decimals(scoring.plainly(Decimal(value)))}
            for label, value in zip(labels, details, strict=True)
            if value is not None
        ]
        text = _("DNF") + f" {name}" if order == DNF else f"{place}. {name}"
        texts.append(f"{text} ({', '.join(told)})" if told else text)
    return texts


def side_by_side(
    changes: Sequence[Change], player_of: Callable[[str], Player | None]
) -> list[Sides]:
    shown, results = [], results_of(changes[:MOST_SHOWN])
    for change in changes[:MOST_SHOWN]:
        table, stored, own = change.table, change.stored, results[change.stored.pk]
        seats = [(seat.order or DNF, seat.player.name, seat.details) for seat in own.values()]
        here = _texts(stored.played_at, stored.occasion, seats)
        players = list(map(player_of, table.names))
        called = [str(player or name) for player, name in zip(players, table.names, strict=True)]
        details = details_of(change, [player.pk if player else 0 for player in players], own)
        in_file = _texts(
            change.played_at, change.occasion, zip(table.orders, called, details, strict=True)
        )
        shared = set(here) & set(in_file)
        sides = (
            [ComparedText(text, text not in shared) for text in side] for side in (here, in_file)
        )
        shown.append(Sides(table.row, stored, *sides))
    return shown


def _rewrite(tables: Mapping[Table, tuple[Any, ...]], seats: Mapping[int, Seats]) -> None:
    """Each table gets these values of `TABLE_FIELDS`. A player who stays keeps their row."""
    ops, rows = connection.ops, []
    for table, (played_at, *others) in tables.items():
        ledger.touch(table.season_id, min(table.played_at, played_at))
        night = ops.adapt_datefield_value(night_of(played_at))
        rows.append((night, ops.adapt_datetimefield_value(played_at), *others, table.pk))
    update_rows(Table, ["night", *TABLE_FIELDS], rows)
    due = {(table, who): seat for table, own in seats.items() for who, seat in own.items()}
    staying = []
    for ids in _in_chunks(seats):
        stored = Result.objects.filter(table__in=ids).values_list("id", "table", "player")
        for result_id, table_id, player in list(stored):
            if seat := due.pop((table_id, player), None):
                staying.append((*seat, result_id))
            else:
                Result.objects.filter(pk=result_id).delete()
    update_rows(Result, SEAT_FIELDS, staying)
    joining = [(*where, *seat) for where, seat in due.items()]
    insert_rows(Result, ["table_id", "player_id", *SEAT_FIELDS], joining)


def _values(row: object, fields: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in fields}


def take(source: Import, changes: Sequence[Change], ids: Mapping[str, int]) -> None:
    """Gives the stored tables the file's version, and keeps the earlier one for an undo."""
    if not changes:
        return
    results = results_of(changes)
    earlier = EarlierTable.objects.bulk_create(
        EarlierTable(source=source, table=stored, **_values(stored, TABLE_FIELDS))
        for _table, stored in changes
    )
    EarlierSeat.objects.bulk_create(
        EarlierSeat(table=version, player_id=player, **_values(result, SEAT_FIELDS))
        for version in earlier
        for player, result in results[version.table_id].items()
    )
    tables, seats = {}, {}
    for change in changes:
        table, stored = change
        label = table.label or stored.label
        tables[stored] = (change.played_at, label, table_key(table), *change.occasion)
        players = [ids[name_key(name)] for name in table.names]
        details = details_of(change, players, results[stored.pk])
        seated = zip(players, table.places, table.orders, details, strict=True)
        seats[stored.pk] = {who: (place, order == DNF, *own) for who, place, order, own in seated}
    _rewrite(tables, seats)


def give_back(source: Import) -> None:
    earlier = list(source.earlier_tables.select_related("table__season"))
    if not earlier:
        return
    for season in {version.table.season for version in earlier}:
        season.require_open()
    seats: dict[int, Seats] = {version.table_id: {} for version in earlier}
    rows = EarlierSeat.objects.filter(table__source=source).order_by("id")
    for table_id, player, *seat in rows.values_list("table__table", "player", *SEAT_FIELDS):
        seats[table_id][player] = tuple(seat)
    tables = {each.table: tuple(_values(each, TABLE_FIELDS).values()) for each in earlier}
    _rewrite(tables, seats)
