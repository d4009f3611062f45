"""A table's sums, laid out for `league/parts/working.html`. The numbers are all the ledger's."""

from dataclasses import astuple, dataclass
from fractions import Fraction

from league import scoring
from league.models import Player, Result, Season, Table
from league.scoring import Basis, Board, Price, Rules


@dataclass(frozen=True)
class Seat:
    result: Result
    reversed_rank: int
    # The share of each place that this finish covers: several, for a tie.
    shares: list[str]


@dataclass(frozen=True)
class Working:
    rules: Rules
    price: Price
    seats: list[Seat]

    @property
    def factor(self) -> int:
        return self.rules.point_factor(len(self.seats))

    @property
    def weight(self) -> int:
        return scoring.divide(100 * self.price.reversed_total, len(self.seats))

    @property
    def weight_is_rounded(self) -> bool:
        return self.price.weight != Fraction(self.weight, 100)

    @property
    def tied(self) -> list[Player]:
        return [seat.result.player for seat in self.seats if len(seat.shares) > 1]

    @property
    def floored(self) -> list[Result]:
        return [seat.result for seat in self.seats if seat.result.payout != seat.result.change]


def share_labels(seats: int) -> list[str]:
    return [f"+{s}" if s > 0 else f"{s}".replace("-", "−") for s in scoring.shares(seats)]


def working(rules: Rules, price: Price, results: list[Result]) -> Working:
    labels, finishes = share_labels(len(results)), [result.finish for result in results]
    seats = []
    for result in results:
        first = (result.finish or 1) - 1
        shares = labels[first : first + finishes.count(result.finish)] if result.finish else []
        seats.append(Seat(result, scoring.reversed_rank(result.rank_before, price.ranked), shares))
    return Working(rules, price, seats)


def of_table(table: Table) -> Working | None:
    if table.stake is None:
        return None
    results = table.seats
    ranks = [result.rank_before for result in results]
    price = Price(
        table.ranked or 0, ranks, table.reversed_total or 0, table.stake, Basis(table.basis)
    )
    return working(table.season.rules, price, results)


def example(season: Season) -> Working:
    """The author's example, under this season's rules and at a size that it allows."""
    rules = season.rules
    seats = min(max(4, rules.min_seats), rules.max_seats)
    board = Board({rank: (21 - rank) * 1000 for rank in range(1, 21)})
    players = [*[1, 5, *range(7, 21)][: seats - 1], 0]
    price = scoring.price(rules, board, players)
    payment = scoring.pay(rules, board, players, range(seats), price.stake)
    results = [
        Result(
            player=Player(name=f"Player {letter}"),
            rank_before=rank,
            finish=finish,
            payout=payout,
            change=change,
        )
        for letter, rank, finish, payout, change in zip(
            "ABCDEFGHIJKL", price.ranks, *astuple(payment), strict=False
        )
    ]
    return working(rules, price, results)
