"""Dealing the free players to tables, by their standings and by who has met whom."""

from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property
from itertools import chain
from random import Random

from django.utils.translation import gettext_noop

from league import guards
from league.actions import seasons
from league.ledger.facts import stored_tallies
from league.models import Result, Season, Table
from league.models.rounds import last_nights
from league.rules import dealing, seating, stakes
from league.rules.rating import START
from league.rules.seating import Seating
from league.rules.systems import board_of
from league.tonight import SeatingPlan, check_ins

RECENT_NIGHTS = 4
MOST_DRAWS = 10
METHODS = {
    "balanced": gettext_noop("Balanced"),
    "swiss": gettext_noop("Swiss"),
    "rank": gettext_noop("By rank"),
    "random": gettext_noop("At random"),
}


def methods_of(season: Season) -> dict[str, str]:
    """Their untranslated names. The first is for a season's first round."""
    methods = dict(METHODS)
    if not season.point_system.has_stakes:  # Balancing then only keeps apart those who have met.
        methods["balanced"] = gettext_noop("New opponents")
    if season.rating:
        methods["rating"] = gettext_noop("Balanced by rating")
    if season.side_size > 1:
        return {"partners": gettext_noop("Rotating partners")} | methods
    return {"swiss": methods["swiss"]} | methods if season.point_system.pays_byes else methods


def likeliest_splits(plan: SeatingPlan) -> list[list[int]]:
    """The sizes of the tables for those who are free. At an event, they follow no habit."""
    season = plan.season
    habit = None if season.point_system.pays_byes else seasons.only_table_size(season)
    usual = habit or seating.usual_size(season.rules, season.table_size)
    return seating.likeliest_splits(len(plan.free), season.rules, usual)


class Dealer:
    """Reads what the rules of dealing need, in the same queries however many play."""

    def __init__(self, plan: SeatingPlan) -> None:
        self.plan, self.season, self.dice = plan, plan.season, Random()
        has_stakes = self.season.point_system.has_stakes
        self.board = board_of(stored_tallies(self.season.pk)) if has_stakes else None
        here = check_ins().filter(season=self.season).values("player")
        ranked = self.season.standings.filter(player__in=here)
        self.ranks = {player: rank for player, rank in ranked.values_list("player", "rank") if rank}
        self.unranked = max(self.ranks.values(), default=0) + 1
        self.tonights = {line.player: line for line in plan.standings}

    def stake(self, players: list[int]) -> int | None:
        return stakes.price(self.season.rules, self.board, players).stake if self.board else None

    @cached_property
    def so_far(self) -> dealing.SoFar:
        tables = [t for t in self.plan.tables if t.night == self.plan.date and not t.is_bye]
        played, so_far = [t for t in tables if t.status != Table.Status.VOID], dealing.SoFar()
        for table in played:
            so_far.add(table.sides_as_seated)
        if played:
            first = [table for table in tables if table.played_at == played[0].played_at]
            so_far.first_round = [table.sides_as_seated for table in first]
        return so_far

    @cached_property
    def _by_rating(self) -> dict[int, int]:
        """How many of the free players each is rated above: a reversed rank, as in Balanced."""
        rated = dict(guards.ask(guards.balancing, self.season))
        own = {player: rated.get(player, START) for player in self.plan.free}
        weakest_first = sorted(own.values())
        return {player: bisect_left(weakest_first, rating) for player, rating in own.items()}

    def _met_recently(self) -> Counter[frozenset[int]]:
        recent = last_nights(self.season, RECENT_NIGHTS, before=self.plan.date)
        results = Result.objects.filter(table__season=self.season, table__night__in=recent)
        seated = defaultdict(list)
        for table, player in results.exclude(table__status=Table.Status.VOID).values_list(
            "table", "player"
        ):
            seated[table].append(player)
        tables = [players for players in seated.values() if len(players) <= seating.LARGEST_TABLE]
        return Counter(dealing.pairs_in(tables))

    def _worth(self, player: int, method: str) -> int:
        """What the method goes by. More is better."""
        board = self.board
        if method == "rating":
            return self._by_rating[player]
        if method == "swiss" and player in self.tonights:
            return self.tonights[player].hundredths
        if method == "rank" and board:  # Points also order those at zero and below.
            return board.points.get(player, 0)
        if method == "rank":
            return -self.ranks.get(player, self.unranked)
        if method == "balanced" and board:
            return stakes.reversed_rank(board.rank(player), board.ranked)
        return 0

    def _best_tonight_first(self) -> list[int]:
        """The lot decides between those who are level."""
        drawn, lines = self.dice.sample(self.plan.free, len(self.plan.free)), self.tonights
        return sorted(drawn, key=lambda player: lines[player].key if player in lines else (0, 0, 0))

    def deal(self, sizes: list[int], method: str) -> Seating:
        """Rotating partners draw their byes again, by lot, if that spares a repeated partner."""

        def repeats(tables: Seating) -> int:
            return sum(len(self.repeats(table, method)) for table in tables)

        free, tables = self.plan.free, self._deal(sizes, method, self._best_tonight_first())
        for _draw in range(MOST_DRAWS if method == "partners" and sum(sizes) < len(free) else 0):
            if repeats(tables):
                again = self._deal(sizes, method, self.dice.sample(free, len(free)))
                tables = min(tables, again, key=repeats)
        return tables

    def _deal(self, sizes: list[int], method: str, placed: list[int]) -> Seating:
        plan = self.plan
        fixed, _loose = seating.fixed_and_loose(plan.free, plan.partners)
        if self.season.is_in_rounds_by(method):
            byes = Counter(chain(*(t.players for t in plan.finished_tables if t.is_bye)))
            to_wait = sorted(placed, key=lambda player: -byes[player])[::-1]
        else:
            to_wait = plan.free[::-1]
        waiting = dealing.left_over(to_wait, len(plan.free) - sum(sizes), fixed)
        worth = {player: self._worth(player, method) for player in placed if player not in waiting}
        best_first = dict(sorted(worth.items(), key=lambda item: -item[1]))
        method = "balanced" if method == "rating" else method
        recently = self._met_recently() if method == "balanced" else {}
        size = self.season.side_size
        dealer = dealing.Dealer(method, self.so_far, self.dice, size, fixed, recently)
        return dealer.deal(best_first, sizes, waiting)

    def repeats(self, table: list[int], method: str) -> list[list[str]]:
        """The names of each two at this table whom the method is meant to keep apart."""
        if method in ("swiss", "rank"):
            groups, earlier = [table], self.so_far.met
        elif method == "partners":
            groups, earlier = seating.sides_at(table, self.season.side_size), self.so_far.partnered
        else:
            return []
        fixed = dealing.pairs_in(side for side in self.plan.partners if side[0] in table)
        pairs = [pair for pair in dealing.pairs_in(groups) if pair in earlier and pair not in fixed]
        return [[person.name for person in self.plan.by_name(pair)] for pair in pairs]
