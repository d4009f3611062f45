"""Tables and fields as plain values, which are far quicker to read and to compare than models.

They hold no translated text, so that every reader can share them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from decimal import Decimal
from math import inf
from operator import attrgetter
from typing import Any, NamedTuple, Protocol

from django.db.models import QuerySet
from django.utils.translation import gettext

from league.history import phrases
from league.models.bulk import MOST_BY_ID
from league.models.field import Field
from league.models.prepared import prepared
from league.models.table import Result, Table, winner_first
from league.models.table_words import name_of
from league.rules import names, scoring, seating
from league.rules.field import Play
from league.rules.night_standings import NightStanding, SideResult, night_standings


class Words(NamedTuple):
    """A message that is translated only as it is shown."""

    message: str
    values: Mapping[str, Any] = {}

    def __str__(self) -> str:
        return gettext(self.message) % self.values


class Person(NamedTuple):
    pk: int
    name: str

    def __str__(self) -> str:
        return self.name

    def mention(self) -> phrases.Fact:
        return phrases.person(id=self.pk, name=self.name)


class Paid(Protocol):
    """A `Result`, or any row that has these of its columns."""

    @property
    def payout(self) -> int | None: ...

    @property
    def change(self) -> int | None: ...


class SeatRow(NamedTuple):
    """A `Result`."""

    player: Person
    pk: int
    place: int | None
    did_not_finish: bool
    finish: int | None
    payout: int | None
    change: int | None
    score: Decimal | None
    knockouts: int | None
    rebuys: int | None
    side: int | None
    seat: int | None
    seed: int | None

    @property
    def order(self) -> int | None:
        return scoring.DNF if self.did_not_finish else self.place

    @property
    def details(self) -> scoring.Details:
        return scoring.Details(self.score, self.knockouts, self.rebuys, self.side)


class TableRow(NamedTuple):
    """A `Table`."""

    seats: list[SeatRow]  # Winner first.
    pk: int
    season_id: int
    played_at: datetime
    night: date
    label: str
    status: str
    is_final: bool
    from_bracket: bool
    is_bye: bool
    leads_to_id: int | None
    ends_night: bool
    multiplier: Decimal
    game: str
    venue: str
    counts: bool
    ranked: int | None
    reversed_total: int | None
    stake: int | None

    @property
    def name(self) -> phrases.Fact:
        return name_of(self)

    @property
    def title(self) -> str:
        return phrases.read(self.name)

    @property
    def is_open(self) -> bool:
        return self.status == Table.Status.OPEN

    @property
    def is_finished(self) -> bool:
        return self.status == Table.Status.FINISHED

    @property
    def players(self) -> list[int]:
        return [seat.player.pk for seat in self.seats]

    @property
    def sides(self) -> list[list[SeatRow]]:
        return [self.seats] if self.is_bye and self.seats else scoring.by_side(self.seats)

    @property
    def sides_as_seated(self) -> seating.Sides:
        """Their players, with the first seat first."""
        seats = sorted(self.seats, key=lambda seat: (seat.seat or scoring.MOST_SEATS, seat.pk))
        sides = scoring.sides_of([seat.details for seat in seats])
        return [[seats[index].player.pk for index in side] for side in sides]

    @property
    def as_seated(self) -> list[int]:
        return seating.round_the_table(self.sides_as_seated)

    @property
    def is_draw(self) -> bool:
        """By its places, since only a table that counts has finishes."""
        places = [seat.order for seat in self.seats]
        return self.is_finished and not self.is_bye and scoring.is_draw(places)

    @property
    def goes_on(self) -> list[SeatRow]:
        """A semi-final's winning side or, after a draw, the best seed among those who drew."""
        seats = self.seats if self.is_finished else []
        best = min(seats, key=lambda seat: (seat.order or inf, seat.seed or inf), default=None)
        return next((side for side in self.sides if best in side), [])

    @property
    def winners(self) -> list[str]:
        placed = [] if self.is_draw or self.is_bye else [seat for seat in self.seats if seat.order]
        return [seat.player.name for seat in placed if seat.order == placed[0].order]

    @property
    def is_won_by_partners(self) -> bool:
        return 1 < len(self.winners) == len(self.sides[0])


SEAT_COLUMNS, TABLE_COLUMNS = SeatRow._fields[1:], TableRow._fields[1:]


