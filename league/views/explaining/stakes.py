"""The stakes system, as sums that a player can check. The numbers are all the ledger's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from string import ascii_uppercase
from typing import Any

from django.utils.html import format_html
from django.utils.translation import gettext as _

from league.formats import number, points
from league.models import Player, Result, Season, Table
from league.models.rows import Paid, TableRow
from league.rules import examples, scoring, stakes
from league.rules.scoring import Rules
from league.rules.stakes import Basis, Board, Price

HAS_FORECAST = True
MOST_LISTED = 12  # Seats whose shares are all written out.


@dataclass(frozen=True)
class Seat:
    result: Result
    reversed_rank: int
    # The share of each place that this finish covers: several, for a tie.
    shares: list[str]
    # What each of those places pays, rounded. A tie is paid the mean of these.
    payouts: list[int]

    @property
    def side(self) -> int | None:
        return self.result.side

    @property
    def is_tied(self) -> bool:
        return len(self.shares) > 1

    @property
    def last_place(self) -> int:
        return (self.result.finish or 1) + len(self.shares) - 1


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
    def is_draw(self) -> bool:
        return scoring.is_draw([seat.result.finish for seat in self.seats])

    @property
    def tied(self) -> list[Player]:
        """With more than their own partners."""
        tied = [side for side in scoring.by_side(self.seats) if len(side[0].shares) > len(side)]
        return [seat.result.player for side in tied for seat in side]

    @property
    def has_partners(self) -> bool:
        return len(scoring.by_side(self.seats)) < len(self.seats)


def _share_label(share: Fraction) -> str:
    return f"+{share}" if share > 0 else str(share).replace("-", "−")


def share_labels(seats: int) -> list[str]:
    return [_share_label(share) for share in stakes.shares(seats)]


def _places_covered(finish: int | None, finishes: list[int | None]) -> slice:
    if not finish:
        return slice(0)
    return slice(finish - 1, finish - 1 + finishes.count(finish))


def working(rules: Rules, price: Price, results: list[Result]) -> Working:
    shares = share_labels(len(results))
    payouts = list(stakes.payouts(price.stake, len(results)))
    finishes = [result.finish for result in results]
    seats = []
    for result in results:
        covered = _places_covered(result.finish, finishes)
        reversed_rank = stakes.reversed_rank(result.rank_before, price.ranked)
        seats.append(Seat(result, reversed_rank, shares[covered], payouts[covered]))
    return Working(rules, price, seats)


def of_table(table: Table, results: list[Result] | None = None) -> Working | None:
    if table.stake is None:
        return None
    results = results or table.seats
    ranks = [result.rank_before for result in results]
    price = Price(
        table.ranked or 0, ranks, table.reversed_total or 0, table.stake, Basis(table.basis)
    )
    return working(table.season.rules, price, results)


def example(season: Season) -> Working:
    """The author's example, under this season's rules and at a size that it allows, if few."""
    rules = season.rules
    seats = min(rules.nearest_table(4), max(MOST_LISTED // rules.side_size, 2) * rules.side_size)
    places = rules.example_places(seats)
    board = Board({rank: (21 - rank) * 1000 for rank in range(1, 21)})
    ranked = [1, 5, *range(7, 21)]  # Each player's id is their rank.
    newcomer = 0
    players = [*ranked[: seats - 1], newcomer]
    price = stakes.price(rules, board, players)
    payment = stakes.pay(rules, board, players, places, price.stake)
    results = [
        Result(
            player=Player(name=_("Player %(letter)s") % {"letter": ascii_uppercase[seat]}),
            side=places[seat],
            rank_before=price.ranks[seat],
            finish=payment.finishes[seat],
            payout=payment.payouts[seat],
            change=payment.changes[seat],
        )
        for seat in range(seats)
    ]
    return working(rules, price, results)


def paid(result: Paid) -> int | None:
    return result.change


def worth(table: Table | TableRow) -> str:
    if table.stake is None:
        return ""
    words = _("Stake %(stake)s") % {"stake": points(table.stake)}
    return format_html('<span class="quiet ms-auto">{}</span>', words)


def notes(table: TableRow, problem: str) -> list[str]:
    said = []
    if table.ranked and table.stake == 0 and not table.reversed_total:
        said.append(_("Nobody here was ranked, so it pays nothing."))
    if table.multiplier != 1:
        ignored = _("Stakes ignore its multiplier of %(multiplier)s.")
        said.append(ignored % {"multiplier": number(table.multiplier)})
    return said


def dropped(season: Season, tables: Sequence[int]) -> set[int]:
    return set()


def of_result(table: Table, seats: list[Result], shown: slice) -> dict[str, Any]:
    worked = of_table(table, seats)
    return {"working": worked, "paid_seats": worked.seats[shown]} if worked else {}


def of_player(season: Season, player: int, shown: Mapping[int, Sequence[Any]]) -> dict[str, Any]:
    return {"sums": {}}


def _shares_in_short(seats: int) -> list[str]:
    if seats <= MOST_LISTED:
        return share_labels(seats)
    ends = share_labels(6)  # Every larger table begins and ends as this one does.
    return [*ends[:3], "…", *ends[3:]]


def of_rules(season: Season) -> dict[str, Any]:
    allowed = range(season.min_seats, season.max_seats + 1)
    rules, worked = season.rules, example(season)
    sizes = [
        {"seats": seats, "factor": rules.point_factor(seats), "shares": _shares_in_short(seats)}
        for seats in sorted({*allowed[: MOST_LISTED - 1], allowed[-1]})
    ]
    return {"sizes": sizes, "working": worked, "paid_seats": worked.seats}


def by_place(season: Season, seats: int, stake: int | None, multiplier: Decimal) -> dict[str, Any]:
    if stake is None:
        return {}
    pays = list(enumerate(examples.stake_by_side(season.rules, stake, seats), 1))
    return {"pays": pays if len(pays) <= 8 else [*pays[:4], *pays[-4:]], "stake": stake}
