"""What each place at a table would pay each player, and the rank that it would lead to."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from league import scoring
from league.scoring import Board, Rules


class Prospect(NamedTuple):
    """The rank depends on how the others finish, so it is a range. None is unranked."""

    change: int
    best_rank: int | None
    worst_rank: int | None


def _most_pairs(needs: list[int], offers: list[int]) -> int:
    """How many needs can be met, each by an offer of its own that is at least as large."""
    needs, met = sorted(needs), 0
    for offer in sorted(offers):
        met += met < len(needs) and offer >= needs[met]
    return met


def prospects(
    rules: Rules, board: Board, players: Sequence[Hashable], player: Hashable
) -> list[Prospect]:
    """One for each place, first to last, with no ties."""
    seats, stake = len(players), scoring.price(rules, board, players).stake
    others = [other for other in players if other != player]
    found = []
    for place in range(seats):
        table = Board({seated: board.points.get(seated, 0) for seated in players})
        order = [*others[:place], player, *others[place:]]
        payment = scoring.pay(rules, table, order, range(seats), stake)
        change, total = payment.changes[place], table.points[player]
        if total <= 0:
            found.append(Prospect(change, None, None))
            continue
        away = sum(points > total for other, points in board.points.items() if other not in players)
        rest = [*payment.payouts[:place], *payment.payouts[place + 1 :]]
        gaps = [total - board.points.get(other, 0) for other in others]
        most_ahead = _most_pairs([gap + 1 for gap in gaps], rest)
        fewest_ahead = len(others) - _most_pairs(rest, gaps)
        found.append(Prospect(change, away + fewest_ahead + 1, away + most_ahead + 1))
    return found
