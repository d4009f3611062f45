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
    stake = scoring.price(rules, board, players).stake
    others = [other for other in players if other != player]
    here = set(players)
    elsewhere = [points for other, points in board.points.items() if other not in here]
    found = []
    for place in places:
        table = Board({seated: board.points.get(seated, 0) for seated in players})
        order = [*others[:place], player, *others[place:]]
        payment = scoring.pay(rules, table, order, range(seats), stake)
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
