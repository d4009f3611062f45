"""Tonight as it stands: who has come, who is free, and who sits where."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import combinations, count, groupby
from math import inf
from random import Random

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from league.ledger.facts import stored_tallies
from league.models import CheckIn, Field, Player, Result, Season, Table
from league.models.moments import this_night, timed
from league.rules import seating, stakes
from league.rules.field import Chair
from league.rules.seating import Seating
from league.rules.systems import board_of

RECENT_NIGHTS = 4
REGULARS_OVER = 10
# So that a field which ends after 05:00 can still have its last tap undone.
FIELD_LISTED_FOR = timedelta(hours=24)


def _last_nights(season: Season, most: int, before: date = date.max) -> list[date]:
    nights = (
        season.tables.filter(night__lt=before).order_by("-night").values_list("night", flat=True)
    )
    return list(nights.distinct()[:most])


def choosable(season: Season) -> QuerySet[Player]:
    """Everyone who might play."""
    # Someone who was anonymized tonight can still be checked out.
    here = Q(pk__in=Night(season).check_ins.values("player"))
    players = Player.listed().filter(Q(is_anonymous=False) | here)
    return players if season.is_demo else players.filter(Q(is_demo=False) | season.players_filter())


def likeliest(season: Season, most: int | None = None) -> list[int]:
    """The regulars, then the rest of the season, `most` in all. Then whoever else has come."""
    recent = Result.objects.filter(
        table__season=season, table__night__in=_last_nights(season, REGULARS_OVER)
    )
    regulars = (
        recent.values("player")
        .annotate(came=Count("table__night", distinct=True))
        .order_by("-came", "player__bare_name", "player__key")
        .values_list("player", flat=True)
    )
    ours = Player.listed().filter(season.players_filter()).values_list("id", flat=True)
    first = list(dict.fromkeys([*regulars[:most], *ours[:most]]))[:most]
    here = Night(season).check_ins.order_by("player").values_list("player", flat=True)
    return list(dict.fromkeys([*first, *here]))


def _meetings(results: QuerySet[Result]) -> Counter[frozenset[int]]:
    seated = defaultdict(list)
    for table, player in results.exclude(table__status=Table.Status.VOID).values_list(
        "table", "player"
    ):
        seated[table].append(player)
    return Counter(
        frozenset(pair)
        for players in seated.values()
        if len(players) <= seating.LARGEST_TABLE
        for pair in combinations(players, 2)
    )


def _seated_at(tables: list[Table]) -> Seating:
    return [[seat.player_id for seat in table.seats] for table in tables]


@dataclass(frozen=True)
class Rearrangement:
    """A round that is being played, as it is and as it could be."""

    tables: list[Table]
    before: Seating
    after: Seating
    leavers: list[int]  # They have a seat in it, and have gone or now sit out.

    @property
    def version(self) -> str:
        return repr(([table.pk for table in self.tables], self.before, self.after))

    @property
    def emptied(self) -> list[Table]:
        """Those that would be left with nobody, and so be deleted."""
        seated = zip(self.tables, self.after, strict=False)
        return [table for table, players in seated if not players]

    @property
    def seats_anyone(self) -> bool:
        return any(self.after)


class Night:
    """Tonight in one season, read as it is first asked for."""

    def __init__(self, season: Season) -> None:
        self.season, self.date = season, this_night()

    @property
    def check_ins(self) -> QuerySet[CheckIn]:
        return self.season.check_ins.filter(night=self.date, player__merged_into=None)

    @cached_property
    def sits_out(self) -> dict[int, bool]:
        """For everyone who has come, in the order that they came."""
        return dict(self.check_ins.order_by("id").values_list("player", "sits_out"))

    @cached_property
    def sitting_out(self) -> set[int]:
        return {player for player, out in self.sits_out.items() if out}

    @cached_property
    def tables(self) -> list[Table]:
        """Tonight's, and any that an earlier night left without a result."""
        tables = self.season.tables.filter(Q(night=self.date) | Q(status=Table.Status.OPEN))
        return list(tables.with_seats())

    @cached_property
    def in_play(self) -> list[Table]:
        """Tonight's tables that have no result yet."""
        tonight = [
            table for table in self.tables if table.night == self.date and not table.is_final
        ]
        return [table for table in tonight if table.status == Table.Status.OPEN]

    @cached_property
    def fields(self) -> list[Field]:
        """The latest, and any that an earlier night left running."""
        is_recent = Q(night=self.date) | Q(played_at__gt=timezone.now() - FIELD_LISTED_FOR)
        return list(self.season.fields.filter(is_recent | Q(pk__in=Field.running())))

    @cached_property
    def running(self) -> list[Field]:
        """The fields that are being played, latest first."""
        return [field for field in reversed(self.fields) if field.is_running]

    @cached_property
    def _chairs(self) -> dict[int, Chair]:
        """Of those who are still in tonight's fields."""
        plays = [field.play() for field in self.running if field.night == self.date]
        return {player: chair for play in plays for player, chair in play.chairs.items()}

    def free_labels(self, in_round: datetime | None = None) -> Iterator[str]:
        """Numbers for new tables: those of no table in use, and of none in the round they join."""
        taken = {table.label for table in self.in_play}
        taken |= {table.label for table in self.tables if table.played_at == in_round}
        taken |= {str(chair.table) for chair in self._chairs.values()}
        return (label for label in map(str, count(1)) if label not in taken)

    @cached_property
    def free(self) -> list[int]:
        """Who could sit down now. Those who have played least, then came first, are first."""
        busy = {seat.player_id for table in self.in_play for seat in table.seats}
        busy.update(self._chairs)
        played = Counter(
            seat.player_id for table in self.tables if table.counts for seat in table.seats
        )
        willing = [
            player for player, out in self.sits_out.items() if not out and player not in busy
        ]
        return sorted(willing, key=lambda player: played[player])

    @cached_property
    def board(self) -> stakes.Board:
        return board_of(stored_tallies(self.season.pk))

    @cached_property
    def has_stakes(self) -> bool:
        return self.season.point_system.has_stakes

    @cached_property
    def ranks(self) -> dict[int, int]:
        """Of those who have come and are ranked."""
        here = self.season.standings.filter(player__in=self.check_ins.values("player"))
        return {player: rank for player, rank in here.values_list("player", "rank") if rank}

    def stake(self, players: list[int]) -> int | None:
        if not self.has_stakes:
            return None
        return stakes.price(self.season.rules, self.board, players).stake

    def _strength(self, player: int) -> int:
        """What they add to a table's stake. Without stakes, there is nothing to even out."""
        if not self.has_stakes:
            return 0
        return stakes.reversed_rank(self.board.rank(player), self.board.ranked)

    def _best_first(self, players: list[int]) -> list[int]:
        if self.has_stakes:  # Points also order those at zero and below, who have no rank.
            return sorted(players, key=lambda player: -self.board.points.get(player, 0))
        return sorted(players, key=lambda player: self.ranks.get(player, inf))

    @cached_property
    def name_of(self) -> dict[int, str]:
        seats = [seat for table in self.in_play for seat in table.seats]
        seated = {seat.player_id: seat.player.name for seat in seats}
        return seated | dict(self.check_ins.values_list("player", "player__name"))

    def propose(self, sizes: list[int], method: str, dice: Random) -> Seating:
        players = self.free[: sum(sizes)]
        if method == "random":
            return seating.at_random(players, sizes, dice)
        if method == "rank":
            return seating.in_order(self._best_first(players), sizes)
        results = Result.objects.filter(table__season=self.season)
        recent = _last_nights(self.season, RECENT_NIGHTS, before=self.date)
        return seating.balanced(
            {player: self._strength(player) for player in players},
            sizes,
            tonight=_meetings(results.filter(table__night=self.date)),
            recently=_meetings(results.filter(table__night__in=recent)),
            dice=dice,
        )

    @cached_property
    def movable(self) -> list[Table]:
        """The tables in play whose seats may change. One that a player has reported is over."""
        open_tables = self.season.tables.filter(night=self.date, status=Table.Status.OPEN)
        reported = set(open_tables.filter(reports__isnull=False).values_list("pk", flat=True))
        return [table for table in self.in_play if table.pk not in reported]

    @cached_property
    def round(self) -> list[Table]:
        """The movable tables of the latest round."""
        return [table for table in self.movable if table.played_at == self.in_play[-1].played_at]

    @property
    def seated(self) -> Seating:
        return _seated_at(self.round)

    @cached_property
    def unseated(self) -> list[int]:
        """Free players who have no table in the latest round."""
        if not self.in_play:
            return []
        since = [t for t in self.tables if t.played_at >= self.in_play[-1].played_at]
        had_one = {seat.player_id for table in since for seat in table.seats if seat.place}
        return [player for player in self.free if player not in had_one]

    @cached_property
    def doubled(self) -> list[Player]:
        """Those who are at two tables of one round."""
        live = [t for t in self.tables if t.status != Table.Status.VOID and not t.is_final]
        seats = Counter((table.played_at, seat.player) for table in live for seat in table.seats)
        twice = [player for (_round, player), times in seats.items() if times > 1]
        return list(dict.fromkeys(twice))

    def next_round(self) -> datetime:
        """This minute, so that it can be typed again, but after everything played so far."""
        now = timezone.now()
        played = [t.played_at for t in self.tables if t.played_at < now + timedelta(minutes=1)]
        adjustments = self.season.adjustments.filter(night=self.date, played_at__lte=now)
        played += adjustments.values_list("played_at", flat=True)
        return timed(max([now.replace(second=0), *(at + timedelta(seconds=1) for at in played)]))

    def _rearranged(self, tables: list[Table]) -> Rearrangement:
        before = _seated_at(tables)
        leavers = [p for table in before for p in table if self.sits_out.get(p, True)]
        staying = [[p for p in table if p not in leavers] for table in before]
        arrivals = self.unseated if tables == self.round else []
        after = seating.reseat(staying, arrivals, self.season.rules)
        return Rearrangement(tables, before, after, leavers)

    def rearrangements(self) -> list[Rearrangement]:
        """What to do about those who have come or gone, for each round that needs it."""
        if not self.sits_out:
            return []
        rounds = groupby(self.movable, lambda table: table.played_at)
        proposals = [self._rearranged(list(tables)) for _moment, tables in rounds]
        return [proposal for proposal in proposals if proposal.after != proposal.before]
