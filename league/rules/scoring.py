"""A season's rules, and the games, places and payments that both point systems work with.

Points are whole hundredths throughout, so that every sum is exact.
"""

from bisect import bisect_left
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

FEWEST_SEATS, MOST_SEATS = 2, 1024
LARGEST_SIDE = 8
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
    draw_points: Decimal | None = None
    bye_points: Decimal = Decimal(0)
    side_size: int = 1

    def allows(self, seats: int) -> bool:
        return self.min_seats <= seats <= self.max_seats

    def nearest_table(self, seats: int) -> int:
        """The nearest size that is allowed, and holds whole sides."""
        sizes = filter(self.allows, range(2 * self.side_size, self.max_seats + 1, self.side_size))
        return min(sizes, key=lambda size: abs(size - seats), default=self.max_seats)

    def example_places(self, seats: int) -> list[int]:
        """Each seat's place where no two sides tie. It serves as the seat's side too."""
        return [seat // self.side_size + 1 for seat in range(seats)]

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


class Details(NamedTuple):
    """What else happened to one player at a table. None was not entered."""

    score: Decimal | None = None
    knockouts: int | None = None
    rebuys: int | None = None
    side: int | None = None  # Partners have the same number.


NO_DETAILS = Details()


class OnASide(Protocol):
    @property
    def side(self) -> int | None: ...


Seated = TypeVar("Seated", bound=OnASide)
T = TypeVar("T")


def sides_of(details: Sequence[OnASide]) -> list[list[int]]:
    """The indexes of each side's seats. Someone without a side plays alone."""
    sides: dict[int, list[int]] = {}
    for seat, own in enumerate(details):
        sides.setdefault(-1 - seat if own.side is None else own.side, []).append(seat)
    return list(sides.values())


def by_side(seats: Sequence[Seated]) -> list[list[Seated]]:
    return [[seats[index] for index in side] for side in sides_of(seats)]


def with_partners(given: Mapping[int, T], sides: Mapping[int, object]) -> dict[int, T]:
    """By player. What is given for one of a side goes for its others too."""
    of_side = {sides[player]: value for player, value in given.items() if sides[player]}
    return {player: of_side[side] for player, side in sides.items() if side in of_side} | {**given}


def one_a_side(places: Sequence[int], details: Sequence[Details] | None) -> Sequence[int]:
    """Each side's place, once."""
    if not details or all(own.side is None for own in details):
        return places
    return [min(places[seat] for seat in side) for side in sides_of(details)]


def side_finishes(places: Mapping[int, int], details: Mapping[int, Details]) -> dict[int, int]:
    """By player. Two against two is 1, 1, 2, 2."""
    ordered = sorted(one_a_side(list(places.values()), [details[player] for player in places]))
    return {player: bisect_left(ordered, place) + 1 for player, place in places.items()}


@dataclass(slots=True)
class Game:
    """A table's facts. One without places is still being played: it is priced, and not paid."""

    played_at: datetime
    players: Sequence[Hashable]
    places: Sequence[int] | None
    details: Sequence[Details] | None = None
    multiplier: Decimal = Decimal(1)
    night: date = date.max
    is_bye: bool = False

    @property
    def turn(self) -> tuple[date, datetime]:
        """A date without a time is earlier than the small hours, but of a later night."""
        return self.night, self.played_at


class Adjusted(NamedTuple):
    """An adjustment's facts."""

    played_at: datetime
    player: Hashable
    change: int
    night: date = date.max
