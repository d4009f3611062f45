"""The stakes system. docs/points.md explains it to a player."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from math import factorial
from operator import itemgetter
from typing import Any, NamedTuple

from league.rules.scoring import Adjusted, Game, Payment, Rules, divide, finishes


class Board:
    """Everyone's points at one moment, kept sorted so that a rank is one search."""

    def __init__(self, points: Mapping[Any, int] | None = None) -> None:
        self.points: dict[Any, int] = dict(points or {})
        self._sorted = sorted(total for total in self.points.values() if total > 0)
        # The totals that `_sorted` still has for these players. A night moves each many times.
        self._stale: dict[Any, int] = {}

    def ranked_totals(self) -> list[int]:
        """Lowest first."""
        totals = self._sorted
        if self._stale:
            for player, before in self._stale.items():
                if before > 0:
                    del totals[bisect_left(totals, before)]
                if (after := self.points[player]) > 0:
                    insort(totals, after)
            self._stale.clear()
        return totals

    @property
    def ranked(self) -> int:
        return len(self.ranked_totals())

    def rank(self, player: Hashable) -> int | None:
        total = self.points.get(player, 0)
        if total <= 0:
            return None
        totals = self.ranked_totals()
        ahead = len(totals) - bisect_right(totals, total)
        return ahead + 1

    def add(self, player: Hashable, change: int) -> None:
        self.add_each([player], [change])

    def add_each(self, players: Sequence[Hashable], changes: Sequence[int]) -> None:
        points, stale = self.points, self._stale
        for seat, player in enumerate(players):
            if player not in stale:
                stale[player] = points.setdefault(player, 0)
            points[player] += changes[seat]


class Basis(StrEnum):
    """What set a table's stake."""

    FORMULA = "formula"
    OPENING = "opening"
    MINIMUM = "minimum"


@dataclass(slots=True)
class Price:
    ranked: int
    ranks: list[int | None]
    reversed_total: int
    stake: int
    basis: Basis

    @property
    def weight(self) -> Fraction | None:
        return Fraction(self.reversed_total, len(self.ranks)) if self.ranked else None


def reversed_rank(rank: int | None, ranked: int) -> int:
    return ranked + 1 - rank if rank else 0


def price(rules: Rules, board: Board, players: Sequence[Hashable]) -> Price:
    totals = board.ranked_totals()
    points = board.points
    ranked = len(totals)
    reversed_total = 0
    ranks: list[int | None] = []
    for player in players:
        # A reversed rank is also how many ranked players have no more points than this one.
        no_better = bisect_right(totals, points.get(player, 0))
        ranks.append(ranked + 1 - no_better if no_better else None)
        reversed_total += no_better
    if ranked:
        # Point factor × weight ÷ N: the seats in the first two cancel.
        stake, basis = divide(rules.seat_value * reversed_total, ranked), Basis.FORMULA
    else:
        stake, basis = rules.opening_stake(len(players)), Basis.OPENING
    if rules.minimum_share and stake < (minimum := rules.minimum_stake(len(players))):
        stake, basis = minimum, Basis.MINIMUM
    return Price(ranked, ranks, reversed_total, stake, basis)


