"""The league's half of tonight: who has come, who is free, and who sits where.

Pages get it as a part of `leaguenight.tonight.Tonight`. An action reads it afresh, under the lock.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import count, groupby
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from league.history.phrases import Fact
from league.models import CheckIn, Field, Season, Table
from league.models.moments import this_night
from league.models.prepared import prepared
from league.models.rows import (
    FieldRow,
    Person,
    SeatRow,
    TableRow,
    field_row,
    has_standings,
    prepared_rows,
    standings_of,
)
from league.models.table import IS_OPEN
from league.models.table_words import title_of
from league.rules import names, seating
from league.rules.night_standings import NightStanding
from league.rules.seating import Seating, Sides

# So that a field which ends after 05:00 can still have its last tap undone.
FIELD_LISTED_FOR = timedelta(hours=24)
# By a check-in's `sits_out`, or None without a check-in.
PRESENCE = {False: "here", True: "sitting out", None: "away"}


def _check_ins_on(night: date) -> QuerySet[CheckIn]:
    return CheckIn.objects.filter(night=night, player__merged_into=None).order_by("id")


def check_ins() -> QuerySet[CheckIn]:
    """Tonight's, in the order that they came."""
    return _check_ins_on(this_night())


def presence(season: Season, player: int) -> str:
    theirs = check_ins().filter(season=season, player=player)
    return PRESENCE[theirs.values_list("sits_out", flat=True).first()]


class Sitting(NamedTuple):
    """Those who sit together now: at an open table, or at one table of a field."""

    title: Fact
    seats: list[tuple[int, Person]]  # By the seat's number.
    table: int | None = None  # The id of an open table.
    stake: int | None = None
    multiplier: Decimal = Decimal(1)
    is_final: bool = False
    sides: list[list[Person]] = []  # If it is played in sides.


class Rearrangement(NamedTuple):
    """A round that is being played, as it is and as it could be."""

    tables: list[TableRow]
    before: Seating
    after: Seating
    leavers: list[int]  # They have a seat in it, and have gone or now sit out.

    @property
    def version(self) -> str:
        return repr(([table.pk for table in self.tables], self.before, self.after))

    @property
    def emptied(self) -> list[TableRow]:
        """Those that would be left with nobody, and so be deleted."""
        seated = zip(self.tables, self.after, strict=False)
        return [table for table, players in seated if not players]

    @property
    def seats_anyone(self) -> bool:
        return any(self.after)


