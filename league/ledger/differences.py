"""The rows that a replay gives otherwise than they are stored, and writing just those."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import repeat

from django.db.models import QuerySet

from league.ledger.facts import (
    RESULT_COLUMNS,
    STANDING_ROW,
    TABLE_COLUMNS,
    Row,
    StoredTable,
    id_of,
    places_as_text,
    working_of,
)
from league.models import NightRanks, Result, Season, Standing, Table
from league.models.bulk import insert_rows, update_rows
from league.models.prepared import prepared
from league.rules.ladder import Ladder, ranks_in
from league.rules.scoring import Payment
from league.rules.stakes import Price
from league.rules.systems import Tallies

NIGHT_ROW = ("ladder", "totals")


@prepared
def _nights_from(season_id: int, first: date) -> QuerySet:
    nights = NightRanks.objects.filter(season=season_id, night__gte=first)
    return nights.values_list("id", "night", *NIGHT_ROW)


class Differences:
    """A row that is to be updated ends with its id."""

    def __init__(self, season: Season) -> None:
        self.season = season
        self.tables: list[Row] = []
        self.results: list[Row] = []
        self.standings: list[Row] = []
        self.missing_standings: list[Row] = []
        self.stray_standings: list[int] = []
        self.nights: list[Row] = []
        self.missing_nights: list[Row] = []
        self.stray_nights: list[int] = []

    @property
    def counts(self) -> dict[str, int]:
        return {
            "tables": len(self.tables),
            "results": len(self.results),
            "standings": len([*self.standings, *self.missing_standings, *self.stray_standings]),
            "nights": len([*self.nights, *self.missing_nights, *self.stray_nights]),
        }

    def __bool__(self) -> bool:
        return any(self.counts.values())

    def __str__(self) -> str:
        shown = {what: n for what, n in self.counts.items() if n or what != "nights"}
        return ", ".join(f"{what}: {count}" for what, count in shown.items())

    def compare_table(
        self,
        table_id: int,
        stored: StoredTable,
        price: Price | None,
        payment: Payment | None,
        numbers: Sequence[int],
    ) -> None:
        working: Row = bool(payment), None, None, None, ""
        ranks: Iterable[int | None] = repeat(None)
        if price:
            basis, ranks = price.basis.value, price.ranks
            working = bool(payment), price.ranked, price.reversed_total, price.stake, basis
        if working != stored.working:
            self.tables.append((*working, table_id))
        results: Iterable[Row] = ((rank, None, None, None, None) for rank in ranks)
        if payment:
            paid = payment.finishes, payment.payouts, payment.changes, numbers
            results = zip(ranks, *paid, strict=False)
        for seat, result in zip(stored.seats, results, strict=False):
            if working_of(seat) != result:
                self.results.append((*result, id_of(seat)))

    def compare_standings(self, stored: Iterable[Row], tallies: Tallies, ladder: Ladder) -> None:
        ranks = ranks_in(ladder.packed())
        due = {
            player: (*tally.row, places_as_text(tally.places), ranks.get(player))
            for player, tally in tallies.items()
            if tally.has_entries
        }
        for pk, player, *was in stored:
            totals = due.pop(player, None)
            if totals is None:
                self.stray_standings.append(pk)
            elif totals != tuple(was):
                self.standings.append((*totals, pk))
        self.missing_standings = [(self.season.pk, player, *due[player]) for player in due]

    def compare_nights(self, first: date, nights: dict[date, Row]) -> None:
        due = dict(nights)
        for pk, night, *was in _nights_from(self.season.pk, first):
            packed = due.pop(night, None)
            if packed is None:
                self.stray_nights.append(pk)
            elif packed != tuple(map(bytes, was)):
                self.nights.append((*packed, pk))
        self.missing_nights = [(self.season.pk, str(night), *due[night]) for night in due]

    def store(self) -> None:
        """Its caller invalidates the season."""
        update_rows(Table, TABLE_COLUMNS, self.tables, invalidates=())
        update_rows(Result, RESULT_COLUMNS, self.results, invalidates=())
        update_rows(Standing, STANDING_ROW, self.standings, invalidates=())
        update_rows(NightRanks, NIGHT_ROW, self.nights, invalidates=())
        columns = ["season_id", "player_id", *STANDING_ROW]
        insert_rows(Standing, columns, self.missing_standings, invalidates=())
        columns = ["season_id", "night", *NIGHT_ROW]
        insert_rows(NightRanks, columns, self.missing_nights, invalidates=())
        if self.stray_standings:
            Standing.objects.filter(pk__in=self.stray_standings).delete()
        if self.stray_nights:
            NightRanks.objects.filter(pk__in=self.stray_nights).delete()
