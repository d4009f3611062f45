"""A season's rules, and the stakes system. docs/points.md explains it to a player.

Points are whole hundredths throughout, so that every sum is exact.
"""

from bisect import bisect_left, bisect_right, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from functools import cached_property, lru_cache
from math import factorial
from operator import itemgetter
from typing import Any, NamedTuple

FEWEST_SEATS, MOST_SEATS = 2, 1024
DNF = 1_000_000  # The place of someone who did not finish. It comes after any other.


def divide(numerator: int, denominator: int) -> int:
    """The nearest whole number, with halves away from zero, so that losses mirror gains."""
    if numerator < 0:
        return -divide(-numerator, denominator)
    return (2 * numerator + denominator) // (2 * denominator)


def as_points(hundredths: int) -> Decimal:
    return Decimal(hundredths).scaleb(-2)


def as_hundredths(points: Decimal | str | int) -> int:
    return divide(*(Decimal(points) * 100).as_integer_ratio())


def plainly(number: Decimal | None) -> str:
    """A score or a multiplier, without the zeros that storing it added."""
    return "" if number is None else f"{Decimal(number).normalize() + 0:f}"


@dataclass(frozen=True)
class Rules:
    points_per_seat: Decimal = Decimal("3.75")
    min_seats: int = 4
    max_seats: int = 8
    opening_share: Decimal = Decimal(25)
    minimum_share: Decimal = Decimal(0)
    floor_at_zero: bool = False
    qualifying_tables: int = 0
    system: str = "stakes"
    place_points: str = ""
    formula: str = ""
    ties: str = "share"
    best_results: int = 0
    table_total: Decimal | None = None

    def allows(self, seats: int) -> bool:
        return self.min_seats <= seats <= self.max_seats

    @cached_property
    def seat_value(self) -> int:
        return as_hundredths(self.points_per_seat)

    def point_factor(self, seats: int) -> int:
        return self.seat_value * seats

    @cached_property
    def _opening_hundredths(self) -> int:
        return as_hundredths(self.opening_share)

    @cached_property
    def _minimum_hundredths(self) -> int:
        return as_hundredths(self.minimum_share)

    def opening_stake(self, seats: int) -> int:
        return divide(self.point_factor(seats) * self._opening_hundredths, 100_00)

    def minimum_stake(self, seats: int) -> int:
        return divide(self.point_factor(seats) * self._minimum_hundredths, 100_00)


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


def finishes(places: Sequence[Any]) -> list[int]:
    """Only the order of places counts: 1, 2, 2, 3 is 1, 2, 2, 4."""
    ordered = sorted(places)
    return [bisect_left(ordered, place) + 1 for place in places]


def is_draw(finishes: Sequence[int | None]) -> bool:
    """A table at which all tie is nobody's win. One that has no result yet is no draw."""
    return len(finishes) > 1 and len(set(finishes)) == 1 and None not in finishes


@dataclass(slots=True)
class Payment:
    """One entry a seat. A change is the payout, unless the floor or best N cut it."""

    finishes: Sequence[int]
    payouts: Sequence[int]
    changes: Sequence[int]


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


class Details(NamedTuple):
    """What else happened to one player at a table. None was not entered."""

    score: Decimal | None = None
    knockouts: int | None = None
    rebuys: int | None = None


NO_DETAILS = Details()


@dataclass(slots=True)
class Game:
    """A table's facts. One without places is still being played: it is priced, and not paid."""

    played_at: datetime
    players: Sequence[Hashable]
    places: Sequence[int] | None
    details: Sequence[Details] | None = None
    multiplier: Decimal = Decimal(1)
    night: date = date.max

    @property
    def turn(self) -> tuple[date, datetime]:
        """A date without a time is earlier than the small hours, but of a later night."""
        return self.night, self.played_at


class Adjusted(NamedTuple):
    """An adjustment's facts."""

    played_at: datetime
    player: Hashable
    change: int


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
