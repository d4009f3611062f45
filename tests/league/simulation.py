"""A made-up season, to compare ways of seating."""

from collections import Counter
from itertools import combinations
from random import Random
from typing import NamedTuple

from league.rules import scoring, seating, stakes
from league.views.organize.seating import RECENT_NIGHTS

NIGHTS, ROUNDS, MEMBERS, PRESENT = 20, 3, 30, 16


class Figures(NamedTuple):
    repeated_pairs: int  # Meetings of two players who had already met that night.
    worthless_tables: int


def pairs_in(tables):
    return Counter(frozenset(pair) for table in tables for pair in combinations(table, 2))


def simulated_season(method, seed):
    dice, rules, board, sizes = Random(seed), scoring.Rules(), stakes.Board(), [4] * (PRESENT // 4)
    nights, worthless = [], 0
    for _ in range(NIGHTS):
        came, tonight = dice.sample(range(MEMBERS), PRESENT), Counter()
        for _ in range(ROUNDS):
            if method == "random":
                tables = seating.at_random(came, sizes, dice)
            else:
                strength = {p: stakes.reversed_rank(board.rank(p), board.ranked) for p in came}
                recently = sum(nights[-RECENT_NIGHTS:], Counter())
                tables = seating.balanced(strength, sizes, tonight, recently, dice)
            games = [scoring.Game(0, table, dice.sample(range(4), 4)) for table in tables]
            worthless += sum(not price.stake for price in stakes.replay(rules, board, games).prices)
            tonight += pairs_in(tables)
        nights.append(tonight)
    return Figures(sum(night.total() - len(night) for night in nights), worthless)
