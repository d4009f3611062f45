"""Who finished where, by a table's places, scores and winner."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any, NamedTuple

from league.files.cells import EMPTY, Cell, Outcome, parsed
from league.importing.mapping import Role, Shape
from league.importing.options import Options
from league.importing.page import Page, Seat
from league.importing.seats import listed_names
from league.rules import scoring

Seats = list[Seat]
UNSET = ("0", "-1", "null", "none", "nan")  # As apps write that there is no rank.


def count_up(cells: Iterable[Cell]) -> bool:
    """Whether they read 1, 2, 3…, with ties written in any of the usual ways."""
    values: list[Any] = [cell.place for cell in cells if not cell.is_unfinished]
    if None in values:
        return False
    finishes = scoring.finishes(values)
    steps = {value: step for step, value in enumerate(sorted(set(values)), 1)}
    tied = Counter(finishes)
    means = [finish + Decimal(tied[finish] - 1) / 2 for finish in finishes]
    return values in (finishes, [steps[value] for value in values], means)


def placed(seats: Seats, values: Sequence[Any]) -> Seats:
    """In the order of `values`, the lowest first."""
    return [
        seat if seat.result.is_unfinished else seat._replace(place=parsed(str(place)))
        for seat, place in zip(seats, scoring.finishes(values), strict=True)
    ]


def _with_winners(page: Page, seats: Seats) -> Seats:
    """The winner's column has a mark in each one's row, or names them or their seat, as `Home`."""
    marks = [page.cell(seat.row, Role.WINNER) for seat in seats]
    written = {mark for mark in marks if not mark.is_blank}
    outcomes = {mark.outcome for mark in written}
    says_whose = page.shape is Shape.ROWS or outcomes == {Outcome.DRAW}
    if says_whose and None not in outcomes and not outcomes <= {Outcome.LOSS}:
        won = [mark.outcome or Outcome.LOSS for mark in marks]
    elif page.are_opposed and len(seats) == 2 and outcomes in ({Outcome.WIN}, {Outcome.LOSS}):
        won = sorted([Outcome.WIN, Outcome.LOSS], reverse=Outcome.LOSS in outcomes)
    else:
        parts = [part for mark in written for part in listed_names(mark)]
        named = {cell.key for cell in [*written, *parts]}
        have_won = [seat.name.key in named for seat in seats]
        if page.shape is Shape.PAIRS and not any(have_won):
            headers = (page.grid.header[seat.column] for seat in seats)
            have_won = [not named.isdisjoint([header.key, *header.words]) for header in headers]
        won = [Outcome.WIN if has_won else Outcome.LOSS for has_won in have_won]
        if not any(have_won):
            return seats
    return [seat._replace(won=own) for seat, own in zip(seats, won, strict=True)]


def prepared(page: Page, seats: Seats) -> Seats:
    """With their winners, and with words for places."""
    if page.mapping.has(Role.WINNER):
        seats = _with_winners(page, seats)
    if seats[0].place.place or (seats[0].score.is_result and not seats[0].place):
        return seats
    is_unranked = all(seat.place.is_blank or seat.place.label.lower() in UNSET for seat in seats)
    if is_unranked and any(seat.score or seat.won for seat in seats):
        seats = [seat._replace(place=EMPTY) for seat in seats]
    if all(seat.result.outcome and seat.result.number is None for seat in seats):
        unscored = [seat if seat.place else seat._replace(score=EMPTY) for seat in seats]
        return placed(unscored, [seat.result.outcome for seat in seats])
    return seats


class Evidence(NamedTuple):
    """What a table's columns say of those who finished, each with the winner lowest.

    One that does not speak of them all is empty.
    """

    seats: Seats
    places: list[Any]
    scores: list[Any]
    won: list[Any]

    @classmethod
    def of(cls, seats: Seats, decimal: str, low_wins: bool) -> "Evidence":
        def whole(values: list[Any]) -> list[Any]:
            return values if None not in values and any(values) else []

        seats = [seat for seat in seats if not seat.result.is_unfinished]
        found = cls(
            seats,
            whole([seat.place.place for seat in seats]),
            whole([seat.score.numbers[decimal] for seat in seats]),
            whole([seat.won for seat in seats]),
        )
        return found if low_wins else found.reversed()

    def reversed(self) -> "Evidence":
        return self._replace(scores=[-score for score in self.scores])

    def clash(self, one: list[Any], other: list[Any]) -> tuple[Seat, Seat] | None:
        """Someone who is ahead by `one`, and someone who is ahead of them by the `other`."""
        ranked = sorted(zip(one, other, range(len(self.seats)), strict=False))
        for ahead, behind in pairwise(ranked):
            if ahead[1] > behind[1]:
                return self.seats[ahead[2]], self.seats[behind[2]]
        return None

    def broken_tie(self) -> tuple[Seat, Seat] | None:
        """Two with one score, whom the places or the winner part."""
        first: dict[Decimal, tuple[Any, Seat]] = {}
        for seat, value, score in zip(
            self.seats, self.places or self.won, self.scores, strict=False
        ):
            earlier, other = first.setdefault(score, (value, seat))
            if earlier != value:
                return other, seat
        return None


def decided(seats: Seats, decimal: str, options: Options) -> Seats:
    """With places if anything but the scores alone decides, and otherwise without."""
    said, ties = options.answers.get("order"), options.answers.get("ties")
    if said == "scores" and any(seat.score for seat in seats):
        return [seat if seat.place.is_unfinished else seat._replace(place=EMPTY) for seat in seats]
    if not (seats[0].won or ties == "scores"):
        return seats
    table = Evidence.of(seats, decimal, options.low_wins)
    unfinished = [seat for seat in seats if seat.result.is_unfinished]
    if table.won and (said == "winner" or not any(seat.result for seat in table.seats)):
        return placed(table.seats, table.won) + unfinished
    if table.places and table.scores and ties == "scores":
        best = dict(sorted(zip(table.scores, table.places, strict=True), reverse=True))
        return placed(table.seats, [best[score] for score in table.scores]) + unfinished
    if table.places or not (table.won and table.scores):
        return seats
    if said == "both" and table.clash(table.won, table.scores):
        lowest = table.reversed()
        table = table if lowest.clash(lowest.won, lowest.scores) else lowest
    elif table.clash(table.won, table.scores) or not table.broken_tie():
        return seats
    return placed(table.seats, list(zip(table.won, table.scores, strict=True))) + unfinished