@dataclass(frozen=True)
class SeatingPlan:
    """One season's. Nothing here makes a query."""

    season: Season
    date: date
    sits_out: dict[int, bool]  # For everyone who has come, in the order that they came.
    together: dict[int, list[int]]  # Those who checked in together, by their side's number.
    people: dict[int, Person]  # They, and whoever has a seat.
    tables: list[TableRow]  # Tonight's, and any that an earlier night left without a result.
    fields: list[Field]  # The latest, and any that an earlier night left running.
    field_rows: list[FieldRow]  # Tonight's running fields.
    fixed: Collection[int] = ()  # The ids of open tables whose seats must not change.

    @cached_property
    def settings_version(self) -> str:
        return self.season.version

    def by_name(self, players: Collection[int]) -> list[Person]:
        people = [self.people[player] for player in players]
        return sorted(people, key=lambda person: names.bare(person.name))

    @cached_property
    def sitting_out(self) -> set[int]:
        return {player for player, out in self.sits_out.items() if out}

    @cached_property
    def willing(self) -> list[int]:
        """Those who have come to play."""
        return [player for player, out in self.sits_out.items() if not out]

    @cached_property
    def sides(self) -> Sides:
        """Those who checked in together, and are all still here."""
        return [side for side in self.together.values() if len(side) == self.season.side_size > 1]

    @cached_property
    def partners(self) -> Sides:
        """Fixed partners. While one of them sits out, the rest are seated like anyone else."""
        return [side for side in self.sides if self.sitting_out.isdisjoint(side)]

    @cached_property
    def open_tables(self) -> list[TableRow]:
        """Those at which people sit now. A final waits until its semi-finals are over."""
        waiting = {table.leads_to_id for table in self.tables if table.is_open}
        tonights = [table for table in self.tables if table.is_open and table.night == self.date]
        return [table for table in tonights if table.pk not in waiting]

    @cached_property
    def finalists(self) -> set[int]:
        """Those who have a seat at tonight's final, even while it waits for its semi-finals."""
        finals = [t for t in self.tables if t.is_open and t.is_final and not t.leads_to_id]
        return {player for final in finals if final.night == self.date for player in final.players}

    @property
    def may_end_with_a_cut(self) -> bool:
        finals = [t for t in self.tables if t.ends_night and t.status != Table.Status.VOID]
        return bool(self.standing_of) and all(final.night != self.date for final in finals)

    @cached_property
    def finished_tables(self) -> list[TableRow]:
        return [table for table in self.tables if table.is_finished]

    @cached_property
    def standings(self) -> list[NightStanding]:
        """Tonight's, of those who have a result."""
        return standings_of(self.finished_tables)

    @cached_property
    def standing_of(self) -> dict[int, NightStanding]:
        """By player, once there is more to rank than one table."""
        is_shown = has_standings(self.finished_tables)
        return {line.player: line for line in self.standings} if is_shown else {}

    @cached_property
    def in_play(self) -> list[TableRow]:
        """The open tables of tonight's rounds. A final table is in no round."""
        return [table for table in self.open_tables if not table.is_final]

    @cached_property
    def byes(self) -> dict[int, TableRow]:
        """By player: their bye in the latest round, while that is being played."""
        moment = self.in_play[-1].played_at if self.in_play else None
        byes = [t for t in self.finished_tables if t.is_bye and t.played_at == moment]
        return {player: bye for bye in byes for player in bye.players}

    @property
    def is_playing(self) -> bool:
        return bool(self.open_tables or self.field_rows)

    @cached_property
    def running(self) -> list[Field]:
        """The fields that are being played, latest first."""
        return [field for field in reversed(self.fields) if field.is_running]

    @cached_property
    def sitting_of(self) -> dict[int, Sitting]:
        """By player. Someone who has several seats belongs at the latest table."""
        sittings = []
        for row in self.field_rows:
            for number, taken in row.play.tables.items():
                seats = [(seat, row.people[player]) for seat, player in sorted(taken.items())]
                sittings.append(Sitting(title_of(str(number)), seats))
        for table in self.open_tables:
            seats = list(enumerate((self.people[player] for player in table.as_seated), 1))
            sides = [[seat.player for seat in side] for side in table.sides]
            worth = table.stake, table.multiplier, table.is_final
            sittings.append(
                Sitting(
                    table.name, seats, table.pk, *worth, sides if len(sides) < len(seats) else []
                )
            )
        return {person.pk: sitting for sitting in sittings for _seat, person in sitting.seats}

    @cached_property
    def results_of(self) -> dict[int, list[tuple[Fact, SeatRow]]]:
        """By player: each finished table's name, with their seat there. A bye has no place."""
        results = defaultdict(list)
        for table in self.finished_tables:
            name = table.name
            for seat in table.seats:
                shown = seat._replace(place=None) if table.is_bye else seat
                results[seat.player.pk].append((name, shown))
        return dict(results)

    def free_labels(self, in_round: datetime | None = None) -> Iterator[str]:
        """Numbers for new tables: those of no table in use, and of none in the round they join."""
        taken = {table.label for table in self.in_play}
        taken |= {table.label for table in self.tables if table.played_at == in_round}
        taken |= {str(number) for row in self.field_rows for number in row.play.tables}
        return (label for label in map(str, count(1)) if label not in taken)

    @cached_property
    def free(self) -> list[int]:
        """Who could sit down now. Those who have played least, then came first, are first."""
        busy = self.finalists.union(*(table.players for table in self.open_tables))
        busy.update(player for row in self.field_rows for player in row.play.chairs)
        games = [table for table in self.tables if table.counts and not table.is_bye]
        played = Counter(player for table in games for player in table.players)
        free = [player for player in self.willing if player not in busy]
        return sorted(free, key=lambda player: played[player])

    @cached_property
    def movable(self) -> list[TableRow]:
        return [table for table in self.in_play if table.pk not in self.fixed]

    @cached_property
    def round(self) -> list[TableRow]:
        """The movable tables of the latest round."""
        return [table for table in self.movable if table.played_at == self.in_play[-1].played_at]

    @property
    def seated(self) -> Seating:
        return [table.as_seated for table in self.round]

    @cached_property
    def unseated(self) -> list[int]:
        """Free players who have no table in the latest round. Those with a bye are first."""
        if not self.in_play:
            return []
        since = [t for t in self.tables if t.played_at >= self.in_play[-1].played_at]
        had_one = {s.player.pk for t in since if not t.is_bye for s in t.seats if s.place}
        unseated = [player for player in self.free if player not in had_one]
        return sorted(unseated, key=lambda player: player not in self.byes)

    @cached_property
    def doubled(self) -> list[Person]:
        """Those who are at two tables of one round."""
        live = [t for t in self.tables if t.status != Table.Status.VOID and not t.is_final]
        seats = Counter((table.played_at, seat.player) for table in live for seat in table.seats)
        twice = [player for (_round, player), times in seats.items() if times > 1]
        return list(dict.fromkeys(twice))

    def gives_byes(self, tables: list[TableRow], after: Seating) -> bool:
        """To whoever loses a seat when these tables change. A round that is cancelled has none."""
        moment, changing = tables[0].played_at, {table.pk for table in tables}
        others = [t for t in self.tables if t.played_at == moment and t.pk not in changing]
        goes_on = any(after) or any(t.status != Table.Status.VOID and not t.is_bye for t in others)
        return goes_on and self.season.is_played_in_rounds

    def _rearranged(self, tables: list[TableRow]) -> Rearrangement:
        before = [table.as_seated for table in tables]
        leavers = [p for table in before for p in table if self.sits_out.get(p, True)]
        arrivals = self.unseated if tables == self.round else []
        after = seating.reseat(before, arrivals, self.season.rules, leavers, self.partners)
        return Rearrangement(tables, before, after, leavers)

    def rearrangements(self) -> list[Rearrangement]:
        """What to do about those who have come or gone, for each round that needs it."""
        if not self.sits_out:
            return []
        rounds = groupby(self.movable, lambda table: table.played_at)
        proposals = [self._rearranged(list(tables)) for _moment, tables in rounds]
        return [proposal for proposal in proposals if proposal.after != proposal.before]


