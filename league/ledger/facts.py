"""What the ledger reads: a season's stored totals, and its tables and adjustments as games."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, date, datetime, time
from decimal import Decimal
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Case, Count, Exists, F, IntegerField, OuterRef, Q, QuerySet, Sum, When

from league.models import Adjustment, Result, Standing, Table
from league.models.bulk import MOST_BY_ID
from league.models.prepared import prepared
from league.rules import scoring, systems
from league.rules.systems import System, Tallies, Tally

NEW_ID = 2**63  # Past any stored id, so that a new table is the last to be entered.
ONCE = Decimal(1)
BEGINNING = datetime(1, 1, 2, tzinfo=UTC)
END = datetime(9999, 12, 30, tzinfo=UTC)

TABLE_COLUMNS = ("counts", "ranked", "reversed_total", "stake", "basis")
RESULT_COLUMNS = ("rank_before", "finish", "payout", "change", "number")
STANDING_ROW = ("hundredths", "tables", "wins", "adjustments", "finishes", "byes", "places", "rank")
# `Result.order`, in a query.
ORDER = Case(
    When(did_not_finish=True, then=scoring.DNF), default=F("place"), output_field=IntegerField()
)

# Of a paid result: whether its table was no draw, and no bye.
SOMEONE_LOST = Exists(Result.objects.filter(table=OuterRef("table"), finish__gt=1))

Row = tuple[Any, ...]


def places_as_text(places: dict[int, int]) -> str:
    """Three wins and a fourth place are `1:3 4:1`."""
    if not places:
        return ""
    return " ".join([f"{place}:{places[place]}" for place in sorted(places)])


def places_in(text: str) -> dict[int, int]:
    if not text:
        return {}
    pairs = (word.split(":") for word in text.split())
    return {int(place): int(times) for place, times in pairs}


@prepared
def standing_rows(season_id: int) -> QuerySet:
    return Standing.objects.filter(season=season_id).values_list("id", "player", *STANDING_ROW)


def tallies_in(standings: Iterable[Row]) -> Tallies:
    tallies: Tallies = defaultdict(Tally)
    for _id, player, *totals, places, _rank in standings:
        tallies[player] = Tally(*totals, places=places_in(places))  # type: ignore[misc]
    return tallies


def stored_tallies(season_id: int) -> Tallies:
    return tallies_in(standing_rows(season_id))


def sums_by_finish(results: QuerySet[Result]) -> QuerySet:
    """A player, a finish, its points, and how often it was had: in all, placed, by a bye."""
    is_placed = Q(finish__gt=1, did_not_finish=False) | Q(finish=1) & SOMEONE_LOST
    return results.values_list("player", "finish").annotate(
        paid=Sum("change"),
        played=Count("id"),
        placed=Count("id", filter=is_placed),
        byes=Count("id", filter=Q(table__is_bye=True)),
    )


@prepared
def _paid_in(season_id: int, after: date, since: datetime, until: datetime) -> QuerySet:
    period = Q(table__night__gt=after, table__played_at__gte=since, table__played_at__lt=until)
    paid = Result.objects.filter(period, table__season=season_id, finish__isnull=False)
    return sums_by_finish(paid)


@prepared
def _adjusted_in(season_id: int, after: date, since: datetime, until: datetime) -> QuerySet:
    period = Q(night__gt=after, played_at__gte=since, played_at__lt=until)
    adjustments = Adjustment.objects.filter(period, season=season_id)
    return adjustments.values_list("played_at", "player", "hundredths", "night")


def unwind(
    tallies: Tallies,
    season_id: int,
    *,
    after: date = date.min,
    since: datetime = BEGINNING,
    until: datetime = END,
) -> Tallies:
    """Takes back what was paid after a night, or from one moment up to another."""
    # This changes no answer, but lets the database search by the moment alone.
    since = max(since, datetime.combine(after, time.min, UTC))
    for player, finish, change, tables, placed, byes in _paid_in(season_id, after, since, until):
        tally = tallies[player]
        tally.hundredths -= change
        tally.tables -= tables
        tally.finishes -= finish * (tables - byes)
        tally.byes -= byes
        if finish == 1:
            tally.wins -= placed
        if left := tally.places.pop(finish, placed) - placed:
            tally.places[finish] = left
    for _moment, player, change, _night in _adjusted_in(season_id, after, since, until):
        tallies[player].hundredths -= change
        tallies[player].adjustments -= 1
    return tallies


def once_counted(
    season_id: int, best_results: int, players: Iterable[Any] | None, before: datetime = END
) -> QuerySet:
    """The results that can be among the best of these players, or of everyone.

    Any other moved no total when it was paid.
    """
    tables = Table.objects.filter(season=season_id, played_at__lt=before)
    results = Result.objects.filter(Q(number__lte=best_results) | Q(change__gt=0))
    if players is None:
        return results.filter(table__in=tables)
    # Given a join, SQLite would start from the season, and walk all of its tables.
    return results.filter(Exists(tables.filter(pk=OuterRef("table"))), player__in=players)


def earlier_payouts(
    system: System, season_id: int, before: datetime, players: Collection[Any]
) -> list[Row]:
    if not system.best_results or before == BEGINNING:
        return []
    few = players if len(players) <= MOST_BY_ID else None
    results = once_counted(season_id, system.best_results, few, before)
    return list(results.values_list("player", "payout"))


# A stored seat stays the row that the database gave: an object for each would slow a replay.
SEAT_COLUMNS = ("table", "id", "player", ORDER, "side", *RESULT_COLUMNS)
_table_of = itemgetter(SEAT_COLUMNS.index("table"))
id_of = itemgetter(SEAT_COLUMNS.index("id"))
player_of = itemgetter(SEAT_COLUMNS.index("player"))
_place_of = itemgetter(SEAT_COLUMNS.index(ORDER))
_side_of = itemgetter(SEAT_COLUMNS.index("side"))
working_of = itemgetter(*[SEAT_COLUMNS.index(column) for column in RESULT_COLUMNS])


class StoredTable(NamedTuple):
    working: Row  # The values of `TABLE_COLUMNS`.
    seats: list[Row]


def _results_since(season_id: int, since: datetime) -> QuerySet:
    return Result.objects.filter(table__season=season_id, table__played_at__gte=since)


@prepared
def _seats(season_id: int, since: datetime) -> QuerySet:
    return _results_since(season_id, since).values_list(*SEAT_COLUMNS)


@prepared
def _seats_with_details(season_id: int, since: datetime) -> QuerySet:
    details = "score", "knockouts", "rebuys"
    return _results_since(season_id, since).values_list(*SEAT_COLUMNS, *details)


def _seats_by_table(system: System, season_id: int, since: datetime) -> defaultdict[int, list[Row]]:
    read = _seats_with_details if system.needs_details else _seats
    seats: defaultdict[int, list[Row]] = defaultdict(list)
    for table_id, run in groupby(read(season_id, since), _table_of):
        seats[table_id].extend(run)
    return seats


@prepared
def _tables(season_id: int, since: datetime) -> QuerySet:
    tables = Table.objects.filter(season=season_id, played_at__gte=since)
    facts = "id", "played_at", "night", "status", "is_final", "is_bye"
    return tables.values_list(*facts, *TABLE_COLUMNS)


@prepared
def _multipliers(season_id: int, since: datetime) -> QuerySet:
    tables = Table.objects.filter(season=season_id, played_at__gte=since)
    return tables.exclude(multiplier=1).values_list("id", "multiplier")


def _details_of(seat: Row) -> scoring.Details:
    return scoring.Details(*seat[len(SEAT_COLUMNS) :])._replace(side=_side_of(seat))


class Facts:
    """A season's tables and adjustments from one moment on, beside the working stored for them."""

    def __init__(self, season_id: int, rules: scoring.Rules, since: datetime = BEGINNING) -> None:
        self.rules, self.system = rules, systems.system_of(rules)
        self.stored: dict[int, StoredTable] = {}  # By table id.
        # By table id, in the order of play: the tables that count, or will with their result.
        self.games: dict[int, scoring.Game] = {}
        self.without_scores: set[int] = set()  # Tables that would count if they had them.
        seats_at = _seats_by_table(self.system, season_id, since)
        multipliers = dict(_multipliers(season_id, since))
        tables = _tables(season_id, since)
        for table_id, played_at, night, status, is_final, is_bye, *working in tables:
            seats = seats_at[table_id]
            self.stored[table_id] = StoredTable(tuple(working), seats)
            if not is_final and status != "void":
                places = list(map(_place_of, seats))
                has_details = self.system.needs_details or any(map(_side_of, seats))
                game = scoring.Game(
                    played_at,
                    list(map(player_of, seats)),
                    places if status == "finished" and None not in places else None,
                    list(map(_details_of, seats)) if has_details else None,
                    multipliers.get(table_id, ONCE),
                    night,
                    is_bye,
                )
                self._add(table_id, game)
        adjustments = _adjusted_in(season_id, date.min, since, END)
        self.adjustments = [scoring.Adjusted(*row) for row in adjustments]

    def _add(self, table_id: int, game: scoring.Game) -> None:
        if game.is_bye:
            if self.system.pays_byes and game.players:
                self.games[table_id] = game
            return
        if not self.rules.allows(len(game.players)):
            return
        if game.places and self.system.lacks_scores(game.places, game.details):
            self.without_scores.add(table_id)
            game.places = None
        self.games[table_id] = game

    def suppose(self, changed: Mapping[int, scoring.Game | None]) -> None:
        """For a preview: these tables are as given, or gone. New ones have ids from `NEW_ID` on."""
        for table_id, game in changed.items():
            self.games.pop(table_id, None)
            self.without_scores.discard(table_id)
            if game:
                self._add(table_id, game)
        self.games = dict(sorted(self.games.items(), key=lambda it: (it[1].played_at, it[0])))

    def has_night(self, night: date) -> bool:
        """Whether anything is paid on it."""
        paid = [game.night for game in self.games.values() if game.places]
        return night in [*paid, *(adjustment.night for adjustment in self.adjustments)]

    def counting_ids(self) -> set[int]:
        return self.games.keys() - self.without_scores