@lru_cache(maxsize=2048)
def payouts(stake: int, seats: int) -> tuple[int, ...]:
    """What each place is paid, first to last, at a table without ties."""
    paid = [0] * seats
    for place in range(1, seats // 2 + 1):
        gain = divide(stake, place)
        paid[place - 1] = gain
        paid[-place] = -gain
    return tuple(paid)


def shares(seats: int) -> tuple[Fraction, ...]:
    """Each place's share, read off a stake that they all divide."""
    stake = factorial(seats)
    return tuple(Fraction(payout, stake) for payout in payouts(stake, seats))


Sharing = Callable[[Sequence[int]], Sequence[int]]


@lru_cache(maxsize=2048)
def _sharing(places: tuple[int, ...]) -> tuple[Sequence[int], Sharing]:
    """Each seat's finish, and how the places' payouts become the seats'. Few orders occur."""
    finished = tuple(finishes(places))
    if len(set(finished)) == len(finished):
        return finished, itemgetter(*[finish - 1 for finish in finished])
    # Those who tie share the places that they cover.
    tied_at = Counter(finished)
    ties = [(finish - 1, tied_at[finish]) for finish in finished]

    def share_out(paid: Sequence[int]) -> list[int]:
        return [divide(sum(paid[ahead : ahead + tied]), tied) for ahead, tied in ties]

    return finished, share_out


def pay(
    rules: Rules, board: Board, players: Sequence[Hashable], places: Sequence[int], stake: int
) -> Payment:
    """Pays one table, and moves the board."""
    finished, share_out = _sharing(tuple(places))
    paid = changes = share_out(payouts(stake, len(players)))
    if rules.floor_at_zero:
        can_lose = [max(board.points.get(player, 0), 0) for player in players]
        changes = [max(payout, -most) for payout, most in zip(paid, can_lose, strict=True)]
    board.add_each(players, changes)
    return Payment(finished, paid, changes)


class Replayed(NamedTuple):
    """One entry a game, in order of entry. A game that is still being played has no payment."""

    prices: list[Price]
    payments: list[Payment | None]


def replay(
    rules: Rules, board: Board, games: Sequence[Game], adjustments: Iterable[Adjusted] = ()
) -> Replayed:
    """Plays games, given in order of entry, onto the board."""
    games_at = defaultdict(list)
    adjustments_at = defaultdict(list)
    for index, game in enumerate(games):
        games_at[game.played_at].append(index)
    for adjustment in adjustments:
        adjustments_at[adjustment.played_at].append(adjustment)

    prices: list[Any] = [None] * len(games)
    payments: list[Payment | None] = [None] * len(games)
    # Not a set: the games come nearly in order, which makes sorting them quick.
    without_games = [moment for moment in adjustments_at if moment not in games_at]
    for moment in sorted([*games_at, *without_games]):
        # The tables of one moment are all priced before any of them is paid.
        for index in games_at[moment]:
            prices[index] = price(rules, board, games[index].players)
        for index in games_at[moment]:
            game = games[index]
            if game.places:
                payments[index] = pay(rules, board, game.players, game.places, prices[index].stake)
        for adjustment in adjustments_at.get(moment, ()):
            board.add(adjustment.player, adjustment.change)
    return Replayed(prices, payments)


class Prospect(NamedTuple):
    """The rank depends on how the others finish, so it is a range. None is unranked."""

    change: int
    best_rank: int | None
    worst_rank: int | None


def _most_pairs(needs: list[int], offers: list[int]) -> int:
    """How many needs can be met, each by an offer of its own that is at least as large."""
    needs = sorted(needs)
    met = 0
    for offer in sorted(offers):
        if met < len(needs) and offer >= needs[met]:
            met += 1
    return met


def prospects(
    rules: Rules,
    board: Board,
    players: Sequence[Hashable],
    player: Hashable,
    places: Sequence[int],
) -> list[Prospect]:
    """One for each of `places`, which are counted from 0, with no ties."""
    seats = len(players)
    stake = price(rules, board, players).stake
    others = [other for other in players if other != player]
    here = set(players)
    elsewhere = [points for other, points in board.points.items() if other not in here]
    found = []
    for place in places:
        table = Board({seated: board.points.get(seated, 0) for seated in players})
        order = [*others[:place], player, *others[place:]]
        payment = pay(rules, table, order, range(seats), stake)
        change = payment.changes[place]
        total = table.points[player]
        if total <= 0:
            found.append(Prospect(change, None, None))
            continue
        ahead_elsewhere = sum(1 for points in elsewhere if points > total)
        other_payouts = [*payment.payouts[:place], *payment.payouts[place + 1 :]]
        # Another player at the table gets ahead by being paid more than their gap.
        gaps = [total - board.points.get(other, 0) for other in others]
        most_ahead = _most_pairs(needs=[gap + 1 for gap in gaps], offers=other_payouts)
        most_not_ahead = _most_pairs(needs=other_payouts, offers=gaps)
        fewest_ahead = len(others) - most_not_ahead
        best_rank = ahead_elsewhere + fewest_ahead + 1
        worst_rank = ahead_elsewhere + most_ahead + 1
        found.append(Prospect(change, best_rank, worst_rank))
    return found
