"""Keeps each season's stored points equal to a replay of its results.

Before anything changes, `touch` unwinds the stored totals to that moment, while the rows that
made them are still there. As the write ends, the season is replayed from the earliest moment
touched, and only the rows that came out differently are written.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby, repeat
from operator import itemgetter
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, Sum

from league import scoring
from league.garbage import uncollected
from league.models import Adjustment, Result, Season, Standing, Table
from league.models.bulk import insert_rows, update_rows
from league.models.writes import pending_replays

BEGINNING = datetime(1, 1, 2, tzinfo=UTC)
END = datetime(9999, 12, 30, tzinfo=UTC)

TABLE_COLUMNS = ("counts", "ranked", "reversed_total", "stake", "basis")
RESULT_COLUMNS = ("rank_before", "finish", "payout", "change")
STANDING_COLUMNS = ("hundredths", "tables", "wins", "adjustments")
UNPRICED_TABLE = (False, None, None, None, "")
UNPRICED_RESULT = (None, None, None, None)

Row = tuple[Any, ...]


@dataclass(slots=True)
class Tally:
    hundredths: int = 0
    tables: int = 0
    wins: int = 0
    adjustments: int = 0

    @property
    def row(self) -> Row:
        return self.hundredths, self.tables, self.wins, self.adjustments


Tallies = defaultdict[int, Tally]


def stored_tallies(season_id: int) -> Tallies:
    rows = Standing.objects.filter(season=season_id).values_list("player", *STANDING_COLUMNS)
    return defaultdict(Tally, {player: Tally(*totals) for player, *totals in rows})


def unwind(tallies: Tallies, season_id: int, **period: Any) -> Tallies:
    """Takes back what was paid in a period, given as lookups on `played_at` or `night`."""
    paid = Result.objects.filter(
        table__season=season_id,
        finish__isnull=False,
        **{f"table__{lookup}": value for lookup, value in period.items()},
    )
    someone_lost = Exists(Result.objects.filter(table=OuterRef("table"), finish__gt=1))
    per_player = paid.values("player").annotate(
        paid=Sum("change"), played=Count("id"), won=Count("id", filter=Q(finish=1) & someone_lost)
    )
    for player, change, tables, wins in per_player.values_list("player", "paid", "played", "won"):
        tally = tallies[player]
        tally.hundredths -= change
        tally.tables -= tables
        tally.wins -= wins
    adjustments = Adjustment.objects.filter(season=season_id, **period)
    for player, change in adjustments.values_list("player", "hundredths"):
        tallies[player].hundredths -= change
        tallies[player].adjustments -= 1
    return tallies


def board_of(tallies: Tallies) -> scoring.Board:
    return scoring.Board({player: tally.hundredths for player, tally in tallies.items()})


# A stored seat stays the row that the database gave: an object for each slows a replay by a tenth.
SEAT_COLUMNS = ("table", "id", "player", "place", *RESULT_COLUMNS)
_table_of = itemgetter(SEAT_COLUMNS.index("table"))
_id_of = itemgetter(SEAT_COLUMNS.index("id"))
_player_of = itemgetter(SEAT_COLUMNS.index("player"))
_place_of = itemgetter(SEAT_COLUMNS.index("place"))
_working_of = itemgetter(*[SEAT_COLUMNS.index(column) for column in RESULT_COLUMNS])

StoredTable = tuple[int, Row, list[Row]]  # Its id, its working and its seats.


def _seats_by_table(season_id: int, since: datetime) -> defaultdict[int, list[Row]]:
    results = Result.objects.filter(table__season=season_id, table__played_at__gte=since)
    seats: defaultdict[int, list[Row]] = defaultdict(list)
    for table_id, run in groupby(results.values_list(*SEAT_COLUMNS), _table_of):
        seats[table_id].extend(run)
    return seats


class Facts:
    """A season's tables and adjustments from one moment on, beside the working stored for them."""

    def __init__(self, season_id: int, rules: scoring.Rules, since: datetime = BEGINNING) -> None:
        self.games: list[scoring.Game] = []
        self.priced: list[StoredTable] = []  # One for each game.
        self.unpriced: list[StoredTable] = []

        seats_at = _seats_by_table(season_id, since)
        tables = Table.objects.filter(season=season_id, played_at__gte=since)
        rows = tables.values_list("id", "played_at", "status", "is_final", *TABLE_COLUMNS)
        for table_id, played_at, status, is_final, *working in rows:
            seats = seats_at[table_id]
            stored = table_id, tuple(working), seats
            if is_final or status == "void" or not rules.allows(len(seats)):
                self.unpriced.append(stored)
                continue
            players = list(map(_player_of, seats))
            places = list(map(_place_of, seats))
            counts = status == "finished" and None not in places
            self.games.append(scoring.Game(played_at, players, places if counts else None))
            self.priced.append(stored)

        adjustments = Adjustment.objects.filter(season=season_id, played_at__gte=since)
        self.adjustments = [
            scoring.Adjusted(*row)
            for row in adjustments.values_list("played_at", "player", "hundredths")
        ]


