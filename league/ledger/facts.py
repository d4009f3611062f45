"""What the ledger reads: a season's stored totals, and its tables and adjustments as games."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.db.models import Case, Count, Exists, F, IntegerField, OuterRef, Q, QuerySet, Sum, When

from league.models import Adjustment, Result, Standing, Table
from league.rules import scoring, systems
from league.rules.systems import System, Tallies, Tally

BEGINNING = datetime(1, 1, 2, tzinfo=UTC)

TABLE_COLUMNS = ("counts", "ranked", "reversed_total", "stake", "basis")
RESULT_COLUMNS = ("rank_before", "finish", "payout", "change", "number")
STANDING_COLUMNS = ("hundredths", "tables", "wins", "adjustments")
# `Result.order`, in a query.
ORDER = Case(
    When(did_not_finish=True, then=scoring.DNF), default=F("place"), output_field=IntegerField()
)

Row = tuple[Any, ...]


def places_as_text(places: dict[int, int]) -> str:
    """Three wins and a fourth place are `1:3 4:1`."""
    return " ".join([f"{place}:{places[place]}" for place in sorted(places)])


def _places_in(text: str) -> dict[int, int]:
    pairs = (word.split(":") for word in text.split())
    return {int(place): int(times) for place, times in pairs}


def stored_tallies(season_id: int) -> Tallies:
    rows = Standing.objects.filter(season=season_id)
    tallies: Tallies = defaultdict(Tally)
    for player, places, *totals in rows.values_list("player", "places", *STANDING_COLUMNS):
        tallies[player] = Tally(*totals)
        if places:
            tallies[player].places = _places_in(places)
    return tallies


def sums_by_finish(results: QuerySet[Result]) -> Iterable[Row]:
    """A player, a finish, the points from it, how often they had it, and how often as a place."""
    someone_lost = Exists(Result.objects.filter(table=OuterRef("table"), finish__gt=1))
    is_placed = Q(finish__gt=1, did_not_finish=False) | Q(finish=1) & someone_lost
    return results.values_list("player", "finish").annotate(
        paid=Sum("change"), played=Count("id"), placed=Count("id", filter=is_placed)
    )


def unwind(tallies: Tallies, season_id: int, **period: Any) -> Tallies:
    """Takes back what was paid in a period, given as lookups on `played_at` or `night`."""
    paid = Result.objects.filter(
        table__season=season_id,
        finish__isnull=False,
        **{f"table__{lookup}": value for lookup, value in period.items()},
    )
    for player, finish, change, tables, placed in sums_by_finish(paid):
        tally = tallies[player]
        tally.hundredths -= change
        tally.tables -= tables
        if finish == 1:
            tally.wins -= placed
        if left := tally.places.pop(finish, placed) - placed:
            tally.places[finish] = left
    adjustments = Adjustment.objects.filter(season=season_id, **period)
    for player, change in adjustments.values_list("player", "hundredths"):
        tallies[player].hundredths -= change
        tallies[player].adjustments -= 1
    return tallies


def earlier_payouts(system: System, season_id: int, before: datetime, players: Any) -> list[Row]:
    """Those that can be among these players' best. Any other moved no total when it was paid."""
    if not system.best_results or before == BEGINNING:
        return []
    results = Result.objects.filter(
        Q(number__lte=system.best_results) | Q(change__gt=0),
        player__in=players,
        table__season=season_id,
        table__played_at__lt=before,
    )
    return list(results.values_list("player", "payout"))


# A stored seat stays the row that the database gave: an object for each slows a replay by a tenth.
SEAT_COLUMNS = ("table", "id", "player", ORDER, *RESULT_COLUMNS)
_table_of = itemgetter(SEAT_COLUMNS.index("table"))
id_of = itemgetter(SEAT_COLUMNS.index("id"))
player_of = itemgetter(SEAT_COLUMNS.index("player"))
_place_of = itemgetter(SEAT_COLUMNS.index(ORDER))
working_of = itemgetter(*[SEAT_COLUMNS.index(column) for column in RESULT_COLUMNS])

StoredTable = tuple[int, Row, list[Row]]  # Its id, its working and its seats.


def _seats_by_table(system: System, season_id: int, since: datetime) -> defaultdict[int, list[Row]]:
    results = Result.objects.filter(table__season=season_id, table__played_at__gte=since)
    details = scoring.Details._fields if system.needs_details else ()
    seats: defaultdict[int, list[Row]] = defaultdict(list)
    for table_id, run in groupby(results.values_list(*SEAT_COLUMNS, *details), _table_of):
        seats[table_id].extend(run)
    return seats


def _details_of(seat: Row) -> scoring.Details:
    return scoring.Details(*seat[len(SEAT_COLUMNS) :])


@dataclass(slots=True)
class NightsFacts:
    games: list[int] = field(default_factory=list)  # Those that count, by index in `Facts.games`.
    adjustments: list[scoring.Adjusted] = field(default_factory=list)


class Facts:
    """A season's tables and adjustments from one moment on, beside the working stored for them."""

    def __init__(self, season_id: int, rules: scoring.Rules, since: datetime = BEGINNING) -> None:
        self.games: list[scoring.Game] = []
        self.priced: list[StoredTable] = []  # One for each game.
        self.unpriced: list[StoredTable] = []
        self.without_scores: set[int] = set()  # Tables that would count if they had them.
        self.nights: defaultdict[date, NightsFacts] = defaultdict(NightsFacts)

        system = systems.system_of(rules)
        seats_at = _seats_by_table(system, season_id, since)
        tables = Table.objects.filter(season=season_id, played_at__gte=since)
        multipliers = dict(tables.exclude(multiplier=1).values_list("id", "multiplier"))
        once = Decimal(1)
        rows = tables.values_list("id", "played_at", "night", "status", "is_final", *TABLE_COLUMNS)
        for table_id, played_at, night, status, is_final, *working in rows:
            seats = seats_at[table_id]
            stored = table_id, tuple(working), seats
            if is_final or status == "void" or not rules.allows(len(seats)):
                self.unpriced.append(stored)
                continue
            players = list(map(player_of, seats))
            places = list(map(_place_of, seats))
            details = list(map(_details_of, seats)) if system.needs_details else None
            counts = status == "finished" and None not in places
            if counts and system.lacks_scores(places, details):
                self.without_scores.add(table_id)
                counts = False
            if counts:
                self.nights[night].games.append(len(self.games))
            multiplier = multipliers.get(table_id, once)
            paid_by = places if counts else None
            self.games.append(scoring.Game(played_at, players, paid_by, details, multiplier, night))
            self.priced.append(stored)

        self.adjustments: list[scoring.Adjusted] = []
        adjustments = Adjustment.objects.filter(season=season_id, played_at__gte=since)
        for night, *row in adjustments.values_list("night", "played_at", "player", "hundredths"):
            self.adjustments.append(scoring.Adjusted(*row))
            self.nights[night].adjustments.append(self.adjustments[-1])

    def counting_ids(self) -> set[int]:
        """Of the tables that count, or will once they have their result."""
        return {table_id for table_id, _working, _seats in self.priced} - self.without_scores
