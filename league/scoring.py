"""The point system. docs/points.md explains it to a player.

Points are whole hundredths throughout, so that every sum is exact.
"""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

FEWEST_SEATS, MOST_SEATS = 2, 12


def divide(numerator: int, denominator: int) -> int:
    """The nearest whole number, with halves away from zero, so that losses mirror gains."""
    rounded = (2 * abs(numerator) + denominator) // (2 * denominator)
    return rounded if numerator >= 0 else -rounded


def as_points(hundredths: int) -> Decimal:
    return Decimal(hundredths).scaleb(-2)


def as_hundredths(points: Decimal | str | int) -> int:
    return divide(*(Decimal(points) * 100).as_integer_ratio())


@dataclass(frozen=True)
class Rules:
    points_per_seat: Decimal = Decimal("3.75")
    min_seats: int = 4
    max_seats: int = 8
    opening_share: Decimal = Decimal(25)
    minimum_share: Decimal = Decimal(0)
    floor_at_zero: bool = False
    qualifying_tables: int = 0

    def allows(self, seats: int) -> bool:
        return self.min_seats <= seats <= self.max_seats

    @cached_property
    def seat_value(self) -> int:
        return as_hundredths(self.points_per_seat)

    def point_factor(self, seats: int) -> int:
        return self.seat_value * seats

    @cached_property
    def _shares(self) -> tuple[int, int]:
        return as_hundredths(self.opening_share), as_hundredths(self.minimum_share)

    def opening_stake(self, seats: int) -> int:
        return divide(self.point_factor(seats) * self._shares[0], 100_00)

    def minimum_stake(self, seats: int) -> int:
        return divide(self.point_factor(seats) * self._shares[1], 100_00)


class Board:
    """Everyone's points at one moment, kept sorted so that a rank is one search."""

    def __init__(self, points: Mapping[Any, int] | None = None) -> None:
        self.points: dict[Any, int] = dict(points or {})
        self._ranked = sorted(total for total in self.points.values() if total > 0)

    @property
    def ranked(self) -> int:
        return len(self._ranked)

    def rank(self, player: Hashable) -> int | None:
        total = self.points.get(player, 0)
        return len(self._ranked) - bisect_right(self._ranked, total) + 1 if total > 0 else None

    def add(self, player: Hashable, change: int) -> None:
        before = self.points.get(player, 0)
        after = self.points[player] = before + change
        if before > 0:
            del self._ranked[bisect_left(self._ranked, before)]
        if after > 0:
            insort(self._ranked, after)


class Basis(StrEnum):
    """What set a table's stake."""

    FORMULA = "formula"
    OPENING = "opening"
    MINIMUM = "minimum"


class Price(NamedTuple):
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
    ranked, seats = board.ranked, len(players)
    ranks = [board.rank(player) for player in players]
    reversed_total = sum([reversed_rank(rank, ranked) for rank in ranks])
    if ranked:
        # Point factor × weight ÷ N: the seats in the first two cancel.
        stake, basis = divide(rules.seat_value * reversed_total, ranked), Basis.FORMULA
    else:
        stake, basis = rules.opening_stake(seats), Basis.OPENING
    if rules.minimum_share and stake < (minimum := rules.minimum_stake(seats)):
        stake, basis = minimum, Basis.MINIMUM
    return Price(ranked, ranks, reversed_total, stake, basis)


@lru_cache
def shares(seats: int) -> tuple[Fraction, ...]:
    """Each place's share of the stake, first to last."""
    top = [Fraction(1, place) for place in range(1, seats // 2 + 1)]
    return (*top, *[Fraction(0)] * (seats % 2), *[-share for share in reversed(top)])


@lru_cache(maxsize=8192)
def payouts(stake: int, seats: int) -> tuple[int, ...]:
    """What each place is paid, first to last, at a table without ties."""
    return tuple(divide(stake * share.numerator, share.denominator) for share in shares(seats))


def finishes(places: Sequence[Any]) -> list[int]:
    """Only the order of places counts: 1, 2, 2, 3 is 1, 2, 2, 4."""
    ordered = sorted(places)
    return [ordered.index(place) + 1 for place in places]


class Payment(NamedTuple):
    """One entry a seat. A change is the payout, unless the floor cut it."""

    finishes: list[int]
    payouts: list[int]
    changes: list[int]


def pay(
    rules: Rules, board: Board, players: Sequence[Hashable], places: Sequence[Any], stake: int
) -> Payment:
    """Pays one table, and moves the board."""
    by_place, finished = payouts(stake, len(players)), finishes(places)
    paid, changes = [], []
    for player, finish in zip(players, finished, strict=True):
        if (tied := finished.count(finish)) == 1:
            change = by_place[finish - 1]
        else:
            change = divide(sum(by_place[finish - 1 : finish - 1 + tied]), tied)
        paid.append(change)
        if rules.floor_at_zero and change < 0:
            change = max(change, -max(board.points.get(player, 0), 0))
        changes.append(change)
        board.add(player, change)
    return Payment(finished, paid, changes)


class Game(NamedTuple):
    """A table's facts. One without places is still being played: it is priced, and not paid."""

    played_at: datetime
    players: Sequence[Hashable]
    places: Sequence[int] | None


class Adjusted(NamedTuple):
    """An adjustment's facts."""

    played_at: datetime
    player: Hashable
    change: int


class Outcome(NamedTuple):
    price: Price
    payment: Payment | None


def replay(
    rules: Rules, board: Board, games: Sequence[Game], adjustments: Iterable[Adjusted] = ()
) -> list[Outcome]:
    """Plays games, given in order of entry, onto the board. Gives their outcomes in that order."""
    games_at, adjustments_at = defaultdict(list), defaultdict(list)
    for index, game in enumerate(games):
        games_at[game.played_at].append(index)
    for adjustment in adjustments:
        adjustments_at[adjustment.played_at].append(adjustment)

    outcomes = {}
    for moment in sorted([*games_at, *adjustments_at.keys() - games_at.keys()]):
        indexes = games_at.get(moment, [])
        # The tables of one moment are all priced before any of them is paid.
        prices = [price(rules, board, games[index].players) for index in indexes]
        for index, cost in zip(indexes, prices, strict=True):
            _, players, places = games[index]
            payment = pay(rules, board, players, places, cost.stake) if places else None
            outcomes[index] = Outcome(cost, payment)
        for adjustment in adjustments_at.get(moment, ()):
            board.add(adjustment.player, adjustment.change)
    return [outcomes[index] for index in range(len(games))]
