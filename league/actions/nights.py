"""A night in the room: who has come, and who sits where."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import combinations, zip_longest
from random import Random
from uuid import UUID

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from league import ledger, names, scoring, seating
from league.errors import Refused
from league.models import Member, Player, Result, Season, Table, night_of, record, writing
from league.seating import Seating

RECENT_NIGHTS = 4
REGULARS_OVER = 10
METHODS = {"balanced": "Balanced", "rank": "By rank", "random": "At random"}


def _last_nights(season: Season, count: int, before: date = date.max) -> list[date]:
    nights = (
        season.tables.filter(night__lt=before).order_by("-night").values_list("night", flat=True)
    )
    return list(nights.distinct()[:count])


def at_hand(season: Season) -> list[Player]:
    """Everyone who might play: the regulars, then the rest of the season, then the league."""
    recent = Result.objects.filter(
        table__season=season, table__night__in=_last_nights(season, REGULARS_OVER)
    )
    came = dict(recent.values_list("player").annotate(Count("table__night", distinct=True)))
    ours = {
        *season.standings.values_list("player", flat=True),
        *season.members.values_list("player", flat=True),
    }
    players = [p for p in Player.listed() if season.is_demo or not p.is_demo or p.pk in ours]
    return sorted(players, key=lambda player: (-came.get(player.pk, 0), player.pk not in ours))


def _meetings(results: QuerySet[Result]) -> Counter[frozenset[int]]:
    seated = defaultdict(list)
    for table, player in results.exclude(table__status=Table.Status.VOID).values_list(
        "table", "player"
    ):
        seated[table].append(player)
    return Counter(
        frozenset(pair) for players in seated.values() for pair in combinations(players, 2)
    )


@dataclass(frozen=True)
class Rearrangement:
    """The round that is being played, as it is and as it could be."""

    tables: list[Table]
    before: Seating
    after: Seating

    @property
    def version(self) -> str:
        return repr(([table.pk for table in self.tables], self.before, self.after))


class Night:
    """Tonight in one season, read as it is first asked for."""

    def __init__(self, season: Season) -> None:
        self.season, self.date = season, night_of(timezone.now())

    @cached_property
    def sits_out(self) -> dict[int, bool]:
        """For everyone who has come, in the order that they came."""
        here = self.season.check_ins.filter(night=self.date, player__merged_into=None)
        return dict(here.order_by("id").values_list("player", "sits_out"))

    @cached_property
    def sitting_out(self) -> set[int]:
        return {player for player, out in self.sits_out.items() if out}

    @cached_property
    def tables(self) -> list[Table]:
        """Tonight's, and any that an earlier night left without a result."""
        tables = self.season.tables.filter(Q(night=self.date) | Q(status=Table.Status.OPEN))
        return list(tables.prefetch_related("results__player"))

    @cached_property
    def in_play(self) -> list[Table]:
        """Tonight's tables that have no result yet."""
        tonight = [
            table for table in self.tables if table.night == self.date and not table.is_final
        ]
        return [table for table in tonight if table.status == Table.Status.OPEN]

    @cached_property
    def free(self) -> list[int]:
        """Who could sit down now. Those who have played least, then came first, are first."""
        busy = {seat.player_id for table in self.in_play for seat in table.seats}
        played = Counter(
            seat.player_id for table in self.tables if table.counts for seat in table.seats
        )
        willing = [
            player for player, out in self.sits_out.items() if not out and player not in busy
        ]
        return sorted(willing, key=lambda player: played[player])

    @cached_property
    def board(self) -> scoring.Board:
        return ledger.board_of(ledger.stored_tallies(self.season.pk))

    @cached_property
    def name_of(self) -> dict[int, str]:
        seated = {seat.player_id for table in self.in_play for seat in table.seats}
        return dict(
            Player.objects.filter(pk__in={*self.sits_out, *seated}).values_list("id", "name")
        )

    def propose(self, sizes: list[int], method: str, dice: Random) -> Seating:
        players, board = self.free[: sum(sizes)], self.board
        if method == "random":
            return seating.at_random(players, sizes, dice)
        if method == "rank":
            return seating.in_order(sorted(players, key=lambda p: -board.points.get(p, 0)), sizes)
        results = Result.objects.filter(table__season=self.season)
        recent = _last_nights(self.season, RECENT_NIGHTS, before=self.date)
        return seating.balanced(
            {player: scoring.reversed_rank(board.rank(player), board.ranked) for player in players},
            sizes,
            tonight=_meetings(results.filter(table__night=self.date)),
            recently=_meetings(results.filter(table__night__in=recent)),
            dice=dice,
        )

    @cached_property
    def round(self) -> list[Table]:
        """The unfinished tables of the latest round."""
        return [table for table in self.in_play if table.played_at == self.in_play[-1].played_at]

    @property
    def seated(self) -> Seating:
        return [[seat.player_id for seat in table.seats] for table in self.round]

    @cached_property
    def unseated(self) -> list[int]:
        """Free players who have no table in the round that is being played."""
        if not self.round:
            return []
        since = [t for t in self.tables if t.played_at >= self.round[0].played_at]
        had_one = {seat.player_id for table in since for seat in table.seats if seat.place}
        return [player for player in self.free if player not in had_one]

    def rearrangement(self) -> Rearrangement | None:
        """What to do about those who have come or gone since the round was seated."""
        if not (self.round and self.sits_out):
            return None
        staying = [[p for p in table if not self.sits_out.get(p, True)] for table in self.seated]
        after = seating.reseat(staying, self.unseated, self.season.rules)
        return Rearrangement(self.round, self.seated, after) if after != self.seated else None