@prepared
def _checked_in(night: date, *seasons: int) -> QuerySet:
    theirs = _check_ins_on(night).filter(season__id__in=seasons)
    return theirs.values_list("season", "player", "player__name", "sits_out", "side")


@prepared_rows
def _tables(night: date, *seasons: int) -> QuerySet[Table]:
    theirs = Table.objects.filter(season__id__in=seasons)
    # Each half has an index. Given both in one condition, SQLite reads every table.
    tonights, unfinished = theirs.filter(night=night), theirs.filter(IS_OPEN)
    return Table.objects.filter(Q(pk__in=tonights) | Q(pk__in=unfinished))


@prepared
def _fields(night: date, since: datetime, *seasons: int) -> QuerySet:
    is_listed = Q(night=night) | Q(played_at__gt=since) | Q(pk__in=Field.running())
    return Field.objects.filter(is_listed, season__id__in=seasons)


def read_plans(seasons: Iterable[Season]) -> dict[int, SeatingPlan]:
    """By the season's id. It takes four queries, and two more for each running field."""
    night = this_night()
    plans = {season.pk: SeatingPlan(season, night, {}, {}, {}, [], [], []) for season in seasons}
    if not plans:
        return {}
    for season_id, player, name, sits_out, side in _checked_in(night, *plans):
        if side:
            plans[season_id].together.setdefault(side, []).append(player)
        plans[season_id].sits_out[player] = sits_out
        plans[season_id].people[player] = Person(player, name)

    for table in _tables(night, *plans):
        plans[table.season_id].tables.append(table)
        plans[table.season_id].people.update({seat.player.pk: seat.player for seat in table.seats})

    for field in _fields(night, timezone.now() - FIELD_LISTED_FOR, *plans):
        plan = plans[field.season_id]
        field.season = plan.season
        plan.fields.append(field)
        if field.is_running and field.night == night:
            plan.field_rows.append(field_row(field))
    return plans


def plan_of(season: Season) -> SeatingPlan:
    return read_plans([season])[season.pk]