def play(
    rules: scoring.Rules, tallies: Tallies, games: list[scoring.Game], adjustments: list[Any]
) -> scoring.Replayed:
    """Replays games onto the tallies."""
    board = board_of(tallies)
    replayed = scoring.replay(rules, board, games, adjustments)
    for game, payment in zip(games, replayed.payments, strict=True):
        if not payment:
            continue
        is_draw = scoring.is_draw(payment.finishes)
        for player, finish in zip(game.players, payment.finishes, strict=True):
            tally = tallies[player]  # type: ignore[index]
            tally.tables += 1
            if finish == 1 and not is_draw:
                tally.wins += 1
    for adjustment in adjustments:
        tallies[adjustment.player].adjustments += 1
    for player, hundredths in board.points.items():
        tallies[player].hundredths = hundredths
    return replayed


@dataclass
class Differences:
    """The rows that a replay gives otherwise than they are stored. Updates end with their id."""

    tables: list[Row] = field(default_factory=list)
    results: list[Row] = field(default_factory=list)
    standings: list[Row] = field(default_factory=list)
    missing_standings: list[Row] = field(default_factory=list)
    stray_standings: list[int] = field(default_factory=list)

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def __str__(self) -> str:
        standings = len(self.standings) + len(self.missing_standings) + len(self.stray_standings)
        return f"tables: {len(self.tables)}, results: {len(self.results)}, standings: {standings}"

    def compare(self, stored: StoredTable, table: Row, results: Iterable[Row]) -> None:
        table_id, working, seats = stored
        if working != table:
            self.tables.append((*table, table_id))
        for seat, result in zip(seats, results, strict=False):
            if _working_of(seat) != result:
                self.results.append((*result, _id_of(seat)))

    def compare_standings(self, season: Season, tallies: Tallies) -> None:
        due = {
            player: tally.row
            for player, tally in tallies.items()
            if tally.tables or tally.adjustments
        }
        rows = season.standings.values_list("id", "player", *STANDING_COLUMNS)
        for standing_id, player, *stored in rows:
            totals = due.pop(player, None)
            if totals is None:
                self.stray_standings.append(standing_id)
            elif totals != tuple(stored):
                self.standings.append((*totals, standing_id))
        self.missing_standings = [(season.pk, player, *totals) for player, totals in due.items()]

    def store(self) -> None:
        update_rows(Table, TABLE_COLUMNS, self.tables)
        update_rows(Result, RESULT_COLUMNS, self.results)
        update_rows(Standing, STANDING_COLUMNS, self.standings)
        insert_rows(Standing, ["season_id", "player_id", *STANDING_COLUMNS], self.missing_standings)
        if self.stray_standings:
            Standing.objects.filter(pk__in=self.stray_standings).delete()


@uncollected()
def differences(
    season: Season, since: datetime = BEGINNING, tallies: Tallies | None = None
) -> Differences:
    """Replays a season from `since`, when `tallies` stood: by default, from nothing."""
    tallies = defaultdict(Tally) if tallies is None else tallies
    rules = season.rules
    found = Differences()
    facts = Facts(season.pk, rules, since)

    prices, payments = play(rules, tallies, facts.games, facts.adjustments)
    for stored, price, payment in zip(facts.priced, prices, payments, strict=True):
        table = bool(payment), price.ranked, price.reversed_total, price.stake, price.basis.value
        if payment:
            seats = zip(
                price.ranks, payment.finishes, payment.payouts, payment.changes, strict=True
            )
            found.compare(stored, table, seats)
        else:
            found.compare(stored, table, [(rank, None, None, None) for rank in price.ranks])
    for stored in facts.unpriced:
        found.compare(stored, UNPRICED_TABLE, repeat(UNPRICED_RESULT))
    found.compare_standings(season, tallies)
    return found


class Replay:
    """A season that the open write has unwound, and will play forward as it ends."""

    def __init__(self, season_id: int) -> None:
        self.season_id = season_id
        self.since = END
        self.tallies = stored_tallies(season_id)

    def rewind(self, moment: datetime) -> None:
        if moment == BEGINNING:
            self.tallies.clear()
        elif moment < self.since:
            unwind(self.tallies, self.season_id, played_at__gte=moment, played_at__lt=self.since)
        self.since = min(moment, self.since)

    def __call__(self) -> None:
        if season := Season.objects.filter(pk=self.season_id).first():
            differences(season, self.since, self.tallies).store()


def touch(season_id: int, moment: datetime = BEGINNING) -> None:
    """Call inside writing(), before changing anything in the season from this moment on."""
    replays = pending_replays()
    if season_id not in replays:
        replays[season_id] = Replay(season_id)
    replays[season_id].rewind(moment)