def check_in(season: Season, player: Player, state: str, *, by: str) -> None:
    """`state` is `here`, `sitting out` or `away`."""
    with writing():
        season.require_open()
        night = Night(season)
        before = {None: "away", False: "here", True: "sitting out"}[night.sits_out.get(player.pk)]
        if state == "away":
            season.check_ins.filter(night=night.date, player=player).delete()
        else:
            Member.objects.get_or_create(season=season, player=player)
            season.check_ins.update_or_create(
                night=night.date, player=player, defaults={"sits_out": state != "here"}
            )
        record(by, f"Check-in for {season}", f"{player} is {before}", f"{player} is {state}")


def _described(tables: list[Table]) -> str:
    return "; ".join(f"{table.title}: {names.listed(table.seats)}" for table in tables if table.pk)


def _seat(table: Table, players: list[int]) -> None:
    table.results.exclude(player__in=players).delete()
    for player in players:
        table.results.get_or_create(player_id=player)


def open_round(season: Season, tables: Seating, token: UUID, *, by: str) -> None:
    """Seats a round, whose tables share one moment. The same token again does nothing."""
    with writing():
        if season.tables.filter(token=token).exists():
            return
        night, players = Night(season), [player for table in tables for player in table]
        if not players or len(set(players)) < len(players) or set(players) - set(night.free):
            raise Refused(
                "Someone else has changed the check-in, or seated these players. Deal again."
            )
        for table in tables:
            if problem := season.seats_problem(len(table)):
                raise Refused(problem)
        # A whole minute, so that it can be typed again, but after everything played so far.
        now = timezone.now()
        latest = [t.played_at for t in night.tables if t.played_at < now + timedelta(minutes=1)]
        latest += season.adjustments.filter(night=night.date, played_at__lte=now).values_list(
            "played_at", flat=True
        )
        moment = max([now.replace(second=0), *(at + timedelta(seconds=1) for at in latest)])
        made = []
        for number, seated in enumerate(tables, 1):
            made.append(
                season.tables.create(
                    played_at=moment.replace(microsecond=0),
                    label=str(number),
                    status=Table.Status.OPEN,
                    token=token if number == 1 else None,
                )
            )
            _seat(made[-1], seated)
        record(by, f"Seated a round in {season}", after=_described(made))


def _reseat(night: Night, after: Seating, what: str, by: str) -> None:
    before, moment = _described(night.round), night.round[0].played_at
    labels = [t.label for t in night.tables if t.played_at == moment and t.label.isdecimal()]
    number = max(map(int, labels), default=0)
    for table, players in zip_longest(night.round, after):
        if not table:
            number += 1
            table = night.season.tables.create(
                played_at=moment, label=str(number), status=Table.Status.OPEN
            )
        if players:
            _seat(table, players)
        else:
            table.delete()
    record(
        by, f"{what} in {night.season}", before, _described(Night(night.season).round) or "Nobody"
    )


def rearrange(season: Season, version: str, *, by: str) -> None:
    """Carries out the rearrangement that was shown."""
    with writing():
        night = Night(season)
        if proposal := night.rearrangement():
            if proposal.version != version:
                raise Refused("The tables or the check-in have changed. Look at the seats again.")
            _reseat(night, proposal.after, "Changed the seats", by)


def swap(season: Season, one: int, other: int, version: str, *, by: str) -> None:
    """`version` is the seating that was shown, so that a double tap does not swap them back."""
    with writing():
        night = Night(season)
        here = {*night.unseated, *(player for table in night.seated for player in table)}
        if version != repr(night.seated) or not {one, other} <= here:
            raise Refused("The seats have changed since this page was drawn. Look at them again.")
        _reseat(night, seating.swapped(night.seated, one, other), "Swapped two players", by)