def _seat_values(tables: QuerySet[Table] | list[int]) -> QuerySet:
    results = Result.objects.filter(table__in=tables)
    return results.values_list("table", "player", "player__name", *SEAT_COLUMNS)


def _with_seats(table_values: Iterable[Any], seat_values: Iterable[Any]) -> list[TableRow]:
    seats = defaultdict(list)
    for table, pk, name, *values in seat_values:
        seats[table].append(SeatRow(Person(pk, name), *values))
    return [TableRow(sorted(seats[pk], key=winner_first), pk, *rest) for pk, *rest in table_values]


def table_rows(tables: QuerySet[Table]) -> list[TableRow]:
    """In two queries, however many there are."""
    values = list(tables.values_list(*TABLE_COLUMNS))
    ids = [pk for pk, *_rest in values]
    return _with_seats(values, _seat_values(ids if len(ids) <= MOST_BY_ID else tables))


def prepared_rows(tables: Callable[..., QuerySet[Table]]) -> Callable[..., list[TableRow]]:
    """`table_rows` for a hot path. Its two queries are `@prepared`."""
    table_values = prepared(lambda *values: tables(*values).values_list(*TABLE_COLUMNS))
    seat_values = prepared(lambda *values: _seat_values(tables(*values)))
    return lambda *values: _with_seats(table_values(*values), seat_values(*values))


def _sides_paid(table: TableRow) -> list[SideResult]:
    # Under stakes a floor may cut a loss. Under own points, best N does not change a night.
    paid = attrgetter("payout" if table.stake is None else "change")
    return [
        SideResult({seat.player.pk: paid(seat) for seat in side}, side[0].finish or 0)
        for side in table.sides
    ]


def has_standings(tables: Iterable[TableRow]) -> bool:
    """Whether they are worth showing. Those of one table would only repeat its result."""
    return sum(table.counts for table in tables) > 1


def standings_of(tables: Iterable[TableRow]) -> list[NightStanding]:
    """For one night's tables."""
    return night_standings([_sides_paid(table) for table in tables if table.counts])


Named = list[tuple[str, NightStanding]]


def named_standings(tables: list[TableRow]) -> Named:
    """For one night's tables. Those who share a rank are in alphabetical order."""
    name_of = {seat.player.pk: seat.player.name for table in tables for seat in table.seats}
    lines = [(name_of[line.player], line) for line in standings_of(tables)]
    return sorted(lines, key=lambda named: (named[1].rank, names.bare(named[0])))


def row_of(table: Table) -> TableRow:
    values_of = attrgetter(*SEAT_COLUMNS)
    seats = [SeatRow(Person(s.player_id, s.player.name), *values_of(s)) for s in table.seats]
    return TableRow(seats, *attrgetter(*TABLE_COLUMNS)(table))


class FieldSeat(NamedTuple):
    number: int
    player: Person | None = None
    since: int | None = None


class Finisher(NamedTuple):
    place: int
    player: Person
    by: Person | None
    since: int


class FieldRow(NamedTuple):
    """A `Field` after all of its taps."""

    field: Field
    play: Play
    people: dict[int, Person]
    places: dict[int, int]

    @property
    def still_in(self) -> int:
        return len(self.play.chairs)

    @property
    def entered(self) -> int:
        return len(self.play.since)

    @property
    def tables(self) -> list[tuple[int, list[FieldSeat]]]:
        """Empty seats are kept, so that no name moves under a finger when another goes out."""
        tables = []
        for table, taken in sorted(self.play.tables.items()):
            seats = [FieldSeat(n) for n in range(1, max(self.field.table_size, *taken) + 1)]
            for number, player in taken.items():
                seats[number - 1] = FieldSeat(number, self.people[player], self.play.since[player])
            tables.append((table, seats))
        return tables

    @property
    def finishers(self) -> list[Finisher]:
        play, finishers = self.play, []
        for player, place in self.places.items():
            by = play.out[player].step.by if player in play.out else None
            knocker = self.people[by] if by else None
            finishers.append(Finisher(place, self.people[player], knocker, play.since[player]))
        return finishers


def field_row(field: Field) -> FieldRow:
    entries = field.entries.values_list("player", "player__name")
    people, play = {pk: Person(pk, name) for pk, name in entries}, field.play()
    return FieldRow(field, play, people, play.places)
